"""Finds the header blocks that Outlook, Lotus Notes and forwards put above a quoted message."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from fqgview.mail.dates import TIME, written_dates
from fqgview.mail.message import ATTACHED_TITLE
from fqgview.mail.people import parse_people, parse_person
from fqgview.mail.phrases import phrases
from fqgview.quoting.headers import notes_blocks
from fqgview.quoting.headers.fields import OTHER, addressed, field, origin_of, read_fields, run_on_fields
from fqgview.quoting.headers.origins import read_origin
from fqgview.quoting.lines import Introduction, Line, Origin, Relation, Zone
from fqgview.quoting.zones.greetings import is_name
from fqgview.quoting.zones.shapes import is_rule, reads_as_prose

_RULE_SIGNS = tuple("-_=*")
_TITLES = tuple(phrases("rules", "forward_rules"))
_FORWARD_TITLES = tuple(phrases("forward_rules"))
_BARE_TITLES = frozenset(_TITLES)
_TITLED_SENDER = re.compile(r"(?i)message from (.{1,200}?) ?-{2,}")
_FORWARDER = re.compile(r"- Forwarded by (.{1,100}?) on \d")
_NOTES_HEAD = re.compile(r"(.{5,250}?\d:\d\d(?: [AP]M)?)\s{1,80}(?:Please respond to .{1,80}?\s)?To:\s")
_FIRST_GAP = re.compile(r"\s(?:\| )?")
_LONGEST_RUN_ON_SUBJECT = 200
_MOST_RUN_ON_LINES = 6
_LONGEST_LINE = 20_000
_LONGEST_BARE_TITLE = 45
_ANY_FIELD = re.compile(r"\s{0,8}\*?[^\W\d_][^:：\d]{0,24}(?::\*? |：|:\t)\s*(.{1,2000})")
_ADDRESS = re.compile(r"[\w.]@\w|<[^<>]{1,80} (?:at|using) [^<>]{1,200}>")
_ONLY_PERSON = re.compile(r"[^@<\[]{0,80}[<\[][^<>]{3,280}(?:<mailto:[^<>]*>)?[>\]]|\S+@\S+")
_YEAR = re.compile(r"(?<!\d)(?:19|20|25)\d\d(?!\d)")
_ANY_TITLE = re.compile(r"\s*-{3,} ?[^\W\d_][^:\d]{3,50}?-{3,}")
_MOST_FIELDS = 7
_LONGEST_DATE = 80


def find_header_blocks(lines: list[Line]) -> Iterator[Introduction]:
    """Each block, in order, with the title or rule above it."""
    floor = resume = 0
    for number, line in enumerate(lines):
        text = line.text
        if not text or not _may_begin_block(text) or number < resume or line.zone is not Zone.PROSE:
            continue
        block = None
        if text.count(":") > 3 and (run_on := _on_one_line(text)):
            block = Introduction(_ruled(lines, number, floor), number + 1, run_on)
        elif _is_title(text):
            block = _wrapped_run_on(lines, number) or _titled(lines, number)
            if block.end < len(lines) and lines[block.end].text == text:  # Zoho repeats the title below.
                block = replace(block, end=block.end + 1)
            block = replace(block, origin=replace(block.origin, is_forward=_says_forward(text)))
            if text == ATTACHED_TITLE and line.level > (lines[number - 1].level if number else 0):
                block = replace(block, relation=Relation.ENCLOSED)
        elif "To" in text and (block := notes_blocks.two_columns(lines, number, floor)):
            pass
        elif text[-3:] == ">>>" and TIME.search(text):  # GroupWise.
            block = Introduction(number, number + 1, read_origin(text[:-3]))
        elif ":" not in text and "：" not in text:
            continue
        elif field(text):
            block, resume = _untitled(lines, number, floor)
            if not (block and block.origin.subject):  # Perhaps only some labels are known, from a neighbour.
                block = _in_other_language(lines, number, floor) or block
        else:
            block = _in_other_language(lines, number, floor)
        if block:
            yield block
            floor = resume = block.end


@lru_cache(maxsize=8192)  # Each reply repeats the lines of those before it.
def _may_begin_block(text: str) -> bool:
    if len(text) > _LONGEST_LINE:
        return False
    has_label = ":" in text[:120] or "：" in text[:120] or text.count(":") > 3
    return has_label or text.endswith(">>>") or _is_title(text) or notes_blocks.starts_right_column(text)


def _is_title(text: str) -> bool:
    text = text.lstrip()
    if text[0] in _RULE_SIGNS:
        title = text.lstrip("-_=*").removeprefix(" ").lower()
        return text[1:2] in _RULE_SIGNS and (title.startswith(_TITLES) or title.rstrip("- ") == "original")
    return len(text) < _LONGEST_BARE_TITLE and text.rstrip(" :：").lower() in _BARE_TITLES


def _says_forward(title: str) -> bool:
    return title.lstrip("-_=* \t").lower().startswith(_FORWARD_TITLES)


def _on_one_line(text: str) -> Origin | None:
    """Yahoo's plain text runs the fields together, and so does Notes by way of HTML."""
    if not TIME.search(text):
        return None
    fields = run_on_fields(text)
    if len(fields.get("subject", "")) > _LONGEST_RUN_ON_SUBJECT or "subject" not in fields:
        return None
    if {"from", "date"} <= fields.keys() and (field(text) or _is_title(text)):
        return replace(origin_of(fields), is_forward=_says_forward(text))
    return addressed(read_origin(head[1]), fields) if (head := _NOTES_HEAD.match(text)) else None


