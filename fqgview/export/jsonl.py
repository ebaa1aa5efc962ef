"""One line of JSON for each conversation. docs/export.md describes the keys."""

import json
from collections.abc import Iterable, Iterator
from datetime import datetime

from fqgview.export.protocol import Content
from fqgview.graph.inclusive import inclusive_posts
from fqgview.graph.model import Graph, Post
from fqgview.mail.message import Message, Person
from fqgview.present.selection import Selection
from fqgview.text.display import UNSAFE

Record = dict[str, object]


class JsonLinesExporter:
    """JSON lines: every message, fragment, edge, sentence and topic, for programs."""

    suffix = "jsonl"
    content = Content.DATA

    def render(self, selections: Iterable[Selection]) -> Iterator[str]:
        for selection in selections:
            line = json.dumps(_conversation(selection), ensure_ascii=False, separators=(",", ":"))
            yield UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n"


def _conversation(selection: Selection) -> Record:
    graph, inclusive = selection.graph, inclusive_posts(selection.graph)
    return {
        "id": graph.id,
        "subject": graph.subject,
        "language": graph.language,
        "status": selection.analysis.status,
        "read_by": selection.analysis.understanding.read_by,
        "brief": [
            {"part": excerpt.part, "sentences": excerpt.sentences}
            for excerpt in (selection.brief.excerpts if selection.brief else ())
        ],
        "messages": [
            _message(graph, post, message, post.index in inclusive) for post, message in _oldest_first(graph)
        ],
        "recovered": [_recovered(graph, post) for post in graph.posts if post.recovered],
        "fragments": [
            {
                "id": f"f{fragment.index}",
                "hidden": fragment.hidden,
                "message": None if fragment.hidden else _post_id(graph.posts[fragment.post]),
                "recovered": _post_id(graph.posts[fragment.post]) if fragment.hidden else None,
                "author": _person(graph.posts[fragment.post].author),
                "text": graph.text_of(fragment),
            }
            for fragment in graph.fragments
        ],
        "edges": [
            {"from": f"f{edge.source}", "to": f"f{edge.target}", "basis": edge.basis, "weak": edge.weak}
            for edge in graph.edges
        ],
        "sentences": _sentences(selection),
        "topics": [{"id": f"t{topic.id}", "label": topic.label} for topic in selection.analysis.topics],
    }


def _oldest_first(graph: Graph) -> list[tuple[Post, Message]]:
    """The present messages by date. One with no date follows the message that is read before it."""
    dated = []
    seconds = float("-inf")
    for post in graph.posts:
        if post.message:
            seconds = post.message.date.timestamp() if post.message.date else seconds
            dated.append((seconds, post, post.message))
    return [(post, message) for _, post, message in sorted(dated, key=lambda item: item[0])]


def _message(graph: Graph, post: Post, message: Message, is_inclusive: bool) -> Record:
    parent = graph.present_parent(post)
    return {
        "id": _post_id(post),
        "message_id": message.message_id,
        "from": _person(message.sender),
        "to": [str(person) for person in message.to],
        "cc": [str(person) for person in message.cc],
        "bcc": [str(person) for person in message.bcc],
        "date": _date(message.date),
        "subject": message.subject,
        "parent": _post_id(parent) if parent else None,
        "replies_to": _replies_to(graph, post),
        "attachments": [
            {"name": file.name, "media_type": file.media_type, "size": file.size}
            for file in message.attachments
        ],
        "inclusive": is_inclusive,
        "encrypted": message.encrypted,
        "sources": message.sources,
    }


def _recovered(graph: Graph, post: Post) -> Record:
    return {
        "id": _post_id(post),
        "author": _person(post.author),
        "date": _date(post.date),
        "to": [str(person) for person in post.to],
        "cc": [str(person) for person in post.cc],
        "subject": post.subject or None,
        "parent": _replies_to(graph, post),
        "quoted_by": _post_ids(graph, post.quoted_by),
        "forwarded_by": _post_ids(graph, post.forwarded_by),
        "may_hold_answers_of": _post_ids(graph, post.may_hold_answers_of),
    }


def _sentences(selection: Selection) -> list[Record]:
    analysis = selection.analysis
    ranks = {index: rank for rank, index in enumerate(analysis.ranking, 1)}
    return [
        {
            "fragment": f"f{sentence.fragment}",
            "text": sentence.text,
            "kind": sentence.kind,
            "rank": ranks[sentence.index],
            "selected": sentence.index in selection.selected,
            "topic": None if topic is None else f"t{topic}",
            "clue_words": [clue.word for clue in clues],
            "roles": analysis.roles[sentence.index],
            "pinned": sentence.index in selection.annotations.pinned,
            "dropped": sentence.index in selection.annotations.dropped,
            "withheld": sentence.index in selection.annotations.withheld,
            "note": selection.annotations.notes.get(sentence.index),
        }
        for sentence, topic, clues in zip(
            analysis.graph.sentences, analysis.topic_of, analysis.clues, strict=True
        )
    ]


def _post_id(post: Post) -> str:
    return f"{'r' if post.recovered else 'm'}{post.index}"


def _post_ids(graph: Graph, indexes: Iterable[int]) -> list[str]:
    return [_post_id(graph.posts[index]) for index in indexes]


def _replies_to(graph: Graph, post: Post) -> str | None:
    return None if post.parent is None else _post_id(graph.posts[post.parent])


def _person(person: Person | None) -> str | None:
    return str(person) if person else None


def _date(date: datetime | None) -> str | None:
    return date.isoformat() if date else None
