"""The sign for an attachment, drawn so that it depends on no font."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen


def draw_paperclip(painter: QPainter, centre: QPointF, colour: QColor) -> None:
    """About 12 pixels square."""
    wire = QPainterPath(QPointF(2.8, -3))
    wire.arcTo(QRectF(-2.8, 0.7, 5.6, 5.6), 0, -180)
    wire.arcTo(QRectF(-2.8, -6.3, 3.8, 3.8), 180, -180)
    wire.arcTo(QRectF(-0.9, 1.9, 1.9, 1.9), 0, -180)
    wire.lineTo(-0.9, -3)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(centre)
    painter.rotate(35)
    painter.strokePath(wire, QPen(colour, 1, c=Qt.PenCapStyle.RoundCap))
    painter.restore()
