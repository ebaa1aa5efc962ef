"""Lays a fragment graph out in layers, each reply below what it answers.

An ordinary layered layout gives every branch its own column, so a long thread comes out dozens of nodes
wide. This one keeps to a few columns and grows downwards, like the text beside it.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean

from fqgview.analysis.model import Analysis
from fqgview.graph.model import Graph, Post
from fqgview.present.graph.routing import Cell, Point, Route, route_grid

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
    """Drop each run of fragments onto the columns, as near as it can get to what it answers."""
    cells = [Cell(0, 0)] * len(graph.fragments)
    free = [0] * columns  # The first row below all that is in the column.
    for post in _branch_by_branch(graph):
        previous: list[Cell] = []
        for run in _runs(graph, post, columns):
            above = [cells[parent] for fragment in run for parent in graph.parents[fragment]] + previous
            top = max((cell.row + 1 for cell in above), default=0)
            wanted = fmean(cell.column for cell in above) - (len(run) - 1) / 2 if above else 0
            _, row, left = min(
                (row + _SIDESTEP * abs(left - wanted), row, left)
                for left in range(columns - len(run) + 1)
                for row in [max(top, *free[left : left + len(run)])]
            )
            previous = [Cell(row, column) for column in range(left, left + len(run))]
            cells[run.start : run.stop] = previous
            free[left : left + len(run)] = [row + 1] * len(run)
    return cells


def _runs(graph: Graph, post: Post, longest: int) -> Iterator[range]:
    """A post's fragments in rows, to be read like lines of text."""
    start = post.fragments.start
    for fragment in post.fragments:
        if fragment - start == longest or max(graph.parents[fragment], default=-1) >= start:
            yield range(start, fragment)
            start = fragment
    if post.fragments:
        yield range(start, post.fragments.stop)


def _branch_by_branch(graph: Graph) -> Iterator[Post]:
    """Each post after all that it answers, with one branch of the thread finished before the next."""
    replies: list[list[Post]] = [[] for _ in graph.posts]
    waiting = [0] * len(graph.posts)
    for post in reversed(graph.posts):
        answered = {graph.fragments[p].post for f in post.fragments for p in graph.parents[f]}
        for earlier in {post.parent, *answered}:
            if earlier is not None and earlier != post.index:
                replies[earlier].append(post)
                waiting[post.index] += 1
    ready = [post for post in reversed(graph.posts) if not waiting[post.index]]
    while ready:
        yield (post := ready.pop())
        for reply in replies[post.index]:
            waiting[reply.index] -= 1
            if not waiting[reply.index]:
                ready.append(reply)


def prepare_layout(analysis: Analysis) -> Layout:
    """What the window needs to draw a conversation's graph. It is worked out once, in a worker."""
    graph = analysis.graph
    return layout(graph, 142, 78, columns=max(3, math.isqrt(len(graph.fragments)) // 5))
