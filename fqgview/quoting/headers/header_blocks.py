"""Finds the header blocks that Outlook, Lotus Notes and forwards put above a quoted message."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from fqgview.mail.dates import TIME, written_dates
from fqgview.mail.people import parse_person
from fqgview.mail.phrases import phrases
from fqgview.quoting.headers import notes_blocks
from fqgview.quoting.headers.fields import OTHER, field, read_fields
from fqgview.quoting.headers.origins import read_origin
from fqgview.quoting.lines import Introduction, Line, Origin
from fqgview.quoting.zones.shapes import is_rule, reads_as_prose

_RULE_MARKS = tuple("-_=*")
_TITLES = tuple(phrases("rules"))
_BARE_TITLES = frozenset(_TITLES)
_TITLED_SENDER = re.compile(r"(?i)message from (.{1,200}?) ?-{2,}")
_ANY_FIELD = re.compile(r"\*?[^\s:\d][^:\d]{1,18}:\*? (.{1,400})")
_BRACKETED_ADDRESS = re.compile(r"[<\[][^<>]{1,80}(?:@| at | using )[^<>]{1,200}[>\]]$")
_ON_ONE_LINE = re.compile(
    r"(.{5,250}?\d:\d\d(?: [AP]M)?)\s{1,80}To:\s.{0,5000}?\sSubject:"
)  # Notes, via HTML.
_LONGEST_LINE = 20_000
_LONGEST_BARE_TITLE = 45


def find_header_blocks(lines: list[Line]) -> Iterator[Introduction]:
    floor = resume = 0
    for number, line in enumerate(lines):
        text = line.text
        if not text or number < resume or len(text) > _LONGEST_LINE:
            continue
        block = None
        if _is_title(text):
            block = _titled(lines, number)
        elif "To" in text and (block := notes_blocks.two_columns(lines, number, floor)):
            pass
        elif text[-3:] == ">>>" and TIME.search(text):  # GroupWise.
            block = Introduction(number, number + 1, read_origin(text[:-3][:400]))
        elif ":" not in text and "：" not in text:
            continue
        elif field(text):
            block, resume = _untitled(lines, number, floor)
            block = block or _in_other_language(lines, number, floor)
        elif "Subject:" in text and (inline := _ON_ONE_LINE.match(text)):
            block = Introduction(number, number + 1, read_origin(inline[1]))
        else:
            block = _in_other_language(lines, number, floor)
        if block:
            yield block
            floor = resume = block.end


def _is_title(text: str) -> bool:
    text = text.lstrip()
    if text[0] in _RULE_MARKS:
        return text[1:2] in _RULE_MARKS and text.lstrip("-_=*").removeprefix(" ").lower().startswith(_TITLES)
    return len(text) < _LONGEST_BARE_TITLE and text.rstrip(" :：").lower() in _BARE_TITLES


def _origin(fields: dict[str, str]) -> Origin:
    sender = fields.get("from", "")
    if "date" not in fields and TIME.search(sender):  # Notes: "From: Ada Renner on 03/03/2025 09:00".
        return read_origin(sender[:400])
    return Origin(parse_person(sender), tuple(written_dates(fields.get("date", ""))))


def _titled(lines: list[Line], start: int) -> Introduction:
    end = start + 1
    title = lines[start].text
    if title.lstrip().startswith("-") and not title.endswith("-"):  # Wrapped, as Notes does.
        closers = (i for i in range(end, min(end + 2, len(lines))) if lines[i].text.endswith("--"))
        end = next(closers, start) + 1
    named = _TITLED_SENDER.search(title)
    by_title = read_origin(named[1]) if named else Origin()
    shown = [i for i in range(end, min(end + 14, len(lines))) if lines[i].text][:7]
    for place, number in enumerate(shown):
        text = lines[number].text
        if _is_title(text) or notes_blocks.starts_right_column(text):
            break
        if field(text):
            fields, stop = read_fields(lines, number)
            if "from" in fields and place > 2:
                break
            origin = _origin(fields)
            if "from" not in fields and place:
                origin = notes_blocks.head_origin([lines[i] for i in shown[:place]])
            return Introduction(start, stop, origin if origin.author or not named else by_title)
        if not place and (bare := _without_colons(lines, number)):
            return replace(bare, start=start)
        if reads_as_prose(text) and not TIME.search(text):
            break
    return Introduction(start, end, by_title)


def _without_colons(lines: list[Line], start: int) -> Introduction | None:
    """eM Client sets labels and values in a table."""
    paragraph = list(takewhile(lambda line: line.text, lines[start : start + 10]))
    fields = dict(
        filter(None, (field(re.sub(r"\s", ": ", line.text.strip(), count=1)) for line in paragraph))
    )
    if not {"from", "date", "subject"} <= fields.keys():
        return None
    return Introduction(start, start + len(paragraph), _origin(fields))


def _untitled(lines: list[Line], start: int, floor: int) -> tuple[Introduction | None, int]:
    fields, end = read_fields(lines, start)
    origin = _origin(fields)
    first: int | None = None
    if "from" in fields and len(fields) > 1:
        is_timed = bool(origin.dates and TIME.search(fields.get("date") or fields["from"]))
        # "From: London, To: Paris, Date: Monday 9:00" is an itinerary.
        is_set_out = _ruled(lines, start, floor) < start or list(fields)[:3] == ["from", "date", "to"]
        if "subject" in fields or (is_timed and (is_set_out or (origin.author and origin.author.address))):
            first = start
    elif "to" in fields and len(fields) > 1:
        if (first := notes_blocks.head_start(lines, start, floor)) is not None:
            origin = notes_blocks.head_origin(lines[first:start])
        elif {"subject", OTHER} <= fields.keys() or {"subject", "date"} <= fields.keys():
            first = start
    return (None if first is None else Introduction(_ruled(lines, first, floor), end, origin)), end


def _in_other_language(lines: list[Line], start: int, floor: int) -> Introduction | None:
    """With unknown labels, the values tell: a sender, a date and time, recipients and a subject."""
    if lines[start].text[-1] not in ">]" or not _BRACKETED_ADDRESS.search(lines[start].text[-300:]):
        return None
    values = []
    for line in lines[start : start + 6]:
        if not (match := _ANY_FIELD.match(line.text)):
            break
        values.append(match[1])
    if len(values) < 4 or not (TIME.search(values[1]) and re.search(r"\b(?:19|20)\d\d", values[1])):
        return None
    origin = Origin(parse_person(values[0]), tuple(written_dates(values[1])))
    return Introduction(_ruled(lines, start, floor), start + len(values), origin)


def _ruled(lines: list[Line], start: int, floor: int) -> int:
    """Where the block starts if a rule stands above it."""
    above = (i for i in range(start - 1, max(floor, start - 3) - 1, -1) if lines[i].text)
    number = next(above, start)
    return number if is_rule(lines[number].text) else start
