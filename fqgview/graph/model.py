"""The fragment quotation graph of one conversation.

Posts, fragments and sentences are numbered in reading order and refer to each other by those numbers.
"""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from fqgview.mail.message import Message, Person
from fqgview.quoting.lines import Zone

if TYPE_CHECKING:
    import networkx as nx

Basis = Literal["above", "below", "header"]


@dataclass(frozen=True, slots=True)
class BodyRange:
    """Where text stands in the mail: `graph.posts[post].message.body[start:end]`.

    For recovered text, `post` is the present message whose quote it was taken from. The range includes the
    line breaks, quote prefixes and struck words inside the text.
    """

    post: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class StruckText:
    """Words that the writer struck out. They stood just before `sentence.text[offset]`."""

    offset: int
    text: str


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence of prose or a block of code: the unit that is ranked, highlighted and given a topic."""

    index: int
    fragment: int
    text: str  # Prose is on one line. Code is a whole block, with its layout.
    kind: Literal["prose", "code"]
    gap: str  # What parts it from the sentence before in its fragment: "", " ", "\n" or "\n\n".
    source: BodyRange | None = None  # None only in a graph that was not built from mail.
    struck: tuple[StruckText, ...] = ()


@dataclass(frozen=True, slots=True)
class Fragment:
    """A run of sentences of one post that is always quoted whole or not at all: a node of the graph."""

    index: int
    post: int
    sentences: range  # Never empty.
    hidden: bool


@dataclass(frozen=True, slots=True)
class Edge:
    """From a reply's fragment to one that it answers, which always has a lower number."""

    source: int
    target: int
    basis: Basis
    weak: bool = False  # To the quote below, where the reply also has a quote above it.


@dataclass(frozen=True, slots=True)
class Alteration:
    """Quoted wording that differs from its present original."""

    original: str  # Empty where the original has nothing like it.
    quoted: str


@dataclass(frozen=True, slots=True)
class Said:
    """The place in a post where one of its own fragments stands."""

    fragment: int


@dataclass(frozen=True, slots=True)
class Quote:
    """The place in a post where it quotes other posts."""

    text: str  # As it stands in the message, with its attribution and quote prefixes.
    posts: tuple[int, ...]  # Who is quoted, the one quoted most directly first. May be empty.
    fragments: tuple[int, ...]
    alterations: tuple[Alteration, ...] = ()
    source: BodyRange | None = None
    dates: tuple[datetime, ...] = ()  # Each reading of the date that its introduction gives for `posts[0]`.


@dataclass(frozen=True, slots=True)
class Aside:
    """Text that is shown folded and is no sentence, such as a signature."""

    zone: Zone
    text: str
    source: BodyRange | None = None  # None for invisible text, which is not in the body.


Block = Said | Quote | Aside


@dataclass(frozen=True, slots=True)
class Post:
    """A message of the conversation: present, or recovered from quotes."""

    index: int
    key: str  # Survives restarts and new mail, so that user data can refer to it.
    message: Message | None  # None when recovered.
    author: Person | None  # One value for one person, throughout the conversation.
    date: datetime | None  # Without a time zone when it comes from an attribution that gives none.
    parent: int | None  # The post that it replies to, which comes earlier.
    blocks: tuple[Block, ...]  # Together they hold every word of the body, in order.
    fragments: range  # Empty when the writer added nothing.
    quoted_by: tuple[int, ...] = ()  # The present posts that quote it.
    # The rest is known only of recovered posts, as far as a quote gives it.
    subject: str = ""
    to: tuple[Person, ...] = ()
    cc: tuple[Person, ...] = ()
    forwarded_by: tuple[int, ...] = ()  # The posts, present or recovered, that pass it on as a forward.
    # Posts that announce answers inside their quote of it, none of which could be told from its own words.
    may_hold_answers_of: tuple[int, ...] = ()

    @property
    def recovered(self) -> bool:
        return self.message is None


@dataclass(frozen=True)
class Graph:
    """One conversation: its posts, what each said, and what answers what."""

    id: str
    subject: str
    language: str  # ISO 639-1.
    posts: tuple[Post, ...]
    fragments: tuple[Fragment, ...]
    sentences: tuple[Sentence, ...]
    edges: tuple[Edge, ...]

    @cached_property
    def parents(self) -> tuple[tuple[int, ...], ...]:
        """For each fragment, those that it answers."""
        return self._neighbours([(edge.source, edge.target) for edge in self.edges])

    @cached_property
    def children(self) -> tuple[tuple[int, ...], ...]:
        """For each fragment, those that answer it."""
        return self._neighbours([(edge.target, edge.source) for edge in self.edges])

    @cached_property
    def replies(self) -> tuple[tuple[int, ...], ...]:
        """For each post, those that reply to it, oldest first."""
        found: list[list[int]] = [[] for _ in self.posts]
        for post in self.posts:
            if post.parent is not None:
                found[post.parent].append(post.index)
        return tuple(map(tuple, found))

    @cached_property
    def reply_order(self) -> tuple[int, ...]:
        """Every post, each followed by all that descends from it."""
        order, waiting = [], [post.index for post in reversed(self.posts) if post.parent is None]
        while waiting:
            order.append(post := waiting.pop())
            waiting += reversed(self.replies[post])
        return tuple(order)

    def post_of(self, sentence: Sentence) -> Post:
        return self.posts[self.fragments[sentence.fragment].post]

    def sentences_of(self, post: Post) -> list[int]:
        return [number for fragment in post.fragments for number in self.fragments[fragment].sentences]

    def text_of(self, fragment: Fragment) -> str:
        return "".join(self.sentences[i].gap + self.sentences[i].text for i in fragment.sentences)

    def to_networkx(self) -> "nx.DiGraph[int]":
        """A node for each fragment's index, and an edge from each fragment to those that it answers.

        Nodes have `text`, `post`, `author` and `hidden`; edges have `basis` and `weak`.
        """
        import networkx as nx  # Slow to import, and the window's own process has no use for it.

        network: nx.DiGraph[int] = nx.DiGraph(id=self.id, subject=self.subject)
        for fragment in self.fragments:
            network.add_node(
                fragment.index,
                text=self.text_of(fragment),
                post=fragment.post,
                author=str(self.posts[fragment.post].author or ""),
                hidden=fragment.hidden,
            )
        for edge in self.edges:
            network.add_edge(edge.source, edge.target, basis=edge.basis, weak=edge.weak)
        return network

    def present_parent(self, post: Post) -> Post | None:
        """The nearest ancestor that is not recovered."""
        while post.parent is not None:
            post = self.posts[post.parent]
            if not post.recovered:
                return post
        return None

    def _neighbours(self, pairs: list[tuple[int, int]]) -> tuple[tuple[int, ...], ...]:
        found: list[list[int]] = [[] for _ in self.fragments]
        for fragment, neighbour in pairs:
            found[fragment].append(neighbour)
        return tuple(map(tuple, found))
