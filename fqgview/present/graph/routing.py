"""Routes edges between nodes on a grid, through the gaps between rows and the gutters between columns.

All edges to one node join into one line, which the nodes of a row share when they have the same replies.
So every node at the foot of a line answers every node at its head. Other lines get tracks of their own.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

Point = tuple[float, float]
Route = tuple[Point, ...]  # The corners of a line of horizontal and vertical pieces.

_GUTTER = 16
_GAP = 30
_TRACK = 6
_MOST_TRACKS = 16  # More than this are squeezed into the same room.
_PORT = 12


class Cell(NamedTuple):
    row: int
    column: int


class _Axis:
    """Nodes alternating with channels, each channel wide enough for the lines that run along it."""

    def __init__(self, nodes: int, node_size: float, channel_size: float) -> None:
        self._node_size, self._channel_size = node_size, channel_size
        # Channel i lies before node i. It holds the extent of each line, by the node that it leads to.
        self._spans: list[dict[int, tuple[float, float]]] = [{} for _ in range(nodes + 1)]
        self.starts: list[float] = []
        self.tracks: dict[tuple[int, int], float] = {}

    def reserve(self, channel: int, line: int, one_end: float, other_end: float) -> None:
        ends = (one_end, other_end, *self._spans[channel].get(line, ()))
        self._spans[channel][line] = min(ends), max(ends)

    def settle(self) -> float:
        """Fill in `starts` and `tracks`, and return the length of the axis."""
        at = 0.0
        for channel, spans in enumerate(self._spans):
            tracks = _share_tracks(spans)
            steps = max(tracks.values(), default=0)
            room = _TRACK * min(steps, _MOST_TRACKS)
            for line, track in tracks.items():
                self.tracks[channel, line] = at + self._channel_size / 2 + room * track / max(steps, 1)
            self.starts.append(at + self._channel_size + room)
            at = self.starts[-1] + self._node_size
        return self.starts[-1]


def route_grid(
    cells: Sequence[Cell], links: Sequence[tuple[int, int]], node_width: float, node_height: float
) -> tuple[Point, tuple[Point, ...], tuple[Route, ...]]:
    """The drawing's size, each node's corner, and a route for each (lower node, higher node) link."""
    across = _Axis(max((cell.column + 1 for cell in cells), default=0), node_width, _GUTTER)
    down = _Axis(max((cell.row + 1 for cell in cells), default=0), node_height, _GAP)

    line_of = _lines(cells, links)
    trunks = list(dict.fromkeys((source, line_of[target]) for source, target in links))
    gutters = _detours(cells, trunks)
    for (source, line), gutter in gutters.items():
        across.reserve(gutter, line, cells[line].row + 1, cells[source].row)
    width = across.settle()

    centres = [across.starts[cell.column] + node_width / 2 for cell in cells]
    descents = {t: across.tracks[gutters[t], t[1]] if t in gutters else centres[t[1]] for t in trunks}
    ports = _ports(descents, centres, node_width)
    # Each sideways move of a link: the gap that it runs in, from where and to where.
    moves: list[list[tuple[int, float, float]]] = []
    for source, target in links:
        trunk, lower, upper = (source, line_of[target]), cells[source].row, cells[target].row + 1
        turn = ports[trunk] if lower == upper else descents[trunk]
        wanted = (lower, ports[trunk], turn), (upper, turn, centres[target])
        moves.append([move for move in wanted if move[1] != move[2]])
        for gap, start, end in moves[-1]:
            down.reserve(gap, line_of[target], start, end)
    height = down.settle()

    positions = tuple((across.starts[cell.column], down.starts[cell.row]) for cell in cells)
    routes = tuple(
        (
            (ports[source, line_of[target]], positions[source][1]),
            *((x, down.tracks[gap, line_of[target]]) for gap, *ends in sideways for x in ends),
            (centres[target], positions[target][1] + node_height),
        )
        for (source, target), sideways in zip(links, moves, strict=True)
    )
    return (width, height), positions, routes


def rounded_corners(route: Route, radius: float = 8) -> Iterator[tuple[Point, Point, Point]]:
    """For each corner, a quadratic curve to draw in its place: start, control point and end."""
    for before, corner, after in zip(route, route[1:], route[2:], strict=False):
        yield _towards(corner, before, radius), corner, _towards(corner, after, radius)


def _towards(start: Point, goal: Point, distance: float) -> Point:
    share = distance / max(math.dist(start, goal), 2 * distance)
    return start[0] + (goal[0] - start[0]) * share, start[1] + (goal[1] - start[1]) * share


def _lines(cells: Sequence[Cell], links: Sequence[tuple[int, int]]) -> dict[int, int]:
    """For each target, the one that leads its line: the nearest to their sources."""
    sources = defaultdict(set)
    for source, target in links:
        sources[target].add(source)
    groups = defaultdict(list)
    for target, replies in sources.items():
        groups[cells[target].row, frozenset(replies)].append(target)
    line_of: dict[int, int] = {}
    for (_, shared), targets in groups.items():
        middle = fmean(cells[source].column for source in shared)
        _, leader = min((abs(cells[target].column - middle), target) for target in targets)
        line_of |= dict.fromkeys(targets, leader)
    return line_of


def _detours(cells: Sequence[Cell], links: Sequence[tuple[int, int]]) -> dict[tuple[int, int], int]:
    """The gutter of each link that cannot run straight down from its target, as a node is in the way."""
    by_column = sorted(range(len(cells)), key=lambda node: (cells[node].column, cells[node].row))
    obstacle = {a: cells[b].row for a, b in pairwise(by_column) if cells[a].column == cells[b].column}
    blocked = [(s, t) for s, t in links if cells[s].row > obstacle.get(t, math.inf)]
    pull: dict[int, int] = defaultdict(int)
    for source, target in blocked:
        pull[target] += cells[source].column - cells[target].column
    return {(s, t): cells[t].column + (pull[t] > 0) for s, t in blocked}


def _ports(
    descents: dict[tuple[int, int], float], centres: Sequence[float], node_width: float
) -> dict[tuple[int, int], float]:
    """Where each link leaves its source: on the side it goes to. The centre is kept for a straight line."""
    ports = {}
    sides = defaultdict(list)
    for (source, target), x in descents.items():
        if x == centres[source]:
            ports[source, target] = x
        else:
            sides[source, 1 if x > centres[source] else -1].append((abs(x - centres[source]), target))
    for (source, side), targets in sides.items():
        step = side * min(_PORT, 0.4 * node_width / len(targets))
        for place, (_, target) in enumerate(sorted(targets, reverse=True), 1):
            ports[source, target] = centres[source] + place * step
    return ports


def _share_tracks(spans: dict[int, tuple[float, float]]) -> dict[int, int]:
    """Give lines that overlap different tracks, using as few as possible."""
    tracks = {}
    busy: list[tuple[float, int]] = []
    for line, (start, end) in sorted(spans.items(), key=lambda item: item[1]):
        tracks[line] = heapq.heappop(busy)[1] if busy and busy[0][0] < start else len(busy)
        heapq.heappush(busy, (end, tracks[line]))
    return tracks
