"""Paints the rows in view."""

import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTextCharFormat

from fqgview.gui.common.appearance import appearance
from fqgview.gui.page.block_painting import BlockPainter
from fqgview.gui.page.metrics import CARD_GAP, CARD_PADDING, LEVEL_INDENT
from fqgview.gui.page.row_layout import RowLayout
from fqgview.gui.page.scroller import RowScroller
from fqgview.present.formatted.text import Ink, SentenceSpan
from fqgview.present.graph.words import initials
from fqgview.present.pages.rows import FOLDS, OPENINGS, Command, CommandKind, Style

_CENTRED = Qt.AlignmentFlag.AlignCenter
_QUIET = {
    Style.HEADING,
    Style.QUOTED,
    Style.NOTE,
    *FOLDS,
    Style.BRANCH,
    Style.BRIEF,
    Style.RECIPIENTS,
    Style.PICTURE,
}


@dataclass(slots=True)
class Emphasis:
    """How sentences stand out. Topic is a bar in the margin and summary a highlight, so both read at once."""

    topic_of: Sequence[int | None] = ()
    highlighted: Container[int] = ()
    in_focus: Container[int] | None = None
    fragment: Container[int] = ()  # The sentences of the selected fragment.
    pinned: Container[int] = ()
    dropped: Container[int] = ()  # From the summary, by the reader.
    withheld: Container[int] = ()  # From exports.
    sentence: int | None = None
    sought: re.Pattern[str] | None = None

    def dims(self, span: SentenceSpan) -> bool:
        return self.in_focus is not None and span.sentence not in self.in_focus


