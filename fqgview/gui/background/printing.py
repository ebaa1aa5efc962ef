"""Paints an export as pages or as a picture. It runs in the background, since laying out takes a while."""

import math
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QGuiApplication,
    QImage,
    QPagedPaintDevice,
    QPageLayout,
    QPainter,
    QPdfWriter,
    QTextDocument,
)

from fqgview.errors import FqgviewError
from fqgview.export.formats import ExportFormat
from fqgview.export.protocol import Content
from fqgview.present.palette import LIGHT
from fqgview.services import exporting
from fqgview.services.exporting import Exported

if TYPE_CHECKING:
    from fqgview.export.html.printable import Printable

# The formats that Qt paints, which only the window offers.
PAINTED = (
    ExportFormat("pdf", "pdf", "PDF", Content.SUMMARY),
    ExportFormat("pdf", "pdf", "PDF", Content.CHRONOLOGY),
    ExportFormat("png", "png", "PNG picture", Content.GRAPH),
)
MARGINS = QMarginsF(18, 16, 18, 12)  # In millimetres.

_DPI = 96  # Pages are laid out at this resolution, which the style sheet's pixels assume.
_FOOTER = 30
_MOST_PIXELS = 60_000_000
_LONGEST_SIDE = 32_000


def write(format: ExportFormat, exported: Exported, file: Path) -> list[str]:
    """Returns what had to be left out."""
    from fqgview.mail.stores.reader import refuse_to_overwrite_mail

    refuse_to_overwrite_mail(file)
    file.write_bytes(
        _painted(format, exported) if format in PAINTED else exporting.rendered(format.name, exported)
    )
    return exported.problems


def paint_pages(printable: "Printable", device: QPagedPaintDevice) -> None:
    """Each page that the device wants, with the title and the page's number at its foot."""
    reference = QImage(1, 1, QImage.Format.Format_RGB32)
    reference.setDotsPerMeterX(round(_DPI / 0.0254))
    reference.setDotsPerMeterY(round(_DPI / 0.0254))
    scale = device.logicalDpiX() / _DPI
    width, height = device.width() / scale, device.height() / scale - _FOOTER
    document = _laid_out(printable.html, reference, QSizeF(width, height))
    count, ranges = document.pageCount(), device.pageRanges()
    numbers = [number for number in range(1, count + 1) if ranges.isEmpty() or ranges.contains(number)]
    if not numbers:
        raise FqgviewError(f"nothing was printed: the last page is {count}")
    painter = QPainter()
    if not painter.begin(device):
        raise FqgviewError("the printer, or the file to print to, cannot be opened")
    painter.scale(scale, scale)
    for number in numbers:
        if number != numbers[0]:
            device.newPage()
        top = (number - 1) * height
        painter.save()
        painter.translate(0, -top)
        document.drawContents(painter, QRectF(0, top, width, height))
        painter.restore()
        _paint_footer(
            painter, QRectF(0, height, width, _FOOTER), printable.title, f"Page {number} of {count}"
        )
    painter.end()


def _laid_out(html: str, reference: QImage, page: QSizeF) -> QTextDocument:
    document = QTextDocument()
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(0)
    document.documentLayout().setPaintDevice(reference)
    document.setPageSize(page)
    document.setHtml(html)
    return document


def _paint_footer(painter: QPainter, area: QRectF, title: str, number: str) -> None:
    font = QFont()
    font.setPixelSize(10)
    painter.setFont(font)
    painter.setPen(QColor(LIGHT.muted))
    title = painter.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, round(area.width()) - 120)
    painter.drawText(area, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignLeft, title)
    painter.drawText(area, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight, number)


def _painted(format: ExportFormat, exported: Exported) -> bytes:
    if QGuiApplication.instance() is None:
        QGuiApplication([])  # Fonts need one. Qt keeps it.
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if format.content is Content.GRAPH:
        _png(exported, buffer)
    else:
        _pdf(exporting.for_paper(exported, format.content)[0], buffer)
    return bytes(buffer.data().data())


def _pdf(printable: "Printable", buffer: QBuffer) -> None:
    writer = QPdfWriter(buffer)
    writer.setCreator("fqgview")
    writer.setTitle(printable.title)
    writer.setPageMargins(MARGINS, QPageLayout.Unit.Millimeter)
    paint_pages(printable, writer)


def _png(exported: Exported, buffer: QBuffer) -> None:
    from PySide6.QtSvg import QSvgRenderer

    renderer = QSvgRenderer(exporting.rendered("svg", exported))
    size = renderer.defaultSize()
    scale = min(2, _LONGEST_SIDE / size.height(), math.sqrt(_MOST_PIXELS / (size.width() * size.height())))
    image = QImage(size * scale, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFF)
    with QPainter(image) as painter:
        renderer.render(painter)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
