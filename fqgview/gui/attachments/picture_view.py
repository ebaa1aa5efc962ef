"""Shows one picture in a window of its own."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from fqgview.gui.common.widgets import tooltip


class _Canvas(QWidget):
    def __init__(self, image: QImage) -> None:
        super().__init__()
        self.pixmap = QPixmap.fromImage(image)
        self._fitted = self.pixmap

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self.pixmap.size().boundedTo(
            self.pixmap.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        )
        pixels = (size * self.devicePixelRatio()).boundedTo(self.pixmap.size())
        if self._fitted.size() != pixels:
            self._fitted = self.pixmap.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation)
        area = QRect(self.rect().topLeft(), size)
        area.moveCenter(self.rect().center())
        with QPainter(self) as painter:
            painter.fillRect(area, QColor("white"))
            painter.drawPixmap(area, self._fitted)


class PictureView(QScrollArea):
    """Shows a picture whole, and after a click at its full size."""

    def __init__(self, image: QImage, name: str) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName(name)
        self.setToolTip(tooltip("Click to switch between the whole picture and its full size"))
        self.canvas = _Canvas(image)
        self.setWidget(self.canvas)

    def sizeHint(self) -> QSize:
        return (
            self.canvas.pixmap.size()
            .boundedTo(self.screen().availableSize() * 0.8)
            .expandedTo(QSize(360, 200))
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        is_whole = self.canvas.minimumSize().isNull()
        self.canvas.setMinimumSize(self.canvas.pixmap.size() if is_whole else QSize(0, 0))
