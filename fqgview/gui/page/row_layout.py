"""Lays out one row. Highlights are painted behind the result, so they never cause another layout."""

import re
from bisect import bisect_left

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPixmap, QTextCharFormat, QTextLayout, QTextOption

from fqgview.gui.common.appearance import appearance
from fqgview.gui.page.metrics import LEVEL_INDENT, PageMetrics, line_height, picture_size
from fqgview.gui.page.table_layout import TableLayout
from fqgview.present.formatted.blocks import PlacedPicture
from fqgview.present.formatted.text import Ink, Inked
from fqgview.present.links import all_links
from fqgview.present.pages.rows import ListIndent, Row, Style, TableLine
from fqgview.text.words import WORD

_ONE_LINE = {Style.AUTHOR, Style.FOLD, Style.BUTTON, Style.BRIEF, Style.BRANCH}
_WITHOUT_LINKS = {*_ONE_LINE, Style.QUOTE, Style.PICTURE, Style.ATTACHMENT, Style.RECIPIENTS}
_SHORTEST_NOTE = 20  # Cut any shorter, "replying to Ada" says nothing.
_BEYOND_16_BITS = re.compile("[\U00010000-\U0010ffff]")


class RowLayout:
    """A row broken into lines.

    Offsets count Python's characters, and points are from the page's left edge and the row's top.
    """

    def __init__(
        self, row: Row, page: PageMetrics, badge: str, level: int, picture: QPixmap | str | None
    ) -> None:
        """`picture` is a picture row's pixels, or why there are none, or None while they are on their way."""
        self.row, self.badge, self.level = row, badge, level
        self.card_left = page.card_left + level * LEVEL_INDENT
        left, self.width = page.text_area(row, level)
        self.origin = QPointF(left, page.space_above(row))
        self.links = [] if row.style in _WITHOUT_LINKS else all_links(row.text, row.links)
        self.inks = [*row.inks, *_clue_inks(row)]
        font = page.font(row, self.width)
        self.table = TableLayout(row.shape, font, self.width) if isinstance(row.shape, TableLine) else None
        if self.table and self.table.is_stacked and self.table.line.is_header:
            self.table = None  # The headings stand beside the cells below, so here they only flow as text.
        self.font = font = self.table.font if self.table else font
        self._text = self._one_line(page, font) if row.style in _ONE_LINE else row.text
        self._beside = page.pill_width(row.warning) if row.style is Style.QUOTE else 0
        if row.style is Style.QUOTE:
            self._text = row.text + ("\n" if "\n" in row.note else "  ") + row.note
        if isinstance(picture, str):
            self._text = f"{row.text} ({picture})"
        self._wide = [match.start() for match in _BEYOND_16_BITS.finditer(self._text)]
        self._rectangles: dict[tuple[int, int], list[QRectF]] = {}
        self._line_height = line_height(font)
        text = self.table.cells_on_lines(self._text) if self.table else self._text
        self.layout = QTextLayout(text.replace("\n", "\u2028"), font)
        self.layout.setCacheEnabled(True)
        self.layout.setFormats(self._formats())
        self.text_height = 0.0 if row.style is Style.END else self._break_lines(font)
        self.pixmap: QPixmap | None = None
        self.picture_area: QRectF | None = None
        if isinstance(row.shape, PlacedPicture) and not isinstance(picture, str):
            self._fit_picture(row.shape, picture)
        self.height = self.origin.y() + self.text_height + page.styles[row.style].below

    @property
    def text_area(self) -> QRectF:
        return QRectF(self.origin, QSizeF(self.width, self.text_height))

    def rectangles(self, start: int, end: int) -> list[QRectF]:
        """Around a stretch of the text, one for each line."""
        if (start, end) not in self._rectangles:
            self._rectangles[start, end] = self._measure(self._to_qt(start), self._to_qt(end))
        return self._rectangles[start, end]

    def offset_at(self, point: QPointF) -> int:
        point = point - self.origin
        if point.y() >= self.text_height or not self.layout.lineCount():
            return len(self.row.text)
        numbers = self.table.lines_at(point) if self.table else range(self.layout.lineCount())
        lines = [self.layout.lineAt(number) for number in numbers]
        line = next((line for line in lines if point.y() < line.y() + self._line_height), lines[-1])
        position = line.xToCursor(point.x())
        wide = bisect_left([at + i for i, at in enumerate(self._wide)], position)
        return min(position - wide, len(self.row.text))

    def covers(self, start: int, end: int, point: QPointF) -> bool:
        return any(rectangle.contains(point) for rectangle in self.rectangles(start, end))

    def ranged(self, start: int, end: int, style: QTextCharFormat) -> QTextLayout.FormatRange:
        result = QTextLayout.FormatRange()
        result.start, result.length = self._to_qt(start), self._to_qt(end) - self._to_qt(start)
        result.format = style
        return result

    def _one_line(self, page: PageMetrics, font: QFont) -> str:
        row = self.row
        room = self.width - sum(page.pill_width(text) for text in (row.date, row.warning, self.badge)) - 14
        text, metrics = "  ".join(filter(None, (row.text, row.note))), QFontMetricsF(font)
        bold = QFont(font)
        bold.setWeight(QFont.Weight.DemiBold)
        # The row's own text is drawn bold, and so wider than it is measured below.
        wide, usual = (each.horizontalAdvance(row.text) for each in (QFontMetricsF(bold), metrics))
        room = room - (wide - usual) if wide <= max(room, 0) else room * usual / wide
        if row.text and metrics.horizontalAdvance(text[: len(row.text) + _SHORTEST_NOTE]) > room:
            text = row.text
        return metrics.elidedText(text, Qt.TextElideMode.ElideRight, max(room, 40))

    def _formats(self) -> list[QTextLayout.FormatRange]:
        row, link = self.row, _lettering(Ink.UNDERLINE)
        link.setForeground(QColor(appearance().colours.accent))
        stretches = [(inked.start, inked.end, _lettering(inked.ink, inked.colour)) for inked in self.inks]
        stretches += [(found.start, found.end, link) for found in self.links]
        if row.style in (*_ONE_LINE, Style.QUOTE):
            end = min(len(row.text), len(self._text))
            stretches += [(0, end, _lettering(Ink.NAME)), (end, len(self._text), _lettering(Ink.REMARK))]
        return [self.ranged(*stretch) for stretch in stretches]

    def _break_lines(self, font: QFont) -> float:
        option, metrics = QTextOption(), QFontMetricsF(font)
        wrap = QTextOption.WrapMode
        option.setWrapMode(wrap.NoWrap if self.row.style in _ONE_LINE else wrap.WrapAtWordBoundaryOrAnywhere)
        option.setTabStopDistance(8 * metrics.horizontalAdvance(" "))
        self.layout.setTextOption(option)
        if self.table:
            return self.table.arrange(self.layout, self._to_qt)
        indent = hang = y = 0.0
        if isinstance(shape := self.row.shape, ListIndent):
            hang = metrics.horizontalAdvance(self._text[: shape.marker])
            indent = max(hang, min(shape.depth * 1.25 * self._line_height, self.width / 2))
        self.layout.beginLayout()
        while (line := self.layout.createLine()).isValid():
            left = indent - hang if y == 0 else indent
            line.setLineWidth(self.width - left - self._beside * (y == 0))
            line.setPosition(QPointF(left, y))
            y += self._line_height
        self.layout.endLayout()
        return y

    def _fit_picture(self, placed: PlacedPicture, pixmap: QPixmap | None) -> None:
        size = QSizeF(placed.width or 160, placed.height or 100)
        if pixmap:  # Its real proportions count, as it may have been stored on its side.
            real = pixmap.deviceIndependentSize()
            size = real * (placed.width / real.width() if placed.width else 1)
        width, self.text_height = picture_size(size.width(), size.height(), self.width)
        self.width = width
        self.picture_area = QRectF(self.origin, QSizeF(width, self.text_height))
        if pixmap:
            pixels = (self.picture_area.size() * pixmap.devicePixelRatio()).toSize()
            self.pixmap = pixmap.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation)

    def _measure(self, start: int, end: int) -> list[QRectF]:
        if self.picture_area:
            return [self.picture_area]
        rectangles = []
        first = self.layout.lineForTextPosition(start)
        for number in range(first.lineNumber(), self.layout.lineCount()) if first.isValid() else ():
            line = self.layout.lineAt(number)
            if line.textStart() >= end:
                break
            ends = max(start, line.textStart()), min(end, line.textStart() + line.textLength())
            left, right = sorted(line.cursorToX(position)[0] for position in ends)  # type: ignore[index]
            right = min(right, line.naturalTextRect().right())
            rectangles.append(QRectF(left, line.y(), right - left, self._line_height).translated(self.origin))
        return rectangles

    def _to_qt(self, offset: int) -> int:
        return offset + bisect_left(self._wide, offset)


