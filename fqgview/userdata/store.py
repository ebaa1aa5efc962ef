"""Reads and changes the user's marks."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from fqgview.graph.model import Graph
from fqgview.library.model import Flag
from fqgview.userdata import format_1, tables
from fqgview.userdata.anchors import find_anchors, lasting_name, stored_names
from fqgview.userdata.annotations import message_keys
from fqgview.userdata.database import transact
from fqgview.userdata.model import Change, FlagMark, MarkKind, UserMark
from fqgview.userdata.topic_edits import NamedTopic, TopicEdits

TOPIC_KINDS = (MarkKind.TOPIC_NAME, MarkKind.TOPIC_COUNT)
_LISTED = "(SELECT value FROM json_each(?))"
_UNEDITED = TopicEdits()


def apply(change: Change) -> Change:
    """Make the change, all of it or none, and return the one that undoes it."""
    return transact(lambda database: tables.write(database, change), writes=True) if change else change


def marks_of(*kinds: MarkKind) -> list[UserMark]:
    """Oldest first."""
    return transact(lambda database: tables.select_marks(database, f"kind IN {_LISTED}", json.dumps(kinds)))


def marks_on(keys: Iterable[str], *kinds: MarkKind) -> list[UserMark]:
    """Those that any of these messages holds, oldest first."""
    listed = list(keys)
    return transact(lambda database: _marks_on(database, listed, kinds))


def _marks_on(database: sqlite3.Connection, keys: list[str], kinds: Sequence[MarkKind]) -> list[UserMark]:
    condition = f"id IN (SELECT mark FROM holders WHERE message IN {_LISTED}) AND +kind IN {_LISTED}"
    return tables.select_marks(database, condition, _names(keys), json.dumps(kinds))


def flag_marks(flag: Flag, keys: Iterable[str] | None = None) -> dict[str, FlagMark]:
    """By stored name, what the user set in place of this flag: on these messages, or on any."""
    condition, values = ("1", []) if keys is None else (f"message IN {_LISTED}", [_names(keys)])

    def read(database: sqlite3.Connection) -> dict[str, FlagMark]:
        rows = database.execute(f"{tables.FLAG_ROWS} WHERE flag = ? AND {condition}", [flag, *values])
        return {name: FlagMark(bool(is_set), agreed) for _, name, is_set, agreed in rows}

    return transact(read)


def flagged_names(flag: Flag, *, can_be_set: bool) -> list[str]:
    """The messages whose mark the client's flag may agree with, or has agreed with."""
    query = "SELECT message FROM flags WHERE flag = ? AND (? OR NOT is_set OR agreed NOT IN ('', ?))"
    values = [flag, can_be_set, format_1.MIGRATED]
    return transact(lambda database: [name for (name,) in database.execute(query, values)])


def has_migrated_flags() -> bool:
    query = "SELECT 1 FROM flags WHERE agreed = ?"
    return transact(lambda database: bool(database.execute(query, [format_1.MIGRATED]).fetchone()))


def extend(gained: Mapping[UserMark, Iterable[str]]) -> None:
    """Have each mark held by these names too, unless it has been removed meanwhile."""

    def write(database: sqlite3.Connection) -> None:
        names = {mark.id: own for mark, own in gained.items()}
        marks = tables.select_marks(database, f"id IN {_LISTED}", json.dumps(list(names)))
        grown = (replace(mark, messages=tuple(sorted({*mark.messages, *names[mark.id]}))) for mark in marks)
        tables.write(database, Change(tuple(grown), tuple(marks)))

    if gained:
        transact(write, writes=True)


def marks_in(graph: Graph, *kinds: MarkKind) -> list[UserMark]:
    """Those that its messages hold, oldest first.

    Format 1 knew a topic name by its thread's first message, which may be closed or threaded elsewhere. Such
    a name passes to the conversation that has its sentences.
    """
    keys = message_keys(graph)

    def read(database: sqlite3.Connection) -> tuple[list[UserMark], list[UserMark]]:
        migrated = tables.select_marks(database, "kind = ? AND anchors NOT LIKE '%/%'", MarkKind.TOPIC_NAME)
        return _marks_on(database, keys, kinds), migrated

    marks, migrated = transact(read)
    names = set(map(lasting_name, keys))
    if others := [mark for mark in migrated if names.isdisjoint(mark.messages)]:
        found = find_anchors(graph, (anchor for mark in others for anchor in mark.anchors))
        if adopted := {mark: names for mark in others if not found.keys().isdisjoint(mark.anchors)}:
            extend(adopted)
            return marks_on(keys, *kinds)
    return marks


def topic_edits(keys: Sequence[str]) -> TopicEdits:
    """The edits of the conversation that holds these messages. Threads that have merged bring all theirs."""
    return edits_among(marks_on(keys, *TOPIC_KINDS))


def edits_among(marks: Sequence[UserMark]) -> TopicEdits:
    counts = [mark.value for mark in marks if mark.kind is MarkKind.TOPIC_COUNT and mark.value.isdecimal()]
    named = dict.fromkeys(_named_topic(mark) for mark in marks if mark.kind is MarkKind.TOPIC_NAME)
    return TopicEdits(int(counts[-1]) if counts else None, tuple(named))


def save_topic_edits(
    keys: Sequence[str], paths: Sequence[Path], edits: TopicEdits, before: TopicEdits = _UNEDITED
) -> Change:
    """Store only how the edits differ from those `before`, so that what another window did stays."""
    undone = set(before.named) - set(edits.named)
    removed = [mark for mark in marks_on(keys, MarkKind.TOPIC_NAME) if _named_topic(mark) in undone]
    holders = {*keys, *(message for mark in removed for message in mark.messages)}
    added = [
        UserMark.new(MarkKind.TOPIC_NAME, holders, paths, named.label, named.anchors)
        for named in edits.named
        if named not in before.named
    ]
    if edits.count != before.count:
        removed += marks_on(keys, MarkKind.TOPIC_COUNT)
        added += [UserMark.new(MarkKind.TOPIC_COUNT, keys, paths, str(edits.count))] if edits.count else []
    return apply(Change(tuple(added), tuple(removed)))


def erase(marks: Sequence[UserMark]) -> None:
    """Remove them, and leave none of their words in the file."""

    def compact(database: sqlite3.Connection) -> None:
        database.commit()
        database.execute("VACUUM")  # SQLite leaves copies of rows that it has moved between pages.

    if apply(Change(removed=tuple(marks))):
        transact(compact)


def _named_topic(mark: UserMark) -> NamedTopic:
    return NamedTopic(mark.value, frozenset(mark.anchors))


def _names(keys: Iterable[str]) -> str:
    return json.dumps(list({name for key in keys for name in stored_names(key)}))
