"""Paints the part of a fragment graph that is in view, with less detail the smaller it is."""

from bisect import bisect_left
from collections.abc import Container, Iterable
from functools import cached_property
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPainterPath, QPen, QTransform
from PySide6.QtWidgets import QApplication

from fqgview.gui.common.appearance import appearance
from fqgview.gui.common.widgets import wrapped
from fqgview.gui.conversation.state import Reading
from fqgview.gui.graph.camera import READABLE_ZOOM, Camera
from fqgview.present.graph.routing import rounded_corners
from fqgview.present.palette import blend
from fqgview.present.wording import author_name, credit, dotted, one_line, time_text

_WORDS_ZOOM = 0.16  # Below this, not one line fits into a node.
_TAGS_ZOOM = 0.5
_EDGES_ZOOM = 0.01
_FONT_PIXELS = 11
_INDENT = 9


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
        self._node_size = QSizeF()
        self._font = self._bold = QFont()
        self._tagged = True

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
            self._topics[node] = self._reading.analysis.fragment_topic(self._graph.fragments[node])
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

    def paint(self, painter: QPainter, camera: Camera, on_page: Container[int]) -> None:
        """Only places are scaled. Letters and lines keep a size that can be read."""
        area, zoom, transform = camera.area(), camera.zoom, camera.transform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, zoom >= _WORDS_ZOOM)
        if zoom >= _EDGES_ZOOM:
            self._paint_edges(painter, area, transform)
        if zoom < _WORDS_ZOOM:
            painter.setTransform(transform)
            self.paint_blocks(painter, self.nodes_in(area), with_summary=True)
            painter.resetTransform()
        else:
            self._fit_text(transform)
            for node in self.nodes_in(area):
                self._paint_node(painter, node, transform.mapRect(self.rectangle(node)), node in on_page)
        if (selected := self._reading.fragment) is not None:
            painter.setPen(QPen(QColor(appearance().colours.accent), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(transform.mapRect(self.rectangle(selected)).adjusted(-2, -2, 2, 2), 7, 7)
        for node in self.nodes_in(area) if zoom >= _TAGS_ZOOM else ():
            self._paint_tags(painter, node, transform.mapRect(self.rectangle(node)))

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

    def _paint_edges(self, painter: QPainter, area: QRectF, transform: QTransform) -> None:
        colours, edges, selected = appearance().colours, self._graph.edges, self._reading.fragment
        top, bottom = area.top(), area.bottom()
        shown = [i for i, (upper, lower) in enumerate(self._reaches) if upper <= bottom and lower >= top]
        chosen = [i for i in shown if selected in (edges[i].source, edges[i].target)]
        # Flattened, the lines crowd together, and would outweigh the nodes.
        usual = blend(colours.border, colours.shared.line, min(1, transform.m22() / READABLE_ZOOM))
        for numbers, colour, width in ((shown, usual, 1.1), (chosen, colours.accent, 2.2)):
            if transform.m22() < _WORDS_ZOOM:
                pieces = {piece for i in numbers for piece in pairwise(self.layout.routes[i])}
                painter.setPen(QPen(QColor(colour), 0))
                painter.drawLines([transform.map(QLineF(*start, *end)) for start, end in pieces])
                continue
            painter.setBrush(Qt.BrushStyle.NoBrush)
            pens = [
                QPen(QColor(colour), width, style) for style in (Qt.PenStyle.SolidLine, Qt.PenStyle.DotLine)
            ]
            for number in numbers:
                painter.setPen(pens[edges[number].weak])
                painter.drawPath(transform.map(self._path(number)))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colour))
            barb = min(4, 9 * transform.m22())
            for end in {self.layout.routes[number][-1] for number in numbers}:
                tip = transform.map(QPointF(*end))
                painter.drawPolygon([tip, tip + QPointF(1, 1.7) * barb, tip + QPointF(-1, 1.7) * barb])

    def _path(self, edge: int) -> QPainterPath:
        if edge not in self._paths:
            route = self.layout.routes[edge]
            path = self._paths[edge] = QPainterPath(QPointF(*route[0]))
            for start, corner, end in rounded_corners(route):
                path.lineTo(*start)
                path.quadTo(*corner, *end)
            path.lineTo(*route[-1])
        return self._paths[edge]

    def _fit_text(self, transform: QTransform) -> None:
        size = transform.mapRect(QRectF(0, 0, self.layout.node_width, self.layout.node_height)).size()
        if size != self._node_size:
            pixels = round(_FONT_PIXELS * max(1, transform.m22() / READABLE_ZOOM))
            self._node_size, self._font, self._bold = size, _font(pixels), _font(pixels, bold=True)
            self._tagged = transform.m22() >= _TAGS_ZOOM
            self._lines.clear()

    def _paint_node(self, painter: QPainter, node: int, box: QRectF, on_page: bool) -> None:
        colours, fragment = appearance().colours, self._graph.fragments[node]
        shared, topic, dimmed = colours.shared, self.topic(node), self._dims(node)
        paper = colours.window if dimmed or fragment.hidden else shared.surface
        edge = shared.muted if on_page else shared.line if fragment.hidden else colours.border
        edge = colours.accent if fragment.post in self._marked else edge
        pen = QPen(QColor(edge), 1.2, Qt.PenStyle.DashLine if fragment.hidden else Qt.PenStyle.SolidLine)
        painter.setPen(pen)
        painter.setBrush(QColor(shared.highlight if self.in_summary(node) else paper))
        painter.drawRoundedRect(box, 5, 5)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours.border if dimmed else shared.topic(topic)))
        painter.drawRoundedRect(QRectF(box.x(), box.y(), 5, box.height()), 2.5, 2.5)
        painter.setPen(QColor(shared.muted if dimmed else shared.text))
        size = self._font.pixelSize()
        step = 1.36 * size
        room = max(1, int((box.height() - 4) / step))
        at = QPointF(box.x() + _INDENT, box.center().y() - step * (room - 1) / 2 + 0.37 * size)
        for number, line in enumerate(self._text(node, int(box.width()) - _INDENT - 3, room)):
            painter.setFont(self._font if number else self._bold)
            painter.drawText(at + QPointF(0, step * number), line)
        painter.setFont(self._font)
        if topic is not None:
            painter.setPen(QColor(shared.muted))
            right = box.right() - 4 - painter.fontMetrics().horizontalAdvance(str(topic + 1))
            painter.drawText(QPointF(right, at.y()), str(topic + 1))

    def _paint_tags(self, painter: QPainter, node: int, box: QRectF) -> None:
        colours, fragment, height = (
            appearance().colours,
            self._graph.fragments[node],
            self._font.pixelSize() + 3,
        )
        right = box.right() - 4
        for text, applies, ink, paper in (
            ("new", fragment.post in self._marked, colours.shared.surface, colours.accent),
            ("quoted", fragment.hidden, colours.shared.text, colours.caution),
        ):
            if applies:
                right -= (width := painter.fontMetrics().horizontalAdvance(text) + 10) + 2
                tag = QRectF(right, box.y() - height + 4, width, height)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(paper))
                painter.drawRoundedRect(tag, 7, 7)
                painter.setPen(QColor(ink))
                painter.drawText(tag.translated(0, -1), Qt.AlignmentFlag.AlignCenter, text)

    def _text(self, node: int, width: int, lines: int) -> list[str]:
        if node not in self._lines:
            fragment = self._graph.fragments[node]
            name = author_name(self._graph.posts[fragment.post])
            name = f"Quoted: {name}" if fragment.hidden and not self._tagged else name
            opening = one_line(self._graph.text_of(fragment), 200)
            self._lines[node] = [
                *wrapped(name, QFontMetrics(self._bold), width - self._font.pixelSize() + 2, 1),
                *wrapped(opening, QFontMetrics(self._font), width, lines - 1),
            ]
        return self._lines[node]


def _font(pixels: int, *, bold: bool = False) -> QFont:
    font = QApplication.font()
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font
