"""A conversation as the graph draws it, whatever the room: a tree of posts, and the lines between them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from fqgview.graph.model import Graph
from fqgview.present.reply_order import replies, reply_order

_MANY_ANSWERS = 3


class Port(NamedTuple):
    """Where a line ends: at a fragment's cell or, with no fragment, at the capsule of the whole post."""

    post: int
    fragment: int | None = None


class LineKind(Enum):
    """What a line stands for."""

    EDGE = auto()
    WEAK_EDGE = auto()
    REPLY = auto()  # Known from the header, where no edge joins the two posts.


class Line(NamedTuple):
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
    order: Sequence[int]  # Each post, followed by all under it.
    lines: Sequence[Line]
    knots: dict[int, Knot]  # By post, for those with many answers.

    @classmethod
    def of(cls, graph: Graph) -> "PostTree":
        parents = _parents(graph)
        knots = {knot.port.post: knot for knot in _knots(graph)}
        return cls(parents, replies(parents), reply_order(parents), list(_lines(graph)), knots)


def fragments_of(graph: Graph, sentences: Iterable[int]) -> frozenset[int]:
    return frozenset(graph.sentences[sentence].fragment for sentence in sentences)


def answering_posts(graph: Graph, fragment: int) -> set[int]:
    return {graph.fragments[answer].post for answer in graph.children[fragment]}


def _parents(graph: Graph) -> list[int | None]:
    """A stray quote, to which nothing replies, stands a row above its quoter and not at the top."""
    parents = [post.parent for post in graph.posts]
    replied_to = set(parents)
    for post in graph.posts:
        is_stray = post.recovered and post.parent is None and post.index not in replied_to
        if is_stray and post.quoted_by and (beside := graph.posts[post.quoted_by[0]].parent) is not None:
            parents[post.index] = graph.posts[beside].parent
    return parents


def _lines(graph: Graph) -> Iterator[Line]:
    post_of = [fragment.post for fragment in graph.fragments]
    # For each pair of posts, what each fragment of the first answers in the second, and whether weakly.
    between: dict[tuple[int, int], dict[int, dict[int, bool]]] = defaultdict(lambda: defaultdict(dict))
    for edge in graph.edges:
        between[post_of[edge.source], post_of[edge.target]][edge.source][edge.target] = edge.weak
    for (post, answered), sources in between.items():
        size = len(graph.posts[answered].fragments)
        of_whole = [source for source, targets in sources.items() if len(targets) == size]
        if len(of_whole) == len(graph.posts[post].fragments):
            yield Line(Port(post), Port(answered), _kind(all(all(t.values()) for t in sources.values())))
            continue
        for source, targets in sources.items():
            if len(targets) == size:
                yield Line(Port(post, source), Port(answered), _kind(all(targets.values())))
            else:
                for target, weak in targets.items():
                    yield Line(Port(post, source), Port(answered, target), _kind(weak))
    for reply in graph.posts:
        if reply.parent is not None and (reply.index, reply.parent) not in between:
            yield Line(Port(reply.index), Port(reply.parent), LineKind.REPLY)


def _kind(weak: bool) -> LineKind:
    return LineKind.WEAK_EDGE if weak else LineKind.EDGE


def _knots(graph: Graph) -> Iterator[Knot]:
    for post in graph.posts:
        counts = [len(answering_posts(graph, fragment)) for fragment in post.fragments]
        if (most := max(counts, default=0)) >= _MANY_ANSWERS:
            fragment = None if min(counts) == most else post.fragments[counts.index(most)]
            yield Knot(Port(post.index, fragment), most)
