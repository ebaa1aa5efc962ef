"""Where everything of a graph lies at one scale, in whole pixels, and what lies at a point."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from fqgview.graph.model import Graph
from fqgview.present.graph.layout import TidyLayout
from fqgview.present.graph.shapes import XY, Area, rounded
from fqgview.present.graph.sizes import CELL_SHARE, Capsule, Detail, Says
from fqgview.present.graph.tree import GraphLine, LineKind, Port, PostTree

MARGIN = 8
_TOP, _BOTTOM = 20, 12  # With room for a badge, and for a region.


class Arrangement(NamedTuple):
    """A conversation's capsules in one detail, laid out at a scale of 1."""

    graph: Graph
    tree: PostTree
    detail: Detail
    capsules: Sequence[Capsule]
    layout: TidyLayout

    def row_heights(self) -> list[float]:
        heights = [0.0] * self.layout.rows
        for row, capsule in zip(self.layout.row, self.capsules, strict=True):
            heights[row] = max(heights[row], capsule.height)
        return heights

    def scale_for(self, room: XY) -> float:
        """The largest at which all of it fits."""
        height = sum(self.row_heights()) + self.detail.row_gaps[0] * (self.layout.rows - 1)
        return min(
            (room[0] - 2 * MARGIN) / (self.layout.width or 1), (room[1] - _TOP - _BOTTOM) / max(height, 1)
        )


