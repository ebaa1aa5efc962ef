"""The edges between fragments, transitively reduced."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from fqgview import limits
from fqgview.graph.drafts import DraftEdge, Unit
from fqgview.graph.model import Basis, Edge, Post


def connect(
    posts: Sequence[Post], links: Iterable[DraftEdge], fragment_of: Mapping[Unit, int]
) -> tuple[Edge, ...]:
    """The edges that the links give. A post with none answers all of its parent's fragments."""
    post_of = [post.index for post in posts for _ in post.fragments]
    found: list[dict[int, Edge]] = [{} for _ in post_of]
    count = 0

    def add(sources: Iterable[int], targets: Sequence[int], basis: Basis, weak: bool) -> None:
        nonlocal count
        for source in sources:
            count += len(targets)
            limits.require(count, limits.CONVERSATION_LINKS, "links between fragments")
            for target in targets:
                known = found[source].get(target)
                # Only to earlier posts, so that there can be no cycle.
                if post_of[target] < post_of[source] and (known is None or known.weak > weak):
                    found[source][target] = Edge(source, target, basis, weak)

    def fragments(units: list[Unit]) -> tuple[int, ...]:
        return tuple(dict.fromkeys(fragment_of[unit] for unit in units))

    for bundle in dict.fromkeys((fragments(x.sources), fragments(x.targets), x.basis, x.weak) for x in links):
        add(*bundle)
    for post in posts:
        if not any(found[fragment] for fragment in post.fragments):
            add(post.fragments, _parent_fragments(posts, post), "header", weak=False)
    return tuple(_reduced(found))


def _parent_fragments(posts: Sequence[Post], post: Post) -> range:
    while post.parent is not None:
        post = posts[post.parent]
        if post.fragments:
            return post.fragments
    return range(0)


def _reduced(found: list[dict[int, Edge]]) -> Iterator[Edge]:
    """The transitive reduction, by bit sets of ancestors: networkx's takes the square of a long thread."""
    ancestors: list[int] = []
    for edges in found:
        reached, kept = 0, []
        for target in sorted(edges, reverse=True):
            if not reached >> target & 1:
                kept.append(edges[target])
                reached |= ancestors[target] | 1 << target
        ancestors.append(reached if kept else 0)
        yield from reversed(kept)