class PagePainter:
    """Paints one frame of a page."""

    def __init__(self, painter: QPainter, view: RowScroller, emphasis: Emphasis) -> None:
        self._painter, self._view, self._emphasis = painter, view, emphasis
        self._metrics, self._colours = view.metrics, appearance().colours
        self._topic: int | None = None
        self._blocks = BlockPainter(painter)
        painter.fillRect(view.viewport().rect(), QColor(self._colours.window))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._cards()
        self._branch_lines()

    def row(
        self, laid: RowLayout, y: float, selected: tuple[int, int] | None, hovered: tuple[int, int] | None
    ) -> None:
        """`hovered` is the stretch under the pointer, which is empty for the row as a whole."""
        row, colours = laid.row, self._colours
        if row.style is Style.END:
            self._topic = None
            return
        self._painter.translate(0, y)
        self._backdrop(laid, hovered == (0, 0))
        self._blocks.ground(laid)
        if hovered:
            self._fill(laid.rectangles(*hovered), colours.chosen)
        self._sentences(laid)
        self._blocks.bands(laid)
        self._withheld(laid)
        self._pins(laid)
        inks = {
            Ink.CLUE: colours.clue,
            Ink.REMOVED: colours.removed,
            Ink.ADDED: colours.added,
            Ink.CAUTION: colours.caution,
        }
        for inked in laid.inks:
            if inked.ink in inks:
                self._fill(laid.rectangles(inked.start, inked.end), inks[inked.ink])
        if self._emphasis.sought and row.style not in FOLDS:
            for match in self._emphasis.sought.finditer(row.text):
                self._fill(laid.rectangles(*match.span()), colours.found)
        if selected:
            self._fill(laid.rectangles(*selected), colours.selection)
        if not laid.picture_area:
            self._text(laid)
        self._blocks.figure(laid)
        self._label(laid)
        self._outline_signs(laid)
        self._ornaments(laid)
        self._painter.translate(0, -y)

    def sticky_author(self, laid: RowLayout, cover: float) -> None:
        colours = self._colours
        area = self._card_area(laid, 0, cover).adjusted(1, 0, -1, 0)
        self._painter.fillRect(area, QColor(colours.window if laid.row.recovered else colours.shared.surface))
        self._painter.fillRect(QRectF(area.x(), cover - 1, area.width(), 1), QColor(colours.border))
        self.row(laid, cover - laid.height - 1, None, hovered=None)

    def outline(self, rectangles: Iterable[QRectF]) -> None:
        self._painter.setPen(QColor(self._colours.accent))
        self._painter.setBrush(Qt.BrushStyle.NoBrush)
        for rectangle in rectangles:
            self._painter.drawRoundedRect(rectangle.adjusted(-2.5, -0.5, 2.5, -0.5), 3, 3)

    def _cards(self) -> None:
        top, colours = -20.0, self._colours
        for _, y, laid in self._view.in_view:
            row = laid.row
            if row.style in OPENINGS:
                top = y + CARD_GAP
            if row.in_card and (row.style is Style.END or laid is self._view.in_view[-1][2]):
                bottom = y + laid.height + (0 if row.style is Style.END else 20)
                pen = QPen(QColor(colours.shared.line if row.recovered else colours.border))
                pen.setStyle(Qt.PenStyle.DashLine if row.recovered else Qt.PenStyle.SolidLine)
                if row.post in self._view.new_posts:
                    pen.setColor(QColor(colours.accent))
                self._painter.setPen(pen)
                self._painter.setBrush(QColor(colours.window if row.recovered else colours.shared.surface))
                area = self._card_area(laid, round(top), round(bottom - top))
                self._painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)

    def _card_area(self, laid: RowLayout, top: float, height: float) -> QRectF:
        return QRectF(laid.card_left, top, self._metrics.card_width - laid.level * LEVEL_INDENT, height)

    def _branch_lines(self) -> None:
        """A line beside each branch, broken where the next branch of the same fork begins."""
        branches, colour = self._view.branches, QColor(self._colours.shared.line)
        for _, y, laid in self._view.in_view if branches else ():
            starts = branches and laid.row.style is Style.AUTHOR and laid.row.post in branches.starts
            for level in range(laid.level):
                top = round(y) + (CARD_GAP + 8 if starts and level == laid.level - 1 else 0)
                left = self._metrics.card_left + level * LEVEL_INDENT + 4
                self._painter.fillRect(left, top, 1, round(y + laid.height) - top, colour)

    def _label(self, laid: RowLayout) -> None:
        if laid.row.label:
            self._painter.setFont(self._metrics.label)
            self._painter.setPen(QColor(self._colours.accent))
            baseline = laid.origin.y() + laid.layout.lineAt(0).ascent() - self._metrics.label_height
            self._painter.drawText(QPointF(laid.card_left + CARD_PADDING, baseline), laid.row.label)

    def _outline_signs(self, laid: RowLayout) -> None:
        """In a brief, the bar before a topic's heading, and the hook before the name that opens an answer."""
        row, shared, area = laid.row, self._colours.shared, laid.text_area
        if row.topic is not None:
            self._fill([QRectF(area.x() - 9, area.y() + 1, 2, area.height() - 2)], shared.topic(row.topic))
        if row.depth and row.inks and row.inks[0].ink is Ink.NAME:
            size = self._metrics.depth_indent // 3
            x, y = int(area.x()) - size - 5.5, int(area.y() + self._metrics.depth_indent / 2) + 0.5
            self._painter.setPen(QColor(shared.line))
            self._painter.drawPolyline([QPointF(x, y - size - 1), QPointF(x, y), QPointF(x + size, y)])

    def _backdrop(self, laid: RowLayout, hovered: bool) -> None:
        row, colours = laid.row, self._colours
        area = laid.text_area
        if hovered or (row.style is Style.CODE and row.in_card):
            self._painter.fillRect(area.adjusted(-5, 0, 5, 0), QColor(colours.inset))
        chosen = [span for span in row.spans if span.sentence in self._emphasis.fragment]
        if chosen and (lines := [area] if laid.table else laid.rectangles(chosen[0].start, chosen[-1].end)):
            goes_on = chosen[0] is row.spans[0] and chosen[0].sentence - 1 in self._emphasis.fragment
            top = 0 if goes_on else lines[0].top()
            self._painter.fillRect(
                QRectF(area.x() - 5, top, area.width() + 10, lines[-1].bottom() - top), QColor(colours.chosen)
            )
        if row.style is Style.OWN_NOTE:
            self._painter.fillRect(area.adjusted(-11, -2, 5, 2), QColor(colours.chosen))
            self._painter.fillRect(QRectF(area.x() - 11, area.y() - 2, 2, area.height() + 4), colours.accent)
        if row.style is Style.QUOTED:
            self._painter.fillRect(QRectF(area.x() - 11, area.y(), 2, area.height()), QColor(colours.border))

    def _sentences(self, laid: RowLayout) -> None:
        emphasis, shared = self._emphasis, self._colours.shared
        for chosen, run in groupby(laid.row.spans, lambda span: span.sentence in emphasis.highlighted):
            if chosen and (spans := list(run)):
                self._fill(laid.rectangles(spans[0].start, spans[-1].end), shared.highlight)
        for span in laid.row.spans:
            is_selected = span.sentence == emphasis.sentence and laid.row.style is not Style.CODE
            if is_selected or span.sentence in emphasis.dropped:
                colour = QColor(self._colours.accent if is_selected else shared.line)
                self._painter.setPen(QPen(colour, 1, Qt.PenStyle.DotLine))  # Or it would pass for a link.
                for line in laid.rectangles(span.start, span.end):
                    y = int(line.bottom()) - 1.5
                    self._painter.drawLine(QPointF(line.left(), y), QPointF(line.right(), y))
        if not emphasis.topic_of or laid.row.label is not None:
            return
        bright = (span for span in laid.row.spans if not emphasis.dims(span))
        for topic, run in groupby(bright, lambda span: emphasis.topic_of[span.sentence]):
            spans = list(run)
            if topic is not None and (lines := laid.rectangles(spans[0].start, spans[-1].end)):
                self._topic_bar(topic, lines, laid.card_left)

    def _withheld(self, laid: RowLayout) -> None:
        """A grey box, like the bar that will stand in an export. The reader still sees the words."""
        self._painter.setPen(QColor(self._colours.shared.muted))
        self._painter.setBrush(QColor(self._colours.border))
        for span in laid.row.spans:
            if span.sentence in self._emphasis.withheld:
                for line in laid.rectangles(span.start, span.end):
                    self._painter.drawRect(line.toRect().toRectF().adjusted(-1.5, 0.5, 1.5, -1.5))

    def _pins(self, laid: RowLayout) -> None:
        """A line under each pinned sentence, and a pin in the right margin where it begins."""
        accent = self._colours.accent
        for span in laid.row.spans:
            if span.sentence in self._emphasis.pinned and (lines := laid.rectangles(span.start, span.end)):
                self._fill((QRectF(line.x(), line.bottom() - 2, line.width(), 2) for line in lines), accent)
                head = QPointF(laid.text_area.right() + 7, lines[0].center().y() - 3)
                self._painter.setPen(QPen(QColor(accent), 1.2))
                self._painter.setBrush(QColor(accent))
                self._painter.drawEllipse(head, 3, 3)
                self._painter.drawLine(head, head + QPointF(0, 9))

    def _topic_bar(self, topic: int, lines: list[QRectF], left: float) -> None:
        shared = self._colours.shared
        top, bottom = lines[0].top(), max(line.bottom() for line in lines)
        self._fill([QRectF(left + CARD_PADDING - 10, top + 1, 2, bottom - top - 2)], shared.topic(topic))
        if topic != self._topic:  # The number spares readers from telling hues apart.
            self._topic = topic
            self._painter.setPen(QColor(shared.muted))
            self._painter.setFont(self._metrics.tiny)
            self._painter.drawText(QRectF(left + 1, top, 14, lines[0].height()), _CENTRED, str(topic + 1))

    def _text(self, laid: RowLayout) -> None:
        row, shared = laid.row, self._colours.shared
        dimmed = [span for span in row.spans if self._emphasis.dims(span)]
        quiet = row.style in _QUIET or (row.spans and len(dimmed) == len(row.spans))
        colour = self._colours.accent if row.style is Style.BUTTON else shared.muted if quiet else shared.text
        self._painter.setPen(QColor(colour))
        faded = QTextCharFormat()
        if dimmed:
            faded.setForeground(QColor(shared.muted))
        ranges = [] if quiet else [laid.ranged(span.start, span.end, faded) for span in dimmed]
        laid.layout.draw(self._painter, laid.origin, ranges)

    def _ornaments(self, laid: RowLayout) -> None:
        row, colours, painter = laid.row, self._colours, self._painter
        if row.style not in (Style.AUTHOR, *FOLDS, Style.BRANCH):
            return
        area = laid.text_area
        area.setHeight(self._metrics.styles[row.style].line)
        painter.setFont(self._metrics.small)
        right = area.right() + 7
        for text, ink, paper in (
            (row.date, colours.shared.muted, None),
            (laid.badge, colours.shared.surface, colours.accent),
            (row.warning, colours.shared.text, colours.caution),
        ):
            if text:
                width = self._metrics.pill_width(text)
                right -= width
                self._pill(QRectF(right, area.y(), width - 3, area.height()), text, ink, paper)
        if row.style is not Style.AUTHOR:
            folds = isinstance(row.command, Command) and row.command.kind is CommandKind.FOLD
            self._arrow(QPointF(area.x() - 10, area.center().y() - 0.5), folds or row in self._view.opened)
        else:
            size = self._metrics.avatar
            disc = QRectF(area.x() - size - 8, area.center().y() - size / 2, size, size)
            self._pill(disc, initials(row.text), colours.shared.muted, colours.inset)

    def _pill(self, area: QRectF, text: str, ink: str, paper: str | None) -> None:
        if paper:
            self._painter.setPen(Qt.PenStyle.NoPen)
            self._painter.setBrush(QColor(paper))
            self._painter.drawRoundedRect(area, area.height() / 2, area.height() / 2)
        self._painter.setPen(QColor(ink))
        self._painter.drawText(area, _CENTRED, text)

    def _arrow(self, centre: QPointF, is_open: bool) -> None:
        corners = [(-2, -4), (3, 0), (-2, 4)]
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(QColor(self._colours.shared.line))
        self._painter.drawPolygon(
            [centre + (QPointF(y, x) if is_open else QPointF(x, y)) for x, y in corners]
        )

    def _fill(self, rectangles: Iterable[QRectF], colour: str) -> None:
        paint = QColor(colour)
        for rectangle in rectangles:
            self._painter.fillRect(rectangle.adjusted(-1, 0, 1, 0).toRect(), paint)
