"""Paints the shapes of a graph's drawing with Qt, and keeps what it has painted."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen, QPixmap, QRegion
from PySide6.QtWidgets import QApplication, QWidget

from fqgview.present.graph.shapes import Area, BoxShape, CurveShape, Shape, TextShape, Typeface

_MEASURING_SIZE = 100


@cache
def typeface() -> Typeface:
    metrics = [QFontMetricsF(_font(_MEASURING_SIZE, bold)) for bold in (False, True)]
    return Typeface(lambda character, bold: metrics[bold].horizontalAdvance(character) / _MEASURING_SIZE)


def paint(painter: QPainter, shapes: Iterable[Shape]) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for shape in shapes:
        if isinstance(shape, BoxShape):
            _paint_box(painter, shape)
        elif isinstance(shape, CurveShape):
            _paint_curve(painter, shape)
        else:
            _paint_text(painter, shape)


class Layer:
    """A picture of some shapes, as large as a widget. A pan paints only the strips that come into view."""

    def __init__(self, widget: QWidget, shapes_in: Callable[[Area], Iterable[Shape]]) -> None:
        self._widget, self._shapes_in = widget, shapes_in
        self._pixmap: QPixmap | None = None
        self._origin = QPoint()

    def discard(self) -> None:
        self._pixmap = None

    def picture(self, origin: QPoint) -> QPixmap:
        """With the drawing's top left corner at `origin`."""
        whole, ratio = self._widget.rect(), self._widget.devicePixelRatio()
        moved, self._origin = origin - self._origin, origin
        pixels = moved.toPointF() * ratio
        is_whole_pixels = pixels == pixels.toPoint().toPointF()
        if self._pixmap is None or self._pixmap.size() != whole.size() * ratio or not is_whole_pixels:
            self._pixmap = QPixmap(whole.size() * ratio)
            self._pixmap.setDevicePixelRatio(ratio)
            self._pixmap.fill(Qt.GlobalColor.transparent)
            self._paint(self._pixmap, whole)
        elif not moved.isNull():
            self._pixmap.scroll(pixels.toPoint().x(), pixels.toPoint().y(), self._pixmap.rect())
            for strip in QRegion(whole).subtracted(QRegion(whole.translated(moved))):  # type: ignore[attr-defined]
                self._paint(self._pixmap, strip)
        return self._pixmap

    def _paint(self, pixmap: QPixmap, part: QRect) -> None:
        with QPainter(pixmap) as painter:
            painter.setClipRect(part)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            painter.fillRect(part, Qt.GlobalColor.transparent)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
            painter.translate(self._origin)
            part = part.translated(-self._origin)
            paint(painter, self._shapes_in(Area(part.x(), part.y(), part.width(), part.height())))


def _paint_box(painter: QPainter, box: BoxShape) -> None:
    if not box.radius and not box.stroke:
        painter.fillRect(QRectF(*box.area), _brush(box.fill))
        return
    painter.setPen(_pen(box.stroke, box.stroke_width, box.dashed))
    painter.setBrush(_brush(box.fill))
    painter.drawRoundedRect(QRectF(*box.outline), box.radius, box.radius)


def _paint_curve(painter: QPainter, curve: CurveShape) -> None:
    points, path = curve.points, QPainterPath()
    path.moveTo(*points[0])
    for n in range(1, len(points), 3):
        path.cubicTo(*points[n], *points[n + 1], *points[n + 2])
    if curve.filled:
        painter.fillPath(path, _brush(curve.colour))
    else:
        painter.strokePath(path, _pen(curve.colour, curve.width, curve.dashed))


def _paint_text(painter: QPainter, text: TextShape) -> None:
    painter.setFont(_font(text.size, text.bold))
    painter.setPen(_pen(text.colour, 1, False))
    painter.drawText(QPointF(text.x, text.baseline), text.text)


@cache
def _font(size: int, bold: bool) -> QFont:
    """Text is measured character by character, and at one size for all."""
    font = QApplication.font()
    font.setPixelSize(size)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setKerning(False)
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return font


@cache
def _brush(colour: str) -> QBrush:
    return QBrush(QColor(colour)) if colour else QBrush()


@lru_cache(maxsize=256)
def _pen(colour: str, width: float, dashed: bool) -> QPen:
    if not colour:
        return QPen(Qt.PenStyle.NoPen)
    pen = QPen(_brush(colour), width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
    if dashed:
        pen.setDashPattern([2.5, 2])
    return pen
