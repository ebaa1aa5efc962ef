"""Finds where in a conversation the words of a query were written."""

from fqgview.graph.model import Graph, Post
from fqgview.library.search.patterns import terms_pattern
from fqgview.library.search.query import AllOf, AnyOf, Condition, Negation, Property, Query, Term


def locate(query: Query, graph: Graph) -> list[int]:
    """Sentences, best first. A quote is never one: each sentence stands once, where it was said.

    The best holds the most of the words, is by the writer who was asked for, and is prose rather than code.
    """
    wanted = [terms_pattern([term], graph.language) for term in query.terms("")]
    if not (wanted or names_posts(query)):
        return []
    admitted, ranked = admitted_posts(query, graph), []
    for fragment in graph.fragments:
        post = graph.posts[fragment.post]
        texts = [graph.sentences[number].text for number in fragment.sentences]
        for number, text, following in zip(fragment.sentences, texts, [*texts[1:], ""], strict=True):
            # A phrase may run on into the next sentence.
            found = (pattern.search(f"{text} {following[:200]}") for pattern in wanted)
            count = sum(match is not None and match.start() < len(text) for match in found)
            opens_post = number == graph.fragments[post.fragments[0]].sentences[0]
            if count or (not wanted and opens_post and post.index in admitted):
                is_code = graph.sentences[number].kind == "code"
                ranked.append((-count, post.index not in admitted, is_code, number))
    return [number for *_, number in sorted(ranked)]


def names_posts(query: Query) -> bool:
    """Whether it asks for certain writers, or for recovered messages."""
    return bool(query.terms("from")) or Property.RECOVERED in query.leaves()


def admitted_posts(query: Query, graph: Graph) -> set[int]:
    """The posts that the query does not rule out by their writer or their kind."""
    return {post.index for post in graph.posts if _meets(query.condition, post) is not False}


def _meets(condition: Condition | None, post: Post) -> bool | None:
    """None where the writer and the kind do not decide it."""
    match condition:
        case Term(field="from"):
            return bool(terms_pattern([condition], "en").search(str(post.author or "")))
        case Property.RECOVERED:
            return post.recovered
        case Negation(part):
            return None if (found := _meets(part, post)) is None else not found
        case AllOf(parts) | AnyOf(parts):
            results, decisive = {_meets(part, post) for part in parts}, isinstance(condition, AnyOf)
            return decisive if decisive in results else None if None in results else not decisive
    return None
