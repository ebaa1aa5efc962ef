"""Brings a store to today's format, and reads what is left in a damaged one."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

from fqgview.userdata import format_1, format_2, tables
from fqgview.userdata.model import Change
from fqgview.userdata.tables import DamagedStoreError

Item = TypeVar("Item")


def upgrade(database: sqlite3.Connection, version: int) -> None:
    """From an empty file or an earlier format. Call it inside a transaction.

    Format 3 only adds tables, kinds of mark and parts of anchors, so the rows of format 2 stay as they are.
    """
    for statement in tables.SCHEMA:
        database.execute(statement)
    if version:
        database.execute("REPLACE INTO searched VALUES (?)", [format_2.UPGRADED])
    if version == 1:
        marks = [mark for row in database.execute(format_1.TOPIC_ROWS) for mark in format_1.topic_marks(row)]
        flags = dict(map(format_1.flag_of, database.execute(format_1.FLAG_ROWS)))
        tables.write(database, Change(tuple(marks), flags=flags))
        database.execute("DROP TABLE marks")
        database.execute("DROP TABLE topics")


def salvage(database: sqlite3.Connection) -> Change:
    """All that can still be read, in any format."""
    marks = [*_readable(database, tables.MARK_ROWS, ["rowid"], tables.mark_of)]
    for found in _readable(database, format_1.TOPIC_ROWS, ["rowid"], format_1.topic_marks):
        marks += found
    flags = dict(_readable(database, format_1.FLAG_ROWS, ["message"], format_1.flag_of))
    flags |= _readable(database, tables.FLAG_ROWS, ["flag", "message"], tables.flag_of)
    return Change(tuple(marks), flags=flags)


def _readable(
    database: sqlite3.Connection, query: str, key: list[str], convert: Callable[[Any], Item]
) -> Iterator[Item]:
    """From both ends of the table, since reading stops at a bad page."""
    for order in key, [f"{column} DESC" for column in key]:
        with suppress(sqlite3.Error, UnicodeDecodeError):
            for row in database.execute(f"{query} ORDER BY {', '.join(order)}"):
                with suppress(DamagedStoreError):
                    yield convert(row)
