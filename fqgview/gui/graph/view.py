"""The graph as the reader works it: with the pointer, the keyboard or a screen reader."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QMenu

from fqgview.gui.common.row_access import RowHolder
from fqgview.gui.common.widgets import announce, context_menu
from fqgview.gui.conversation.state import Reading
from fqgview.gui.graph.canvas import GraphCanvas
from fqgview.present.graph.tree import Port
from fqgview.present.graph.walks import Walker
from fqgview.present.wording import dotted

_KEY = Qt.Key
_ZOOM_KEYS: dict[int, int] = {_KEY.Key_Plus: 1, _KEY.Key_Equal: 1, _KEY.Key_Minus: -1}
_ARROWS: dict[int, QPoint] = {
    _KEY.Key_Left: QPoint(-1, 0),
    _KEY.Key_Right: QPoint(1, 0),
    _KEY.Key_Up: QPoint(0, -1),
    _KEY.Key_Down: QPoint(0, 1),
}
_PAGES: dict[int, int] = {_KEY.Key_PageUp: -1, _KEY.Key_PageDown: 1}
_PAN_STEP = 80
_NOTCH = 120  # Of a wheel, in Qt's units.
_PINCH_STEPS = 6  # For a pinch to twice the size.


class GraphView(RowHolder, GraphCanvas):
    """To a screen reader its rows are the fragments, each under the one that it answers."""

    chosen = Signal(int)  # A sentence, to be read among its answers.
    post_chosen = Signal(int)
    menu_opening = Signal(QMenu)

    accessible_role = QAccessible.Role.Tree

    def __init__(self, reading: Reading) -> None:
        super().__init__(reading)
        self.setAccessibleName("Fragment graph")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self._pressed_at: QPoint | None = None
        self._is_dragging = False
        self._partial_step = 0.0
        reading.opened.connect(self._begin_walk)

    def row_count(self) -> int:
        return len(self._reading.graph.fragments) if self.is_ready else 0

    def row_role(self, row: int) -> QAccessible.Role:
        return QAccessible.Role.TreeItem

    def row_parent(self, row: int) -> int | None:
        return self._walker.main_parents[row]

    def rows_under(self, row: int | None) -> Sequence[int]:
        return self._walker.outline.get(row, ()) if self.is_ready else ()

    def row_name(self, row: int) -> str:
        look, port = self.look, Port.of(self._reading.graph, row)
        facts, sentence = look.words.describe(port)
        topic = self._reading.analysis.fragment_topic(self._reading.graph.fragments[row])
        return dotted(
            facts,
            "" if topic is None else f"topic {look.words.topic(topic)}",
            "in the summary" if row in self._lit else "",
            "new" if port.post in look.unread else "",
            sentence,
        )

    def row_area(self, row: int) -> QRect:
        return self.rect_of(Port.of(self._reading.graph, row))

    def current_row(self) -> int | None:
        return self._reading.fragment

    def turn_page(self, direction: int) -> None:
        if not self.rect().contains(self.picture_rect()):
            self.pan(QPoint(0, round(-0.85 * direction * self.height())))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self._zoom_gradually(_PINCH_STEPS * event.value(), event.position())
            return True
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and _zooms(event):
            event.accept()  # Elsewhere these keys pin and drop.
            return True
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Two fingers on a touchpad pan, since it has the pinch to zoom with."""
        is_touchpad = event.phase() != Qt.ScrollPhase.NoScrollPhase
        if is_touchpad and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.pan(event.pixelDelta())
        else:
            self._zoom_gradually(event.angleDelta().y() / _NOTCH, event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.is_ready:
            self._pressed_at, self._is_dragging = event.position().toPoint(), False
        else:
            event.ignore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        if self._pressed_at is None:
            self._hover(event.position())
        elif (
            self._is_dragging or (at - self._pressed_at).manhattanLength() >= QApplication.startDragDistance()
        ):
            self.pan(at - self._pressed_at)
            self._pressed_at, self._is_dragging = at, True
            self.setCursor(Qt.CursorShape.ClosedHandCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed_at, self._pressed_at = self._pressed_at, None
        if pressed_at is not None and not self._is_dragging and (port := self.port_at(pressed_at.toPointF())):
            self._choose(port)
        self._hover(event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """On a cell the first click has done the work, and the pane may have moved since."""
        if self.pointed is None and event.button() == Qt.MouseButton.LeftButton:
            self.zoom(2, event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self.point_at(None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        fragment, place = self._reading.fragment, event.globalPos()
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            port = self.port_at(QPointF(event.pos()))
        elif port := None if fragment is None else Port.of(self._reading.graph, fragment):
            place = self.mapToGlobal(self.rect_of(port).bottomLeft())
        if port:
            self._choose(port)
            menu = context_menu(self)
            self.menu_opening.emit(menu)
            menu.popup(place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if _zooms(event):
            self.zoom(_ZOOM_KEYS[key])
        elif key == _KEY.Key_Home:
            self.fit()
        elif key in _PAGES:
            self.turn_page(_PAGES[key])
        elif key in _ARROWS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.pan(_ARROWS[key] * -_PAN_STEP)
        elif key in (*_ARROWS, _KEY.Key_Return, _KEY.Key_Enter) and self.row_count():
            self._walk(_ARROWS.get(key, QPoint()))
        else:
            super().keyPressEvent(event)

    def _begin_walk(self) -> None:
        self._walker = Walker(self._reading.graph)

    def _walk(self, way: QPoint) -> None:
        """With nothing selected, any key leads to the first fragment."""
        fragment = self._reading.fragment
        if fragment is None:
            onward: int | None = 0
        elif way.y():
            onward = self._walker.down(fragment) if way.y() > 0 else self._walker.up(fragment)
        else:
            onward = self._walker.along(fragment, way.x(), self.drawing.geometry)
        if onward is not None:
            self.point_at(None)
            self._choose(Port.of(self._reading.graph, onward))
            announce(self, self.row_name(onward))

    def _choose(self, port: Port) -> None:
        own = self._reading.graph.posts[port.post].fragments
        if port.fragment is None and len(own) != 1:
            self.post_chosen.emit(port.post)
        else:
            self.chosen.emit(self.look.words.best[own[0] if port.fragment is None else port.fragment])

    def _hover(self, at: QPointF) -> None:
        self.point_at(self.port_at(at))
        self.setCursor(Qt.CursorShape.PointingHandCursor if self.pointed else Qt.CursorShape.OpenHandCursor)

    def _zoom_gradually(self, steps: float, at: QPointF) -> None:
        """Fine wheels and pinches send parts of a step."""
        self._partial_step += steps
        if whole := int(self._partial_step):
            self._partial_step -= whole
            self.zoom(whole, at)
            self._hover(at)


def _zooms(event: QKeyEvent) -> bool:
    return event.key() in _ZOOM_KEYS and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
