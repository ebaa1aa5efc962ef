"""Paints the part of a fragment graph that is in view, with less detail the smaller it is."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QApplication

from fqgview.export.routing import rounded_corners
from fqgview.gui.appearance import appearance
from fqgview.gui.conversation.state import Reading
from fqgview.gui.widgets import wrapped
from fqgview.reading.wording import author_name, credit, dotted, one_line, time_text

WORDS_ZOOM = 0.62
NAMES_ZOOM = 0.3
_EDGES_ZOOM = 0.04
_INDENT = 11


class GraphPainter:
    """For one thread and its topics. What it works out for a node or edge, it keeps."""

    def __init__(self, reading: Reading) -> None:
        self._reading, self._graph, self.layout = reading, reading.graph, reading.prepared.layout
        self._by_height = sorted(range(len(self._graph.fragments)), key=self._top)
        self._marked, focus = reading.marked, reading.focus
        self._bright = (
            focus.context | {self._graph.sentences[i].fragment for i in focus.sentences} if focus else None
        )
        self._topics: dict[int, int | None] = {}
        self._lines: dict[int, list[str]] = {}
        self._paths: dict[int, QPainterPath] = {}
        self._font, self._bold, self._large = (
            _font(size, bold) for size, bold in ((12, 0), (12, 1), (24, 1))
        )

    def rectangle(self, node: int) -> QRectF:
        return QRectF(*self.layout.positions[node], self.layout.node_width, self.layout.node_height)

    def nodes_in(self, area: QRectF) -> list[int]:
        ends = area.top() - self.layout.node_height, area.bottom()
        first, last = (bisect_left(self._by_height, y, key=self._top) for y in ends)
        left, right = area.left() - self.layout.node_width, area.right()
        return [
            node for node in self._by_height[first:last] if left <= self.layout.positions[node][0] <= right
        ]

    def topic(self, node: int) -> int | None:
        if node not in self._topics:
            topic_of = self._reading.analysis.topic_of
            counts = Counter(topic_of[sentence] for sentence in self._graph.fragments[node].sentences)
            self._topics[node] = next((topic for topic, _ in counts.most_common() if topic is not None), None)
        return self._topics[node]

    def in_summary(self, node: int) -> bool:
        sentences, summary = self._graph.fragments[node].sentences, self._reading.summary
        return min(summary.place[sentences.start : sentences.stop]) < summary.count

    def describe(self, node: int) -> str:
        fragment, topic = self._graph.fragments[node], self.topic(node)
        post = self._graph.posts[fragment.post]
        facts = dotted(
            credit(post),
            time_text(post.date),
            "" if topic is None else f"topic: {self._reading.analysis.topics[topic].label}",
            "in the summary" if self.in_summary(node) else "",
            "new" if post.index in self._marked else "",
        )
        return f"{facts}\n{one_line(self._graph.text_of(fragment), 300)}"

    def paint(self, painter: QPainter, area: QRectF, zoom: float) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, zoom >= NAMES_ZOOM)
        if zoom >= _EDGES_ZOOM:
            self._paint_edges(painter, area, zoom)
        if zoom < NAMES_ZOOM:
            self.paint_blocks(painter, self.nodes_in(area), with_summary=True)
        else:
            for node in self.nodes_in(area):
                self._paint_node(painter, node, zoom)
        if (selected := self._reading.fragment) is not None:
            ring = QPen(QColor(appearance().colours.accent), 2 * painter.device().devicePixelRatioF())
            ring.setCosmetic(True)
            painter.setPen(ring)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(self.rectangle(selected).adjusted(-2, -2, 2, 2), 8, 8)

    def paint_blocks(self, painter: QPainter, nodes: Iterable[int], *, with_summary: bool) -> None:
        """Nodes too small for words: solid in the summary, pale outside it, and outlined when recovered."""
        colours = appearance().colours
        groups: dict[tuple[int | None, bool, bool, bool], list[QRectF]] = {}
        for node in nodes:
            fragment = self._graph.fragments[node]
            solid = not with_summary or self.in_summary(node)
            kind = self.topic(node), solid, fragment.hidden, self._dims(node)
            groups.setdefault(kind, []).append(self.rectangle(node))
        for (topic, solid, hidden, dimmed), rectangles in groups.items():
            hue = QColor(colours.border if dimmed else colours.shared.topic(topic))
            painter.setPen(QPen(hue, 0, Qt.PenStyle.DotLine) if hidden else QPen(Qt.PenStyle.NoPen))
            hue.setAlphaF(1 if solid else 0.08 if hidden else 0.3)
            painter.setBrush(hue)
            painter.drawRects(rectangles)

    def _top(self, node: int) -> float:
        return self.layout.positions[node][1]

    def _dims(self, node: int) -> bool:
        return self._bright is not None and node not in self._bright

    @cached_property
    def _reaches(self) -> list[tuple[float, float]]:
        return [(route[-1][1], route[0][1]) for route in self.layout.routes]

    def _paint_edges(self, painter: QPainter, area: QRectF, zoom: float) -> None:
        colours, edges, selected = appearance().colours, self._graph.edges, self._reading.fragment
        top, bottom = area.top(), area.bottom()
        shown = [i for i, (upper, lower) in enumerate(self._reaches) if upper <= bottom and lower >= top]
        chosen = [i for i in shown if selected in (edges[i].source, edges[i].target)]
        for numbers, colour, width in ((shown, colours.shared.line, 1.1), (chosen, colours.accent, 2.2)):
            if zoom < NAMES_ZOOM:
                pieces = {piece for i in numbers for piece in pairwise(self.layout.routes[i])}
                painter.setPen(QPen(QColor(colour if numbers is chosen else colours.border), 0))
                painter.drawLines([QLineF(*start, *end) for start, end in pieces])
                continue
            painter.setBrush(Qt.BrushStyle.NoBrush)
            pens = [
                QPen(QColor(colour), width, style) for style in (Qt.PenStyle.SolidLine, Qt.PenStyle.DotLine)
            ]
            for number in numbers:
                painter.setPen(pens[edges[number].weak])
                painter.drawPath(self._path(number))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colour))
            for x, y in {self.layout.routes[number][-1] for number in numbers}:
                painter.drawPolygon([QPointF(x, y), QPointF(x + 4, y + 7), QPointF(x - 4, y + 7)])

    def _path(self, edge: int) -> QPainterPath:
        if edge not in self._paths:
            route = self.layout.routes[edge]
            path = self._paths[edge] = QPainterPath(QPointF(*route[0]))
            for start, corner, end in rounded_corners(route):
                path.lineTo(*start)
                path.quadTo(*corner, *end)
            path.lineTo(*route[-1])
        return self._paths[edge]

    def _paint_node(self, painter: QPainter, node: int, zoom: float) -> None:
        colours, fragment, box = appearance().colours, self._graph.fragments[node], self.rectangle(node)
        shared, topic, dimmed = colours.shared, self.topic(node), self._dims(node)
        hue = colours.border if dimmed else shared.topic(topic)
        paper = colours.window if dimmed or fragment.hidden else shared.surface
        pen = QPen(QColor(shared.line if fragment.hidden else colours.border), 1.2)
        pen.setStyle(Qt.PenStyle.DashLine if fragment.hidden else Qt.PenStyle.SolidLine)
        painter.setPen(pen)
        painter.setBrush(QColor(shared.highlight if self.in_summary(node) else paper))
        painter.drawRoundedRect(box, 6, 6)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(hue))
        painter.drawRoundedRect(QRectF(box.x(), box.y(), 5, box.height()), 2.5, 2.5)
        if fragment.post in self._marked:
            self._paint_tag(painter, box)
        painter.setPen(QColor(shared.muted if dimmed else shared.text))
        room = box.adjusted(_INDENT, 4, -6, -4)
        if zoom < WORDS_ZOOM:
            painter.setFont(self._large)
            name = author_name(self._graph.posts[fragment.post]).split(" ")[0]
            name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(room.width()))
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, name)
            return
        for number, line in enumerate(self._text(node, int(room.width()))):
            painter.setFont(self._font if number else self._bold)
            painter.drawText(QPointF(room.x(), room.y() + 14 + 17 * number), line)
        if topic is not None:
            painter.setPen(QColor(shared.muted))
            painter.drawText(room.adjusted(0, 1, 0, 0), Qt.AlignmentFlag.AlignRight, str(topic + 1))

    def _paint_tag(self, painter: QPainter, box: QRectF) -> None:
        tag = QRectF(box.right() - 52, box.y() - 10, 36, 15)
        painter.setBrush(QColor(appearance().colours.accent))
        painter.drawRoundedRect(tag, 7, 7)
        painter.setPen(QColor(appearance().colours.shared.surface))
        painter.setFont(self._font)
        painter.drawText(tag.translated(0, -1), Qt.AlignmentFlag.AlignCenter, "new")

    def _text(self, node: int, width: int) -> list[str]:
        if node not in self._lines:
            fragment = self._graph.fragments[node]
            name = author_name(self._graph.posts[fragment.post])
            opening = one_line(self._graph.text_of(fragment), 100)
            self._lines[node] = [
                *wrapped(
                    f"Quoted: {name}" if fragment.hidden else name, QFontMetrics(self._bold), width - 14, 1
                ),
                *wrapped(opening, QFontMetrics(self._font), width, 3),
            ]
        return self._lines[node]


def _font(pixels: int, bold: int) -> QFont:
    font = QApplication.font()
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)  # Widths then scale evenly.
    return font
