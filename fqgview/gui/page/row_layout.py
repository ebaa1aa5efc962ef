"""Lays out one row. Highlights are painted behind the result, so they never cause another layout."""

import re
from bisect import bisect_left
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QTextCharFormat, QTextLayout, QTextOption

from fqgview.gui.common.appearance import appearance
from fqgview.gui.page.inks import lettering
from fqgview.present.links import find_links
from fqgview.present.pages.marks import Ink, Mark
from fqgview.present.pages.rows import Row, Style
from fqgview.text.words import WORD

CARD_GAP = 10
CARD_PADDING = 26
LEVEL_INDENT = 13
_MARGIN = 10
_LEAST_LABEL_WIDTHS = 6
_WIDEST_CARD = 860
_ONE_LINE = {Style.AUTHOR, Style.FOLD, Style.BUTTON, Style.BRIEF, Style.BRANCH}
_SHORTEST_NOTE = 20  # Cut any shorter, "replying to Ada" says nothing.
_LEADING = 1.06
_LEAST_LINE = 1.28  # Times the size of the font, for fonts that bring little room of their own.
_SMALLEST_CODE = 0.8
_BEYOND_16_BITS = re.compile("[\U00010000-\U0010ffff]")


@dataclass(frozen=True, slots=True)
class StyleMetrics:
    """The font and spacing of one style of row."""

    font: QFont
    line: float
    character: float
    above: float
    below: float
    indent: float


class PageMetrics:
    """The measures of a page at one width and text size."""

    def __init__(self, width: int, scale: float) -> None:
        def font(size: float = 1, *, bold: bool = False, fixed: bool = False) -> QFont:
            return appearance().font(size * scale, bold=bold, fixed=fixed)

        self.card_width = min(width - 2 * _MARGIN, _WIDEST_CARD)
        self.card_left = (width - self.card_width) // 2
        self.small = font(0.84)
        self.tiny = font(0.72)
        self.brief = font(0.94)
        self.label = font(0.84, bold=True)
        self.label_width = QFontMetricsF(self.label).horizontalAdvance("Patches") + 8
        self.label_height = 0  # On a narrow page a brief's labels stand above their text, not beside it.
        if self.card_width < _LEAST_LABEL_WIDTHS * self.label_width:
            self.label_width, self.label_height = 0, _line_height(self.label)
        self.small_metrics = QFontMetricsF(self.small)
        self.avatar = round(self.small_metrics.height() * 1.45)
        self.styles = {
            Style.AUTHOR: _style_metrics(font(0.97), CARD_GAP + 12, 7, self.avatar - 7),
            Style.TITLE: _style_metrics(font(1.12, bold=True), CARD_GAP + 12, 0),
            Style.BRIEF: _style_metrics(font(0.88), CARD_GAP + 9, 0),
            Style.BRANCH: _style_metrics(font(0.84), 4, -6, CARD_PADDING + 10),
            Style.END: _style_metrics(font(), 0, 11),
            Style.HEADING: _style_metrics(font(0.88, bold=True), 10, 0),
            Style.PROSE: _style_metrics(font(), 6, 0),
            Style.CODE: _style_metrics(font(0.86, fixed=True), 6, 0, 5),
            Style.QUOTED: _style_metrics(font(0.9), 4, 0, 14),
            Style.NOTE: _style_metrics(font(0.88), 3, 0),
            Style.OWN_NOTE: _style_metrics(font(0.92), 7, 3, 14),
            Style.FOLD: _style_metrics(font(0.86), 5, 0, 14),
            Style.BUTTON: _style_metrics(font(0.9), 5, 0),
        }

    def text_area(self, row: Row, level: int) -> tuple[float, float]:
        """Its left edge and its width, in a card that is indented by so many levels."""
        left, right = (CARD_PADDING, 14) if row.in_card else (4, 4)
        indent = (self.styles[row.style].indent or 14 * row.indented) + level * LEVEL_INDENT
        if row.label is not None:
            indent += self.label_width
        return self.card_left + left + indent, max(40, self.card_width - left - right - indent)

    def estimate(self, row: Row) -> float:
        style = self.styles[row.style]
        lines = 1 + int(len(row.text) * style.character / self.card_width) + row.text.count("\n")
        return style.above + style.below + (0 if row.style is Style.END else lines * style.line)

    def pill_width(self, text: str) -> float:
        return self.small_metrics.horizontalAdvance(text) + 14 if text else 0


def _style_metrics(font: QFont, above: float, below: float, indent: float = 0) -> StyleMetrics:
    metrics = QFontMetricsF(font)
    return StyleMetrics(font, _line_height(font), metrics.averageCharWidth(), above, below, indent)


