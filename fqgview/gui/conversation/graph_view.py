"""The fragment graph as a map that can be panned, zoomed and walked with the keyboard."""

from collections.abc import Callable, Sequence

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
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QMenu, QToolTip

from fqgview.gui.access import announce
from fqgview.gui.appearance import appearance
from fqgview.gui.conversation import minimap
from fqgview.gui.conversation.graph_access import NodeHolder
from fqgview.gui.conversation.graph_painter import NAMES_ZOOM, GraphPainter
from fqgview.gui.conversation.state import Reading
from fqgview.gui.widgets import Panel, across, button, tooltip

_READABLE_ZOOM = 0.75
_LARGEST_ZOOM = 2.5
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
        self.zoom = 1.0
        self._corner = QPointF()  # The point of the graph at the view's top left.
        self._zoom_rule: Callable[[], float] | None = self._readable_zoom  # None once the user zooms.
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
        appearance().changed.connect(self._restyle)

    def node_count(self) -> int:
        return len(self.painter.layout.positions) if self.painter else 0

    def node_name(self, node: int) -> str:
        assert self.painter
        return self.painter.describe(node)

    def node_area(self, node: int) -> QRect:
        assert self.painter
        return self._transform().mapRect(self.painter.rectangle(node)).toRect()

    def zoom_by(self, steps: float, around: QPointF | None = None) -> None:
        around = QRectF(self.rect()).center() if around is None else around
        fixed = self._corner + self._unscaled(around)
        self.zoom = max(self._fitting_zoom(), min(_LARGEST_ZOOM, self.zoom * _ZOOM_STEP**steps))
        self._zoom_rule = None
        self._move_to(fixed - self._unscaled(around))

    def toggle_fit(self) -> None:
        self._zoom_rule = self._fitting_zoom if self.zoom > self._fitting_zoom() else self._readable_zoom
        self._move_to(QPointF())
        self.reveal(self._reading.fragment or 0)

    def reveal(self, node: int) -> None:
        if (
            self.painter
            and node < self.node_count()
            and not self._area().contains(self.painter.rectangle(node))
        ):
            self._centre_on(self.painter.rectangle(node).center())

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
                painter.setTransform(self._transform())
                self.painter.paint(painter, self._area(), self.zoom)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.minimap.setGeometry(self.width() - minimap.WIDTH, 0, minimap.WIDTH, self.height())
        self._move_to(self._corner)

    def wheelEvent(self, event: QWheelEvent) -> None:
        turned = QPointF(event.angleDelta())
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(turned.y() / 120, event.position())
            return
        moved = turned * 0.6 if event.pixelDelta().isNull() else QPointF(event.pixelDelta())
        sideways = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        self._move_to(self._corner - self._unscaled(moved.transposed() if sideways else moved))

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
                self._move_to(self._corner - self._unscaled(moved))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked, self._grabbed = self._grabbed is not None and not self._dragged, None
        self.unsetCursor()
        if clicked and (node := self._node_at(event.position())) is not None:
            self.chosen.emit(node)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self._corner + self._unscaled(event.position())
        if self.zoom < self._readable_zoom():
            self._zoom_rule, self.zoom = self._readable_zoom, self._readable_zoom()
            self._centre_on(point)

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
            self._move_to(self._corner + QPointF(0, pages * self._area().height()))
        elif targets := onward.get(event.key()):
            self.chosen.emit(targets[0])
            announce(self, self.node_name(targets[0]))
        elif event.key() not in onward:
            super().keyPressEvent(event)

    def _open(self, same: bool) -> None:
        self.painter = GraphPainter(self._reading)
        if not same:
            self._zoom_rule, self._corner = self._readable_zoom, QPointF()
        self._move_to(self._corner)

    def _restyle(self) -> None:
        if self._reading.is_open:
            self.painter = GraphPainter(self._reading)
            self.minimap.show_graph(self.painter)
            self.update()

    def _show_selection(self) -> None:
        if self._reading.fragment is not None:
            self.reveal(self._reading.fragment)
        self.update()

    def _size(self) -> QSizeF:
        layout = self.painter and self.painter.layout
        return QSizeF(layout.width, layout.height) if layout else QSizeF(1, 1)

    def _fitting_zoom(self) -> float:
        return min(1, self._width_zoom(), self.height() / self._size().height())

    def _readable_zoom(self) -> float:
        return max(_READABLE_ZOOM, min(1, self._width_zoom()))

    def _width_zoom(self) -> float:
        return (self.width() - minimap.WIDTH) / self._size().width()

    def _zoom_across(self) -> float:
        """Once nodes are too small for words they only get flatter, or a long thread would be a sliver."""
        return max(self.zoom, min(NAMES_ZOOM, self._width_zoom()))

    def _unscaled(self, distance: QPointF) -> QPointF:
        return QPointF(distance.x() / self._zoom_across(), distance.y() / self.zoom)

    def _area(self) -> QRectF:
        return QRectF(
            self._corner, self._corner + self._unscaled(QPointF(self.width() - minimap.WIDTH, self.height()))
        )

    def _transform(self) -> QTransform:
        return QTransform.fromScale(self._zoom_across(), self.zoom).translate(
            -self._corner.x(), -self._corner.y()
        )

    def _node_at(self, point: QPointF) -> int | None:
        spot = QRectF(self._corner + self._unscaled(point), QSizeF())
        return next(iter(self.painter.nodes_in(spot)), None) if self.painter else None

    def _centre_on(self, point: QPointF) -> None:
        self._move_to(self._corner + point - self._area().center())

    def _move_to(self, corner: QPointF) -> None:
        if self._zoom_rule:
            self.zoom = self._zoom_rule()
        spare = self._size() - self._area().size()
        x = spare.width() / 2 if spare.width() < 0 else max(0, min(corner.x(), spare.width()))
        self._corner = QPointF(x, max(0, min(corner.y(), spare.height())))
        self.minimap.setVisible(max(spare.width(), spare.height()) > 1)
        self.minimap.show_view(self._area())
        self.update()
