"""Writes an export to a file. It runs in a worker, since laying out a long PDF takes a while."""

import math
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QSizeF
from PySide6.QtGui import QGuiApplication, QImage, QPageLayout, QPainter, QPdfWriter, QTextDocument

from fqgview.present.captions import subject
from fqgview.services.exporting import Exported, left_out, rendered

_MOST_PIXELS = 60_000_000
_LONGEST_SIDE = 32_000


def write(format: str, exported: Exported, file: Path) -> list[str]:
    """Returns what had to be left out."""
    from fqgview.mail.stores.reader import refuse_to_overwrite_mail

    refuse_to_overwrite_mail(file)
    painted = {"pdf": _pdf, "png": _png}.get(format)
    file.write_bytes(_paint(painted, exported) if painted else rendered(format, exported))
    return left_out(exported)


def _paint(painted: Callable[[Exported, QBuffer], None], exported: Exported) -> bytes:
    if QGuiApplication.instance() is None:
        QGuiApplication([])  # Fonts need one. Qt keeps it.
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    painted(exported, buffer)
    return bytes(buffer.data().data())


def _pdf(exported: Exported, buffer: QBuffer) -> None:
    from fqgview.export.html import printable_html

    writer = QPdfWriter(buffer)
    writer.setCreator("fqgview")
    writer.setTitle(subject(exported[0].graph) if isinstance(exported, list) else "Digest")
    writer.setResolution(96)
    writer.setPageMargins(QMarginsF(18, 18, 18, 18), QPageLayout.Unit.Millimeter)
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setHtml(printable_html(exported))
    document.setPageSize(QSizeF(writer.width(), writer.height()))
    document.print_(writer)


def _png(exported: Exported, buffer: QBuffer) -> None:
    from PySide6.QtSvg import QSvgRenderer

    renderer = QSvgRenderer(rendered("svg", exported))
    size = renderer.defaultSize()
    scale = min(2, _LONGEST_SIDE / size.height(), math.sqrt(_MOST_PIXELS / (size.width() * size.height())))
    image = QImage(size * scale, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFF)
    with QPainter(image) as painter:
        renderer.render(painter)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