def _lettering(ink: Ink, colour: str = "") -> QTextCharFormat:
    """Empty for an ink that is only a background."""
    result = QTextCharFormat()
    match ink:
        case Ink.BOLD:
            result.setFontWeight(QFont.Weight.Bold)  # Qt thickens a font with one weight only for this.
        case Ink.NAME | Ink.ADDED:
            result.setFontWeight(QFont.Weight.DemiBold)
        case Ink.REMOVED | Ink.STRUCK:
            result.setFontStrikeOut(True)
        case Ink.ACTION:
            result.setForeground(QColor(appearance().colours.accent))
        case Ink.CHANGE:
            result.setForeground(QColor(appearance().colours.shared.text))
        case Ink.REMARK | Ink.DIFF_HEADING:
            result.setForeground(QColor(appearance().colours.shared.muted))
        case Ink.ITALIC:
            result.setFontItalic(True)
        case Ink.UNDERLINE:
            result.setFontUnderline(True)
        case Ink.MONOSPACE:
            result.setFontFamilies([appearance().font(fixed=True).family()])
        case Ink.SUPERSCRIPT:
            result.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignSuperScript)
        case Ink.SUBSCRIPT:
            result.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignSubScript)
        case Ink.COLOURED:
            result.setForeground(QColor(appearance().colours.shared.readable(colour)))
    return result


def _clue_inks(row: Row) -> list[Inked]:
    words = WORD.finditer(row.text) if row.clue_words else ()
    return [Inked(*word.span(), Ink.CLUE) for word in words if word[0].lower() in row.clue_words]
