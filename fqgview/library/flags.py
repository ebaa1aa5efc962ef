"""Looks up the messages that the user's marks are about: their flags, and where they lie."""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from fqgview.library.index.storage import listed
from fqgview.library.model import Flag

# The part of a member's key under which marks are stored.
LASTING_NAME = "substr(key, 1, instr(key || '-', '-') - 1)"
_SHORTEST_NAME = 16


def flags_in(
    connection: sqlite3.Connection, view: int, flag: Flag, ids: Iterable[str], before: datetime | None
) -> dict[str, bool]:
    """By key, the mail client's flag on each message of these conversations, or on each that is so old."""
    rows = connection.execute(
        f"""SELECT members.key, {flag} FROM json_each(?1)
        CROSS JOIN conversations AS c INDEXED BY conversations_by_id ON c.id = value AND c.view = ?2
        CROSS JOIN members INDEXED BY members_by_conversation
        ON conversation = number AND members.view = ?2
        WHERE ?3 IS NULL OR members.date < ?3""",
        [listed(ids), view, before and before.timestamp()],
    )
    return {key: bool(is_set) for key, is_set in rows}


def flags_of(connection: sqlite3.Connection, view: int, flag: Flag, names: Iterable[str]) -> dict[str, bool]:
    """Likewise for the messages whose keys begin as these names do."""
    rows = connection.execute(
        f"""SELECT key, {flag} FROM members
        WHERE view = ? AND substr(key, 1, {_SHORTEST_NAME}) IN (SELECT value FROM json_each(?))""",
        [view, listed(name[:_SHORTEST_NAME] for name in names)],
    )
    return {key: bool(is_set) for key, is_set in rows}


def has_flag(connection: sqlite3.Connection, view: int, flag: Flag) -> bool:
    return bool(connection.execute(f"SELECT 1 FROM members WHERE view = ? AND {flag}", [view]).fetchone())


def threads_of(connection: sqlite3.Connection, view: int, names: Iterable[str]) -> dict[str, frozenset[str]]:
    """By the lasting name of each of these messages, the keys of its conversation."""
    rows = connection.execute(
        f"""SELECT conversation, key, {LASTING_NAME} FROM members INDEXED BY members_by_conversation
        WHERE view = ?1 AND conversation IN (
            SELECT conversation FROM members
            WHERE view = ?1 AND {LASTING_NAME} IN (SELECT value FROM json_each(?2))
        )""",
        [view, listed(names)],
    )
    threads: dict[int, dict[str, str]] = defaultdict(dict)
    for conversation, key, name in rows:
        threads[conversation][key] = name
    keys = {number: frozenset(thread) for number, thread in threads.items()}
    return {name: keys[number] for number, thread in threads.items() for name in thread.values()}


def with_variants(connection: sqlite3.Connection, view: int) -> list[str]:
    """The ids of the conversations that hold a message whose headers also name another."""
    rows = connection.execute(
        f"""SELECT DISTINCT id FROM members
        CROSS JOIN conversations AS c ON c.view = members.view AND number = conversation
        WHERE members.view = ?1 AND substr(key, 1, {_SHORTEST_NAME}) IN (
            SELECT substr(key, 1, {_SHORTEST_NAME}) FROM members WHERE view = ?1
            GROUP BY 1 HAVING min(key) != max(key)
        )""",
        [view],
    )
    return [id for (id,) in rows]


def files_of(connection: sqlite3.Connection, names: Iterable[str]) -> dict[str, set[Path]]:
    """For each of these names, the indexed files that hold such a message, whichever paths are open."""
    by_start = defaultdict(set)
    names = list(names)
    for start, path in connection.execute(
        f"""SELECT substr(key, 1, {_SHORTEST_NAME}), path
        FROM members CROSS JOIN copies USING (mail) CROSS JOIN files ON files.id = file
        WHERE substr(key, 1, {_SHORTEST_NAME}) IN (SELECT value FROM json_each(?))""",
        [listed(name[:_SHORTEST_NAME] for name in names)],
    ):
        by_start[start].add(Path(os.fsdecode(path)))
    return {name: by_start[name[:_SHORTEST_NAME]] for name in names}
