"""What the user made: read marks and topic edits. Unlike the index, it cannot be rebuilt from the mail."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from fqgview.errors import FqgviewError
from fqgview.paths import data_folder, overlap, private_file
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
    with _transaction() as database:
        marks = database.execute(f"SELECT message, read FROM marks WHERE {_AMONG}", [json.dumps(list(keys))])
        return {key: bool(read) for key, read in marks}


def mark(keys: Iterable[str], read: bool) -> None:
    with _transaction() as database:
        database.executemany("INSERT OR REPLACE INTO marks VALUES (?, ?)", ((key, read) for key in keys))


def topic_edits(keys: Sequence[str]) -> TopicEdits:
    """The latest edits of the conversation that holds these messages."""
    with _transaction() as database:
        query = f"SELECT edits FROM topics WHERE {_AMONG} ORDER BY rowid DESC"
        found = database.execute(query, [json.dumps(keys)]).fetchone()
    if found is None:
        return TopicEdits()
    saved = json.loads(found[0])
    return TopicEdits(saved["count"], tuple(NamedTopic(label, frozenset(a)) for label, a in saved["named"]))


def save_topic_edits(keys: Sequence[str], paths: Sequence[Path], edits: TopicEdits) -> None:
    saved = {"count": edits.count, "named": [(named.label, sorted(named.anchors)) for named in edits.named]}
    with _transaction() as database:
        database.execute(f"DELETE FROM topics WHERE {_AMONG}", [json.dumps(keys)])
        database.execute(
            "INSERT INTO topics VALUES (?, ?, ?)",
            [keys[0], json.dumps([str(path.resolve()) for path in paths]), json.dumps(saved)],
        )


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
