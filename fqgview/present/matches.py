"""What a search matched inside one conversation. The list and the highlights both match through here."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from fqgview.graph.model import Graph, Post, Sentence
from fqgview.library.model import Extras
from fqgview.library.search.hits import admitted_posts, locate, names_posts
from fqgview.library.search.patterns import terms_pattern
from fqgview.library.search.query import Query
from fqgview.present.wording import credit, short_line

ANSWER_SIGN = "↳"
_LEAD_IN = 20  # Characters shown before the word that was found.
_LONGEST_PASSAGE = 300
_SHORTEST_ANSWER = 25  # Characters. "Thanks, Ada." answers nothing.
_MOST_PLACES_IN_FILE = 200


@dataclass(frozen=True, slots=True)
class Hits:
    """Where a conversation holds what was searched for."""

    sentences: tuple[int, ...]  # Best first.
    pattern: re.Pattern[str] | None
    landing: int | None  # Where the conversation opens.


@dataclass(frozen=True, slots=True)
class _FilePassage:
    """Text of an attachment, from shortly before a word that was searched for."""

    post: Post
    name: str
    text: str


def hits(query: Query, graph: Graph, extras: Mapping[str, Extras] | None = None) -> Hits:
    found = tuple(locate(query, graph))
    if in_file := _better_in_file(query, graph, found, extras or {}):
        landing = next(iter(graph.sentences_of(in_file.post)), None)
    else:
        landing = _landing(query, graph, found)
    return Hits(found, pattern(query, graph.language), landing)


def picks_sentences(query: Query) -> bool:
    """Other queries, such as a range of dates, only pick conversations."""
    return bool(query.terms("")) or names_posts(query)


def matching(query: Query, graph: Graph) -> frozenset[int]:
    """The sentences that hold a word of the query, in messages of the author and kind that it asks for."""
    posts = admitted_posts(query, graph)
    sentences = locate(query, graph) if query.terms("") else range(len(graph.sentences))
    return frozenset(i for i in sentences if graph.post_of(graph.sentences[i]).index in posts)


def snippet(
    query: Query, graph: Graph, ranking: Sequence[int] = (), extras: Mapping[str, Extras] | None = None
) -> str:
    """For the list: the best passage and, on a second line, the answer to it that is ranked highest."""
    found, sought = locate(query, graph), pattern(query, graph.language)
    if in_file := _better_in_file(query, graph, found, extras or {}):
        return short_line(f"{in_file.name}: {in_file.text}", _LONGEST_PASSAGE)
    if (landing := _landing(query, graph, found)) is None:
        return ""
    sentence = graph.sentences[landing]
    text = sentence.text if sought else graph.text_of(graph.fragments[sentence.fragment])
    if word := sought and sought.search(text):
        text = _passage_at(text, word.start())
    post = graph.post_of(sentence)
    lines = [f"{credit(post)}: {text}" if post.recovered else text]
    if sought and (answer := _best_answer(graph, sentence, ranking)):
        lines.append(f"{ANSWER_SIGN} {credit(graph.post_of(answer))}: {answer.text}")
    return "\n".join(short_line(line, _LONGEST_PASSAGE) for line in lines)


def pattern(query: Query, language: str = "en") -> re.Pattern[str] | None:
    """Matches the words that were searched for, in all the forms that the search finds."""
    words = query.telling_terms(language)
    return terms_pattern(words, language) if words else None


def _landing(query: Query, graph: Graph, found: Sequence[int]) -> int | None:
    """Somebody who typed the subject wants the thread, and not a stray use of one of its words."""
    if not found:
        return None
    in_sentence = _words_in(graph.sentences[found[0]].text, query, graph)
    is_the_subject = _words_in(graph.subject, query, graph) == len(query.telling_terms(graph.language))
    return None if is_the_subject and in_sentence < _words_in(graph.subject, query, graph) else found[0]


def _best_answer(graph: Graph, asked: Sentence, ranking: Sequence[int]) -> Sentence | None:
    """Prose by somebody else, in a fragment that answers the sentence's."""
    writer = graph.post_of(asked).author
    answers = {
        number
        for child in graph.children[asked.fragment]
        if not writer or graph.posts[graph.fragments[child].post].author != writer
        for number in graph.fragments[child].sentences
        if graph.sentences[number].kind == "prose" and len(graph.sentences[number].text) >= _SHORTEST_ANSWER
    }
    return next((graph.sentences[number] for number in ranking if number in answers), None)


def _better_in_file(
    query: Query, graph: Graph, found: Sequence[int], extras: Mapping[str, Extras]
) -> _FilePassage | None:
    """The best passage of any attachment, if it holds more of the words than the best sentence does."""
    sought, best = pattern(query, graph.language), None
    most = _words_in(graph.sentences[found[0]].text, query, graph) if found else 0
    for passage in _file_passages(sought, graph, extras) if sought else ():
        if (count := _words_in(passage.text, query, graph)) > most:
            best, most = passage, count
    return best


def _file_passages(
    sought: re.Pattern[str], graph: Graph, extras: Mapping[str, Extras]
) -> Iterator[_FilePassage]:
    for post in graph.posts:
        for name, text in extras[post.key].file_texts if post.key in extras else ():
            for word in islice(sought.finditer(text), _MOST_PLACES_IN_FILE):
                yield _FilePassage(post, name, _passage_at(text, word.start()))


def _passage_at(text: str, start: int) -> str:
    """From the beginning of a word shortly before this place."""
    if start <= 2 * _LEAD_IN:
        return text[:_LONGEST_PASSAGE]
    cut = (
        max(text.rfind(gap, start - 2 * _LEAD_IN, start - _LEAD_IN) for gap in " \n") + 1 or start - _LEAD_IN
    )
    return "…" + text[cut : cut + _LONGEST_PASSAGE]


def _words_in(text: str, query: Query, graph: Graph) -> int:
    terms = query.telling_terms(graph.language)
    return sum(bool(terms_pattern([term], graph.language).search(text)) for term in terms)
