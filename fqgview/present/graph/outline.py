"""Draws a reply tree together around the chosen nodes, and puts its rows into lanes.

Posts with no node become counts, in a way that keeps the tree's shape: a count ends wherever two branches
part that each hold a node or are large. Smaller side branches join the count that they hang from.
"""

from collections.abc import Sequence
from typing import NamedTuple

from fqgview.present.graph.choice import NodeChoice
from fqgview.present.graph.layout import Layout
from fqgview.present.graph.rows import CountKind, CountRow, GraphRow, NodeRow
from fqgview.present.graph.state import GraphState


def large_branch(layout: Layout) -> int:
    """The number of posts from which a branch has a row of its own, even if none of them has a node."""
    return max(4, len(layout.order) // 10)


class _Limb(NamedTuple):
    """What is still to be put into rows: a post with all below it, or a finished count."""

    start: int | CountRow
    lane: int
    passing: int  # The lanes to its left that go on to later rows.
    forks: bool
    is_root: bool = False


class _Outliner:
    def __init__(self, layout: Layout, choice: NodeChoice, state: GraphState) -> None:
        self._layout, self._choice, self._folded = layout, choice, state.folded
        self._large = large_branch(layout)
        self._opened = {posts[0]: posts for posts in choice.opened}
        self._rows: list[GraphRow] = []
        self._leading: set[int] = set()  # The posts that have a node, or lead to one.
        for chosen in choice.posts:
            post: int | None = chosen
            while post is not None and post not in self._leading:
                self._leading.add(post)
                post = layout.parent[post]

    def rows(self) -> list[GraphRow]:
        waiting = [_Limb(start, 0, 0, False, is_root=True) for start in reversed(self._branches(None))]
        while waiting:
            limb = waiting.pop()
            contents, branches = self._unfold(limb.start)
            self._add(limb, contents, goes_on=bool(branches))
            own = 1 << limb.lane
            # The last reply carries the line straight on, except that patches and reviews are indented.
            for number, branch in enumerate(reversed(branches)):
                if number:
                    waiting.append(_Limb(branch, limb.lane + 1, limb.passing | own, forks=True))
                elif self._is_patch(branch) != self._is_patch(limb.start):
                    waiting.append(_Limb(branch, limb.lane + 1, limb.passing, forks=True))
                else:
                    waiting.append(_Limb(branch, limb.lane, limb.passing, forks=False))
        return self._rows

    def _add(self, limb: _Limb, contents: Sequence[NodeRow | CountRow], *, goes_on: bool) -> None:
        own = 1 << limb.lane
        above = 0 if limb.is_root else limb.passing | (own >> 1 if limb.forks else own)
        if isinstance(limb.start, int) and limb.start in self._opened:
            closer = CountRow(CountKind.OPENED, self._opened[limb.start])
            self._rows.append(GraphRow(closer, limb.lane, above, above))
        for content in contents:
            below = limb.passing | own if goes_on or content is not contents[-1] else limb.passing
            self._rows.append(
                GraphRow(content, limb.lane, above, below, limb.forks and content is contents[0])
            )
            above = below

    def _unfold(self, start: int | CountRow) -> tuple[Sequence[NodeRow | CountRow], Sequence[int | CountRow]]:
        """The rows that a branch begins with, and the branches that hang from the last of them."""
        if isinstance(start, CountRow):
            return [start], []
        if not self._has_row(start):
            return self._run(start)
        if start in self._folded and self._layout.size[start] > 1:
            return self._nodes(start), [CountRow(CountKind.FOLDED, self._layout.subtree(start)[1:])]
        return self._nodes(start), self._branches(start)

    def _has_row(self, post: int) -> bool:
        """A patch is named whenever one of its reviews is drawn."""
        return post in self._choice.posts or post in self._choice.patches

    def _is_patch(self, start: int | CountRow) -> bool:
        return (start if isinstance(start, int) else start.posts[0]) in self._choice.patches

    def _nodes(self, post: int) -> list[NodeRow]:
        fragments, sentences = self._layout.fragments[post], self._choice.sentences
        nodes = [NodeRow(post, f, sentences[f], False, False) for f in fragments if f in sentences]
        more = len(fragments) - len(nodes)
        nodes = nodes or [NodeRow(post, None, None)]
        nodes[0].is_first = nodes[-1].is_last = True
        nodes[-1].more = more
        return nodes

    def _branches(self, post: int | None) -> list[int | CountRow]:
        """The replies to a post with a row. Small ones in a row that hold no node share a count."""
        groups: list[int | list[int]] = []
        small: list[int] = []
        for reply in self._layout.replies[post]:
            is_large = self._layout.size[reply] >= self._large
            if reply in self._leading or (is_large and reply in self._choice.patches):
                groups.append(reply)
            elif is_large:
                groups.append(list(self._layout.subtree(reply)))
            else:
                if not groups or groups[-1] is not small or self._is_patch(reply) != self._is_patch(small[0]):
                    groups.append(small := [])
                small += self._layout.subtree(reply)
        return [each if isinstance(each, int) else CountRow(CountKind.END, tuple(each)) for each in groups]

    def _run(self, post: int) -> tuple[list[CountRow], list[int | CountRow]]:
        """One count for the posts from here down to the next node or fork."""
        layout = self._layout
        posts: list[int] = []
        while True:
            posts.append(post)
            branches: list[int | CountRow] = []
            for reply in layout.replies[post]:
                if reply in self._leading:
                    branches.append(reply)
                elif layout.size[reply] >= self._large:
                    branches.append(CountRow(CountKind.END, layout.subtree(reply)))
                else:
                    posts += layout.subtree(reply)
            if len(branches) != 1 or isinstance(branches[0], CountRow) or self._has_row(branches[0]):
                posts.sort(key=layout.position.__getitem__)
                return [CountRow(CountKind.BETWEEN, tuple(posts))], branches
            post = branches[0]


def outline_rows(layout: Layout, choice: NodeChoice, state: GraphState) -> list[GraphRow]:
    """The nodes and counts from top to bottom. Each post is in exactly one, not counting opened counts."""
    return _Outliner(layout, choice, state).rows()
