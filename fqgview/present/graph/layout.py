"""Lays posts out as a tidy tree (Reingold and Tilford), and wraps a tree that is too wide or too deep.

Replies that do not fit side by side go onto shelves, one under the other. A branch that is too deep goes on
at the top of a new column. Either is reached by a trunk: a vertical lane that no capsule stands in.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import sub
from typing import NamedTuple

from fqgview.present.graph.tree import PostTree


class Wrapping(NamedTuple):
    """Where a tree is wrapped. It is kept while zooming, so that everything keeps its neighbours."""

    shelves: frozenset[int] = frozenset()  # Posts that begin a further shelf.
    columns: frozenset[int] = frozenset()  # Posts that begin a further column.


@dataclass(slots=True)
class _Block:
    """Posts side by side with all that is under them. `left` and `right` are its edges, row by row."""

    left: list[float]
    right: list[float]
    heads: list[tuple[int, float]] = field(default_factory=list)  # Its top posts, with their middles.


class TidyLayout:
    """The middle and the row of each post, given their widths.

    The tree is wrapped as `wrapping` says, and further wherever it would exceed `widest` or `deepest`.
    """

    def __init__(
        self,
        tree: PostTree,
        widths: Sequence[float],
        gap: float,
        wrapping: Wrapping,
        widest: float = math.inf,
        deepest: float = math.inf,
    ) -> None:
        self._gap, self._widest = gap, widest
        self._shelves, columns = set(wrapping.shelves), set(wrapping.columns)
        self._blocks: dict[int, _Block] = {}
        # Until `_resolve`, these three count from the post above.
        self.x = [0.0] * len(widths)
        self.row = [0] * len(widths)
        self.trunks: dict[int, float] = {}  # By the post that it leads to.
        for post in reversed(tree.order):
            left, right = self._stack([child for child in tree.children[post] if child not in columns])
            half = widths[post] / 2
            self._blocks[post] = _Block([-half, *left], [half, *right], [(post, 0)])
            if len(left) + 1 >= deepest and tree.parents[post] is not None:
                columns.add(post)
        left, right = self._stack([post for post in tree.order if tree.parents[post] is None])
        start, end, self.rows = min(left, default=0), max(right, default=0), len(left)
        for post in filter(columns.__contains__, tree.order):
            block = self._blocks[post]
            self.trunks[post], self.x[post] = end + 1.5 * gap, end + 3 * gap - min(block.left)
            end, self.rows = self.x[post] + max(block.right), max(self.rows, len(block.left))
        self.width = end - start
        self.wrapping = Wrapping(frozenset(self._shelves), frozenset(columns))
        self._resolve(tree, start)

    def _stack(self, posts: Sequence[int]) -> tuple[list[float], list[float]]:
        """Place posts under one whose middle is at 0, and return their edges."""
        shelves = self._shelved(posts)
        if len(shelves) == 1:
            (shelf,) = shelves
            shift = -(shelf.heads[0][1] + shelf.heads[-1][1]) / 2
            for post, x in shelf.heads:
                self.x[post] = x + shift
            return _shifted(shelf.left, shift), _shifted(shelf.right, shift)
        start = -max((max(shelf.right) - min(shelf.left) for shelf in shelves), default=0) / 2
        trunk = start - self._gap
        right: list[float] = []
        for shelf in shelves:
            shift = start - min(shelf.left)
            for post, x in shelf.heads:
                self.x[post], self.row[post], self.trunks[post] = x + shift, len(right), trunk
            right += _shifted(shelf.right, shift)
        return [trunk] * len(right), right

    def _shelved(self, posts: Sequence[int]) -> list[_Block]:
        """Each post goes as close to the right of the one before as their edges allow."""
        shelves: list[_Block] = []
        for post in posts:
            block = self._blocks.pop(post)
            if shelves and post not in self._shelves:
                shelf = shelves[-1]
                shift = max(map(sub, shelf.right, block.left)) + self._gap
                left = shelf.left + _shifted(block.left[len(shelf.left) :], shift)
                right = _shifted(block.right, shift) + shelf.right[len(block.right) :]
                if max(right) - min(left) <= self._widest:
                    shelf.left, shelf.right = left, right
                    shelf.heads.append((post, shift))
                    continue
                self._shelves.add(post)
            shelves.append(block)
        return shelves

    def _resolve(self, tree: PostTree, start: float) -> None:
        for post in tree.order:
            parent = tree.parents[post]
            is_top = parent is None or post in self.wrapping.columns
            x, row = (-start, 0) if parent is None or is_top else (self.x[parent], self.row[parent] + 1)
            self.x[post] += x
            self.row[post] += row
            if post in self.trunks:
                self.trunks[post] += x


def _shifted(edge: list[float], shift: float) -> list[float]:
    return [x + shift for x in edge] if shift else edge
