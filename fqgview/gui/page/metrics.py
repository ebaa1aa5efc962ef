"""The fonts and spacing of a page."""

from dataclasses import dataclass

from PySide6.QtGui import QFont, QFontInfo, QFontMetricsF

from fqgview.gui.common.appearance import appearance
from fqgview.present.formatted.blocks import PlacedPicture
from fqgview.present.pages.rows import CodeWidth, HeadingLevel, Row, Style

CARD_GAP = 10
CARD_PADDING = 26
LEVEL_INDENT = 13
WIDEST_CARD = 860
_MARGIN = 10
_LEAST_LABEL_WIDTHS = 6
_LEADING = 1.06
_LEAST_LINE = 1.28  # Times the size of the font, for fonts that bring little room of their own.
_SMALLEST_CODE = 0.8
_HEADING_SIZES = {1: 1.3, 2: 1.18, 3: 1.08}
_TALLEST_PICTURE = 700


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

        self.card_width = min(width - 2 * _MARGIN, WIDEST_CARD)
        self.card_left = (width - self.card_width) // 2
        self.small = font(0.84)
        self.tiny = font(0.72)
        self.brief = font(0.94)
        self.label = font(0.84, bold=True)
        self.label_width = QFontMetricsF(self.label).horizontalAdvance("Patches") + 8
        self.label_height = 0  # On a narrow page a brief's labels stand above their text, not beside it.
        if self.card_width < _LEAST_LABEL_WIDTHS * self.label_width:
            self.label_width, self.label_height = 0, line_height(self.label)
        self.depth_indent = line_height(self.brief)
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
            Style.TABLE: _style_metrics(font(0.94), 8, 0),
            Style.PICTURE: _style_metrics(font(0.88), 7, 1),
            Style.ATTACHMENT: _style_metrics(font(0.9), 7, 0, 16),
            Style.RECIPIENTS: _style_metrics(font(0.82), 0, 2),
            Style.QUOTED: _style_metrics(font(0.9), 4, 0, 14),
            Style.NOTE: _style_metrics(font(0.88), 3, 0),
            Style.OWN_NOTE: _style_metrics(font(0.92), 7, 3, 14),
            Style.FOLD: _style_metrics(font(0.86), 5, 0, 14),
            Style.QUOTE: _style_metrics(font(0.86), 9, -2, 14),
            Style.BUTTON: _style_metrics(font(0.9), 5, 0),
        }

    def text_area(self, row: Row, level: int) -> tuple[float, float]:
        """Its left edge and its width, in a card that is indented by so many levels."""
        left, right = (CARD_PADDING, 14) if row.in_card else (4, 4)
        indent = (self.styles[row.style].indent or 14 * row.indented) + level * LEVEL_INDENT
        if row.label is not None:
            indent += self.label_width + row.depth * self.depth_indent + 10 * (row.topic is not None)
        return self.card_left + left + indent, max(40, self.card_width - left - right - indent)

    def font(self, row: Row, width: float) -> QFont:
        style = self.styles[row.style]
        if row.style is Style.CODE and row.in_card:  # Code shrinks a little rather than wrap.
            lines = (len(line.expandtabs()) for line in row.text.split("\n"))
            longest = row.shape.characters if isinstance(row.shape, CodeWidth) else max(lines)
            return scaled(
                style.font, min(1, max(_SMALLEST_CODE, width / (style.character * longest * 1.03 + 1)))
            )
        if isinstance(row.shape, HeadingLevel):
            return scaled(style.font, _HEADING_SIZES.get(row.shape.level, 1))
        return self.brief if row.label is not None and row.style is Style.PROSE else style.font

    def space_above(self, row: Row) -> float:
        """A brief is set tightly, with more room before each label than between its lines."""
        if row.continues:
            return 0
        if row.label is None:
            return self.styles[row.style].above + 5 * isinstance(row.shape, HeadingLevel)
        if row.label:
            return 9 + self.label_height
        return 6 if row.topic is not None else 1 if row.depth else 3

    def estimate(self, row: Row) -> float:
        style = self.styles[row.style]
        if isinstance(picture := row.shape, PlacedPicture) and picture.width and picture.height:
            return style.above + picture_size(picture.width, picture.height, self.card_width)[1]
        lines = 1 + int(len(row.text) * style.character / self.card_width) + row.text.count("\n")
        return style.above + style.below + (0 if row.style is Style.END else lines * style.line)

    def pill_width(self, text: str) -> float:
        return self.small_metrics.horizontalAdvance(text) + 14 if text else 0


def _style_metrics(font: QFont, above: float, below: float, indent: float = 0) -> StyleMetrics:
    metrics = QFontMetricsF(font)
    return StyleMetrics(font, line_height(font), metrics.averageCharWidth(), above, below, indent)


def line_height(font: QFont) -> int:
    return round(max(QFontMetricsF(font).height() * _LEADING, QFontInfo(font).pixelSize() * _LEAST_LINE))


def scaled(font: QFont, factor: float) -> QFont:
    result = QFont(font)
    result.setPointSizeF(font.pointSizeF() * factor)
    return result


def picture_size(width: float, height: float, room: float) -> tuple[int, int]:
    """It shrinks to fit the card's width, and to less than a screen's height."""
    scale = min(1, room / width, _TALLEST_PICTURE / height)
    return max(1, round(width * scale)), max(1, round(height * scale))
