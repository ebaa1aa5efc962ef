"""The migration from format 1. It stored only hashes, so part of that waits until their mail is opened."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from hashlib import blake2b, sha1, sha256

from fqgview.graph.model import Graph, Post, Sentence
from fqgview.library.model import Flag
from fqgview.mail.message import Message, Person
from fqgview.mail.subjects import subject_key
from fqgview.userdata import tables
from fqgview.userdata.anchors import HEADER_NAME, lasting_name, sentence_anchors
from fqgview.userdata.model import Change, FlagMark, MarkKind, UserMark
from fqgview.userdata.tables import DamagedStoreError, FlagEntry

FLAG_ROWS = "SELECT message, read FROM marks"
TOPIC_ROWS = "SELECT rowid, message, paths, edits FROM topics"

_MIGRATED = "1"  # The `agreed` of a read mark that comes from format 1.
_POSSIBLE_END = re.compile(r"(?<=[.!?:;)\"”…])\s+|(?<=[。！？])|(?<=[-_*=]{3}) |\s*\n\s*")
_MOST_PIECES = 12


def flag_of(row: tuple[str, int]) -> FlagEntry:
    return (Flag.READ, row[0]), FlagMark(bool(row[1]), _MIGRATED)


def topic_marks(row: tuple[int, str, str, str]) -> list[UserMark]:
    """Format 1 kept no times, so the row's number gives the order."""
    number, message, paths, edits = row
    try:
        saved, folders = json.loads(edits), tuple(json.loads(paths))
        found = [(MarkKind.TOPIC_NAME, label, tuple(anchors)) for label, anchors in saved["named"]]
        found += [(MarkKind.TOPIC_COUNT, str(saved["count"]), ())] if saved["count"] else []
    except (TypeError, ValueError, KeyError) as error:
        raise DamagedStoreError from error
    return [
        UserMark(kind, value, (message,), anchors, folders, number + place / len(found))
        for place, (kind, value, anchors) in enumerate(found)
    ]


def renamed_flags(
    database: sqlite3.Connection,
    keys: Callable[[], Iterable[str]],
    messages: Callable[[list[str]], Iterable[Message]],
) -> Change:
    """Copies read marks to today's names, given the `keys` of the open mail and a way to read `messages`.

    Format 1 named a message by its headers, and one that shared them with another by its text too.
    """
    query = "SELECT message, is_set FROM flags WHERE flag = ? AND agreed = ?"
    if not (old := dict(database.execute(query, [Flag.READ, _MIGRATED]))):
        return Change()
    present = set(keys())
    uses = Counter(key[:HEADER_NAME] for key in present)
    names = {key: key[:HEADER_NAME] for key in present}
    for message in messages([key for key in present if uses[key[:HEADER_NAME]] > 1]):
        names[message.key] = _variant_key(message)
    marked = {name for (name,) in database.execute("SELECT message FROM flags WHERE flag = ?", [Flag.READ])}
    found = [(old[name], lasting_name(key)) for key, name in names.items() if name in old]
    # Variants may now share a name, and then an unread one wins.
    flags = {(Flag.READ, name): FlagMark(bool(read)) for read, name in sorted(found, reverse=True)}
    return Change(flags={key: mark for key, mark in flags.items() if key[1] not in marked})


def reanchored_topics(database: sqlite3.Connection, graph: Graph) -> Change:
    """Gives today's anchors and messages to the topic edits that were made in this conversation.

    Format 1 knew them by the thread's first message, which may be closed or threaded elsewhere.
    """
    waiting = tables.select_marks(
        database,
        """kind IN (?, ?) AND (
            made < 1e6 AND json_array_length(messages) = 1
            OR EXISTS (SELECT 1 FROM json_each(anchors) WHERE value NOT LIKE '%/%')
        )""",
        MarkKind.TOPIC_NAME,
        MarkKind.TOPIC_COUNT,
    )
    if not waiting:
        return Change()
    names = {lasting_name(post.key) for post in graph.posts if post.message}
    old_names, anchors = {name[:HEADER_NAME] for name in names}, sentence_anchors(graph)
    hashes = {anchor for mark in waiting for anchor in mark.anchors if "/" not in anchor}
    possible = (pair for post in graph.posts if hashes for pair in _possible_anchors(graph, post))
    found = {old: [anchors[index] for index in held] for old, held in possible if old in hashes}
    changed = {}
    for mark in waiting:
        if not (found.keys().isdisjoint(mark.anchors) and old_names.isdisjoint(mark.messages)):
            own = tuple(sorted({new for old in mark.anchors for new in found.get(old, [old])}))
            if (new := replace(mark, messages=tuple(sorted({*mark.messages, *names})), anchors=own)) != mark:
                changed[mark] = new
    return Change(tuple(changed.values()), tuple(changed))


def _variant_key(message: Message) -> str:
    """Its key where another message, with other text, had the same Message-ID and date or the like."""
    date, subject = message.date.timestamp() if message.date else None, subject_key(message.subject)
    sender = _handle(message.sender) if message.sender else ""
    label = (message.message_id, date) if message.message_id else (sender, date, subject)
    recipients = sorted(map(_handle, message.to + message.cc))
    content = "".join([*recipients, *(file.name for file in message.attachments), message.body])
    digest = sha1(content.encode().translate(None, b" \t\n\r\f"), usedforsecurity=False).hexdigest()[:20]
    return sha256(repr((label, digest, subject)).encode()).hexdigest()[:HEADER_NAME]


def _possible_anchors(graph: Graph, post: Post) -> Iterator[tuple[str, tuple[int, ...]]]:
    """An anchor hashed a sentence's exact text, so try each run of text that a splitter could have cut."""
    keys = [post.key[:HEADER_NAME], _variant_key(post.message)] if post.message else [post.key]
    sentences = [graph.sentences[index] for index in graph.sentences_of(post)]
    repeats: Counter[str] = Counter()
    for text, held in dict.fromkeys(_possible_sentences(sentences)):
        repeats[text] += 1
        for key in keys:
            data = f"{repeats[text]}\n{key}\n{text}".encode(errors="replace")
            yield blake2b(data, digest_size=8).hexdigest(), held


def _possible_sentences(sentences: list[Sentence]) -> Iterator[tuple[str, tuple[int, ...]]]:
    yield from ((sentence.text, (sentence.index,)) for sentence in sentences)
    pieces = [(piece, s.index) for s in sentences for piece in _POSSIBLE_END.split(s.text.strip()) if piece]
    for start in range(len(pieces)):
        for end in range(start + 1, min(start + _MOST_PIECES, len(pieces)) + 1):
            texts, held = zip(*pieces[start:end], strict=True)
            yield " ".join(texts), tuple(dict.fromkeys(held))


def _handle(person: Person) -> str:
    return (person.address or person.name).lower()
