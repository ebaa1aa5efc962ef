"""Reads and changes the user's marks."""

import json
import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from fqgview.graph.model import Graph
from fqgview.library.model import Flag
from fqgview.userdata import format_1, tables
from fqgview.userdata.anchors import lasting_name
from fqgview.userdata.annotations import SENTENCE_KINDS, Annotations, message_keys
from fqgview.userdata.database import transact
from fqgview.userdata.model import WITHHELD_KINDS, Change, FlagMark, MarkKind, UserMark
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
    """Those that any of these messages holds, oldest first. What is withheld in any thread is in all."""
    listed = list(keys)
    return transact(lambda database: _marks_on(database, listed, kinds))


def _marks_on(database: sqlite3.Connection, keys: list[str], kinds: Sequence[MarkKind]) -> list[UserMark]:
    held = f"id IN (SELECT mark FROM holders WHERE message IN {_LISTED}) AND +kind IN {_LISTED}"
    everywhere = json.dumps([kind for kind in kinds if kind in WITHHELD_KINDS])
    return tables.select_marks(
        database, f"{held} OR kind IN {_LISTED}", _names(keys), json.dumps(kinds), everywhere
    )


def flag_marks(flag: Flag, keys: Iterable[str] | None = None) -> dict[str, FlagMark]:
    """By stored name, what the user set in place of this flag: on these messages, or on any."""
    condition, values = ("1", []) if keys is None else (f"message IN {_LISTED}", [_names(keys)])

    def read(database: sqlite3.Connection) -> dict[str, FlagMark]:
        rows = database.execute(f"{tables.FLAG_ROWS} WHERE flag = ? AND {condition}", [flag, *values])
        return {name: FlagMark(bool(is_set), agreed) for _, name, is_set, agreed in rows}

    return transact(read)


def flagged_names(flag: Flag, *, can_be_set: bool) -> list[str]:
    """The messages whose mark the client's flag may agree with, or has agreed with."""
    query = "SELECT message FROM flags WHERE flag = ? AND (? OR NOT is_set OR agreed != '')"
    return transact(lambda database: [name for (name,) in database.execute(query, [flag, can_be_set])])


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
    """As `marks_on` its messages, once the migration has matched what waited for this conversation."""

    def read(database: sqlite3.Connection) -> tuple[Change, list[UserMark]]:
        migrated = format_1.reanchored_topics(database, graph)
        return migrated, _marks_on(database, message_keys(graph), kinds)

    migrated, marks = transact(read)
    return marks_on(message_keys(graph), *kinds) if apply(migrated) else marks


def annotations_in(graph: Graph) -> Annotations:
    return Annotations.locate(graph, marks_on(message_keys(graph), *SENTENCE_KINDS))


def kin_of(names: Iterable[str]) -> dict[str, list[int]]:
    """For those of the messages that have been noted, the hashes that they share with their thread."""
    query, listed = f"SELECT message, hashes FROM kin WHERE message IN {_LISTED}", json.dumps(list(names))
    return transact(lambda database: {n: json.loads(own) for n, own in database.execute(query, [listed])})


def note_kin(kin: Mapping[str, Sequence[int]]) -> None:
    rows = [(name, json.dumps(hashes)) for name, hashes in kin.items()]
    if rows:
        transact(lambda database: database.executemany("REPLACE INTO kin VALUES (?, ?)", rows), writes=True)


def unsearched(hashes: Iterable[str]) -> set[str]:
    """Each hash stands for some marks and one revision of a conversation, in which to look for them once."""
    query = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT hash FROM searched)"
    return transact(
        lambda database: {hash for (hash,) in database.execute(query, [json.dumps(list(hashes))])}
    )


def note_searched(hashes: Iterable[str]) -> None:
    if rows := [[hash] for hash in hashes]:
        transact(lambda database: database.executemany("REPLACE INTO searched VALUES (?)", rows), writes=True)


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
        database.execute("DELETE FROM kin WHERE message NOT IN (SELECT message FROM holders)")
        database.commit()
        database.execute("VACUUM")  # SQLite leaves copies of rows that it has moved between pages.

    if apply(Change(removed=tuple(marks))):
        transact(compact)


def _named_topic(mark: UserMark) -> NamedTopic:
    return NamedTopic(mark.value, frozenset(mark.anchors))


def _names(keys: Iterable[str]) -> str:
    return json.dumps(list(set(map(lasting_name, keys))))
