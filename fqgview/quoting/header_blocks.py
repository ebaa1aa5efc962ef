"""Finds the header blocks that Outlook, Lotus Notes and forwards put above a quoted message."""

import re
from collections.abc import Iterator

from fqgview.mail.dates import TIME, written_dates
from fqgview.mail.people import parse_person
from fqgview.mail.phrases import any_phrase, phrases
from fqgview.quoting.lines import Introduction, Line, Origin
from fqgview.quoting.origins import read_origin
from fqgview.quoting.shapes import is_rule, reads_as_prose

_KINDS = {
    label: kind for kind in ("other_labels", "subject", "to", "date", "from") for label in phrases(kind)
}
_FIELD = re.compile(r"[\s*]{0,80}([^\W\d_][^:：*]{0,24}?)[\s*]{0,3}[:：]")
_TITLE = re.compile(
    rf"\s{{0,40}}(?:[-_=*]{{2,80}} ?{any_phrase('rules')}|{any_phrase('rules')}(?= ?[:：]?$))", re.IGNORECASE
)
_TITLED_SENDER = re.compile(r"(?i)message from (.{1,200}?) ?-{2,}")
_NOTES_EXTRA = re.compile(r"(?i)\s*(?:please respond to|sent by:)")
_NOTES_COLUMN = re.compile(r"(?<=\S)\s{2,80}(?=To:\s)")
_COLUMN_FIELD = re.compile(r"(?:^|\s\s)(?:To|cc|Subject|Fax to):")
_LONGEST_VALUE_LINES = 150
_LONGEST_LINE = 20_000


def find_header_blocks(lines: list[Line]) -> Iterator[Introduction]:
    number = floor = 0
    while number < len(lines):
        text = lines[number].text
        block = None
        if text and _TITLE.match(text):
            block = _titled(lines, number)
        elif (":" in text or "：" in text) and len(text) < _LONGEST_LINE:
            if _field(text):
                block, scanned = _untitled(lines, number, floor)
                number = scanned - 1
            elif "To:" in text and _NOTES_COLUMN.search(text):
                block = _two_columns(lines, number, floor)
        if block:
            yield block
            floor = block.end
        number = block.end if block else number + 1


def _field(text: str) -> tuple[str, str] | None:
    if not (match := _FIELD.match(text)):
        return None
    name = match[1].lower()
    kind = _KINDS.get(name) or ("other_labels" if name.startswith("x-") else None)
    return (kind, text[match.end() :].strip(" \t*")) if kind else None


def _read_fields(lines: list[Line], start: int) -> tuple[dict[str, str], int]:
    """The values by kind, and where the block ends."""
    fields: dict[str, str] = {}
    end = number = start
    kind = ""
    while number < len(lines):
        if field := _field(lines[number].text):
            if field[0] in ("from", "subject") and field[0] in fields:
                break
            if number > end and "subject" in fields and field[0] != "other_labels" and field[0] in fields:
                break
            kind = field[0]
            fields.setdefault(kind, field[1])
            end = number = number + 1
        elif not kind:
            break
        elif not lines[number].text:
            number += 1
            if number - end > (1 if "subject" in fields else 3):
                break
        elif number == end and (wrapped := _wrapped_value(lines, number, kind, "subject" in fields)):
            fields[kind] += " " + " ".join(line.text.strip() for line in lines[number : number + wrapped])
            end = number = number + wrapped
        else:
            break
    return fields, end


def _wrapped_value(lines: list[Line], start: int, kind: str, has_subject: bool) -> int:
    """How many lines from here continue the value above."""
    is_list = kind in ("to", "other_labels")
    for number in range(start, min(len(lines), start + (_LONGEST_VALUE_LINES if is_list else 4))):
        text = lines[number].text
        if _field(text):
            return number - start
        if not text:
            following = lines[number + 1].text if number + 1 < len(lines) else ""
            if not has_subject and _field(following):
                return number - start
            break
        if is_list and reads_as_prose(text) and not re.search("[@;<]", text):
            break
    else:
        number = min(number + 1, len(lines))
    # The last field has nothing after it to show where it ends, so only a full line is continued.
    above, rest = lines[start - 1], lines[start:number]
    if is_list:
        return len(rest) if all(re.search("[@;<>]", line.text) for line in rest) else 0
    was_full = len(above.raw) + len(rest[0].text.split()[0]) >= 66 and len(above.raw) <= 82 if rest else False
    return int(was_full and len(rest) == 1 and not rest[0].text.endswith((",", ".")))


