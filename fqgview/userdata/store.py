"""What the user made: read marks and topic edits. Unlike the index, it cannot be rebuilt from the mail."""

import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from fqgview.errors import FqgviewError
from fqgview.paths import data_folder, overlap, private_file
from fqgview.userdata.anchors import lasting_name, stored_names
from fqgview.userdata.topic_edits import NamedTopic, TopicEdits

VERSION = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS marks (message TEXT PRIMARY KEY, read INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS topics (message TEXT UNIQUE NOT NULL, paths TEXT NOT NULL, edits TEXT NOT NULL);
PRAGMA user_version = {VERSION};
COMMIT;
"""
_AMONG = "message IN (SELECT value FROM json_each(?))"


def store_path() -> Path:
    return data_folder() / "reading.sqlite"


def read_marks(keys: Iterable[str]) -> dict[str, bool]:
    """Whether each of these messages was marked read or unread. For the others, the mail's flags hold."""
    names = {key: stored_names(key) for key in keys}
    with _transaction() as database:
        wanted = json.dumps([name for pair in names.values() for name in pair])
        marks = dict(database.execute(f"SELECT message, read FROM marks WHERE {_AMONG}", [wanted]))
    found = {key: marks.get(name, marks.get(older)) for key, (name, older) in names.items()}
    return {key: bool(read) for key, read in found.items() if read is not None}


def mark_lookup(needed: bool = True) -> Callable[[str], bool | None]:
    """`read_marks` for one key at a time, for a search that asks about every message."""
    marks = {}
    if needed:
        with _transaction() as database:
            marks = dict(database.execute("SELECT message, read FROM marks"))
    return lambda key: next((bool(marks[name]) for name in stored_names(key) if name in marks), None)


def mark(keys: Iterable[str], read: bool) -> None:
    with _transaction() as database:
        rows = ((lasting_name(key), read) for key in keys)
        database.executemany("INSERT OR REPLACE INTO marks VALUES (?, ?)", rows)


def topic_edits(keys: Sequence[str]) -> TopicEdits:
    """The edits of the conversation that holds these messages. Threads that have merged bring all theirs."""
    with _transaction() as database:
        rows = _rows_about(database, keys)
    named = (NamedTopic(label, frozenset(anchors)) for row in rows for label, anchors in row.named)
    return TopicEdits(rows[-1].topic_count if rows else None, tuple(named))


def save_topic_edits(keys: Sequence[str], paths: Sequence[Path], edits: TopicEdits) -> None:
    """Replace what `topic_edits(keys)` gave. The edits are then found by any one of the messages."""
    with _transaction() as database:
        rows = _rows_about(database, keys)
        folders = {str(path.resolve()) for path in paths}.union(*(row.paths for row in rows))
        saved = {
            "count": edits.count,
            "named": [(named.label, sorted(named.anchors)) for named in edits.named],
            "messages": sorted(set(map(lasting_name, keys)).union(*(row.messages for row in rows))),
        }
        database.executemany("DELETE FROM topics WHERE rowid = ?", ([row.number] for row in rows))
        database.execute(
            "INSERT INTO topics VALUES (?, ?, ?)",
            [lasting_name(keys[0]), json.dumps(sorted(folders)), json.dumps(saved)],
        )


class _SavedEdits(NamedTuple):
    number: int
    messages: list[str]
    paths: list[str]
    topic_count: int | None
    named: list[tuple[str, list[str]]]


def _rows_about(database: sqlite3.Connection, keys: Sequence[str]) -> list[_SavedEdits]:
    """Oldest first. There is one row for each conversation that was edited, so they are few."""
    names, found = {name for key in keys for name in stored_names(key)}, []
    for number, first, paths, edits in database.execute("SELECT rowid, * FROM topics ORDER BY rowid"):
        saved = json.loads(edits)
        if not names.isdisjoint(messages := saved.get("messages", [first])):
            found.append(_SavedEdits(number, messages, json.loads(paths), saved["count"], saved["named"]))
    return found


def forget_topic_edits(path: Path) -> None:
    """Topic names may be words of the mail. Read marks are only hashes, and stay."""
    with _transaction() as database:
        for message, paths in database.execute("SELECT message, paths FROM topics").fetchall():
            if any(overlap(path.resolve(), Path(edited)) for edited in json.loads(paths)):
                database.execute("DELETE FROM topics WHERE message = ?", [message])


@contextmanager
def _transaction() -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(private_file(store_path()), timeout=10)) as database:
            database.execute("PRAGMA secure_delete = ON")
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > VERSION:
                raise FqgviewError(f"{store_path()} is from a newer fqgview, and is left as it is")
            if version < VERSION:
                database.executescript(_SCHEMA)
            with database:
                yield database
    except (sqlite3.Error, OSError) as error:
        raise FqgviewError(f"read marks and topic edits cannot be kept in {store_path()}: {error}") from error
