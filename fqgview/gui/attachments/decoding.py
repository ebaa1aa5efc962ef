"""Turns a picture into pixels. It runs in a worker, so that no picture can stall or crash the window."""

from typing import NamedTuple

from PySide6.QtCore import QBuffer, QByteArray, QSize, Qt
from PySide6.QtGui import QImage, QImageReader

from fqgview.errors import UnreadableError
from fqgview.mail.images import require_drawable, require_small
from fqgview.mail.message import Message
from fqgview.services.attachments import attachment_bytes
from fqgview.services.serving import Paths

_FORMAT = QImage.Format.Format_ARGB32_Premultiplied


class Pixels(NamedTuple):
    """A decoded picture, in a form that can pass between processes."""

    width: int
    height: int
    data: bytes

    def image(self) -> QImage:
        return QImage(self.data, self.width, self.height, _FORMAT).copy()


def read_picture(paths: Paths, message: Message, number: int, box: tuple[int, int]) -> Pixels:
    return decode_picture(attachment_bytes(paths, message, number), box)


def decode_picture(content: bytes, box: tuple[int, int]) -> Pixels:
    """Shrunk to fit the box. Only the decoder for the type that the bytes really have is tried."""
    header = require_drawable(content)
    buffer = QBuffer()
    buffer.setData(QByteArray(content))
    reader = QImageReader(buffer, header.media_type.removeprefix("image/").encode())
    reader.setAutoDetectImageFormat(False)
    reader.setAutoTransform(True)
    require_small(len(content), max(0, reader.size().width()), max(0, reader.size().height()))
    image = reader.read()
    if image.isNull():
        raise UnreadableError("the picture is damaged")
    if image.width() > box[0] or image.height() > box[1]:
        size = image.size().scaled(*box, Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))
        image = image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
    image = image.convertToFormat(_FORMAT)
    return Pixels(image.width(), image.height(), bytes(image.constBits()))
