"""A strip beside the graph that shows all of it, and which part is in view."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent, QTransform
from PySide6.QtWidgets import QWidget

from fqgview.gui.common.appearance import appearance
from fqgview.gui.graph.painter import GraphPainter

WIDTH = 40
_MARGIN = 4


class Minimap(QWidget):
    pointed = Signal(QPointF)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAccessibleName("Overview of the graph")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._graph: GraphPainter | None = None
        self._picture: QPixmap | None = None
        self._in_view = QRectF()

    def show_graph(self, graph: GraphPainter) -> None:
        self._graph, self._picture = graph, None
        self.update()

    def show_view(self, area: QRectF) -> None:
        self._in_view = area
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._graph is None:
            return
        if self._picture is None:
            self._picture = self._draw(self._graph)
        frame = (
            self._transform().mapRect(self._in_view).intersected(QRectF(self.rect()).adjusted(1, 0, -1, -1))
        )
        accent = QColor(appearance().colours.accent)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._picture)
            painter.setPen(accent)
            accent.setAlphaF(0.12)
            painter.setBrush(accent)
            painter.drawRect(frame)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._picture = None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pointed.emit(self._transform().inverted()[0].map(event.position()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _draw(self, graph: GraphPainter) -> QPixmap:
        picture = QPixmap(self.size() * self.devicePixelRatioF())
        picture.setDevicePixelRatio(self.devicePixelRatioF())
        picture.fill(QColor(appearance().colours.shared.surface))
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(0.7)
            painter.setTransform(self._transform())
            nodes = len(graph.layout.positions)
            # Where many nodes share a pixel, a sample of them gives the same picture.
            graph.paint_blocks(painter, range(0, nodes, 1 + nodes // 1500), with_summary=False)
        return picture

    def _transform(self) -> QTransform:
        assert self._graph
        layout = self._graph.layout
        across = (self.width() - 2 * _MARGIN) / layout.width
        down = min(3 * across, (self.height() - 2 * _MARGIN) / layout.height)
        return QTransform(across, 0, 0, down, _MARGIN, _MARGIN)
