"""Tests the posts of one conversation against a query, and finds where its words were written."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import inf

from fqgview.graph.inclusive import inclusive_posts
from fqgview.graph.model import Graph, Post
from fqgview.library.model import Extras
from fqgview.library.search.patterns import terms_pattern
from fqgview.library.search.query import (
    ME_IN_HEADER,
    PERSON_FIELDS,
    AllOf,
    AnyOf,
    Condition,
    DateBound,
    FolderName,
    Leaf,
    MessageId,
    Negation,
    Property,
    Query,
    Term,
)
from fqgview.mail.message import Message, Person
from fqgview.mail.people import untagged

_MOST_PASSED_ON = 25  # Messages below one forward.
_RUN_ON_CHARACTERS = 200


@dataclass(frozen=True, slots=True)
class Circumstances:
    """What a query can ask about that the graph does not say."""

    own_addresses: Collection[str] = ()  # In lower case.
    unread: Collection[str] = ()  # Message keys.
    extras: Mapping[str, Extras] = field(default_factory=dict)  # By message key.
    marked: Mapping[Property, Collection[int]] = field(default_factory=dict)  # The sentences with each mark.
    moments: Sequence[float] = ()  # When each post was written; infinite if that is not known.


class PostMatcher:
    """Tests single posts, present or recovered, as the index tests the messages of a conversation."""

    def __init__(self, graph: Graph, known: Circumstances | None = None) -> None:
        self._graph, self._known = graph, known or Circumstances()

    def posts(self, query: Query, counts: Callable[[Leaf], bool] = lambda _: True) -> list[Post]:
        """Those that the query does not rule out, by the parts of it that count."""
        return [post for post in self._graph.posts if self._meets(query.condition, post, counts) is not False]

    def holds_outside_body(self, terms: Sequence[Term], post: Post) -> bool:
        """Whether any of the words is in the post's header, or in one of its files."""
        return self._holds(terms, self._outside_body(post))

    def _meets(self, condition: Condition | None, post: Post, counts: Callable[[Leaf], bool]) -> bool | None:
        """None where the post does not decide it, as for a tag on its conversation."""
        match condition:
            case None:
                return None
            case Negation(part):
                return None if (found := self._meets(part, post, counts)) is None else not found
            case AllOf(parts) | AnyOf(parts):
                results = {self._meets(part, post, counts) for part in parts}
                decisive = isinstance(condition, AnyOf)
                return decisive if decisive in results else None if None in results else not decisive
        return self._meets_leaf(condition, post) if counts(condition) else None

    def _meets_leaf(self, leaf: Leaf, post: Post) -> bool | None:
        message = post.message
        match leaf:
            case Term(field=""):
                return self._holds([leaf], self._everywhere(post))
            case Term():
                return self._holds([leaf], self._field(leaf.field, post))
            case DateBound(moment, is_upper):
                when = self._known.moments[post.index]
                return when != inf and (when < moment.timestamp()) == is_upper
            case MessageId(id):
                return bool(message and (message.message_id or "").lower() == id)
            case FolderName():
                holders = [post] if message else [self._graph.posts[index] for index in post.quoted_by]
                return any(leaf.names(folder) for each in holders for folder in self._extras(each).folders)
            case Property():
                return self._has(leaf, post)
        return None

    def _has(self, wanted: Property, post: Post) -> bool | None:
        message, known = post.message, self._known
        if wanted in ME_IN_HEADER:
            addresses = (person.address.lower() for person in _people(wanted.partition(":")[0], post))
            return any(a in known.own_addresses or untagged(a) in known.own_addresses for a in addresses)
        if wanted in known.marked:
            return any(sentence in known.marked[wanted] for sentence in self._graph.sentences_of(post))
        match wanted:
            case Property.RECOVERED:
                return post.recovered
            case Property.INCLUSIVE:
                return post.index in self._inclusive
            case Property.ATTACHMENT:
                return bool(message and message.files)
            case Property.UNREAD:
                return message.key in known.unread if message else None
        return None

    @cached_property
    def _inclusive(self) -> frozenset[int]:
        return inclusive_posts(self._graph)

    def _holds(self, terms: Sequence[Term], texts: Iterable[str]) -> bool:
        return any(map(terms_pattern(terms, self._graph.language).search, texts))

    def _field(self, name: str, post: Post) -> list[str]:
        if name in PERSON_FIELDS:
            return [
                text for person in _people(name, post) for text in (str(person), untagged(person.address))
            ]
        if name == "subject":
            return [(post.message or post).subject or self._graph.subject]
        return [file.name for file in post.message.files] if post.message else []

    def _outside_body(self, post: Post) -> Iterator[str]:
        for name in "from", "to", "subject", "filename":
            yield from self._field(name, post)
        yield from (text for _, text in self._extras(post).file_texts)

    def _everywhere(self, post: Post) -> Iterator[str]:
        yield own_text(self._graph, post)
        yield post.message.body if post.message else passed_on_text(self._graph, post)
        yield from self._outside_body(post)

    def _extras(self, post: Post) -> Extras:
        return self._known.extras.get(post.message.key, Extras()) if post.message else Extras()


