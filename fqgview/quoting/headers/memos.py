"""Finds header fields that introduce no quote: a memo's, or what is left of a damaged header."""

import re
from collections.abc import Iterator

from fqgview.quoting.headers.fields import OTHER, field
from fqgview.quoting.lines import SAID, Line, Zone, label
from fqgview.quoting.zones.shapes import reads_as_prose

_REGARDING = re.compile(r"(?i)\s{0,40}re:\s")
_LATEST_START = 4  # Lines: a number, a date or a title may come first.
_LONGEST_HEADER = 30  # Lines.
_LONGEST_VALUE = 4  # Lines.
_LONGEST_FIELD = 200


def label_memo_header(lines: list[Line], is_quoted: bool) -> None:
    """Label the "To:", "From:" and "Re:" lines that open a text."""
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
    if found := field(line.text):
        return found[0]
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
