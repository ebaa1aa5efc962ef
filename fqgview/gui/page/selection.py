"""Selected text, which may run across rows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fqgview.present.formatted.text import Ink
from fqgview.present.pages.rows import FOLDS, Row, Style, TableLine
from fqgview.present.wording import dotted

_NOT_TEXT = {*FOLDS, Style.BUTTON, Style.BRANCH, Style.END, Style.RECIPIENTS}


class Point(NamedTuple):
    """A place in a page: a row's number, and an offset into its text."""

    row: int
    offset: int


class TextSelection:
    """The text between two points of a page."""

    def __init__(self) -> None:
        self.clear()

    def __bool__(self) -> bool:
        return self._start != self._end

    def clear(self) -> None:
        self.set(Point(0, 0), Point(0, 0))

    def set(self, anchor: Point, head: Point) -> None:
        self.anchor = anchor
        self._start, self._end = sorted((anchor, head))

    def within(self, number: int, row: Row) -> tuple[int, int] | None:
        if not self._start.row <= number <= self._end.row or row.style in _NOT_TEXT:
            return None
        start = self._start.offset if number == self._start.row else 0
        end = self._end.offset if number == self._end.row else len(row.text)
        return (start, end) if start < end else None

    def stretches(self, rows: Sequence[Row]) -> Iterator[tuple[int, Row, tuple[int, int]]]:
        for number, row in enumerate(rows[self._start.row : self._end.row + 1], self._start.row):
            if stretch := self.within(number, row):
                yield number, row, stretch

    def text(self, rows: Sequence[Row]) -> str:
        parts: list[str] = []
        for number, row, stretch in self.stretches(rows):
            is_line = isinstance(row.shape, TableLine) and stretch == (0, len(row.text))
            text = _table_text(row) if is_line else _as_copied(row, *stretch)
            if row.label and stretch[0] == 0:
                text = f"{row.label}\n{text}"
            parts.append("\n" if row.continues else "\n\n")
            parts.append(dotted(text, row.date, row.warning) if number < self._end.row else text)
        return "".join(parts[1:])


def _table_text(row: Row) -> str:
    """With a tab for each column, so that a spreadsheet puts every cell under its heading."""
    assert isinstance(row.shape, TableLine)
    lines = [[""] * len(row.shape.columns) for _ in range(row.shape.cells[-1].row + 1)]
    for cell in row.shape.cells:
        lines[cell.row][cell.column] = " ".join(_as_copied(row, cell.start, cell.end).split())
    return "\n".join("\t".join(line) for line in lines)


def _as_copied(row: Row, start: int, end: int) -> str:
    """Pasted as plain text, struck words would read as if they were meant, and a shortened URL would fail."""
    edits = [
        (m.start, m.end + (row.text[m.end : m.end + 1] == " "), "") for m in row.inks if m.ink is Ink.STRUCK
    ]
    for link in row.links:
        words = row.text[link.start : link.end]
        if words.endswith("…") and link.target.startswith(words[:-1]):
            edits.append((link.end - 1, link.end, link.target[len(words) - 1 :]))
    kept = []
    for first, last, replacement in sorted(edits):
        if first < end and last > start:
            kept += [row.text[start:first], replacement]
            start = last
    return "".join(kept) + row.text[start:end]
