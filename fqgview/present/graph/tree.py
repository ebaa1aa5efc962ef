"""A conversation as the graph draws it, whatever the room: a tree of posts, and the lines between them."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from fqgview.graph.model import Graph

_MANY_ANSWERS = 3
_LONG_DUEL = 5  # Posts.


class Port(NamedTuple):
    """Where a line ends: at a fragment's cell or, with no fragment, at the capsule of the whole post."""

    post: int
    fragment: int | None = None

    @classmethod
    def of(cls, graph: Graph, fragment: int) -> "Port":
        return cls(graph.fragments[fragment].post, fragment)


class LineKind(Enum):
    """What a line stands for."""

    EDGE = auto()
    WEAK_EDGE = auto()
    REPLY = auto()  # Known from the header, where no edge joins the two posts.


class GraphLine(NamedTuple):
    """One edge, or all the edges of a passage or a post that answers a whole post."""

    answer: Port
    answered: Port
    kind: LineKind


class Knot(NamedTuple):
    """The passage of a post that drew the most answers, and from how many posts."""

    port: Port
    answers: int


@dataclass(frozen=True)
class PostTree:
    """The shape of a conversation. It is prepared in a worker."""

    parents: Sequence[int | None]  # What each post stands under.
    children: Sequence[Sequence[int]]
    order: Sequence[int]  # Each post before all that stand under it.
    lines: Mapping[tuple[int, int], Sequence[GraphLine]]  # By the answering post and the answered one.
    knots: dict[int, Knot]  # By post, for those with many answers.
    duels: Sequence[Sequence[int]]  # The longest runs of replies in which two people take turns, if long.

    @classmethod
    def of(cls, graph: Graph) -> "PostTree":
        parents, strays = [post.parent for post in graph.posts], dict(_strays(graph))
        order = sorted(graph.reply_order, key=strays.__contains__)
        children = list(map(list, graph.replies))
        for stray, parent in strays.items():
            parents[stray] = parent
            insort(children[parent], stray)
        lines: dict[tuple[int, int], list[GraphLine]] = {}
        for line in _lines(graph):
            lines.setdefault((line.answer.post, line.answered.post), []).append(line)
        knots = {knot.port.post: knot for knot in _knots(graph)}
        return cls(parents, children, order, lines, knots, _duels(graph))


def fragments_of(graph: Graph, sentences: Iterable[int]) -> frozenset[int]:
    return frozenset(graph.sentences[sentence].fragment for sentence in sentences)


def answering_posts(graph: Graph, fragment: int) -> set[int]:
    return {graph.fragments[answer].post for answer in graph.children[fragment]}


def _strays(graph: Graph) -> Iterator[tuple[int, int]]:
    """Quotes that are in no line of replies, each with the post that puts it a row above its quoter."""
    for post in graph.posts:
        is_stray = post.recovered and post.parent is None and not graph.replies[post.index]
        beside = graph.posts[post.quoted_by[0]].parent if is_stray and post.quoted_by else None
        if beside is not None and (above := graph.posts[beside].parent) is not None:
            yield post.index, above


def _duels(graph: Graph) -> list[list[int]]:
    opened_by: dict[int, int] = {}
    returns = []  # From a post to the reply of the person whom it answered.
    for reply in graph.posts:
        post = None if reply.parent is None else graph.posts[reply.parent]
        answered = None if post is None or post.parent is None else graph.posts[post.parent]
        is_signed = bool(post and post.author and reply.author)
        if post and answered and is_signed and answered.author == reply.author != post.author:
            returns.append((post.index, reply.index))
            opened_by[post.index] = answered.index
    if len(returns) + 2 < _LONG_DUEL:
        return []
    import networkx as nx  # Slow to import, and most conversations have no duel.

    network, runs = nx.DiGraph(returns), []
    for posts in nx.weakly_connected_components(network):
        if len(posts) + 1 >= _LONG_DUEL:
            rest = nx.dag_longest_path(network.subgraph(posts))
            runs.append([opened_by[rest[0]], *rest])
    longest = max([_LONG_DUEL, *map(len, runs)])
    return [run for run in runs if len(run) == longest]


def _lines(graph: Graph) -> Iterator[GraphLine]:
    post_of = [fragment.post for fragment in graph.fragments]
    # For each pair of posts, what each fragment of the first answers in the second, and whether weakly.
    between: dict[tuple[int, int], dict[int, dict[int, bool]]] = defaultdict(lambda: defaultdict(dict))
    for edge in graph.edges:
        between[post_of[edge.source], post_of[edge.target]][edge.source][edge.target] = edge.weak
    for (post, answered), sources in between.items():
        size = len(graph.posts[answered].fragments)
        of_whole = [source for source, targets in sources.items() if len(targets) == size]
        if len(of_whole) == len(graph.posts[post].fragments):
            yield GraphLine(Port(post), Port(answered), _kind(all(all(t.values()) for t in sources.values())))
            continue
        for source, targets in sources.items():
            if len(targets) == size:
                yield GraphLine(Port(post, source), Port(answered), _kind(all(targets.values())))
            else:
                for target, weak in targets.items():
                    yield GraphLine(Port(post, source), Port(answered, target), _kind(weak))
    for reply in graph.posts:
        if reply.parent is not None and (reply.index, reply.parent) not in between:
            yield GraphLine(Port(reply.index), Port(reply.parent), LineKind.REPLY)


def _kind(weak: bool) -> LineKind:
    return LineKind.WEAK_EDGE if weak else LineKind.EDGE


def _knots(graph: Graph) -> Iterator[Knot]:
    for post in graph.posts:
        counts = [len(answering_posts(graph, fragment)) for fragment in post.fragments]
        if (most := max(counts, default=0)) >= _MANY_ANSWERS:
            fragment = None if min(counts) == most else post.fragments[counts.index(most)]
            yield Knot(Port(post.index, fragment), most)
