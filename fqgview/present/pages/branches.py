"""Puts a conversation's cards in order, by time or by reply, and leaves out the branches that are folded."""

from collections.abc import Collection, Iterator, Sequence

from fqgview.graph.model import Graph
from fqgview.present.pages.rows import Command, CommandKind, Row, Style
from fqgview.present.wording import author_name, some_names
from fqgview.text.display import counted

_DEEPEST_LEVEL = 7


class Branches:
    """Who replies to whom. In reply order a card is indented once for each fork above it."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._by_reply = graph.reply_order
        self._place = {post: place for place, post in enumerate(self._by_reply)}
        self._sizes = [0] * len(graph.posts)  # How many posts descend from each.
        for post in reversed(graph.posts):
            if post.parent is not None:
                self._sizes[post.parent] += self._sizes[post.index] + 1
        self.starts = frozenset(post for siblings in graph.replies if len(siblings) > 1 for post in siblings)
        self.levels: list[int] = []
        for post in graph.posts:
            above = 0 if post.parent is None else self.levels[post.parent]
            self.levels.append(min(above + (post.index in self.starts), _DEEPEST_LEVEL))

    def descendants(self, post: int) -> Sequence[int]:
        first = self._place[post] + 1
        return self._by_reply[first : first + self._sizes[post]]

    def ancestors(self, post: int) -> Iterator[int]:
        while (parent := self._graph.posts[post].parent) is not None:
            yield (post := parent)

    def order(self, by_reply: bool) -> Sequence[int]:
        return self._by_reply if by_reply else range(len(self._by_reply))

    def shown(self, by_reply: bool, folded: Collection[int]) -> list[int]:
        """The posts in order, without those that are folded away."""
        hidden = {below for post in folded for below in self.descendants(post)}
        return [post for post in self.order(by_reply) if post not in hidden]

    def fold_row(self, post: int, is_folded: bool, new: Collection[int]) -> list[Row]:
        """The line under a card that folds its replies away or brings them back, if it has any."""
        if not self._sizes[post]:
            return []
        size = counted(self._sizes[post], "reply", "replies")
        if not is_folded:
            return [Row(Style.BRANCH, post=post, note=size, command=Command(CommandKind.FOLD, post))]
        below = self.descendants(post)
        news = sum(each in new for each in below)
        row = Row(Style.BRANCH, size, post, command=Command(CommandKind.UNFOLD, post))
        row.note = "by " + some_names(author_name(self._graph.posts[each]) for each in below)
        row.warning = f"{news:,} new" if news else ""
        return [row]