class Geometry:
    """An arrangement at a scale, centred in a picture that is at least as large as `room`.

    Room that is left over goes to the gaps, up to a point.
    """

    def __init__(self, arrangement: Arrangement, scale: float, room: XY, *, is_tight: bool = True) -> None:
        self.arrangement, self.scale = arrangement, scale
        self.graph, self.tree, self.detail, self.capsules, layout = arrangement
        self.row_of = layout.row
        heights = [max(1, round(height * scale)) for height in arrangement.row_heights()]
        least, most = (gap * scale for gap in self.detail.row_gaps)
        spare = (room[1] - _TOP - _BOTTOM - sum(heights)) / max(1, layout.rows - 1)
        self.row_gap = min(most, max(least / 2, spare)) if is_tight else (least + most) / 2
        self._across = scale * min(1.5, max(1, 0.8 * room[0] / (scale * layout.width or 1)))
        self.width = max(room[0], layout.width * self._across + 2 * MARGIN)
        self._left = (self.width - layout.width * self._across) / 2
        self._tops = [round(top) for top in accumulate((h + self.row_gap for h in heights), initial=_TOP)]
        self._bottoms = [top + height for top, height in zip(self._tops, heights, strict=False)]
        self.height = max(self._bottoms, default=_TOP) + _BOTTOM
        self.areas = [
            Area(
                round(self._left + x * self._across - capsule.width * scale / 2),
                self._tops[row],
                max(1, round(capsule.width * scale)),
                max(1, round(capsule.height * scale)),
            )
            for x, row, capsule in zip(layout.x, layout.row, self.capsules, strict=True)
        ]
        self._cells: dict[int, list[Area]] = {}

    @cached_property
    def rows(self) -> list[list[int]]:
        """The posts of each row, from left to right."""
        rows: list[list[int]] = [[] for _ in self._bottoms]
        for post in sorted(range(len(self.areas)), key=self.areas.__getitem__):
            rows[self.row_of[post]].append(post)
        return rows

    @cached_property
    def lines_of(self) -> list[list[GraphLine]]:
        """For each post, the lines that end at it."""
        found: list[list[GraphLine]] = [[] for _ in self.areas]
        for (below, above), lines in self.tree.lines.items():
            found[below] += lines
            found[above] += lines
        return found

    def cells(self, post: int) -> list[Area]:
        if post not in self._cells:
            (left, top, _, height), scale = self.areas[post], self.scale
            cells = self._cells[post] = []
            for cell in self.capsules[post].cells:
                x, above = round(cell.x * scale), round(cell.y * scale)
                below = round((self.capsules[post].height - cell.bottom) * scale)
                width = min(
                    round(cell.width * scale), round((cell.x + cell.width / CELL_SHARE) * scale) - x - 1
                )
                cells.append(Area(left + x, top + above, max(1, width), max(1, height - above - below)))
        return self._cells[post]

    def area_of(self, port: Port) -> Area:
        if port.fragment is None:
            return self.areas[port.post]
        return self.cells(port.post)[port.fragment - self.graph.posts[port.post].fragments.start]

    def posts_in(self, area: Area) -> Iterator[int]:
        left, right, areas = area.x, area.right, self.areas
        for row in self.rows[bisect_right(self._bottoms, area.y) : bisect_right(self._tops, area.bottom)]:
            yield from (post for post in row if left - areas[post].width <= areas[post].x <= right)

    def pairs_in(self, area: Area) -> Iterator[tuple[int, int]]:
        """The keys of the lines that may cross an area."""
        left, top, right, bottom = area.x, area.y, area.right, area.bottom
        for pair, x0, y0, x1, y1 in self._line_bounds:
            if y0 <= bottom and top <= y1 and x0 <= right and left <= x1:
                yield pair

    def counterpart(self, point: XY, other: "Geometry") -> XY:
        """The place here that matches a point of another geometry, going by the nearest cell or capsule."""
        post = min(range(len(other.areas)), key=lambda post: _distance(other.areas[post], point))
        port = other.port_at(point) or Port(post)
        there, here = other.area_of(port), self.area_of(port)
        x, y = min(max(point[0], there.x), there.right), min(max(point[1], there.y), there.bottom)
        return (
            here.x + (x - there.x) / there.width * here.width + point[0] - x,
            here.y + (y - there.y) / there.height * here.height + point[1] - y,
        )

    def port_at(self, point: XY) -> Port | None:
        """A cell, or else a capsule's name. Cells are small, so a near miss counts."""
        near = [
            post
            for post in self.posts_in(Area(*point, 0, 0).grown(3, 3))
            if _distance(self.areas[post], point) <= 3
        ]
        if not near:
            return None
        post = min(near, key=lambda post: _distance(self.areas[post], point))
        cells, is_stacked = self.cells(post), self.detail.says is Says.SENTENCES
        if not cells or (point[1] < cells[0].y if is_stacked else point[0] < cells[0].x - 1):
            return Port(post)
        number = min(range(len(cells)), key=lambda number: _distance(cells[number], point))
        return Port(post, self.graph.posts[post].fragments[number])

    def course(self, line: GraphLine) -> tuple[XY, ...]:
        """From the foot of what is answered to the head of the answer."""
        above, below = line.answered.post, line.answer.post
        start = x0, y0 = self.port_x(line.answered), self.areas[above].bottom
        end = x1, y1 = self.port_x(line.answer), self.areas[below].y
        if (trunk := self._trunk(below, above)) is None:
            bend = max(0.6 * self.row_gap, (y1 - y0) / 2, min(y0 - y1, 2 * self.row_gap))
            bow = self._bow(line)
            return start, (x0 + bow, y0 + bend), (x1 + bow, y1 - bend), end
        first = int(self._bottoms[self.row_of[above]] + self.row_gap / 2) + 0.5
        last = int(y1 - min(self.row_gap / 2, _TOP - 4)) + 0.5
        is_next_row = self.row_of[below] == self.row_of[above] + 1
        turns = [(x1, first)] if is_next_row else [(trunk, first), (trunk, last), (x1, last)]
        return rounded([start, (x0, first), *turns, end], min(self.row_gap / 2, self.detail.gap * self.scale))

    def reply_course(self, below: int, above: int) -> tuple[XY, ...]:
        return self.course(GraphLine(Port(below), Port(above), LineKind.REPLY))

    def port_x(self, port: Port) -> float:
        """In the middle of a pixel, so that an upright line is sharp."""
        if port.fragment is None:
            return int(self._left + self.arrangement.layout.x[port.post] * self._across) + 0.5
        return int(self.area_of(port).centre[0]) + 0.5

    def _trunk(self, below: int, above: int) -> float | None:
        trunks = self.arrangement.layout.trunks
        if below in trunks and self.tree.parents[below] == above:
            return int(self._left + trunks[below] * self._across) + 0.5
        return None

    def _bow(self, line: GraphLine) -> float:
        """A line that skips a row swings out, or it would pass for those of the posts in between."""
        above, below = self.areas[line.answered.post], self.areas[line.answer.post]
        skips = self.row_of[line.answer.post] > self.row_of[line.answered.post] + 1
        is_upright = abs(above.centre[0] - below.centre[0]) < above.width
        return 0.9 * min(above.width, below.width) if skips and is_upright else 0

    @cached_property
    def _line_bounds(self) -> list[tuple[tuple[int, int], float, float, float, float]]:
        bounds, reach = [], self.row_gap + 2
        for below, above in self.tree.lines:
            (x0, y0, w0, h0), (x1, y1, w1, h1) = self.areas[below], self.areas[above]
            left, right = min(x0, x1, self._trunk(below, above) or x0), max(x0 + w0, x1 + w1) + min(w0, w1)
            bounds.append(
                ((below, above), left - 2, min(y0, y1) - reach, right, max(y0 + h0, y1 + h1) + reach)
            )
        return bounds


def _distance(area: Area, point: XY) -> float:
    x, y = point
    return max(area.x - x, x - area.right, 0) + max(area.y - y, y - area.bottom, 0)
