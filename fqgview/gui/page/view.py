"""A page that answers to mouse and keyboard: folds, commands, links and selected text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QApplication, QMenu, QToolTip

from fqgview.gui.common.access import announce
from fqgview.gui.common.widgets import tooltip
from fqgview.gui.page.linking import open_link, shown_target
from fqgview.gui.page.painting import Look, PagePainter, text_area
from fqgview.gui.page.scroller import RowScroller
from fqgview.gui.page.selection import Point, TextSelection
from fqgview.gui.page.typeset import Typeset
from fqgview.present.pages.rows import Row, Style
from fqgview.present.wording import dotted
from fqgview.text.words import WORD


class Stop(NamedTuple):
    """Something that can be clicked, or reached with the arrow keys."""

    row: Row
    start: int = 0
    end: int = 0  # Zero for the row as a whole.
    sentence: int | None = None
    link: str = ""


class PageView(RowScroller):
    commanded = Signal(object)
    sentence_chosen = Signal(int)
    menu_opening = Signal(QMenu, object)  # With the row that it is for.

    def __init__(self, name: str, text_scale: float = 1) -> None:
        super().__init__(text_scale)
        self.setAccessibleName(name)
        self.viewport().setMouseTracking(True)
        self.look = Look()
        self.selection = TextSelection()
        self._stop: Stop | None = None
        self._by_keyboard = False
        self._hovered: Stop | None = None
        self._pressed_at: QPointF | None = None

    def show_page(self, page: Sequence[Row]) -> None:
        self._stop = self._hovered = None
        self.selection.clear()
        super().show_page(page)

    def revise_page(self, page: Sequence[Row]) -> None:
        self.selection.clear()
        super().revise_page(page)

    def set_open(self, row: Row, wanted: bool) -> None:
        self.selection.clear()
        super().set_open(row, wanted)

    def select_text(self, row: Row, start: int, end: int) -> None:
        number = self.rows.index(row)
        self.selection.set(Point(number, start), Point(number, end))
        self.reveal(row, start, end)
        self.viewport().update()

    def copy(self) -> None:
        if text := self.selection.text(self.rows):
            QGuiApplication.clipboard().setText(text)

    def stops(self, row: Row) -> list[Stop]:
        sentences = [Stop(row, *span) for span in row.spans]
        own = [Stop(row)] if row.command or row.folded else sentences
        return own + [Stop(row, link.start, link.end, link=link.target) for link in self.typeset(row).links]

    def area_of(self, stop: Stop) -> list[QRectF]:
        """Empty when it is out of view."""
        for _, y, laid in self.in_view:
            if laid.row is stop.row:
                areas = laid.rectangles(stop.start, stop.end) if stop.end else [text_area(laid)]
                return [area.translated(0, y) for area in areas]
        return []

    def continue_from(self, stop: Stop) -> None:
        self._stop, self._by_keyboard = stop, False

    def paintEvent(self, event: QPaintEvent) -> None:
        hovered = self._hovered.row if self._hovered and not self._hovered.end else None
        with QPainter(self.viewport()) as painter:
            page = PagePainter(painter, self, self.look)
            for number, y, laid in self.in_view:
                page.row(laid, y, self.selection.within(number, laid.row), laid.row is hovered)
            if pinned := self.pinned():
                page.pin(*pinned)
            if self._stop and self._by_keyboard and self.hasFocus():
                page.outline(self.area_of(self._stop))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            event.ignore()
        elif self.in_view:
            point = self._point_at(event.position())
            extends = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self.selection.set(self.selection.anchor if extends else point, point)
            self._pressed_at = None if extends else event.position()
            self.viewport().update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if not event.buttons() & Qt.MouseButton.LeftButton:
            self._hover(self._stop_at(at), event.globalPosition().toPoint())
        elif self.in_view and not self._is_click(at):
            self._pressed_at = None
            self.scroll_by(min(0, at.y()) + max(0, at.y() - self.viewport().height()))
            self.selection.set(self.selection.anchor, self._point_at(at))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if event.button() == Qt.MouseButton.LeftButton and self._is_click(at) and (stop := self._stop_at(at)):
            self.continue_from(stop)
            self._activate(stop)
        self._pressed_at = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.in_view:
            number, offset = self._point_at(event.position())
            for word in WORD.finditer(self.rows[number].text):
                if word.start() <= offset <= word.end():
                    self.select_text(self.rows[number], *word.span())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, bar = event.key(), self.verticalScrollBar()
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.selection.set(Point(0, 0), Point(len(self.rows), 0))
            self.viewport().update()
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._step(1 if key == Qt.Key.Key_Right else -1)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._stop and self.area_of(self._stop):
            self._activate(self._stop)
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            bar.setValue(0 if key == Qt.Key.Key_Home else bar.maximum())
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        pointed = event.reason() == QContextMenuEvent.Reason.Mouse
        stop = self._stop_at(QPointF(event.pos())) if pointed else self._stop
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Copy", self.copy).setEnabled(bool(self.selection))
        if stop and stop.link:
            menu.addAction("Copy link", lambda: QGuiApplication.clipboard().setText(shown_target(stop.link)))
        if stop:
            if stop.sentence is not None:
                self.sentence_chosen.emit(stop.sentence)
            self.menu_opening.emit(menu, stop.row)
        menu.popup(event.globalPos())

    def _activate(self, stop: Stop) -> None:
        if stop.link:
            open_link(stop.link)
        elif stop.row.folded:
            self.set_open(stop.row, stop.row not in self.opened)
        elif stop.row.command:
            self.commanded.emit(stop.row.command)
        elif stop.sentence is not None:
            self.sentence_chosen.emit(stop.sentence)

    def _step(self, direction: int) -> None:
        stop = next(self._stops_onward(direction), None)
        if stop is None:
            return
        self.reveal(stop.row, stop.start, stop.end)
        if stop.sentence is not None:
            self.sentence_chosen.emit(stop.sentence)
        self._stop, self._by_keyboard = stop, True
        row = stop.row
        announce(self, row.text[stop.start : stop.end] or dotted(row.text, row.note, row.date, row.warning))
        if areas := self.area_of(stop):
            self._hover(stop, self.viewport().mapToGlobal(areas[-1].bottomLeft().toPoint()))
        self.viewport().update()

    def _stops_onward(self, direction: int) -> Iterator[Stop]:
        if not self.in_view:
            return
        current = self._stop if self._stop and self.area_of(self._stop) else None
        first = self.rows.index(current.row) if current else self.in_view[0 if direction > 0 else -1][0]
        for number in range(first, len(self.rows) if direction > 0 else -1, direction):
            stops = self.stops(self.rows[number])[::direction]
            yield from stops[stops.index(current) + 1 :] if current in stops else stops

    def _hover(self, stop: Stop | None, at: QPoint) -> None:
        if stop == self._hovered:
            return
        self._hovered = stop
        QToolTip.showText(at, tooltip(shown_target(stop.link)) if stop and stop.link else "", self)
        shape = Qt.CursorShape
        clickable = stop and stop.sentence is None
        self.viewport().setCursor(shape.PointingHandCursor if clickable else shape.IBeamCursor)
        self.viewport().update()

    def _is_click(self, at: QPointF) -> bool:
        start = self._pressed_at
        return start is not None and (at - start).manhattanLength() < QApplication.startDragDistance() / 2

    def _row_at(self, at: QPointF) -> tuple[int, QPointF, Typeset]:
        below = (entry for entry in self.in_view if at.y() < entry[1] + entry[2].height)
        number, y, laid = next(below, self.in_view[-1])
        return number, at - QPointF(0, y), laid

    def _point_at(self, at: QPointF) -> Point:
        number, inside, laid = self._row_at(at)
        return Point(number, laid.offset_at(inside))

    def _stop_at(self, at: QPointF) -> Stop | None:
        if not self.in_view or ((pinned := self.pinned()) and at.y() < pinned[1]):
            return None
        _, inside, laid = self._row_at(at)
        if laid.row.style is Style.END or not text_area(laid).adjusted(-30, -4, 8, 4).contains(inside):
            return None
        offset = laid.offset_at(inside)
        for stop in reversed(self.stops(laid.row)):
            if laid.covers(stop.start, stop.end, inside) if stop.link else stop.start <= offset:
                return stop
        return None
