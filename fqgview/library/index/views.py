"""Views: each set of paths that is opened together has its own conversations, made of its own mail only."""

import os
import sqlite3
import time
from collections.abc import Sequence
from pathlib import Path

_MOST_VIEWS = 12


def path_ranges(path: Path) -> list[tuple[bytes, bytes]]:
    """The half-open ranges of stored paths that are this one, or lie below it."""
    name, separator = os.fsencode(path), os.fsencode(os.sep)
    stem = name.removesuffix(separator)
    below = (stem + separator, stem + bytes([separator[0] + 1]))
    return [below] if name == below[0] else [(name, name + b"\0"), below]


def find_view(connection: sqlite3.Connection, roots: Sequence[Path]) -> int | None:
    row = connection.execute("SELECT id FROM views WHERE paths = ?", [_listing(roots)]).fetchone()
    return row[0] if row else None


def roots_of_views(connection: sqlite3.Connection) -> dict[int, list[Path]]:
    rows = connection.execute("SELECT id, paths FROM views")
    return {view: [Path(os.fsdecode(root)) for root in paths.split(b"\0")] for view, paths in rows}


def note_use(connection: sqlite3.Connection, view: int) -> None:
    connection.execute("UPDATE views SET used = ? WHERE id = ?", [time.time_ns(), view])


def create_view(connection: sqlite3.Connection, roots: Sequence[Path]) -> int:
    """It starts as a copy of the most similar one, and pushes out the one that is longest unused."""
    view = connection.execute(
        "INSERT INTO views VALUES (NULL, ?1, ?2, ?2, '[]')", [_listing(roots), time.time_ns()]
    ).lastrowid
    assert view
    ranges = [(view, *span) for root in roots for span in path_ranges(root)]
    connection.executemany("INSERT INTO roots VALUES (?, ?, ?)", ranges)
    similar = _most_similar(connection, view)
    for table in "members", "conversations", "pending":
        columns = ", ".join(
            row[1] for row in connection.execute(f"PRAGMA table_info({table})").fetchall()[1:]
        )
        connection.execute(
            f"INSERT INTO {table} SELECT ?, {columns} FROM {table} WHERE view = ?", [view, similar]
        )
    connection.execute(
        """INSERT OR IGNORE INTO pending (view, mail) SELECT ?1, mail FROM copies WHERE file IN (
            SELECT file FROM covered WHERE view IN (?1, ?2) GROUP BY file HAVING count(*) = 1
        )""",
        [view, similar],
    )
    connection.execute(
        f"DELETE FROM views WHERE id NOT IN (SELECT id FROM views ORDER BY used DESC LIMIT {_MOST_VIEWS})"
    )
    return view


def _most_similar(connection: sqlite3.Connection, view: int) -> int | None:
    """The view whose files differ by the fewest bytes, if that is less than to start with nothing."""
    row = connection.execute(
        """SELECT theirs.view, total(size * iif(
            EXISTS (SELECT 1 FROM roots WHERE view = ?1 AND files.path >= low AND files.path < high), 1, -1
        )) AS saved FROM roots AS theirs CROSS JOIN files ON path >= theirs.low AND path < theirs.high
        WHERE theirs.view IN (
            SELECT other.view FROM roots AS own JOIN roots AS other
            ON other.low < own.high AND own.low < other.high
            WHERE own.view = ?1 AND other.view != ?1
        ) GROUP BY theirs.view HAVING saved > 0 ORDER BY saved DESC""",
        [view],
    ).fetchone()
    return row[0] if row else None


def mark_changed(connection: sqlite3.Connection, view: int) -> None:
    connection.execute("UPDATE views SET changed = max(changed + 1, ?) WHERE id = ?", [time.time_ns(), view])


def _listing(roots: Sequence[Path]) -> bytes:
    return b"\0".join(map(os.fsencode, roots))
