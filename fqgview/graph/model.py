"""The fragment quotation graph of one conversation.

Posts, fragments and sentences are numbered in reading order and refer to each other by those numbers.
"""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Literal

from fqgview.mail.message import Message, Person
from fqgview.quoting.zones.model import Zone

Basis = Literal["above", "below", "header"]


@dataclass(frozen=True, slots=True)
class Sentence:
    index: int
    fragment: int
    text: str  # Prose is on one line. Code is a whole block, with its layout.
    kind: Literal["prose", "code"]
    gap: str  # What parts it from the sentence before in its fragment: "", " ", "\n" or "\n\n".


@dataclass(frozen=True, slots=True)
class Fragment:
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
    fragment: int


@dataclass(frozen=True, slots=True)
class Quote:
    text: str  # As it stands in the message, with its attribution and quote marks.
    posts: tuple[int, ...]  # Who is quoted, the one quoted most directly first. May be empty.
    fragments: tuple[int, ...]
    alterations: tuple[Alteration, ...] = ()


@dataclass(frozen=True, slots=True)
class Aside:
    """Text that is shown folded and is no sentence, such as a signature."""

    zone: Zone
    text: str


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

    @property
    def recovered(self) -> bool:
        return self.message is None


@dataclass(frozen=True)
class Graph:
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

    def post_of(self, sentence: Sentence) -> Post:
        return self.posts[self.fragments[sentence.fragment].post]

    def text_of(self, fragment: Fragment) -> str:
        return "".join(self.sentences[i].gap + self.sentences[i].text for i in fragment.sentences)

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
