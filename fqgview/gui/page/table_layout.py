"""Lays out one line of a table. Its cells are lines of one QTextLayout, each moved to its own place."""

from bisect import bisect_right
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, product

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QFontMetricsF, QTextLayout

from fqgview.gui.page.metrics import line_height, scaled
from fqgview.present.pages.rows import CellPlace, ColumnText, TableLine

PADDING = QPointF(7, 3)
_SIZES = (1, 0.92, 0.85)
_LONGEST_UNBROKEN = 16  # Characters. A longer word may be broken.
_LABEL_SHARE = 0.4


class TableLayout:
    """The boxes of a line's cells.

    A table that is too wide even in small type is stacked: each cell on a line, beside its column's heading.
    """

    def __init__(self, line: TableLine, font: QFont, room: float) -> None:
        self.line = line
        size, widths = _fit(line.columns, line.longest_spanning, font.toString(), room)
        self.font, self.is_stacked = scaled(font, size), not widths
        self._edges = [0.0, *accumulate(widths)] if widths else [room * _LABEL_SHARE, room]
        self.boxes: list[QRectF] = []  # Of each cell.
        self.empty_boxes: list[QRectF] = []
        self._lines: list[list[int]] = [[] for _ in line.cells]  # The numbers of each cell's lines.

    def cells_on_lines(self, text: str) -> str:
        return "\n".join(text[cell.start : cell.end].replace("\t", " ") for cell in self.line.cells)

    def arrange(self, layout: QTextLayout, to_qt: Callable[[int], int]) -> float:
        """Break and place the lines, and return the height."""
        cells = self.line.cells
        starts = [to_qt(cell.start) for cell in cells]
        if self.is_stacked:
            cells = tuple(c._replace(row=n, column=0, rows=1, columns=1) for n, c in enumerate(cells))
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            number = bisect_right(starts, line.textStart()) - 1
            line.setLineWidth(self._width(cells[number]) - 2 * PADDING.x())
            self._lines[number].append(line.lineNumber())
        layout.endLayout()
        step = line_height(self.font)
        tops = self._tops(cells, step)
        for cell, numbers in zip(cells, self._lines, strict=True):
            self.boxes.append(box := self._box(cell, tops))
            to_right = not self.is_stacked and cell.columns == 1 and self.line.columns[cell.column].is_numeric
            for count, line in enumerate(map(layout.lineAt, numbers)):
                slack = line.width() - line.naturalTextWidth() if to_right else 0
                line.setPosition(box.topLeft() + PADDING + QPointF(slack, count * step))
        taken = {
            at
            for c in cells
            for at in product(range(c.row, c.row + c.rows), range(c.column, c.column + c.columns))
        }
        free = set(product(range(len(tops) - 1), range(len(self._edges) - 1))) - taken
        self.empty_boxes = [self._box(CellPlace(0, 0, row, column, 1, 1, ""), tops) for row, column in free]
        return tops[-1] + (6 if self.is_stacked else 0)

    def lines_at(self, point: QPointF) -> list[int]:
        """Those of the nearest cell."""

        def distance(box: QRectF) -> float:
            return max(
                box.left() - point.x(),
                point.x() - box.right(),
                box.top() - point.y(),
                point.y() - box.bottom(),
            )

        return min(zip(map(distance, self.boxes), self._lines, strict=True))[1] or [0]

    def _tops(self, cells: tuple[CellPlace, ...], step: float) -> list[float]:
        heights = [0.0] * max(cell.row + cell.rows for cell in cells)
        for cell, numbers in sorted(zip(cells, self._lines, strict=True), key=lambda pair: pair[0].rows):
            needed = len(numbers) * step + 2 * PADDING.y()
            heights[cell.row + cell.rows - 1] += max(
                0, needed - sum(heights[cell.row : cell.row + cell.rows])
            )
        return [0.0, *accumulate(heights)]

    def _width(self, cell: CellPlace) -> float:
        return self._edges[cell.column + cell.columns] - self._edges[cell.column]

    def _box(self, cell: CellPlace, tops: list[float]) -> QRectF:
        height = tops[cell.row + cell.rows] - tops[cell.row]
        return QRectF(self._edges[cell.column], tops[cell.row], self._width(cell), height)


@lru_cache(maxsize=32)
def _fit(
    columns: tuple[ColumnText, ...], spanning: str, font_name: str, room: float
) -> tuple[float, list[int]]:
    """The factor for the font, and the widths. Spare room goes to columns that would wrap."""
    font = QFont()
    font.fromString(font_name)
    font.setWeight(QFont.Weight.DemiBold)  # Any cell may be bold.
    for size in _SIZES:
        advance, padding = QFontMetricsF(scaled(font, size)).horizontalAdvance, 2 * PADDING.x() + 2
        least = [advance(column.longest_word[:_LONGEST_UNBROKEN]) + padding for column in columns]
        most = [max(advance(c.longest_line) + padding, low) for c, low in zip(columns, least, strict=True)]
        most[-1] += max(0, advance(spanning) + padding - sum(most))
        if sum(least) <= room:
            share = min(1, (room - sum(least)) / (sum(most) - sum(least) or 1))
            return size, [int(low + (high - low) * share) for low, high in zip(least, most, strict=True)]
    return 1, []