def _wrapped_run_on(lines: list[Line], start: int) -> Introduction | None:
    """Fields that run on from their title, and were then wrapped."""
    text = lines[start].text
    if "from" not in run_on_fields(text):
        return None
    for end, line in enumerate(lines[start + 1 : start + _MOST_RUN_ON_LINES], start + 2):
        if origin := _on_one_line(text := f"{text} {line.text.strip()}"):
            return Introduction(start, end, origin)
    return None


def _titled(lines: list[Line], start: int) -> Introduction:
    """The block under a title such as "-----Original Message-----", or the title alone."""
    end, title = _title_end(lines, start), lines[start].text
    named = _TITLED_SENDER.search(title)
    by_title = read_origin(named[1]) if named else Origin()
    shown = [i for i in range(end, min(end + 14, len(lines))) if lines[i].text][:7]
    for place, number in enumerate(shown):
        text = lines[number].text
        if _is_title(text) or notes_blocks.starts_right_column(text):
            break
        if text.count(":") > 3 and (run_on := _on_one_line(text)):
            return Introduction(start, number + 1, run_on)
        if not place and (unknown := block_with_unknown_labels(lines, number)) and not field(text):
            return replace(unknown, start=start)
        if field(text):
            fields, stop = read_fields(lines, number)
            if "from" in fields and place > 2:
                break
            origin = origin_of(fields)
            if "from" not in fields and place:
                origin = addressed(notes_blocks.head_origin([lines[i] for i in shown[:place]]), fields)
            # Notes leaves the sender out where people forward their own mail.
            if not origin.author and (sender := named or (not place and _FORWARDER.search(title))):
                origin = addressed(by_title if named else Origin(parse_person(sender[1])), fields)
            return Introduction(start, stop, origin)
        if not place and (bare := _without_colons(lines, number)):
            return replace(bare, start=start)
        if reads_as_prose(text) and not TIME.search(text):
            break
    return Introduction(start, end, by_title)


def _title_end(lines: list[Line], start: int) -> int:
    title = lines[start].text
    is_wrapped = title.lstrip().startswith("-") and not title.endswith("-")  # As Notes does.
    below = range(start + 1, min(start + 3, len(lines))) if is_wrapped else ()
    return next((number for number in below if lines[number].text.endswith("--")), start) + 1


