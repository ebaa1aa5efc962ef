"""Paints an export as pages or as a picture. It runs in the background, since laying out takes a while."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF, Qt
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
from PySide6.QtSvg import QSvgRenderer

from fqgview.errors import FqgviewError
from fqgview.export.formats import ExportFormat
from fqgview.export.protocol import Content
from fqgview.present.palette import LIGHT
from fqgview.services import exporting
from fqgview.services.exporting import Exported

if TYPE_CHECKING:
    from fqgview.export.html.printable import Printable, PrintedGraph

    Part = str | PrintedGraph

# The formats that Qt paints, which only the window offers.
PAINTED = (
    ExportFormat("pdf", "pdf", "PDF", Content.SUMMARY),
    ExportFormat("pdf", "pdf", "PDF", Content.CHRONOLOGY),
    ExportFormat("png", "png", "PNG picture", Content.GRAPH),
)
MARGINS = QMarginsF(18, 16, 18, 12)  # In millimetres.

_DPI = 96  # Pages are laid out at this resolution, which the style sheet's pixels assume.
_FOOTER = 30
_ABOVE_PICTURE = 24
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
    scale = device.logicalDpiX() / _DPI
    width, height = device.width() / scale, device.height() / scale - _FOOTER
    typesetter = _Typesetter(printable.style, QSizeF(width, height))
    pages, ranges = typesetter.pages(printable.parts), device.pageRanges()
    numbers = [number for number in range(1, len(pages) + 1) if ranges.isEmpty() or ranges.contains(number)]
    if not numbers:
        raise FqgviewError(f"nothing was printed: the last page is {len(pages)}")
    painter = QPainter()
    if not painter.begin(device):
        raise FqgviewError("the printer, or the file to print to, cannot be opened")
    painter.scale(scale, scale)
    for number in numbers:
        if number != numbers[0]:
            device.newPage()
        for part, top in pages[number - 1]:
            typesetter.paint(painter, part, top)
        foot = QRectF(0, height, width, _FOOTER)
        _paint_footer(painter, foot, printable.title, f"Page {number} of {len(pages)}")
    painter.end()


class _Typesetter:
    """Lays out the parts of a document, one at a time, and paints them."""

    def __init__(self, style: str, page: QSizeF) -> None:
        self._page, self._html = page, ""
        self._reference = QImage(1, 1, QImage.Format.Format_RGB32)
        self._reference.setDotsPerMeterX(round(_DPI / 0.0254))
        self._reference.setDotsPerMeterY(round(_DPI / 0.0254))
        self._document = QTextDocument(undoRedoEnabled=False)
        self._document.setUseDesignMetrics(True)
        self._document.setDocumentMargin(0)
        self._document.documentLayout().setPaintDevice(self._reference)
        self._document.setDefaultStyleSheet(style)
        self._document.setPageSize(page)

    def pages(self, parts: "Iterable[Part]") -> "list[list[tuple[Part, float]]]":
        """The parts on each page, with their tops. One that does not fit begins the next page."""
        pages: list[list[tuple[Part, float]]] = [[]]
        used, room = 0.0, self._page.height()
        for part in parts:
            height = self._height(part)
            if used and used + height > room:
                pages.append([])
                used = 0
            pages[-1].append((part, used))
            while used + height > room + 1:
                used -= room
                pages.append([(part, used)])
            used += height
        return pages

    def paint(self, painter: QPainter, part: "Part", top: float) -> None:
        painter.save()
        painter.translate(0, top)
        if isinstance(part, str):
            self._laid_out(part).drawContents(painter, QRectF(QPointF(0, -top), self._page))
        else:
            renderer, size = self._picture(part)
            renderer.render(painter, QRectF(QPointF(0, _ABOVE_PICTURE), size))
        painter.restore()

    def _height(self, part: "Part") -> float:
        if not isinstance(part, str):
            return self._picture(part)[1].height() + _ABOVE_PICTURE
        document = self._laid_out(part)
        layout = document.documentLayout()
        frames = map(layout.frameBoundingRect, document.rootFrame().childFrames())
        last = document.lastBlock()  # After a table it is empty, and takes no room.
        return max(
            (box.bottom() for box in (*frames, *[layout.blockBoundingRect(last)] * bool(last.text()))),
            default=0,
        )

    def _laid_out(self, html: str) -> QTextDocument:
        if html is not self._html:
            self._html = html
            self._document.setHtml(f"<body>{html}</body>")
        return self._document

    def _picture(self, graph: "PrintedGraph") -> tuple[QSvgRenderer, QSizeF]:
        renderer = QSvgRenderer(graph.svg.encode())
        size = QSizeF(renderer.defaultSize())
        room = size.boundedTo(self._page - QSizeF(0, _ABOVE_PICTURE))
        return renderer, size.scaled(room, Qt.AspectRatioMode.KeepAspectRatio)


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
    renderer = QSvgRenderer(exporting.rendered("svg", exported))
    size = renderer.defaultSize()
    scale = min(2, _LONGEST_SIDE / size.height(), math.sqrt(_MOST_PIXELS / (size.width() * size.height())))
    image = QImage(size * scale, QImage.Format.Format_RGB32)
    image.fill(0xFFFFFF)
    with QPainter(image) as painter:
        renderer.render(painter)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