def _origin(fields: dict[str, str]) -> Origin:
    sender = fields.get("from", "")
    if "date" not in fields and TIME.search(sender):  # Notes: "From: Ada Renner on 03/03/2025 09:00".
        return read_origin(sender)
    return Origin(parse_person(sender), tuple(written_dates(fields.get("date", ""))))


def _titled(lines: list[Line], start: int) -> Introduction | None:
    end = start + 1
    title = lines[start].text
    if title.lstrip().startswith("-") and not title.endswith("-"):  # Wrapped, as Notes does.
        closers = (i for i in range(end, min(end + 2, len(lines))) if lines[i].text.endswith("--"))
        end = next(closers, start) + 1
    shown = [i for i in range(end, min(end + 14, len(lines))) if lines[i].text][:7]
    for place, number in enumerate(shown):
        text = lines[number].text
        if _TITLE.match(text) or (reads_as_prose(text) and not _field(text) and not TIME.search(text)):
            break
        if _field(text):
            fields, stop = _read_fields(lines, number)
            origin = _origin(fields)
            if "from" not in fields:
                origin = _notes_origin([lines[i] for i in shown[:place]])
            elif place > 2:
                break
            if origin.author is None and (named := _TITLED_SENDER.search(title)):
                origin = read_origin(named[1])
            return Introduction(start, stop, origin)
    return Introduction(start, end, Origin())


def _untitled(lines: list[Line], start: int, floor: int) -> tuple[Introduction | None, int]:
    fields, end = _read_fields(lines, start)
    origin = _origin(fields)
    if "from" in fields:
        timed = bool(origin.dates and TIME.search(fields.get("date") or fields["from"]))
        addressed = bool(origin.author and origin.author.address)
        # "From: London, To: Paris, Date: Monday" is an itinerary.
        evidence = timed + addressed + ("subject" in fields) * 2 + ("to" in fields and "date" in fields)
        if (
            evidence >= 2
            and len(fields) >= 2
            and ("subject" in fields or addressed or _ruled(lines, start, floor) < start)
        ):
            return Introduction(_ruled(lines, start, floor), end, origin), end
    elif "to" in fields and len(fields) >= 2 and (first := _notes_start(lines, start, floor)) is not None:
        return Introduction(_ruled(lines, first, floor), end, _notes_origin(lines[first:start])), end
    elif {"to", "subject", "other_labels"} <= fields.keys():
        return Introduction(_ruled(lines, start, floor), end, origin), end
    return None, max(end, start + 1)


def _ruled(lines: list[Line], start: int, floor: int) -> int:
    """Where the block starts if a rule stands above it."""
    above = (i for i in range(start - 1, max(floor, start - 3) - 1, -1) if lines[i].text)
    number = next(above, start)
    return number if is_rule(lines[number].text) else start


def _notes_start(lines: list[Line], fields_start: int, floor: int) -> int | None:
    """Notes has no labels on sender and date: they stand above "To:", on one line or several."""
    above = [i for i in range(fields_start - 1, max(floor, fields_start - 10) - 1, -1) if lines[i].text]
    for place, number in enumerate(above[:4]):
        text = lines[number].text
        if len(text) < 250 and TIME.search(text):
            if read_origin(text).author and written_dates(text):
                return number
            first = number
            for earlier in above[place + 1 : place + 4]:
                head = lines[earlier].text
                if first - earlier > (2 if first == number else 1) or reads_as_prose(head) or is_rule(head):
                    break
                first = earlier
                if not _NOTES_EXTRA.match(head) and not re.fullmatch(r"\s*(?:<|\S*>$).*", head):
                    break
            return first
    return None


def _notes_origin(head: list[Line]) -> Origin:
    texts = [line.text.strip() for line in head if line.text and not _NOTES_EXTRA.match(line.text)]
    dated = next((place for place, text in enumerate(texts) if TIME.search(text)), len(texts))
    return read_origin(" ".join(texts[: dated + 1])[:400])


def _two_columns(lines: list[Line], start: int, floor: int) -> Introduction | None:
    """Notes can also set sender and date in a column to the left of the fields."""
    first, end = start, start + 1
    while first > max(floor, start - 3) and lines[first - 1].text.startswith(" " * 8):
        first -= 1
    while end < min(len(lines), start + 30) and lines[end].text.startswith(" " * 8):
        end += 1
    block = [line.text for line in lines[first:end]]
    if not any("Subject:" in text for text in block):
        return None
    column = lines[start].text.index("To:")
    left = (_COLUMN_FIELD.split(text[:column])[0].strip() for text in block)
    return Introduction(first, end, read_origin(" ".join(left)[:400]))
