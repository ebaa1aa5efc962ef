"""Brings a store to today's format, and reads what is left in a damaged one."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

from fqgview.library.model import Flag
from fqgview.userdata import format_1, tables
from fqgview.userdata.model import Change, FlagMark, MarkKind, UserMark
from fqgview.userdata.tables import DamagedStoreError, FlagEntry

Item = TypeVar("Item")
_FORMAT_1_FLAGS = "SELECT message, read FROM marks"
_FORMAT_1_TOPICS = "SELECT rowid, message, paths, edits FROM topics"


def upgrade(database: sqlite3.Connection, version: int) -> None:
    """From an empty file or from format 1. Call it inside a transaction."""
    for statement in tables.SCHEMA:
        database.execute(statement)
    if version == 1:
        marks = [mark for row in database.execute(_FORMAT_1_TOPICS) for mark in _format_1_topics(row)]
        flags = dict(map(_format_1_flag, database.execute(_FORMAT_1_FLAGS)))
        tables.write(database, Change(tuple(marks), flags=flags))
        database.execute("DROP TABLE marks")
        database.execute("DROP TABLE topics")


def salvage(database: sqlite3.Connection) -> Change:
    """All that can still be read, in either format."""
    marks = [*_readable(database, tables.MARK_ROWS, ["rowid"], tables.mark_of)]
    for found in _readable(database, _FORMAT_1_TOPICS, ["rowid"], _format_1_topics):
        marks += found
    flags = dict(_readable(database, _FORMAT_1_FLAGS, ["message"], _format_1_flag))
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


def _format_1_flag(row: tuple[str, int]) -> FlagEntry:
    return (Flag.READ, row[0]), FlagMark(bool(row[1]), format_1.MIGRATED)


def _format_1_topics(row: tuple[int, str, str, str]) -> list[UserMark]:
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