def locate(query: Query, graph: Graph) -> list[int]:
    """Sentences, best first. A quote is never one: each sentence stands once, where it was said.

    The best is prose rather than code, holds the most of the words, and is by the writer who was asked for.
    """
    terms = query.telling_terms(graph.language)
    if not (terms or names_posts(query)):
        return []
    admitted = admitted_posts(query, graph)
    if not terms:
        return [first for post in sorted(admitted) for first in graph.sentences_of(graph.posts[post])[:1]]
    counts = Counter(number for term in terms for number in _sentences_with(term, graph))

    def rank(number: int) -> tuple[bool, int, bool, bool, int]:
        sentence = graph.sentences[number]
        is_code, is_admitted = sentence.kind == "code", graph.post_of(sentence).index in admitted
        # Code with all of the words is most likely the error message that somebody is looking for.
        is_whole = counts[number] == len(terms) and not query.is_question
        return is_code and not is_whole, -counts[number], not is_admitted, is_code, number

    ranked = sorted(counts, key=rank)
    # Most sentences share some word with a question.
    least = counts[ranked[0]] / 2 if ranked and query.is_question else 0
    return [number for number in ranked if counts[number] > least]


def names_posts(query: Query) -> bool:
    """Whether it asks for certain writers or messages, or for recovered ones."""
    return any(map(_names_post, query.leaves()))


def admitted_posts(query: Query, graph: Graph) -> set[int]:
    """The posts that the query does not rule out by their writer, their Message-ID or their kind."""
    return {post.index for post in PostMatcher(graph).posts(query, _names_post)}


def own_text(graph: Graph, post: Post) -> str:
    return "\n".join(graph.text_of(graph.fragments[fragment]) for fragment in post.fragments)


def passed_on_text(graph: Graph, post: Post) -> str:
    """What a recovered post quoted or forwarded: those of its ancestors that are quoted along with it."""
    texts: list[str] = []
    holders = set(post.quoted_by)
    while post.parent is not None and len(texts) < _MOST_PASSED_ON:
        child, post = post, graph.posts[post.parent]
        if holders.isdisjoint(post.quoted_by) and child.index not in post.forwarded_by:
            break
        texts.append(own_text(graph, post))
    return "\n".join(texts)


def _sentences_with(term: Term, graph: Graph) -> Iterator[int]:
    pattern = terms_pattern([term], graph.language)
    run_on = _RUN_ON_CHARACTERS if len(term.words) > 1 else 0  # A phrase may end in the next sentence.
    for fragment in graph.fragments:
        texts = [graph.sentences[number].text for number in fragment.sentences]
        for number, text, following in zip(fragment.sentences, texts, [*texts[1:], ""], strict=True):
            if (found := pattern.search(f"{text} {following[:run_on]}")) and found.start() < len(text):
                yield number


def _names_post(leaf: Leaf) -> bool:
    is_writer = isinstance(leaf, Term) and leaf.field == "from"
    return is_writer or isinstance(leaf, MessageId) or leaf is Property.RECOVERED


def _people(field: str, post: Post) -> list[Person]:
    header = post.message or Message(to=post.to, cc=post.cc)
    if field == "from":
        return [person for person in (header.sender, post.author) if person]
    return list(header.cc if field == "cc" else header.to + header.cc + header.bcc)
