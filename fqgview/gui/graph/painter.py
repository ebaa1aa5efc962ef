"""Paints the shapes of a graph's drawing with Qt."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QPainter, QPainterPath, QPen

from fqgview.gui.common.appearance import appearance
from fqgview.present.graph.shapes import BoxShape, LineShape, Shape, TextShape
from fqgview.present.graph.style import GraphStyle
from fqgview.present.graph.typeface import SMALL, Typeface

_TEXT_SCALE = 0.87  # The graph is the text's map, and is set a little smaller.


class ShapePainter:
    """For the theme and text size of the moment. `style` is what the drawing has to be made in."""

    def __init__(self) -> None:
        self._fonts = {(bold, small): _font(bold, small) for bold in (False, True) for small in (False, True)}
        self._metrics = {kind: QFontMetricsF(font) for kind, font in self._fonts.items()}
        colours, size = appearance().colours, QFontInfo(self._fonts[False, False]).pixelSize()
        self.style = GraphStyle(colours.shared, colours.accent, Typeface(size, self._advance))

    def paint(self, painter: QPainter, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            match shape:
                case BoxShape():
                    _paint_box(painter, shape)
                case LineShape():
                    _paint_line(painter, shape)
                case TextShape():
                    self._paint_text(painter, shape)

    def _advance(self, bold: bool, small: bool, text: str) -> float:
        return self._metrics[bold, small].horizontalAdvance(text)

    def _paint_text(self, painter: QPainter, shape: TextShape) -> None:
        x = shape.x
        for run in shape.runs:
            painter.setFont(self._fonts[run.bold, shape.small])
            painter.setPen(QColor(run.colour))
            painter.drawText(QPointF(x, shape.y), run.text)
            x += self.style.face.width(run.text, bold=run.bold, small=shape.small)


def _font(bold: bool, small: bool) -> QFont:
    font = appearance().font(_TEXT_SCALE * (SMALL if small else 1), bold=bold)
    font.setKerning(False)  # Text is measured character by character.
    return font


def _paint_box(painter: QPainter, box: BoxShape) -> None:
    area = QRectF(box.x, box.y, box.width, box.height)
    fill = _colour(box.fill, box.opacity) if box.fill else QColor(Qt.GlobalColor.transparent)
    if not box.radius and not box.stroke:
        painter.fillRect(area, fill)
        return
    painter.setPen(
        _pen(QColor(box.stroke), box.stroke_width, box.dashed) if box.stroke else QPen(Qt.PenStyle.NoPen)
    )
    painter.setBrush(fill)
    painter.drawRoundedRect(
        area.adjusted(0.5, 0.5, -0.5, -0.5) if box.stroke and box.stroke_width == 1 else area,
        box.radius,
        box.radius,
    )


def _paint_line(painter: QPainter, line: LineShape) -> None:
    path = QPainterPath(QPointF(*line.points[0]))
    if line.bend:
        before, after = line.curve()
        path.lineTo(*before)
        path.quadTo(*line.points[1], *after)
    for point in line.points[2 if line.bend else 1 :]:
        path.lineTo(*point)
    if line.width == 1:  # Through the middle of pixels, so that it stays sharp.
        path.translate(0.5, 0.5)
    painter.strokePath(path, _pen(_colour(line.colour, line.opacity), line.width, line.dashed))


def _colour(name: str, opacity: float) -> QColor:
    colour = QColor(name)
    colour.setAlphaF(opacity)
    return colour


def _pen(colour: QColor, width: float, dashed: bool) -> QPen:
    pen = QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap)
    if dashed:
        pen.setDashPattern([2, 2])
    return pen
