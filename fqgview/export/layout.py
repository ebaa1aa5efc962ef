"""Lays a fragment graph out in layers, each reply below what it answers.

An ordinary layered layout gives every branch its own column, so a long thread comes out dozens of nodes
wide. This one keeps to a few columns and grows downwards, like the text beside it.
"""

import math
from dataclasses import dataclass
from statistics import fmean

from fqgview.export.routing import Cell, Point, Route, route_grid
from fqgview.graph.model import Graph

# What a step to the next column costs, in rows.
_SIDESTEP = 0.6


@dataclass(frozen=True, slots=True)
class Layout:
    node_width: float
    node_height: float
    width: float  # Of the whole drawing, margins included. It starts at (0, 0).
    height: float
    positions: tuple[Point, ...]  # The top left corner of each fragment's node.
    routes: tuple[Route, ...]  # For each edge, from the top of the reply to the bottom of what it answers.


def layout(
    graph: Graph, node_width: float = 200, node_height: float = 64, columns: int | None = None
) -> Layout:
    """Place the nodes in at most so many columns; by default, a few more for larger graphs."""
    cells = _place(graph, columns or max(4, math.isqrt(len(graph.fragments)) // 3))
    links = [(edge.source, edge.target) for edge in graph.edges]
    (width, height), positions, routes = route_grid(cells, links, node_width, node_height)
    return Layout(node_width, node_height, width, height, positions, routes)


def _place(graph: Graph, columns: int) -> list[Cell]:
    """Drop each fragment onto a column, as near as it can get to what it answers."""
    cells = [Cell(0, 0)] * len(graph.fragments)
    free = [0] * columns  # The first row below all that is in the column.
    for fragment in _branch_by_branch(graph):
        above = [cells[parent] for parent in graph.parents[fragment]]
        top = max((cell.row + 1 for cell in above), default=0)
        wanted = fmean(cell.column for cell in above) if above else 0
        _, column = min((max(top, free[c]) + _SIDESTEP * abs(c - wanted), c) for c in range(columns))
        cells[fragment] = Cell(max(top, free[column]), column)
        free[column] = cells[fragment].row + 1
    return cells


def _branch_by_branch(graph: Graph) -> list[int]:
    """The fragments, each after all that it answers, with a post's answers before its next sibling."""
    replies: list[list[int]] = [[] for _ in graph.posts]
    pending: list[int] = []
    for post in reversed(graph.posts):
        answered = [graph.fragments[p].post for f in post.fragments for p in graph.parents[f]]
        earlier = max((other for other in answered if other != post.index), default=post.parent)
        (pending if earlier is None else replies[earlier]).append(post.index)
    order: dict[int, None] = {}
    while pending:
        post = graph.posts[pending.pop()]
        pending += replies[post.index]
        wanted = list(reversed(post.fragments))
        while wanted:
            if missing := [parent for parent in graph.parents[wanted[-1]] if parent not in order]:
                wanted += sorted(missing, reverse=True)
            else:
                order[wanted.pop()] = None
    return list(order)
