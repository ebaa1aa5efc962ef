"""The words that the exports put around mail text. Each is one printable line, not yet escaped."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from fqgview.graph.model import Graph, Post
from fqgview.text.counts import counted
from fqgview.text.display import one_line

if TYPE_CHECKING:
    from fqgview.present.selection import Selection

_MOST_NAMES = 3


def subject(graph: Graph) -> str:
    return one_line(graph.subject) or "(no subject)"


def topic(selection: "Selection", number: int) -> str:
    return one_line(selection.analysis.topics[number].label)


def author(post: Post) -> str:
    return one_line(post.author.label if post.author else "") or "Unknown author"


def authors(graph: Graph, posts: Iterable[int]) -> str:
    names = list(dict.fromkeys(author(graph.posts[post]) for post in posts))
    if len(names) > _MOST_NAMES:
        return f"{listed(names[: _MOST_NAMES - 1])} and {len(names) - _MOST_NAMES + 1} others"
    return listed(names)


def listed(names: Sequence[str]) -> str:
    """Commas would run "Renner, Ada" and "Okafor, Ben" together."""
    return ("; " if any("," in name for name in names) else ", ").join(names)


def circumstances(graph: Graph, post: Post) -> str:
    """When a post was written and, if it is recovered, on whose quote it rests."""
    parts = [f"{post.date:%Y-%m-%d %H:%M %z}".strip()] if post.date else []
    if post.forwarded_by:
        parts.append(f"known only as forwarded by {authors(graph, post.forwarded_by)}")
    elif post.recovered:
        parts.append(f"known only from a quote by {authors(graph, post.quoted_by) or 'somebody else'}")
    if post.may_hold_answers_of:
        parts.append(f"may include answers by {authors(graph, post.may_hold_answers_of)}")
    return " · ".join(parts)


def byline(graph: Graph, post: Post) -> str:
    return " · ".join(filter(None, (author(post), circumstances(graph, post))))


def overview(selection: "Selection") -> str:
    graph = selection.graph
    recovered = sum(post.recovered for post in graph.posts)
    messages = counted(len(graph.posts) - recovered, "message")
    if recovered:
        messages += f" and {recovered:,} recovered"
    people = counted(len({post.author for post in graph.posts if post.author}), "person", "people")
    sentences = counted(len(graph.sentences), "sentence")
    return f"{messages} · {people} · {len(selection.selected):,} of {sentences}"


def opening(graph: Graph, fragment: int, characters: int) -> str:
    """The start of a fragment, cut short if it is longer than so many characters."""
    return clipped(one_line(graph.text_of(graph.fragments[fragment])), characters)


def clipped(text: str, characters: int) -> str:
    return text if len(text) <= characters else text[: characters - 1].rstrip() + "…"
