"""A page that answers to mouse and keyboard: folds, commands, links and selected text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleEvent,
    QContextMenuEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QApplication, QMenu, QToolTip

from fqgview.gui.common.widgets import announce, context_menu, tooltip
from fqgview.gui.page.linking import open_link, shown_target
from fqgview.gui.page.painting import Emphasis, PagePainter
from fqgview.gui.page.readable import ReadablePage, spoken
from fqgview.gui.page.row_layout import RowLayout
from fqgview.gui.page.selection import Point, TextSelection
from fqgview.present.pages.rows import Hotspot, Row, Style
from fqgview.present.wording import dotted
from fqgview.text.words import WORD


class Target(NamedTuple):
    """Something that can be clicked, or reached with the arrow keys."""

    row: Row
    start: int = 0
    end: int = 0  # Zero for the row as a whole.
    sentence: int | None = None
    link: str = ""
    hotspot: Hotspot | None = None

    @property
    def tip(self) -> str:
        return shown_target(self.link) if self.link else self.hotspot.tip if self.hotspot else ""


class PageView(ReadablePage):
    """Shows rows, and turns clicks and keys into commands."""

    commanded = Signal(object)
    sentence_chosen = Signal(int)
    menu_opening = Signal(QMenu, object)  # With the `Target` under the pointer or keyboard cursor.

    def __init__(self, name: str, text_scale: float = 1) -> None:
        super().__init__(text_scale)
        self.setAccessibleName(name)
        self.viewport().setMouseTracking(True)
        self.emphasis = Emphasis()
        self.selection = TextSelection()
        self._target: Target | None = None
        self._by_keyboard = False
        self._hovered: Target | None = None
        self._pressed_at: QPointF | None = None
        self.rows_changed.connect(self._follow_rows)

    def show_page(self, page: Sequence[Row]) -> None:
        self._target = self._hovered = None
        super().show_page(page)

    def select_text(self, row: Row, start: int, end: int) -> None:
        number = self.rows.index(row)
        self.selection.set(Point(number, start), Point(number, end))
        self.reveal(row, start, end)
        self.viewport().update()

    def selected_text(self) -> str:
        return self.selection.text(self.rows)

    def selected_posts(self) -> list[int]:
        """Those that the selected text touches, in order."""
        posts = (row.post for _, row, _ in self.selection.stretches(self.rows))
        return list(dict.fromkeys(post for post in posts if post is not None))

    def copy(self) -> None:
        if text := self.selected_text():
            QGuiApplication.clipboard().setText(text)

    def targets(self, row: Row) -> list[Target]:
        sentences = [Target(row, *span) for span in row.spans]
        own = [Target(row)] if row.command or row.folded else sentences
        own += (Target(row, each.start, each.end, hotspot=each) for each in row.hotspots)
        return own + [Target(row, link.start, link.end, link=link.target) for link in self.typeset(row).links]

    def area_of(self, target: Target) -> list[QRectF]:
        """Empty when it is out of view."""
        for _, y, laid in self.in_view:
            if laid.row is target.row:
                areas = laid.rectangles(target.start, target.end) if target.end else [laid.text_area]
                return [area.translated(0, y) for area in areas]
        return []

    def row_name(self, row: int) -> str:
        is_withheld = any(span.sentence in self.emphasis.withheld for span in self.rows[row].spans)
        return dotted(super().row_name(row), "has withheld words" * is_withheld)

    def current_row(self) -> int | None:
        rows = (number for number, _, laid in self.in_view if self._target and laid.row is self._target.row)
        return next(rows, None)

    def continue_from(self, target: Target) -> None:
        self._target, self._by_keyboard = target, False

    def paintEvent(self, event: QPaintEvent) -> None:
        hovered = (
            self._hovered if self._hovered and (self._hovered.hotspot or not self._hovered.end) else None
        )
        with QPainter(self.viewport()) as painter:
            page = PagePainter(painter, self, self.emphasis)
            for number, y, laid in self.in_view:
                stretch = (hovered.start, hovered.end) if hovered and hovered.row is laid.row else None
                page.row(laid, y, self.selection.within(number, laid.row), stretch)
            if sticky := self.sticky_author():
                page.sticky_author(*sticky)
            if self._target and self._by_keyboard and self.hasFocus():
                page.outline(self.area_of(self._target))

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
            self._hover(self._target_at(at), event.globalPosition().toPoint())
        elif self.in_view and not self._is_click(at):
            self._pressed_at = None
            self.scroll_by(min(0, at.y()) + max(0, at.y() - self.viewport().height()))
            self.selection.set(self.selection.anchor, self._point_at(at))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None, QPoint())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if (
            event.button() == Qt.MouseButton.LeftButton
            and self._is_click(at)
            and (target := self._target_at(at))
        ):
            self.continue_from(target)
            self._activate(target)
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
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._target and self.area_of(self._target):
            self._activate(self._target)
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            bar.setValue(0 if key == Qt.Key.Key_Home else bar.maximum())
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        pointed = event.reason() == QContextMenuEvent.Reason.Mouse
        target = self._target_at(QPointF(event.pos())) if pointed else self._target
        if pointed and not target and self.in_view:  # In the margin of a card.
            target = Target(self._row_at(QPointF(event.pos()))[2].row)
        menu = context_menu(self)
        menu.addAction("Copy", self.copy).setEnabled(bool(self.selection))
        if target and target.link:
            menu.addAction(
                "Copy link", lambda: QGuiApplication.clipboard().setText(shown_target(target.link))
            )
        if target:
            if target.sentence is not None:
                self.sentence_chosen.emit(target.sentence)
            self.menu_opening.emit(menu, target)
        menu.popup(event.globalPos())

    def _follow_rows(self) -> None:
        self.selection.clear()
        if QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleEvent(self, QAccessible.Event.DocumentContentChanged))

    def _activate(self, target: Target) -> None:
        if target.link:
            open_link(target.link)
        elif target.hotspot:
            self.commanded.emit(target.hotspot.command)
        elif target.row.folded:
            self.set_open(target.row, target.row not in self.opened)
        elif target.row.command:
            self.commanded.emit(target.row.command)
        elif target.sentence is not None:
            self.sentence_chosen.emit(target.sentence)

    def _step(self, direction: int) -> None:
        target = next(self._targets_onward(direction), None)
        if target is None:
            return
        self.reveal(target.row, target.start, target.end)
        if target.sentence is not None:
            self.sentence_chosen.emit(target.sentence)
        self._target, self._by_keyboard = target, True
        row = target.row
        words = dotted(
            row.label or "",
            row.text[target.start : target.end],
            target.link and target.tip,
            "withheld" * (target.sentence in self.emphasis.withheld),
        )
        announce(self, words if target.end else spoken(row))
        if areas := self.area_of(target):
            self._hover(target, self.viewport().mapToGlobal(areas[-1].bottomLeft().toPoint()))
        self.viewport().update()

    def _targets_onward(self, direction: int) -> Iterator[Target]:
        if not self.in_view:
            return
        current = self._target if self._target and self.area_of(self._target) else None
        first = self.rows.index(current.row) if current else self.in_view[0 if direction > 0 else -1][0]
        for number in range(first, len(self.rows) if direction > 0 else -1, direction):
            targets = self.targets(self.rows[number])[::direction]
            yield from targets[targets.index(current) + 1 :] if current in targets else targets

    def _hover(self, target: Target | None, at: QPoint) -> None:
        if target == self._hovered:
            return
        self._hovered = target
        QToolTip.showText(at, tooltip(target.tip) if target else "", self)
        shape = Qt.CursorShape
        clickable = target and target.sentence is None
        self.viewport().setCursor(shape.PointingHandCursor if clickable else shape.IBeamCursor)
        self.viewport().update()

    def _is_click(self, at: QPointF) -> bool:
        start = self._pressed_at
        return start is not None and (at - start).manhattanLength() < QApplication.startDragDistance() / 2

    def _row_at(self, at: QPointF) -> tuple[int, QPointF, RowLayout]:
        below = (entry for entry in self.in_view if at.y() < entry[1] + entry[2].height)
        number, y, laid = next(below, self.in_view[-1])
        return number, at - QPointF(0, y), laid

    def _point_at(self, at: QPointF) -> Point:
        number, inside, laid = self._row_at(at)
        return Point(number, laid.offset_at(inside))

    def _target_at(self, at: QPointF) -> Target | None:
        if not self.in_view or ((sticky := self.sticky_author()) and at.y() < sticky[1]):
            return None
        _, inside, laid = self._row_at(at)
        if laid.row.style is Style.END or not laid.text_area.adjusted(-30, -4, 8, 4).contains(inside):
            return None
        offset = laid.offset_at(inside)
        for target in reversed(self.targets(laid.row)):
            is_exact = target.link or laid.row.style is Style.ATTACHMENT  # A near miss must open nothing.
            if laid.covers(target.start, target.end, inside) if is_exact else target.start <= offset:
                return target
        return None
