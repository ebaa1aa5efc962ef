"""The fragment graph as a map that can be panned, zoomed and walked with the keyboard."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QMenu, QToolTip

from fqgview.gui.common.access import announce
from fqgview.gui.common.appearance import appearance
from fqgview.gui.common.widgets import Panel, across, button, tooltip
from fqgview.gui.conversation.state import Reading
from fqgview.gui.graph import minimap
from fqgview.gui.graph.access import NodeHolder
from fqgview.gui.graph.camera import READABLE_ZOOM, Camera
from fqgview.gui.graph.painter import GraphPainter

_ZOOM_STEP = 1.25


class GraphView(NodeHolder):
    chosen = Signal(int)
    menu_opening = Signal(QMenu)

    def __init__(self, reading: Reading) -> None:
        super().__init__()
        self.setAccessibleName("Fragment graph")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(180, 120)
        self._reading = reading
        self.painter: GraphPainter | None = None
        self.camera = Camera()
        self.on_page: Sequence[int] = ()  # The nodes whose text is in view.
        self._grabbed: QPointF | None = None
        self._dragged = False
        self.minimap = minimap.Minimap(self)
        self.minimap.pointed.connect(self._centre_on)
        self.buttons = Panel(
            across(
                button("−", lambda: self.zoom_by(-1), "step", "Zoom out"),
                button("+", lambda: self.zoom_by(1), "step", "Zoom in"),
                button("Fit", self.toggle_fit, "step", "Fit the whole graph, or return"),
                margins=(0, 0, 8, 3),
                spacing=3,
            )
        )
        reading.opened.connect(self._open)
        reading.restyled.connect(self._restyle)
        reading.cut.connect(self.update)
        reading.selected.connect(self._show_selection)
        self._zoom_for_text_size = _usual_zoom()
        appearance().changed.connect(self._follow_appearance)

    def node_count(self) -> int:
        return len(self.painter.layout.positions) if self.painter else 0

    def node_name(self, node: int) -> str:
        assert self.painter
        return self.painter.describe(node)

    def node_area(self, node: int) -> QRect:
        assert self.painter
        return self.camera.transform().mapRect(self.painter.rectangle(node)).toRect()

    def zoom_by(self, steps: float, around: QPointF | None = None) -> None:
        around = QRectF(self.rect()).center() if around is None else around
        self.camera.zoom_to(self.camera.zoom * _ZOOM_STEP**steps, around)
        self._moved()

    def toggle_fit(self) -> None:
        if self.camera.is_zoomed_out:
            self.camera.start(_usual_zoom())
            self.reveal(self._reading.fragment or min(self.on_page or [0]))
        else:
            self.camera.fit()
        self._moved()

    def reveal(self, node: int) -> None:
        if self.painter and node < self.node_count():
            box = self.painter.rectangle(node)
            if not self.camera.area().contains(box):
                self._centre_on(box.center())

    def follow(self, nodes: Sequence[int]) -> None:
        """Keep up with the text, where these are in view."""
        if self.painter and nodes != self.on_page:
            self.on_page = nodes
            if (selected := self._reading.fragment) is not None and selected in nodes:
                self.reveal(selected)
            elif nodes:
                box = self.painter.rectangle(nodes[0] if nodes[0] == 0 else nodes[len(nodes) // 2])
                margin = max(0, (self.camera.area().height() - box.height()) / 3)
                self.camera.include(box.adjusted(-8, -margin, 8, margin))
            self._moved()

    def reveal_post(self, post: int) -> None:
        self.reveal(self._reading.graph.posts[post].fragments.start)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            node = self._node_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), "" if node is None else tooltip(self.node_name(node)), self)
            return True
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom_by(4 * event.value(), event.position())
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(appearance().colours.window))
            if self.hasFocus():
                painter.fillRect(0, 0, self.width(), 2, QColor(appearance().colours.accent))
            if self.painter:
                self.painter.paint(painter, self.camera, self.on_page)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.minimap.setGeometry(self.width() - minimap.WIDTH, 0, minimap.WIDTH, self.height())
        self.camera.view = QSizeF(self.width() - minimap.WIDTH, self.height())
        self._moved()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turned = QPointF(event.angleDelta())
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(turned.y() / 120, event.position())
            return
        moved = turned * 0.6 if event.pixelDelta().isNull() else QPointF(event.pixelDelta())
        sideways = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        self._pan(moved.transposed() if sideways else moved)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._grabbed, self._dragged = event.position(), False
        else:
            event.ignore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grabbed is not None:
            moved = event.position() - self._grabbed
            if self._dragged or moved.manhattanLength() >= QApplication.startDragDistance():
                self._grabbed, self._dragged = event.position(), True
                self.setCursor(Qt.CursorShape.ClosedHandCursor)
                self._pan(moved)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked, self._grabbed = self._grabbed is not None and not self._dragged, None
        self.unsetCursor()
        if clicked and (node := self._node_at(event.position())) is not None:
            self.chosen.emit(node)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.camera.zoom < _usual_zoom():
            self.camera.zoom_to(_usual_zoom(), event.position())
            self._moved()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        pointed = event.reason() == QContextMenuEvent.Reason.Mouse
        node = self._node_at(QPointF(event.pos())) if pointed else self._reading.fragment
        if node is not None:
            self.chosen.emit(node)
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self.menu_opening.emit(menu)
            menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        graph, at, key = self._reading.graph, self._reading.fragment, Qt.Key
        nodes = range(self.node_count())
        onward: dict[int, Sequence[int]] = {key.Key_Home: nodes, key.Key_End: nodes[-1:]}
        if at is None:
            onward |= dict.fromkeys((key.Key_Up, key.Key_Down, key.Key_Left, key.Key_Right), nodes)
        else:
            edges = sorted((e for e in graph.edges if at in (e.source, e.target)), key=lambda edge: edge.weak)
            onward[key.Key_Up] = [edge.target for edge in edges if edge.source == at]
            onward[key.Key_Down] = [edge.source for edge in edges if edge.target == at]
            onward |= {key.Key_Left: nodes[:at][-1:], key.Key_Right: nodes[at + 1 :]}
        if event.key() in (key.Key_PageUp, key.Key_PageDown):
            pages = 0.9 if event.key() == key.Key_PageDown else -0.9
            self._pan(QPointF(0, -pages * self.height()))
        elif targets := onward.get(event.key()):
            self.chosen.emit(targets[0])
            announce(self, self.node_name(targets[0]))
        elif event.key() not in onward:
            super().keyPressEvent(event)

    def _open(self, same: bool) -> None:
        self.painter = GraphPainter(self._reading)
        self.camera.graph = QSizeF(self.painter.layout.width, self.painter.layout.height)
        if not same:
            self.camera.start(_usual_zoom())
            self.on_page = ()
        self._moved()

    def _follow_appearance(self) -> None:
        if self._zoom_for_text_size != _usual_zoom():
            self._zoom_for_text_size = _usual_zoom()
            self.camera.zoom_to(self._zoom_for_text_size, QPointF())
            self._moved()
        self._restyle()

    def _restyle(self) -> None:
        if self._reading.is_open:
            self.painter = GraphPainter(self._reading)
            self.minimap.show_graph(self.painter)
            self.update()

    def _show_selection(self) -> None:
        if self._reading.fragment is not None:
            self.reveal(self._reading.fragment)
        self.update()

    def _node_at(self, pixel: QPointF) -> int | None:
        spot = QRectF(self.camera.point_at(pixel), QSizeF())
        return next(iter(self.painter.nodes_in(spot)), None) if self.painter else None

    def _centre_on(self, point: QPointF) -> None:
        self.camera.centre_on(point)
        self._moved()

    def _pan(self, pixels: QPointF) -> None:
        self.camera.pan(pixels)
        self._moved()

    def _moved(self) -> None:
        self.minimap.setVisible(not self.camera.shows_all())
        self.minimap.show_view(self.camera.area())
        self.update()


def _usual_zoom() -> float:
    return READABLE_ZOOM * max(1, appearance().text_scale)