def _without_colons(lines: list[Line], start: int) -> Introduction | None:
    """eM Client and NetEase set labels and values in a table."""
    paragraph = list(takewhile(lambda line: line.text, lines[start : start + 10]))
    rows = (_FIRST_GAP.sub(": ", line.text.strip("| \t"), count=1) for line in paragraph)
    found = {end: pair for end, pair in enumerate(map(field, rows), start + 1) if pair}
    fields = dict(found.values())
    if not {"from", "date", "subject"} <= fields.keys():
        return None
    return Introduction(start, max(found), origin_of(fields))


def _untitled(lines: list[Line], start: int, floor: int) -> tuple[Introduction | None, int]:
    """The block that these fields make, if they are enough for one, and where they end."""
    fields, end = read_fields(lines, start)
    origin = origin_of(fields)
    first: int | None = None
    if "from" in fields and len(fields) > 1:
        is_timed = bool(origin.dates and TIME.search(fields.get("date") or fields["from"]))
        # "From: London, To: Paris, Date: Monday 9:00" is an itinerary.
        is_set_out = _ruled(lines, start, floor) < start or list(fields)[:3] == ["from", "date", "to"]
        if "subject" in fields or (is_timed and (is_set_out or (origin.author and origin.author.address))):
            first = start
    elif "to" in fields and len(fields) > 1:
        if (first := notes_blocks.head_start(lines, start, floor)) is not None:
            origin = addressed(notes_blocks.head_origin(lines[first:start]), fields)
        elif "subject" in fields and fields.keys() & {"date", "cc", OTHER}:
            first = start
    return (None if first is None else Introduction(_ruled(lines, first, floor), end, origin)), end


def _in_other_language(lines: list[Line], start: int, floor: int) -> Introduction | None:
    block = block_with_unknown_labels(lines, start)
    return block and replace(block, start=_ruled(lines, max(block.start, floor), floor))


def _ruled(lines: list[Line], start: int, floor: int) -> int:
    """Where the block starts if a rule stands above it."""
    above = (i for i in range(start - 1, max(floor, start - 3) - 1, -1) if lines[i].text)
    number = next(above, start)
    return number if is_rule(lines[number].text) else start


def block_with_unknown_labels(lines: list[Line], start: int) -> Introduction | None:
    """Lines of "Label: value" of which the first is a person, and one a date with a time.

        Pengirim: Bo Ek <bo@example.org>
        Dikirim: 13 Maret 2025 14.05
        Kepada: Ada Renner
        Perihal: Plans

    Further lines hold recipients, and the last of them the subject. Under a title between dashes, three
    lines will do, and so will a name with no address.
    """
    if not (first := _ANY_FIELD.match(lines[start].text)):
        return None
    is_titled = start > 0 and bool(_ANY_TITLE.fullmatch(lines[start - 1].text))
    has_address = bool(_ADDRESS.search(first[1]) and _ONLY_PERSON.fullmatch(first[1]))
    if not (has_address or (is_titled and is_name(first[1], 4))):
        return None
    values, end = _values(lines, start)
    date = next((value for value in values[1:] if _is_moment(value)), None)
    if date is None or len(values) < (3 if is_titled else 4):
        return None
    *recipients, subject = [value for value in values[1:] if value is not date]
    if _ADDRESS.search(subject) and recipients:  # Gmail's forwards have the subject first.
        subject, *recipients = *recipients, subject
    to, cc, *_ = *map(parse_people, recipients), (), ()
    origin = Origin(parse_person(values[0]), tuple(written_dates(date)), to, cc, subject)
    return Introduction(start - is_titled, end, origin)


def _values(lines: list[Line], start: int) -> tuple[list[str], int]:
    values: list[str] = []
    end = start
    while end < len(lines) and len(values) < _MOST_FIELDS:
        if match := _ANY_FIELD.match(lines[end].text):
            values.append(match[1])
        elif _ADDRESS.search(lines[end].text) and _ADDRESS.search(values[-1]):  # Wrapped recipients.
            values[-1] += f" {lines[end].text}"
        else:
            break
        end += 1
    return values, end


def _is_moment(value: str) -> bool:
    return len(value) < _LONGEST_DATE and bool(TIME.search(value) and _YEAR.search(value))
