"""Which part of the graph is in view, and how large.

A thread's graph is far taller than wide. So zooming out flattens the nodes, and leaves them their width.
"""

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QTransform

READABLE_ZOOM = 0.9  # A node then holds its author and three lines.
_LARGEST_ZOOM = 2.5
# How far a node may be squeezed or stretched to make the graph as wide as the view.
_NARROWEST = 0.7
_WIDEST = 1.3


class Camera:
    def __init__(self) -> None:
        self.view = self.graph = QSizeF(1, 1)
        self._zoom: float | None = READABLE_ZOOM  # None keeps the whole graph in view.
        self._corner = QPointF()

    @property
    def zoom(self) -> float:
        return self._fitting_zoom() if self._zoom is None else self._zoom

    @property
    def is_zoomed_out(self) -> bool:
        return self._zoom is None

    def area(self) -> QRectF:
        """In the graph's coordinates."""
        size = QSizeF(self.view.width() / self._zoom_across(), self.view.height() / self.zoom)
        spare = self.graph - size
        x = spare.width() / 2 if spare.width() < 0 else max(0, min(self._corner.x(), spare.width()))
        return QRectF(QPointF(x, max(0, min(self._corner.y(), spare.height()))), size)

    def shows_all(self) -> bool:
        return self.area().adjusted(-1, -1, 1, 1).contains(QRectF(QPointF(), self.graph))

    def transform(self) -> QTransform:
        corner = self.area().topLeft()
        return QTransform.fromScale(self._zoom_across(), self.zoom).translate(-corner.x(), -corner.y())

    def point_at(self, pixel: QPointF) -> QPointF:
        return self.transform().inverted()[0].map(pixel)

    def start(self, zoom: float) -> None:
        self._zoom, self._corner = zoom, QPointF()

    def fit(self) -> None:
        self._zoom = None

    def zoom_to(self, zoom: float, pixel: QPointF) -> None:
        """What is at the pixel stays there."""
        fixed = self.point_at(pixel)
        self._zoom = min(_LARGEST_ZOOM, zoom) if zoom >= self._fitting_zoom() else None
        self._corner = self.area().topLeft() + fixed - self.point_at(pixel)

    def pan(self, pixels: QPointF) -> None:
        self._corner = self.point_at(-pixels)

    def centre_on(self, point: QPointF) -> None:
        area = self.area()
        self._corner = area.topLeft() + point - area.center()

    def include(self, wanted: QRectF) -> None:
        """Move as little as will bring it into view."""
        area = self.area()
        self._corner = QPointF(
            min(wanted.left(), max(area.left(), wanted.right() - area.width())),
            min(wanted.top(), max(area.top(), wanted.bottom() - area.height())),
        )

    def _width_zoom(self) -> float:
        return self.view.width() / self.graph.width()

    def _fitting_zoom(self) -> float:
        return min(READABLE_ZOOM, self._width_zoom() / _NARROWEST, self.view.height() / self.graph.height())

    def _zoom_across(self) -> float:
        return max(_NARROWEST * self.zoom, min(self._width_zoom(), _WIDEST * max(1, self.zoom)))
