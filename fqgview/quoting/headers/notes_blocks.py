"""Lotus Notes headers, whose sender and date have no labels."""

import re

from fqgview.mail.dates import TIME, written_dates
from fqgview.quoting.headers.fields import addressed, run_on_fields
from fqgview.quoting.headers.origins import read_origin
from fqgview.quoting.lines import Introduction, Line, Origin
from fqgview.quoting.zones.shapes import is_rule, reads_as_prose

_EXTRA = re.compile(r"(?i)\s*(?:please respond to|sent by:)")
_ADDRESS_TAIL = re.compile(r"\s*(?:<|\S*>$)")
_RIGHT_COLUMN = re.compile(r"(?:\S\s{2,60}|\s{30}|\|\s{1,20})(To|To:)(?=\s|$)")
_RIGHT_FIELD = re.compile(r"(?:^|\s\s)(?:To|cc|bcc|Subject|Fax to):?(?:\s|$)")
_RIGHT_SUBJECT = re.compile(r"\s\sSubject:?(?:\s|$)")
_LONGEST_COLUMNS = 40  # Lines.


def head_start(lines: list[Line], fields_start: int, floor: int) -> int | None:
    """Where sender and date begin above "To:", on one line or several."""
    above = [i for i in range(fields_start - 1, max(floor, fields_start - 10) - 1, -1) if lines[i].text]
    for place, number in enumerate(above[:4]):
        text = lines[number].text
        if len(text) < 250 and TIME.search(text) and not reads_as_prose(text):
            if read_origin(text).author and written_dates(text):
                return number
            first = number
            for earlier in above[place + 1 : place + 4]:
                head = lines[earlier].text
                if first - earlier > (2 if first == number else 1) or reads_as_prose(head) or is_rule(head):
                    break
                first = earlier
                if not (_EXTRA.match(head) or _ADDRESS_TAIL.match(head)):
                    break
            return first
    return None


def head_origin(head: list[Line]) -> Origin:
    """The sender and the date in the unlabelled lines above "To:"."""
    texts = [line.text.strip() for line in head if line.text and not _EXTRA.match(line.text)]
    dated = next((place for place, text in enumerate(texts) if TIME.search(text)), len(texts))
    return read_origin(" ".join(texts[: dated + 1]))


def starts_right_column(text: str) -> bool:
    return "To" in text and bool(_RIGHT_COLUMN.search(text[:200]))


def two_columns(lines: list[Line], start: int, floor: int) -> Introduction | None:
    """Sender and date can also stand in a narrow column to the left of the fields."""
    if not (right := _RIGHT_COLUMN.search(lines[start].text[:200])):
        return None
    near = range(start + 1, min(len(lines), start + _LONGEST_COLUMNS))
    subject = next((i for i in near if _RIGHT_SUBJECT.search(lines[i].text[:200])), None)
    if subject is None:
        return None
    first, end = start, subject + 1
    for number in range(start - 1, max(floor, start - 5) - 1, -1):
        if _is_indented(lines[number]):
            first = number
        elif lines[number].text or first - number > 1:
            break
    while end < min(len(lines), subject + 8) and lines[end].text:
        end += 1
    column = right.start(1)
    cells = [
        _RIGHT_FIELD.split(line.text[:column])[0].strip(" \t|")
        for line in lines[first:end]
        if _is_indented(line)
    ]
    cells = [cell for cell in cells if cell and not is_rule(cell)]
    dated = next((place for place, cell in enumerate(cells) if re.match(r"\d\d?[/.]\d", cell)), len(cells))
    extra = next((place for place, cell in enumerate(cells) if _EXTRA.match(cell)), dated)
    # The column cuts an address anywhere, but a name between words.
    sender = "".join(
        cell if re.search(r"[@<]\S*$", cell) else f"{cell} " for cell in cells[: min(dated, extra)]
    )
    origin = read_origin(f"{sender} {' '.join(cells[dated : dated + 2])}")
    right_column = " ".join(line.text[column:].strip(" |") for line in lines[start:end])
    return Introduction(first, end, addressed(origin, run_on_fields(right_column)))


def _is_indented(line: Line) -> bool:
    return line.text.expandtabs().startswith((" " * 10, "|"))
