"""What a search matched inside one conversation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from fqgview.graph.model import Graph
from fqgview.library.search.hits import locate
from fqgview.library.search.query import Query, Term
from fqgview.present.wording import credit, one_line

_LEAD_IN = 30  # Characters shown before the word that was found.


@dataclass(frozen=True, slots=True)
class Hits:
    sentences: tuple[int, ...]  # Best first.
    pattern: re.Pattern[str] | None
    landing: int | None  # Where the conversation opens.


def hits(query: Query, graph: Graph) -> Hits:
    found, words = tuple(locate(query, graph)), _terms(query, "")
    landing = next(iter(found), None)
    # Somebody who typed the subject wants the thread, and not a stray use of one of its words.
    if found and words and _holds_all(graph.subject, words):
        landing = landing if _holds_all(graph.sentences[found[0]].text, words) else None
    return Hits(found, pattern(query), landing)


def picks_sentences(query: Query) -> bool:
    """Other queries, such as a range of dates, only pick conversations."""
    return bool(_terms(query, "") or _terms(query, "from") or query.has_recovered)


def matching(query: Query, graph: Graph) -> frozenset[int]:
    """The sentences that hold a word of the query, in messages of the author and kind that it asks for."""
    words, authors = _terms(query, ""), _terms(query, "from")
    posts = {post.index for post in graph.posts if post.recovered or not query.has_recovered}
    if authors:
        posts &= {graph.post_of(graph.sentences[i]).index for i in locate(Query(authors), graph)}
    sentences = locate(Query(words), graph) if words else range(len(graph.sentences))
    return frozenset(i for i in sentences if graph.post_of(graph.sentences[i]).index in posts)


def snippet(query: Query, graph: Graph) -> str:
    """The text at which the conversation would open, for the list."""
    found = hits(query, graph)
    if found.landing is None:
        return ""
    sentence = graph.sentences[found.landing]
    text = sentence.text if found.pattern else graph.text_of(graph.fragments[sentence.fragment])
    word = found.pattern and found.pattern.search(text)
    if word and (cut := text.rfind(" ", 0, max(0, word.start() - _LEAD_IN))) > 0:
        text = "…" + text[cut + 1 :]
    post = graph.post_of(sentence)
    return one_line(f"{credit(post)}: {text}" if post.recovered else text, 400)


def pattern(query: Query) -> re.Pattern[str] | None:
    """Matches the words that were searched for."""
    words = _terms(query, "")
    return _compile(words) if words else None


def _terms(query: Query, field: str) -> tuple[Term, ...]:
    return tuple(term for term in query.terms if term.field == field)


def _holds_all(text: str, terms: Sequence[Term]) -> bool:
    return all(_compile([term]).search(text) for term in terms)


def _compile(terms: Sequence[Term]) -> re.Pattern[str]:
    phrases = (
        r"\W*".join(map(re.escape, term.words)) + ("" if term.is_prefix else "(?![a-z])") for term in terms
    )
    return re.compile(rf"(?<![a-z])(?:{'|'.join(phrases)})", re.IGNORECASE)
