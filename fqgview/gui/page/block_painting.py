"""Paints what formatted blocks have besides their text: a table's grid, a diff's colours, a picture."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from fqgview.gui.common.appearance import appearance
from fqgview.gui.common.widgets import draw_paperclip
from fqgview.gui.page.row_layout import RowLayout
from fqgview.gui.page.table_layout import PADDING, TableLayout
from fqgview.present.formatted.text import Ink
from fqgview.present.pages.rows import Style
from fqgview.present.palette import ADDED, REMOVED


class BlockPainter:
    """Paints one row's block in three layers, between which the page puts highlights and text."""

    def __init__(self, painter: QPainter) -> None:
        self._painter, self._colours = painter, appearance().colours
        self._palette = self._colours.shared
        self._diff = {
            Ink.DIFF_ADDED: QColor(self._palette.tint(ADDED)),
            Ink.DIFF_REMOVED: QColor(self._palette.tint(REMOVED)),
        }

    def ground(self, laid: RowLayout) -> None:
        """Below the summary's highlight."""
        if not (table := laid.table):
            return
        usual = self._colours.inset if table.line.is_header else ""
        fills = [self._palette.tint(cell.fill) or usual for cell in table.line.cells]
        self._painter.setPen(QColor(self._colours.border))
        for box, fill in zip(
            [*table.boxes, *table.empty_boxes], fills + [usual] * len(table.empty_boxes), strict=True
        ):
            self._painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
            self._painter.drawRect(QRectF(box.translated(laid.origin).toRect()).translated(0.5, 0.5))
        if table.is_stacked:
            self._headings(laid, table)

    def bands(self, laid: RowLayout) -> None:
        """Above the highlight, and below the text."""
        for inked in laid.inks:
            if inked.ink in self._diff:
                for line in laid.rectangles(inked.start, inked.end):
                    band = QRectF(laid.origin.x() - 5, line.y(), laid.width + 10, line.height())
                    self._painter.fillRect(band.toRect(), self._diff[inked.ink])
            elif inked.ink is Ink.MARKER_PEN:
                for line in laid.rectangles(inked.start, inked.end):
                    band = line.adjusted(0, line.height() - 3, 0, 0)
                    self._painter.fillRect(band.toRect(), QColor(self._palette.marker_pen(inked.colour)))

    def figure(self, laid: RowLayout) -> None:
        if area := laid.picture_area:
            # Transparent pictures are made for white paper.
            self._painter.fillRect(area.toRect(), QColor("white" if laid.pixmap else self._colours.inset))
            if laid.pixmap:
                self._painter.drawPixmap(area.toRect().topLeft(), laid.pixmap)
            self._painter.setPen(QColor(self._colours.border))
            self._painter.setBrush(Qt.BrushStyle.NoBrush)
            self._painter.drawRect(QRectF(area.toRect()).adjusted(-0.5, -0.5, 0.5, 0.5))
        elif laid.row.style is Style.ATTACHMENT:
            middle = laid.origin.y() + QFontMetricsF(laid.font).height() / 2
            draw_paperclip(self._painter, QPointF(laid.origin.x() - 10, middle), QColor(self._palette.muted))

    def _headings(self, laid: RowLayout, table: TableLayout) -> None:
        self._painter.setFont(laid.font)
        metrics = QFontMetricsF(laid.font)
        for cell, box in zip(table.line.cells, table.boxes, strict=True):
            area = QRectF(0, box.y(), box.x(), box.height()).translated(laid.origin)
            self._painter.setPen(QColor(self._colours.border))
            self._painter.setBrush(QColor(self._colours.inset))
            self._painter.drawRect(QRectF(area.toRect()).translated(0.5, 0.5))
            heading = table.line.columns[cell.column].heading or f"Column {cell.column + 1}"
            text = metrics.elidedText(heading, Qt.TextElideMode.ElideRight, area.width() - 2 * PADDING.x())
            self._painter.setPen(QColor(self._palette.muted))
            self._painter.drawText(area.topLeft() + PADDING + QPointF(0, metrics.ascent()), text)
