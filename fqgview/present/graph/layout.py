"""What a graph's drawing needs that does not change with the slider: the reply tree and the edges' tracks."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from fqgview.analysis.model import Analysis
from fqgview.present.graph.bundles import EdgeBundle, bundle_edges
from fqgview.present.reply_order import reply_order


@dataclass(frozen=True)
class Layout:
    """The posts of a conversation, or of one branch of it, as a tree in reply order."""

    order: tuple[int, ...]
    # By post:
    position: Mapping[int, int]  # In `order`.
    parent: Mapping[int, int | None]
    replies: Mapping[int | None, list[int]]  # Under None, the posts that reply to nothing.
    size: Mapping[int, int]  # How many posts descend from it, itself included.
    fragments: Mapping[int, list[int]]
    best_of_post: Mapping[int, int]  # Its best sentence. Posts that add no text are missing.
    # By fragment:
    best: Mapping[int, int]
    sequence: Mapping[int, int]  # Its place from the top when all fragments are drawn.
    bundles: tuple[EdgeBundle, ...]

    def subtree(self, post: int) -> tuple[int, ...]:
        """The post and all that descends from it."""
        start = self.position[post]
        return self.order[start : start + self.size[post]]


def prepare_layout(analysis: Analysis, branch: Collection[int] | None = None) -> Layout:
    """The layout of all fragments, or of those in `branch` alone."""
    graph = analysis.graph
    fragments = {
        post: kept
        for post in reply_order(graph)
        for kept in [[f for f in graph.posts[post].fragments if branch is None or f in branch]]
        if kept or branch is None
    }
    order = tuple(fragments)

    above: list[int | None] = []  # For each post, its nearest ancestor that is laid out.
    for post in graph.posts:
        above.append(post.parent if post.parent is None or post.parent in fragments else above[post.parent])
    replies: dict[int | None, list[int]] = {post: [] for post in (None, *order)}
    for member in order:
        replies[above[member]].append(member)
    size: dict[int, int] = {}
    for member in reversed(order):
        size[member] = 1 + sum(size[reply] for reply in replies[member])

    sequence = {f: place for place, f in enumerate(f for own in fragments.values() for f in own)}
    best: dict[int, int] = {}
    best_of_post: dict[int, int] = {}
    for sentence in analysis.ranking:
        if (fragment := graph.sentences[sentence].fragment) in sequence:
            best.setdefault(fragment, sentence)
            best_of_post.setdefault(graph.fragments[fragment].post, sentence)
    return Layout(
        order,
        position={post: place for place, post in enumerate(order)},
        parent={post: above[post] for post in order},
        replies=replies,
        size=size,
        fragments=fragments,
        best_of_post=best_of_post,
        best=best,
        sequence=sequence,
        bundles=bundle_edges(graph, sequence),
    )
