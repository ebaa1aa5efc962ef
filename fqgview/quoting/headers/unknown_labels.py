"""Finds header blocks whose labels are in no list, by the shape of their values."""

import re

from fqgview.mail.dates import TIME, written_dates
from fqgview.mail.people import parse_people, parse_person
from fqgview.quoting.lines import Introduction, Line, Origin
from fqgview.quoting.zones.greetings import is_name

_ANY_FIELD = re.compile(r"\s{0,8}\*?[^\W\d_][^:：\d]{0,24}(?::\*? |：|:\t)\s*(.{1,2000})")
_ADDRESS = re.compile(r"[\w.]@\w|<[^<>]{1,80} (?:at|using) [^<>]{1,200}>")
_ONLY_PERSON = re.compile(r"[^@<\[]{0,80}[<\[][^<>]{3,280}(?:<mailto:[^<>]*>)?[>\]]|\S+@\S+")
_YEAR = re.compile(r"(?<!\d)(?:19|20|25)\d\d(?!\d)")
_ANY_TITLE = re.compile(r"\s*-{3,} ?[^\W\d_][^:\d]{3,50}?-{3,}")
_MOST_FIELDS = 7
_LONGEST_DATE = 80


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
