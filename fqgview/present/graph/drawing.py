"""A graph's outline at one width: where each row lies, and the shapes that draw it."""

from bisect import bisect_right
from itertools import accumulate, islice

from fqgview.present.graph.cards import CardTypesetter
from fqgview.present.graph.edges import EdgePainter
from fqgview.present.graph.lanes import LanePainter
from fqgview.present.graph.model import GraphOutline
from fqgview.present.graph.rows import CountRow, GraphRow, NodeRow, TopicRow
from fqgview.present.graph.shapes import BoxShape, Shape, TextRun
from fqgview.present.graph.style import GraphStyle

_MOST_LINES = 14
# Only so many nodes, the most important, are wrapped. The rest have one line, which needs no measuring.
_WRAPPED_NODES = 250

# Wrapped text by all that it depends on among the outlines of one source, style and set of new posts.
WrapCache = dict[tuple[object, ...], list[list[TextRun]]]


class GraphDrawing:
    """Only the heights of rows are worked out at once. Their shapes are made when they are asked for."""

    def __init__(
        self, outline: GraphOutline, style: GraphStyle, width: float, cache: WrapCache | None = None
    ) -> None:
        self.outline, self.style, self.width = outline, style, width
        self._cache = {} if cache is None else cache
        self._cards = CardTypesetter(outline, style)
        self._lanes = LanePainter(outline, style, width)
        self._edges = EdgePainter(outline, style, width)
        self._wrapped = _wrapped_fragments(outline)
        self._one_line = self._cards.node_height(1)
        self._tops = list(accumulate(map(self._height, outline.rows), initial=style.em(0.3)))
        self.height = self._tops[-1] + style.em(0.5)

    def extent(self, row: int) -> tuple[float, float]:
        """A row's top and bottom."""
        return self._tops[row], self._tops[row + 1]

    def rows_between(self, top: float, bottom: float) -> range:
        first, stop = bisect_right(self._tops, top) - 1, bisect_right(self._tops, bottom)
        return range(max(0, first), min(stop, len(self.outline.rows)))

    def card(self, row: int) -> BoxShape:
        """The box around what a row says, from the top of the drawing."""
        top, bottom = self.extent(row)
        box = self._cards.card(*self._sides(self.outline.rows[row]), bottom - top)
        if not isinstance(self.outline.rows[row].content, NodeRow):
            box = box._replace(y=1, height=bottom - top - 1)
        return box._replace(y=top + box.y)

    def more_box(self, row: int) -> BoxShape | None:
        """The corner of a card that opens or closes its post's other fragments, if it has one."""
        node = self.outline.rows[row].content
        if not isinstance(node, NodeRow) or not (width := self._cards.more_width(node)):
            return None
        card = self.card(row)
        height = min(card.height, self.style.em(1.7))
        return BoxShape(
            card.x + card.width - width, card.y + card.height - height, width, height, card.radius
        )

    def dot_box(self, row: int) -> BoxShape | None:
        """The place around the dot of a post with replies, which folds them."""
        placed = self.outline.rows[row]
        node = placed.content
        if not isinstance(node, NodeRow) or not node.is_first or not self.outline.layout.replies[node.post]:
            return None
        x, y, reach = (
            self._lanes.x(placed.lane),
            self._tops[row] + self._cards.node_middle,
            self.style.em(0.65),
        )
        return BoxShape(x - reach, y - reach, 2 * reach, 2 * reach, reach)

    def row_shapes(self, number: int) -> list[Shape]:
        """All of a row but the edges at its right, with its top at y = 0."""
        row, (top, bottom) = self.outline.rows[number], self.extent(number)
        (left, right), height = self._sides(row), bottom - top
        match row.content:
            case NodeRow() as node:
                said, middle = (
                    self._cards.node(node, left, right, self._lines(row, node)),
                    self._cards.node_middle,
                )
            case CountRow() as count:
                said, middle = self._cards.count(count, left, right), height / 2
            case TopicRow() as heading:
                said, middle = self._cards.heading(heading, left, right), height / 2 + 1
        return [*self._region(row, height), *self._lanes.shapes(row, middle, height), *said]

    def edge_shapes(self, rows: range, selected: int | None = None) -> list[Shape]:
        """The edges beside these rows, from the top of the drawing. Those of a fragment can be picked out."""
        return self._edges.shapes(rows, self.extent, selected)

    def _region(self, row: GraphRow, height: float) -> list[Shape]:
        if row.topic is None:
            return []
        hue, bar = self.style.palette.topic(row.topic), self.style.em(0.3)
        if not isinstance(row.content, TopicRow):
            return [BoxShape(0, 0, bar, height, fill=hue)]
        band = BoxShape(0, 3, self._edges.left_edge, height - 4, fill=hue, opacity=0.13)
        return [band, BoxShape(0, 3, bar, height - 3, fill=hue)]

    def _sides(self, row: GraphRow) -> tuple[float, float]:
        return self._lanes.right_edge(row), self._edges.left_edge

    def _height(self, row: GraphRow) -> int:
        content = row.content
        if not isinstance(content, NodeRow):
            return self._cards.count_height if isinstance(content, CountRow) else self._cards.heading_height
        if content.fragment not in self._wrapped:
            return self._one_line
        return self._cards.node_height(len(self._lines(row, content)))

    def _lines(self, row: GraphRow, node: NodeRow) -> list[list[TextRun]]:
        left, right = self._sides(row)
        most = _MOST_LINES if node.fragment in self._wrapped else 1
        key = node.post, node.sentence, node.is_first, self._cards.more_label(node), right - left, most
        if key not in self._cache:
            self._cache[key] = self._cards.lines(node, left, right, most)
        return self._cache[key]


def _wrapped_fragments(outline: GraphOutline) -> set[int | None]:
    """None stands for the nodes with no fragment."""
    wrapped: set[int | None] = set(islice(outline.choice.sentences, _WRAPPED_NODES))
    return wrapped | {None} if len(outline.choice.posts) <= _WRAPPED_NODES else wrapped
