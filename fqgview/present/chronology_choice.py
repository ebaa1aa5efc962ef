"""Decides which messages and sentences of a conversation a search puts into its chronology."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from fqgview.graph.model import Post
from fqgview.library.search.hits import locate
from fqgview.library.search.patterns import terms_pattern
from fqgview.library.search.query import (
    AllOf,
    AnyOf,
    Condition,
    DateBound,
    Negation,
    Property,
    Query,
    Term,
)
from fqgview.present.chronology import moments
from fqgview.present.citation import cite
from fqgview.present.selection import Selection


@dataclass(frozen=True, slots=True)
class UserFacts:
    """What a query can ask about that the mail does not say."""

    own_addresses: Collection[str] = ()  # In lower case.
    unread: Collection[str] = ()  # Message keys.


def chronicle(summary: Selection, query: Query, facts: UserFacts) -> Selection:
    """Selects the pinned and noted sentences, and for each matching message those with a word of the query.

    A message that has neither, because it matches by its header, shows its part of the summary, or else its
    best sentence. A dropped sentence is left out, and with it a message that matched by nothing else.
    """
    graph = summary.graph
    marked = summary.annotations.adjust(summary.annotations.notes)
    hits = frozenset(locate(query, graph) if query.terms("") else ())
    matcher = _PostMatcher(summary, facts)
    matching = [post for post in graph.posts if matcher.meets(query.condition, post) is not False]
    if words := query.terms(""):
        # The index also finds words in quotes, which belong to the row of the message that is quoted.
        own = [p for p in matching if hits & matcher.sentences(p) or matcher.header_holds(words, p)]
        matching = own or matching
    rank = {sentence: place for place, sentence in enumerate(summary.analysis.ranking)}
    selected, wordless = set(marked), set()
    asks_for_marks = not {Property.PIN, Property.NOTE}.isdisjoint(query.leaves())
    for post in matching:
        sentences = matcher.sentences(post)
        kept = sentences - summary.annotations.dropped
        if asks_for_marks and sentences & marked:
            continue
        if sentences & (hits | marked):
            selected |= kept & hits
        elif sentences:
            selected.update(kept & summary.selected or sorted(kept, key=rank.__getitem__)[:1])
        else:
            wordless.add(post.index)
    return replace(summary, selected=frozenset(selected), wordless=frozenset(wordless), with_brief=False)


class _PostMatcher:
    """Tests single posts, present or recovered, as the index tests the messages of a conversation."""

    def __init__(self, selection: Selection, facts: UserFacts) -> None:
        self._selection, self._graph, self._facts = selection, selection.graph, facts
        self._moments = moments(self._graph)

    def meets(self, condition: Condition | None, post: Post) -> bool | None:
        """None where only the conversation as a whole decides, as for a tag."""
        match condition:
            case Term():
                return self._holds([condition], self._texts(condition.field, post))
            case DateBound(moment, is_upper):
                when = self._moments[post.index]
                return when != float("inf") and (when < moment.timestamp()) == is_upper
            case Property():
                return self._has(condition, post)
            case Negation(part):
                return None if (found := self.meets(part, post)) is None else not found
            case AllOf(parts) | AnyOf(parts):
                results, decisive = {self.meets(part, post) for part in parts}, isinstance(condition, AnyOf)
                return decisive if decisive in results else None if None in results else not decisive
        return None

    def sentences(self, post: Post) -> frozenset[int]:
        return frozenset(i for fragment in post.fragments for i in self._graph.fragments[fragment].sentences)

    def header_holds(self, terms: list[Term], post: Post) -> bool:
        return self._holds(terms, [text for texts in self._header(post).values() for text in texts])

    def _holds(self, terms: list[Term], texts: Iterable[str]) -> bool:
        return any(map(terms_pattern(terms, self._graph.language).search, texts))

    def _header(self, post: Post) -> dict[str, list[str]]:
        cited = cite(self._graph, post)
        return {
            "from": [str(person) for person in (cited.sender, post.author) if person],
            "to": [str(person) for person in (*cited.to, *cited.cc, *cited.bcc)],
            "subject": [cited.subject or self._graph.subject],
            "filename": [file.name for file in post.message.attachments] if post.message else [],
        }

    def _texts(self, field: str, post: Post) -> list[str]:
        header = self._header(post)
        if field:
            return header.get(field, [])
        said = " ".join(self._graph.text_of(self._graph.fragments[fragment]) for fragment in post.fragments)
        return [said, post.message.body if post.message else "", *(t for ts in header.values() for t in ts)]

    def _has(self, wanted: Property, post: Post) -> bool | None:
        message, cited, facts = post.message, cite(self._graph, post), self._facts
        match wanted:
            case Property.RECOVERED:
                return post.recovered
            case Property.ATTACHMENT:
                return bool(message and message.attachments)
            case Property.UNREAD:
                return message.key in facts.unread if message else None
            case Property.FROM_ME | Property.TO_ME:
                people = (
                    (cited.sender, post.author)
                    if wanted is Property.FROM_ME
                    else (*cited.to, *cited.cc, *cited.bcc)
                )
                return any(person and person.address.lower() in facts.own_addresses for person in people)
            case Property.NOTE:
                return not self.sentences(post).isdisjoint(self._selection.annotations.notes)
            case Property.PIN:
                return not self.sentences(post).isdisjoint(self._selection.annotations.pinned)
        return None
