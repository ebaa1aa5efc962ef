"""Draws the reply tree at the left of the rows, as `git log --graph` does. Each row's top is at y = 0."""

from collections.abc import Iterator

from fqgview.present.graph.model import GraphOutline
from fqgview.present.graph.rows import CountKind, CountRow, GraphRow, NodeRow, TopicRow
from fqgview.present.graph.shapes import BoxShape, LineShape, Shape
from fqgview.present.graph.style import GraphStyle

_STEP = 0.03  # Between lanes, as a share of the drawing. So forks are plainer in a wide one.
_MOST_WIDTH = 0.28  # The share of the drawing that lanes may take. More of them stand closer together.


class LanePainter:
    """Knows where each lane runs, and draws a row's part of the lines with the dot on them."""

    def __init__(self, outline: GraphOutline, style: GraphStyle, width: float) -> None:
        self._outline, self._style, self._palette = outline, style, style.palette
        deepest = max((row.lane for row in outline.rows), default=0)
        usual = max(style.em(1.15), round(_STEP * width))
        self._step = min(usual, _MOST_WIDTH * width / max(deepest, 1))
        self._first = style.em(1.25)
        self._gap = style.em(0.7)

    def x(self, lane: int) -> float:
        return self._first + round(lane * self._step)

    def right_edge(self, row: GraphRow) -> float:
        """Where the row's text may begin."""
        return self.x(max(row.lane, (row.above | row.below).bit_length() - 1)) + self._gap

    def shapes(self, row: GraphRow, middle: float, height: float) -> list[Shape]:
        """`middle` is the height of the row's dot."""
        return [*self._lines(row, middle, height), *self._dot(row, middle)]

    def _lines(self, row: GraphRow, middle: float, height: float) -> Iterator[Shape]:
        colour, content = self._palette.line, row.content
        drawn = set()
        for lane in range((row.above | row.below).bit_length()):
            enters, leaves = row.above >> lane & 1, row.below >> lane & 1
            turns_off = row.forks and lane == row.lane - 1 and not leaves
            reach = self.x(lane), 0 if enters else middle, height if leaves else middle
            if (enters or leaves) and not turns_off and reach not in drawn:
                drawn.add(reach)  # Lanes that stand very close share their pixels.
                yield LineShape(((reach[0], reach[1]), (reach[0], reach[2])), colour)
        x = self.x(row.lane)
        if row.forks:
            start = self.x(row.lane - 1)
            yield LineShape(((start, 0), (start, middle), (x, middle)), colour, bend=self._style.em(0.6))
        if isinstance(content, NodeRow):  # A thick line ties the fragments of one post together.
            top, bottom = middle if content.is_first else 0, middle if content.is_last else height
            if top != bottom:
                yield LineShape(((x, top), (x, bottom)), colour, 3.5)

    def _dot(self, row: GraphRow, middle: float) -> Iterator[Shape]:
        palette, size, x = self._palette, self._style.face.size, self.x(row.lane)

        def dot(radius: float, fill: str, stroke: str = "", length: float = 0) -> BoxShape:
            return BoxShape(
                x - radius, middle - radius, 2 * radius + length, 2 * radius, radius, fill, stroke
            )

        match row.content:
            case NodeRow() as node:
                own = None if node.sentence is None else self._outline.analysis.topic_of[node.sentence]
                is_unlabelled = row.topic is None and bool(self._outline.source.topics)
                hue = palette.muted if own is None or is_unlabelled else palette.topic(own)
                radius = size * (0.38 if node.is_first else 0.28)
                yield dot(radius, hue)
                if self._outline.graph.posts[node.post].recovered:
                    yield dot(radius - 1.6, palette.surface)
            case CountRow(kind=kind) if kind is not CountKind.OPENED:
                radius = self._style.em(0.42)
                yield dot(radius, palette.surface, palette.muted)
                arm, y = radius - 2.5, middle
                yield BoxShape(x - arm, y - 0.6, 2 * arm, 1.2, fill=palette.muted)
                yield BoxShape(x - 0.6, y - arm, 1.2, 2 * arm, fill=palette.muted)
            case TopicRow(topic=topic, posts=posts) if posts:
                length = self.right_edge(row) - self._gap - x
                yield dot(0.3 * size, palette.topic(topic), length=length)
