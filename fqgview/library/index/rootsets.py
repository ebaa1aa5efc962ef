"""A rootset is a set of paths that are open together. Its conversations are made of its own mail only."""

import os
import sqlite3
import time
from collections.abc import Sequence
from pathlib import Path

_MOST_ROOTSETS = 12


def path_ranges(path: Path) -> list[tuple[bytes, bytes]]:
    """The half-open ranges of stored paths that are this one, or lie below it."""
    name, separator = os.fsencode(path), os.fsencode(os.sep)
    stem = name.removesuffix(separator)
    below = (stem + separator, stem + bytes([separator[0] + 1]))
    return [below] if name == below[0] else [(name, name + b"\0"), below]


def find_rootset(connection: sqlite3.Connection, roots: Sequence[Path]) -> int | None:
    row = connection.execute("SELECT id FROM rootsets WHERE paths = ?", [_listing(roots)]).fetchone()
    return row[0] if row else None


def roots_of_rootsets(connection: sqlite3.Connection) -> dict[int, list[Path]]:
    rows = connection.execute("SELECT id, paths FROM rootsets")
    return {rootset: [Path(os.fsdecode(root)) for root in paths.split(b"\0")] for rootset, paths in rows}


def note_use(connection: sqlite3.Connection, rootset: int) -> None:
    connection.execute("UPDATE rootsets SET used = ? WHERE id = ?", [time.time_ns(), rootset])


def create_rootset(connection: sqlite3.Connection, roots: Sequence[Path]) -> int:
    """It starts as a copy of the most similar one, and pushes out the one that is longest unused."""
    rootset = connection.execute(
        "INSERT INTO rootsets VALUES (NULL, ?1, ?2, ?2, '[]')", [_listing(roots), time.time_ns()]
    ).lastrowid
    assert rootset
    ranges = [(rootset, *span) for root in roots for span in path_ranges(root)]
    connection.executemany("INSERT INTO roots VALUES (?, ?, ?)", ranges)
    similar = _most_similar(connection, rootset)
    for table in "members", "conversations", "pending":
        columns = ", ".join(
            row[1] for row in connection.execute(f"PRAGMA table_info({table})").fetchall()[1:]
        )
        connection.execute(
            f"INSERT INTO {table} SELECT ?, {columns} FROM {table} WHERE rootset = ?", [rootset, similar]
        )
    connection.execute(
        """INSERT OR IGNORE INTO pending (rootset, mail) SELECT ?1, mail FROM copies WHERE file IN (
            SELECT file FROM covered WHERE rootset IN (?1, ?2) GROUP BY file HAVING count(*) = 1
        )""",
        [rootset, similar],
    )
    connection.execute(
        "DELETE FROM rootsets WHERE id NOT IN (SELECT id FROM rootsets ORDER BY used DESC LIMIT ?)",
        [_MOST_ROOTSETS],
    )
    return rootset


def _most_similar(connection: sqlite3.Connection, rootset: int) -> int | None:
    """The rootset whose files differ by the fewest bytes, if that is less than to start with nothing."""
    row = connection.execute(
        """SELECT theirs.rootset, total(size * iif(
            EXISTS (SELECT 1 FROM roots WHERE rootset = ?1 AND files.path >= low AND files.path < high), 1, -1
        )) AS saved FROM roots AS theirs CROSS JOIN files ON path >= theirs.low AND path < theirs.high
        WHERE theirs.rootset IN (
            SELECT other.rootset FROM roots AS own JOIN roots AS other
            ON other.low < own.high AND own.low < other.high
            WHERE own.rootset = ?1 AND other.rootset != ?1
        ) GROUP BY theirs.rootset HAVING saved > 0 ORDER BY saved DESC""",
        [rootset],
    ).fetchone()
    return row[0] if row else None


def mark_changed(connection: sqlite3.Connection, rootset: int) -> None:
    connection.execute(
        "UPDATE rootsets SET changed = max(changed + 1, ?) WHERE id = ?", [time.time_ns(), rootset]
    )


def _listing(roots: Sequence[Path]) -> bytes:
    return b"\0".join(map(os.fsencode, roots))
