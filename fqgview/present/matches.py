"""What a search matched inside one conversation. The list, the highlights and Find all match through here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from fqgview.graph.model import Graph
from fqgview.library.search.hits import admitted_posts, locate, names_posts
from fqgview.library.search.patterns import literal_pattern, terms_pattern
from fqgview.library.search.query import Query, Term
from fqgview.present.wording import credit, short_line

_LEAD_IN = 30  # Characters shown before the word that was found.


@dataclass(frozen=True, slots=True)
class Hits:
    """Where a conversation holds what was searched for."""

    sentences: tuple[int, ...]  # Best first.
    pattern: re.Pattern[str] | None
    landing: int | None  # Where the conversation opens.


def hits(query: Query, graph: Graph) -> Hits:
    found, words = tuple(locate(query, graph)), query.terms("")
    landing = next(iter(found), None)
    # Somebody who typed the subject wants the thread, and not a stray use of one of its words.
    if found and words and _holds_all(graph.subject, words, graph.language):
        landing = landing if _holds_all(graph.sentences[found[0]].text, words, graph.language) else None
    return Hits(found, pattern(query, graph.language), landing)


def picks_sentences(query: Query) -> bool:
    """Other queries, such as a range of dates, only pick conversations."""
    return bool(query.terms("")) or names_posts(query)


def matching(query: Query, graph: Graph) -> frozenset[int]:
    """The sentences that hold a word of the query, in messages of the author and kind that it asks for."""
    posts = admitted_posts(query, graph)
    sentences = locate(query, graph) if query.terms("") else range(len(graph.sentences))
    return frozenset(i for i in sentences if graph.post_of(graph.sentences[i]).index in posts)


def snippet(query: Query, graph: Graph) -> str:
    """The best passage, at which the conversation would open, for the list."""
    found = hits(query, graph)
    if found.landing is None:
        return ""
    sentence = graph.sentences[found.landing]
    text = sentence.text if found.pattern else graph.text_of(graph.fragments[sentence.fragment])
    word = found.pattern and found.pattern.search(text)
    if word and (cut := text.rfind(" ", 0, max(0, word.start() - _LEAD_IN))) > 0:
        text = "…" + text[cut + 1 :]
    post = graph.post_of(sentence)
    return short_line(f"{credit(post)}: {text}" if post.recovered else text, 400)


def pattern(query: Query, language: str = "en") -> re.Pattern[str] | None:
    """Matches the words that were searched for, in all the forms that the search finds."""
    words = query.terms("")
    return terms_pattern(words, language) if words else None


def find_pattern(text: str) -> re.Pattern[str] | None:
    """Matches what was typed into Find, whatever its case and accents."""
    return literal_pattern(text)


def _holds_all(text: str, terms: Sequence[Term], language: str) -> bool:
    return all(terms_pattern([term], language).search(text) for term in terms)
