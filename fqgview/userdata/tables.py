"""The tables of the store, and how marks go into them and come out."""

import json
import sqlite3
from collections.abc import Iterable, Iterator

from fqgview.library.model import Flag
from fqgview.userdata.model import Change, FlagMark, MarkKind, UserMark

VERSION = 3
SCHEMA = (
    """CREATE TABLE IF NOT EXISTS user_marks (
        id TEXT PRIMARY KEY, kind TEXT NOT NULL, value TEXT NOT NULL,
        messages TEXT NOT NULL, anchors TEXT NOT NULL, folders TEXT NOT NULL, made REAL NOT NULL
    )""",
    "CREATE INDEX IF NOT EXISTS user_marks_by_kind ON user_marks (kind)",
    "CREATE TABLE IF NOT EXISTS holders (message TEXT, mark TEXT, PRIMARY KEY (message, mark)) WITHOUT ROWID",
    """CREATE TABLE IF NOT EXISTS flags (
        flag TEXT, message TEXT, is_set INTEGER NOT NULL, agreed TEXT NOT NULL, PRIMARY KEY (flag, message)
    ) WITHOUT ROWID""",
    # These two can be worked out again while the mail is there.
    "CREATE TABLE IF NOT EXISTS kin (message TEXT PRIMARY KEY, hashes TEXT NOT NULL) WITHOUT ROWID",
    "CREATE TABLE IF NOT EXISTS searched (hash TEXT PRIMARY KEY) WITHOUT ROWID",
    f"PRAGMA user_version = {VERSION}",
)
MARK_ROWS = "SELECT kind, value, messages, anchors, folders, made FROM user_marks"
FLAG_ROWS = "SELECT flag, message, is_set, agreed FROM flags"

MarkRow = tuple[str, str, str, str, str, float]
FlagEntry = tuple[tuple[Flag, str], FlagMark]


class DamagedStoreError(Exception):
    """The store holds what fqgview did not write."""


def mark_of(row: MarkRow) -> UserMark:
    kind, value, *lists, made = row
    try:
        messages, anchors, folders = (tuple(json.loads(str(text))) for text in lists)
        return UserMark(MarkKind(kind), value, messages, anchors, folders, made)
    except (TypeError, ValueError) as error:
        raise DamagedStoreError from error


def flag_of(row: tuple[str, str, int, str]) -> FlagEntry:
    try:
        return (Flag(row[0]), row[1]), FlagMark(bool(row[2]), row[3])
    except ValueError as error:
        raise DamagedStoreError from error


def select_marks(database: sqlite3.Connection, condition: str, *values: object) -> list[UserMark]:
    """Oldest first."""
    return list(map(mark_of, database.execute(f"{MARK_ROWS} WHERE {condition} ORDER BY made, rowid", values)))


def write(database: sqlite3.Connection, change: Change) -> Change:
    """Make the change, and return the one that undoes it."""
    displaced = {mark.id for mark in (*change.removed, *change.added)}
    displaced.update(id for mark in change.removed for id in _extensions(database, mark))
    removed = select_marks(database, "id IN (SELECT value FROM json_each(?))", json.dumps(list(displaced)))
    database.executemany("DELETE FROM user_marks WHERE id = ?", ([mark.id] for mark in removed))
    database.executemany("DELETE FROM holders WHERE message = ? AND mark = ?", _holders(removed))
    added = {mark.id: mark for mark in change.added}
    for id, mark in added.items():
        lists = map(json.dumps, (mark.messages, mark.anchors, mark.folders))
        row = id, mark.kind, mark.value, *lists, mark.made
        database.execute("INSERT INTO user_marks VALUES (?, ?, ?, ?, ?, ?, ?)", row)
    database.executemany("INSERT OR IGNORE INTO holders VALUES (?, ?)", _holders(added.values()))
    before: dict[tuple[Flag, str], FlagMark | None] = {}
    for key, new in change.flags.items():
        row = database.execute(f"{FLAG_ROWS} WHERE flag = ? AND message = ?", key).fetchone()
        if (old := flag_of(row)[1] if row else None) == new:
            continue
        before[key] = old
        if new is None:
            database.execute("DELETE FROM flags WHERE flag = ? AND message = ?", key)
        else:
            database.execute("INSERT OR REPLACE INTO flags VALUES (?, ?, ?, ?)", (*key, *new))
    return Change(tuple(removed), tuple(added.values()), before)


def _extensions(database: sqlite3.Connection, mark: UserMark) -> list[str]:
    """A mark has another id once new mail holds it too, and an undo must still find it."""
    rows = database.execute(
        """SELECT id FROM holders CROSS JOIN user_marks ON id = mark
        WHERE message = ? AND +kind = ? AND value = ? AND anchors = ? AND made = ?""",
        [next(iter(mark.messages), None), mark.kind, mark.value, json.dumps(mark.anchors), mark.made],
    )
    return [id for (id,) in rows]


def _holders(marks: Iterable[UserMark]) -> Iterator[tuple[str, str]]:
    for mark in marks:
        id = mark.id
        yield from ((message, id) for message in mark.messages)
