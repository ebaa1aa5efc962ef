"""Scrolls through rows, laying out only those in view.

The position is a row and a distance into it, so it holds while estimated heights give way to real ones.
"""

from bisect import bisect_right
from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import accumulate

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from fqgview.gui.attachments.pictures import PictureStore
from fqgview.gui.common.appearance import appearance
from fqgview.gui.page.metrics import CARD_GAP, PageMetrics
from fqgview.gui.page.row_layout import RowLayout
from fqgview.present.formatted.blocks import PlacedPicture
from fqgview.present.pages.branches import Branches
from fqgview.present.pages.rows import OPENINGS, Row, Style, pieces

_MOST_KEPT = 400


class _Heights(dict[Row, float]):
    def __init__(self, metrics: PageMetrics) -> None:
        self._metrics = metrics

    def __missing__(self, row: Row) -> float:
        self[row] = self._metrics.estimate(row)
        return self[row]


class RowScroller(QAbstractScrollArea):
    """Holds a page's rows and the scroll position, and knows which rows are in view."""

    scrolled = Signal()
    rows_changed = Signal()  # Their numbers mean something else now.

    def __init__(self, text_scale: float) -> None:
        super().__init__()
        self._text_scale = text_scale
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.page: Sequence[Row] = ()
        self.rows: list[Row] = []  # The page with the contents of its open folds.
        self.opened: dict[Row, list[Row]] = {}
        self.in_view: list[tuple[int, float, RowLayout]] = []  # With each row's number and top.
        self.new_posts: Container[int | None] = ()
        self.branches: Branches | None = None
        self._pictures: PictureStore | None = None
        self._top, self._into = 0, 0.0
        self._bar_value = 0
        self._remeasure()
        appearance().changed.connect(self._remeasure)
        self.verticalScrollBar().valueChanged.connect(self._follow_bar)

    def draw_pictures_from(self, pictures: PictureStore) -> None:
        self._pictures = pictures
        pictures.arrived.connect(self._show_picture)

    def show_page(self, page: Sequence[Row]) -> None:
        self.page, self.rows, self.opened = page, list(page), {}
        self._top, self._into = 0, 0.0
        self.rows_changed.emit()
        self._remeasure()

    def revise_page(self, page: Sequence[Row]) -> None:
        """Show a page that has gained or lost rows, and keep the first remaining row where it is."""
        rows = (
            [each for row in page for each in (row, *self.opened.get(row, ()))] if self.opened else list(page)
        )
        numbers = {row: number for number, row in enumerate(rows)}
        if self._top or self._into:
            kept = ((numbers[laid.row], -y) for _, y, laid in self.in_view if laid.row in numbers)
            earlier = ((numbers[row], 0.0) for row in reversed(self.rows[: self._top]) if row in numbers)
            self._top, self._into = next(kept, None) or next(earlier, (0, 0.0))
        self.page, self.rows = page, rows
        self.opened = {row: inner for row, inner in self.opened.items() if row in numbers}
        self.rows_changed.emit()
        self._tops.clear()
        self._settle()

    def indent(self, branches: Branches | None) -> None:
        """Indent the cards by their branches, or not at all, from the next `revise_page`."""
        if branches is not self.branches:
            self.branches = branches
            self._layouts.clear()

    def mark_new(self, posts: Container[int | None]) -> None:
        self.new_posts = posts
        self._layouts.clear()  # A badge changes no height.
        self._settle()

    def set_open(self, row: Row, wanted: bool) -> None:
        if wanted == (row in self.opened):
            return
        after = self.rows.index(row) + 1
        if wanted:
            self.opened[row] = self.rows[after:after] = contents(row)
            change = len(self.opened[row])
        else:
            change = -len(self.opened.pop(row))
            del self.rows[after : after - change]
        if self._top >= after:
            self._top = max(after - 1, self._top + change)
        self.rows_changed.emit()
        self._tops.clear()
        self._settle()

    def typeset(self, row: Row) -> RowLayout:
        if row not in self._layouts:
            if len(self._layouts) > _MOST_KEPT:
                del self._layouts[next(iter(self._layouts))]
            badge = "new" if row.style is Style.AUTHOR and row.post in self.new_posts else ""
            level = self.branches.levels[row.post] if self.branches and row.post is not None else 0
            picture = (
                self._pictures.get(row.shape)
                if self._pictures and isinstance(row.shape, PlacedPicture)
                else None
            )
            self._layouts[row] = laid = RowLayout(row, self.metrics, badge, level, picture)
            if self._heights.get(row) != laid.height:
                self._heights[row] = laid.height
                self._tops.clear()
        return self._layouts[row]

    def sticky_author(self) -> tuple[RowLayout, float] | None:
        """The author of a card whose top has scrolled away, and the height that the line covers."""
        if not self.rows or not self.rows[self._top].in_card:
            return None
        openings = (self.rows[i] for i in range(self._top, -1, -1) if self.rows[i].style in OPENINGS)
        laid = self.typeset(next(openings))
        cover = laid.height - CARD_GAP - 4
        ends_soon = any(it.row.style is Style.END and y < cover for _, y, it in self.in_view)
        in_place = laid.row is self.rows[self._top] and self._into <= laid.height - cover
        return None if ends_soon or in_place or laid.row.style is not Style.AUTHOR else (laid, cover)

    def position(self) -> tuple[Row, float] | None:
        """The row at the top, and how much of it is above the view."""
        return (self.rows[self._top], self._into) if self.rows else None

    def scroll_to(self, row: Row, into: float = 0) -> None:
        self._top, self._into = self.rows.index(row), into
        self._settle()

    def reveal(self, row: Row, start: int = 0, end: int = 0) -> None:
        """Bring a stretch of a row into view, unless it is there."""
        laid, height = self.typeset(row), self.viewport().height()
        lines = laid.rectangles(start, end)
        top, bottom = (lines[0].top(), lines[-1].bottom()) if lines else (0, laid.height)
        covered = sticky[1] if (sticky := self.sticky_author()) else 0
        if not any(it is laid and y + top >= covered and y + bottom <= height for _, y, it in self.in_view):
            self.scroll_to(row, top - height / 3)

    def scroll_by(self, distance: float) -> None:
        self._into += distance
        self._settle()

    def at_end(self) -> bool:
        return self.verticalScrollBar().value() >= self.verticalScrollBar().maximum()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() == event.oldSize().width():
            self._settle()
        else:
            self._remeasure()

    def _remeasure(self) -> None:
        self.metrics = PageMetrics(self.viewport().width(), self._text_scale)
        self._heights = _Heights(self.metrics)
        self._layouts: dict[Row, RowLayout] = {}
        self._tops: list[float] = []
        self._settle()

    def _show_picture(self, picture: PlacedPicture) -> None:
        if stale := [row for row in self._layouts if row.style is Style.PICTURE and row.shape == picture]:
            for row in stale:
                del self._layouts[row]
            self._settle()

    def _follow_bar(self, value: int) -> None:
        if value == self._bar_value or not self.rows:
            return
        if value == 0:
            self._top, self._into = 0, 0
        elif value == self.verticalScrollBar().maximum():
            self._top, self._into = len(self.rows) - 1, 0
        elif abs(value - self._bar_value) <= self.viewport().height():
            self._into += value - self._bar_value
        else:
            self._top = min(bisect_right(self._row_tops(), value), len(self.rows)) - 1
            self._into = 0
        self._settle()

    def _settle(self) -> None:
        height = self.viewport().height()
        if (spare := height - CARD_GAP - self._fill(height)) > 0 and (self._top or self._into):
            self._into -= spare
            self._fill(height)
        tops, bar = self._row_tops(), self.verticalScrollBar()
        self._bar_value = round(tops[self._top] + self._into)
        bar.blockSignals(True)
        bar.setRange(0, max(self._bar_value, round(tops[-1] + CARD_GAP - height)))
        bar.setEnabled(bar.maximum() > 0)
        bar.setPageStep(height)
        bar.setSingleStep(round(self.metrics.styles[Style.PROSE].line * 1.5))
        bar.setValue(self._bar_value)
        bar.blockSignals(False)
        self.viewport().update()
        self.scrolled.emit()

    def _fill(self, height: int) -> float:
        """Find the rows in view, and return where the last one ends."""
        rows = self.rows
        while self._into < 0 and self._top > 0:
            self._top -= 1
            self._into += self.typeset(rows[self._top]).height
        while self._top < len(rows) - 1 and self._into >= (passed := self.typeset(rows[self._top]).height):
            self._into -= passed
            self._top += 1
        self._into = max(0, self._into)
        self.in_view, y = [], -self._into
        for number in range(self._top, len(rows)):
            if y >= height:
                break
            self.in_view.append((number, y, laid := self.typeset(rows[number])))
            y += laid.height
        return y

    def _row_tops(self) -> list[float]:
        if not self._tops:
            self._tops = [0, *accumulate(map(self._heights.__getitem__, self.rows))]
        return self._tops


def contents(fold: Row) -> list[Row]:
    return [piece for row in fold.folded for piece in pieces(replace(row, indented=True))]
