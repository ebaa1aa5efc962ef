"""The part of a conversation to which the summary is confined."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from fqgview.analysis.model import Analysis, Topic
from fqgview.graph.model import Graph
from fqgview.mail.message import Person
from fqgview.present.wording import author_name, local, short_line


@dataclass(frozen=True, slots=True)
class Unread:
    """Chooses the messages that are new since the user last read the conversation."""


@dataclass(frozen=True, slots=True)
class Branch:
    """Chooses a fragment with all that it answers and all that answers it."""

    anchor: str  # Of a sentence of the fragment that the branch runs through.


# What the user asked for, in terms that outlive new mail. A date means "since that day".
FocusChoice = Unread | date | Person | Topic | Branch


@dataclass(frozen=True, slots=True)
class Focus:
    """A choice, worked out for one conversation."""

    label: str
    sentences: frozenset[int]
    posts: frozenset[int]
    context: frozenset[int] = frozenset()  # Fragments outside the focus that it answers.


def resolve(
    choice: FocusChoice | None, analysis: Analysis, anchors: Sequence[str], new: frozenset[int]
) -> Focus | None:
    """None where the conversation has nothing of the kind."""
    graph = analysis.graph
    match choice:
        case Unread() if new:
            return _with_context(graph, "New since I last read", new)
        case date():
            return _since(graph, choice)
        case Person():
            posts = (post.index for post in graph.posts if post.author == choice)
            return _with_context(graph, short_line(choice.label, 80), posts)
        case Topic() if choice in analysis.topics:
            return _topic(analysis, choice)
        case Branch() if choice.anchor in anchors:
            return _branch(graph, graph.sentences[anchors.index(choice.anchor)].fragment)
    return None


def new_posts(graph: Graph, unread_keys: Collection[str]) -> frozenset[int]:
    """The unread messages, and the recovered ones that only they quote."""
    unread = {post.index for post in graph.posts if post.message and post.message.key in unread_keys}
    brought = {p.index for p in graph.posts if p.recovered and p.quoted_by and unread.issuperset(p.quoted_by)}
    return frozenset(unread | brought)


def news_among(graph: Graph, unread: frozenset[int]) -> frozenset[int]:
    """On a first visit every post is unread, and none is news."""
    return frozenset() if all(post.recovered or post.index in unread for post in graph.posts) else unread


def _since(graph: Graph, day: date) -> Focus:
    recent = {post.index for post in graph.posts if post.date and local(post.date).date() >= day}
    undated = {post.index for post in graph.posts if post.date is None}
    for post in graph.posts:  # A reply cannot be older than what it answers.
        if post.index in undated and post.parent in recent:
            recent.add(post.index)
    return _with_context(graph, f"Since {day.day} {day:%b %Y}", recent)


def _topic(analysis: Analysis, topic: Topic) -> Focus:
    graph = analysis.graph
    sentences = frozenset(i for i, own in enumerate(analysis.topic_of) if own == topic.id)
    posts = frozenset(graph.post_of(graph.sentences[i]).index for i in sentences)
    return Focus(topic.label, sentences, posts)


def _branch(graph: Graph, fragment: int) -> Focus:
    """A fragment with all that it answers and all that answers it, however indirectly."""
    fragments = _reachable(fragment, graph.parents) | _reachable(fragment, graph.children)
    return Focus(
        f"Branch through {author_name(graph.posts[graph.fragments[fragment].post])}",
        _sentences_of(graph, fragments),
        frozenset(graph.fragments[member].post for member in fragments),
    )


def _with_context(graph: Graph, label: str, posts: Iterable[int]) -> Focus:
    chosen = frozenset(posts)
    fragments = {fragment for post in chosen for fragment in graph.posts[post].fragments}
    answered = {edge.target for edge in graph.edges if edge.source in fragments and not edge.weak}
    return Focus(label, _sentences_of(graph, fragments), chosen, frozenset(answered - fragments))


def _sentences_of(graph: Graph, fragments: Iterable[int]) -> frozenset[int]:
    return frozenset(sentence for fragment in fragments for sentence in graph.fragments[fragment].sentences)


def _reachable(start: int, neighbours: Sequence[Sequence[int]]) -> set[int]:
    found, waiting = {start}, [start]
    while waiting:
        fresh = set(neighbours[waiting.pop()]) - found
        found |= fresh
        waiting += fresh
    return found
