"""Reads the "Label: value" lines of a quoted header or a memo."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from fqgview.mail.dates import TIME, written_dates
from fqgview.mail.message import Person
from fqgview.mail.people import parse_people, parse_person
from fqgview.mail.phrases import phrases
from fqgview.quoting.headers.origins import read_origin
from fqgview.quoting.lines import SAID, Line, Origin, Zone, label
from fqgview.quoting.zones.shapes import reads_as_prose

OTHER = "other_labels"
_KINDS = {label: kind for kind in (OTHER, "cc", "subject", "to", "date", "from") for label in phrases(kind)}
_LISTS = ("to", "cc", OTHER)
_FIELD = re.compile(r"[\s*]{0,80}([^\W\d_][^:：*]{0,24}?)[\s*]{0,3}[:：]")
_CAPITALISED = sorted(
    {form for x in _KINDS for form in (x.capitalize(), x.title())} | {"cc", "bcc", "CC"}, key=len
)
_RUN_ON_LABEL = re.compile(f"({'|'.join(map(re.escape, reversed(_CAPITALISED)))}) ?[:：]")
_ADDRESS_LIKE = re.compile(r"[@;<>\[\]]|\w at \w")
_LONGEST_RECIPIENT_LINES = 150
_LONGEST_GAP = 8
_REGARDING = re.compile(r"(?i)\s{0,40}re:\s")
_LATEST_START = 4  # Lines: a number, a date or a title may come first.
_LONGEST_HEADER = 30  # Lines.
_LONGEST_VALUE = 4  # Lines.
_LONGEST_FIELD = 200


def field(text: str) -> tuple[str, str] | None:
    """The kind and the value of a line such as "Sent: Monday", or None if its label is unknown."""
    if not (match := _FIELD.match(text)):
        return None
    name = match[1].lower()
    kind = _KINDS.get(name) or (OTHER if name.startswith("x-") else None)
    return (kind, text[match.end() :].strip(" \t*")) if kind else None


def field_kind(text: str) -> str | None:
    return found[0] if (found := field(text)) else None


def origin_of(fields: dict[str, str]) -> Origin:
    """What the fields, by kind, say about the quoted message."""
    sender = fields.get("from", "")
    if "date" not in fields and TIME.search(sender):  # Notes: "From: Ada Renner on 03/03/2025 09:00".
        return addressed(read_origin(sender), fields)
    return addressed(Origin(parse_person(sender), tuple(written_dates(fields.get("date", "")))), fields)


def addressed(origin: Origin, fields: dict[str, str]) -> Origin:
    """The origin with the recipients and the subject that the fields give."""
    to, cc = (_recipients(fields.get(kind, "")) for kind in ("to", "cc"))
    return replace(origin, to=to, cc=cc, subject=" ".join(fields.get("subject", "").split()))


@lru_cache(maxsize=256)  # Each reply repeats the header blocks of those before it.
def _recipients(text: str) -> tuple[Person, ...]:
    return parse_people(text)


def run_on_fields(text: str) -> dict[str, str]:
    """The fields of a header whose line breaks are lost: "From: Bo <bo@example.org>To: AdaSubject: Plans"."""
    labels = list(_RUN_ON_LABEL.finditer(text))
    fields: dict[str, str] = {}
    for found, end in zip(labels, [*(found.start() for found in labels[1:]), len(text)], strict=False):
        fields.setdefault(_KINDS.get(found[1].lower(), OTHER), text[found.end() : end].strip())
    return fields


def read_fields(lines: list[Line], start: int) -> tuple[dict[str, str], int]:
    """The values by kind, and where the block ends. The line at `start` is a field."""
    fields: dict[str, str] = {}
    number = start
    while found := field(lines[number].text):
        kind, value = found
        following = _next_field(lines, number + 1, kind, is_closed=kind == "subject" or "subject" in fields)
        next_kind = following and field_kind(lines[following].text)
        if following is None or (next_kind in ("from", "subject") and next_kind in (kind, *fields)):
            following, end = None, number + 1 + _last_value_lines(lines, number, kind)
        else:
            end = following
        fields.setdefault(
            kind, " ".join([value, *(line.text.strip() for line in lines[number + 1 : end])]).strip()
        )
        if following is None:
            return fields, end
        number = following
    return fields, number


def _next_field(lines: list[Line], start: int, kind: str, is_closed: bool) -> int | None:
    """Look past the rest of a wrapped value. Until the subject, which comes last, also past blank lines."""
    is_list = kind in _LISTS
    blanks = 0
    for number in range(
        start, min(len(lines), start + (_LONGEST_RECIPIENT_LINES if is_list else _LONGEST_GAP))
    ):
        text = lines[number].text
        if found := field(text):
            return (
                number if not (is_closed and blanks and (number > start + 1 or found[0] == "from")) else None
            )
        blanks += not text
        if blanks > _LONGEST_GAP or (text and blanks and (is_closed or not _ADDRESS_LIKE.search(text))):
            return None
        if (
            reads_as_prose(text)
            and not _ADDRESS_LIKE.search(text)
            and (kind != "subject" or number > start + 1)
        ):
            return None
    return None


def _last_value_lines(lines: list[Line], number: int, kind: str) -> int:
    """The last field has nothing after it to show where it ends, so only a full line is continued."""
    rest = []
    for line in lines[number + 1 : number + _LONGEST_RECIPIENT_LINES]:
        if not line.text or field(line.text):
            break
        rest.append(line.text)
    if kind in _LISTS:
        return len(rest) if all(map(_ADDRESS_LIKE.search, rest)) else 0
    width = len(lines[number].raw)
    is_wrapped = len(rest) == 1 and width <= 82 and width + len(rest[0].split()[0]) >= 66
    return int(is_wrapped and not (rest[0].endswith((",", ".", "?", "!")) and len(rest[0].split()) > 2))


def label_memo_header(lines: list[Line], is_quoted: bool) -> None:
    """Label the "To:", "From:" and "Re:" lines that open a memo, or are left of a damaged header."""
    said = [line for line in lines if line.text and line.zone in SAID]
    start = next((i for i, line in enumerate(said[:_LATEST_START]) if _kind(line)), None)
    if start is None or any(reads_as_prose(line.text) for line in said[:start]):
        return
    header = list(_fields(said[start : start + _LONGEST_HEADER]))
    kinds = set(filter(None, map(_kind, header)))
    is_whole = "subject" in kinds and (bool(kinds & {"from", "to"}) or (len(kinds) > 1 and not start))
    # Alone, "To: All staff" is a greeting; with a date it may be an itinerary.
    is_address = kinds - {OTHER, "cc"} in ({"from", "to"}, {"to"})
    names_author = kinds == {"from"} and "@" in header[0].text  # As git does above somebody's patch.
    is_remnant = (is_quoted or names_author) and bool(kinds - {"date", "cc", OTHER})
    if len(said) > start + len(header) and (is_whole or (not start and (is_address or is_remnant))):
        label(header, Zone.HEADERS)


def _kind(line: Line) -> str | None:
    if len(line.text) > _LONGEST_FIELD:
        return None
    if kind := field_kind(line.text):
        return kind
    return "subject" if _REGARDING.match(line.text) and not line.text.endswith((".", "?")) else None


def _fields(lines: list[Line]) -> Iterator[Line]:
    """A value goes on in indented lines; a list of recipients also in others, if a field follows."""
    doubtful: list[Line] = []
    last_kind = None
    for line in lines:
        if kind := _kind(line):
            yield from (*doubtful, line)
            doubtful, last_kind = [], kind
        elif reads_as_prose(line.text) or len(doubtful) == _LONGEST_VALUE:
            return
        elif line.text.startswith(("\t", "    ")) and not doubtful:
            yield line
        elif last_kind == "to":
            doubtful.append(line)
        else:
            return
