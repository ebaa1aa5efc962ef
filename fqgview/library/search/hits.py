"""Finds where in a conversation the words of a query were written."""

import unicodedata

from fqgview.graph.model import Graph, Post
from fqgview.library.search.query import Query, Term
from fqgview.text.words import words


def locate(query: Query, graph: Graph) -> list[int]:
    """Sentences, best first. A quote is never one: each sentence stands once, where it was said."""
    wanted = [_needle(term) for term in query.terms if not term.field]
    authors = [_needle(term) for term in query.terms if term.field == "from"]
    if not (wanted or authors or query.has_recovered):
        return []
    ranked = []
    for fragment in graph.fragments:
        post = graph.posts[fragment.post]
        fit = _is_by(post, authors) + (query.has_recovered and post.recovered)
        texts = [_haystack(graph.sentences[number].text) for number in fragment.sentences]
        for number, text, following in zip(fragment.sentences, texts, [*texts[1:], " "], strict=True):
            # A phrase may run on into the next sentence.
            count = sum(0 <= (text + following[1:]).find(needle) < len(text) - 1 for needle in wanted)
            if count or (fit and not wanted and number == graph.fragments[post.fragments[0]].sentences[0]):
                ranked.append((-count, -fit, number))
    return [number for *_, number in sorted(ranked)]


def _is_by(post: Post, authors: list[str]) -> bool:
    return bool(authors) and all(needle in _haystack(str(post.author or "")) for needle in authors)


def _needle(term: Term) -> str:
    text = _haystack(" ".join(term.words))
    return text.rstrip() if term.is_prefix else text


def _haystack(text: str) -> str:
    """As the index sees it: without case or accents."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))
    return f" {' '.join(words(text))} "
