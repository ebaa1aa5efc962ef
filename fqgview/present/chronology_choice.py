"""Decides which messages and sentences of a conversation a search puts into its chronology."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from fqgview.graph.model import Post
from fqgview.library.model import Extras
from fqgview.library.search.hits import Circumstances, PostMatcher, locate
from fqgview.library.search.query import Property, Query
from fqgview.present.clocks import post_moments
from fqgview.present.selection import Selection


@dataclass(frozen=True, slots=True)
class UserFacts:
    """What a query can ask about that the mail does not say."""

    own_addresses: Collection[str] = ()  # In lower case.
    unread: Collection[str] = ()  # Message keys.
    extras: Mapping[str, Extras] = field(default_factory=dict)  # Those of the conversation.


def matching_posts(selection: Selection, query: Query, facts: UserFacts) -> list[Post]:
    """Those that meet the query, present or recovered, also by what they quote."""
    return _matcher(selection, facts).posts(query)


def chronicle(summary: Selection, query: Query, facts: UserFacts) -> Selection:
    """Selects the pinned and noted sentences, and for each matching message those with a word of the query.

    A message that has neither, because it matches by its header, shows its part of the summary, or else its
    best sentence. A dropped sentence is left out, and with it a message that matched by nothing else.
    """
    graph = summary.graph
    marked = summary.annotations.adjust(summary.annotations.notes)
    if Property.WITHHELD in query.leaves():
        marked |= summary.annotations.withheld
    hits = frozenset(locate(query, graph) if query.terms("") else ())
    matcher = _matcher(summary, facts)
    matching = matcher.posts(query)
    if words := query.telling_terms(graph.language):
        # The index also finds words in quotes, which belong to the row of the message that is quoted.
        own = [
            p
            for p in matching
            if hits.intersection(graph.sentences_of(p)) or matcher.holds_outside_body(words, p)
        ]
        matching = own or matching
    rank = {sentence: place for place, sentence in enumerate(summary.analysis.ranking)}
    selected, wordless = set(marked), set()
    asks_for_marks = not {Property.PIN, Property.NOTE, Property.WITHHELD}.isdisjoint(query.leaves())
    for post in matching:
        sentences = frozenset(graph.sentences_of(post))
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


def _matcher(selection: Selection, facts: UserFacts) -> PostMatcher:
    annotations, graph = selection.annotations, selection.graph
    marked = {
        Property.NOTE: annotations.notes,
        Property.PIN: annotations.pinned,
        Property.WITHHELD: annotations.withheld,
    }
    moments = [moment.seconds for moment in post_moments(graph, selection.clocks)]
    return PostMatcher(graph, Circumstances(facts.own_addresses, facts.unread, facts.extras, marked, moments))