class RowLayout:
    """A row broken into lines.

    Offsets count Python's characters, and points are from the page's left edge and the row's top.
    """

    def __init__(self, row: Row, page: PageMetrics, badge: str, level: int) -> None:
        style = page.styles[row.style]
        self.row, self.badge, self.level = row, badge, level
        self.card_left = page.card_left + level * LEVEL_INDENT
        left, self.width = page.text_area(row, level)
        self.origin = QPointF(left, 0 if row.continues else _space_above(row, page))
        self.links = [] if row.style in _ONE_LINE else find_links(row.text)
        self.marks = [*row.marks, *_clue_marks(row)]
        font = _fitted(style, row.text, self.width) if row.style is Style.CODE and row.in_card else style.font
        if row.label is not None and row.style is Style.PROSE:
            font = page.brief
        self._text = self._one_line(page, font) if row.style in _ONE_LINE else row.text
        self._wide = [match.start() for match in _BEYOND_16_BITS.finditer(self._text)]
        self._rectangles: dict[tuple[int, int], list[QRectF]] = {}
        self.layout = QTextLayout(self._text.replace("\n", "\u2028"), font)
        self.layout.setCacheEnabled(True)
        self.layout.setFormats(self._formats())
        self.text_height = 0.0 if row.style is Style.END else self._break_lines(font)
        self.height = self.origin.y() + self.text_height + style.below

    def rectangles(self, start: int, end: int) -> list[QRectF]:
        """Around a stretch of the text, one for each line."""
        if (start, end) not in self._rectangles:
            self._rectangles[start, end] = self._measure(self._to_qt(start), self._to_qt(end))
        return self._rectangles[start, end]

    def offset_at(self, point: QPointF) -> int:
        point = point - self.origin
        for number in range(self.layout.lineCount()):
            line = self.layout.lineAt(number)
            if point.y() < line.y() + self._line_height:
                position = line.xToCursor(point.x())
                wide = bisect_left([at + i for i, at in enumerate(self._wide)], position)
                return min(position - wide, len(self.row.text))
        return len(self.row.text)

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
        row, link = self.row, lettering(Ink.UNDERLINE)
        link.setForeground(QColor(appearance().colours.accent))
        stretches = [(mark.start, mark.end, lettering(mark.ink, mark.colour)) for mark in self.marks]
        stretches += [(found.start, found.end, link) for found in self.links]
        if row.style in _ONE_LINE:
            end = min(len(row.text), len(self._text))
            stretches += [(0, end, lettering(Ink.NAME)), (end, len(self._text), lettering(Ink.REMARK))]
        return [self.ranged(*stretch) for stretch in stretches]

    def _break_lines(self, font: QFont) -> float:
        option, metrics = QTextOption(), QFontMetricsF(font)
        wrap = QTextOption.WrapMode
        option.setWrapMode(wrap.NoWrap if self.row.style in _ONE_LINE else wrap.WrapAtWordBoundaryOrAnywhere)
        option.setTabStopDistance(8 * metrics.horizontalAdvance(" "))
        self.layout.setTextOption(option)
        self._line_height = _line_height(font)
        y = 0.0
        self.layout.beginLayout()
        while (line := self.layout.createLine()).isValid():
            line.setLineWidth(self.width)
            line.setPosition(QPointF(0, y))
            y += self._line_height
        self.layout.endLayout()
        return y

    def _measure(self, start: int, end: int) -> list[QRectF]:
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


def _line_height(font: QFont) -> int:
    return round(max(QFontMetricsF(font).height() * _LEADING, QFontInfo(font).pixelSize() * _LEAST_LINE))


def _space_above(row: Row, page: PageMetrics) -> float:
    """A brief is set tightly, with more room before each label than between its lines."""
    if row.label is None:
        return page.styles[row.style].above
    return 9 + page.label_height if row.label else 5


def _clue_marks(row: Row) -> list[Mark]:
    words = WORD.finditer(row.text) if row.clue_words else ()
    return [Mark(*word.span(), Ink.CLUE) for word in words if word[0].lower() in row.clue_words]


def _fitted(style: StyleMetrics, code: str, width: float) -> QFont:
    """Code and tables shrink a little rather than wrap."""
    needed = style.character * max(len(line.expandtabs()) for line in code.split("\n")) * 1.03
    font = QFont(style.font)
    if needed > width:
        font.setPointSizeF(font.pointSizeF() * max(_SMALLEST_CODE, width / needed))
    return font
