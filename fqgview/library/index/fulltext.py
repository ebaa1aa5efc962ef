"""The search terms, in FTS5 tables.

FTS5 keeps the words of a deleted row until its table is rewritten. So the mails are spread over shards by
their ids, and erasing one rewrites one shard. Nor does SQLite notice most damage to these tables, so each has
a checksum, which is unset while it is being written.
"""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple
from zlib import crc32

from fqgview.library.index.storage import move_to_fresh_pages, record_schema, set_state, state

SHARD_MAILS = 65_536
RECOVERED = "recovered_terms"
# Vowel signs are inside words, as in "किताब". Accents have been taken off before.
_TOKENIZER = "unicode61 remove_diacritics 0 categories 'L* N* Co Mn Mc' separators '\ufe0e\ufe0f'"
_OPTIONS = f'subject, sender, recipients, files, prose, rest, tokenize = "{_TOKENIZER}"'
WEIGHTS = "4, 1, 0.3, 1, 1, 0.05"  # Of those columns, for relevance.


class Terms(NamedTuple):
    """The searchable text of a message, by column, in UTF-8."""

    subject: bytes
    sender: bytes
    recipients: bytes
    files: bytes
    prose: bytes  # The writer's own.
    rest: bytes  # Quotes, logs and signatures.


def language_word(language: str) -> str:
    """Stands among the terms of a message that is not in English. Nobody can type it in a query."""
    return f"\ue000{language}"


def languages(connection: sqlite3.Connection) -> list[str]:
    """Those of any message in the index, other than English."""
    return list(json.loads(state(connection, "languages", "[]")))


def add_languages(connection: sqlite3.Connection, found: Iterable[str]) -> None:
    if (wanted := set(found) - {"en"}) and not wanted.issubset(known := languages(connection)):
        set_state(connection, "languages", json.dumps(sorted(wanted.union(known))))


def shards(connection: sqlite3.Connection) -> list[str]:
    return [f"terms{number}" for number in range(state(connection, "shards", 0))]


def prepare(connection: sqlite3.Connection, last_mail: int = 0) -> None:
    """Create the tables that are missing for mails up to this id."""
    present = len(shards(connection))
    if last_mail // SHARD_MAILS < present:
        return
    if not present:
        connection.execute(f"CREATE VIRTUAL TABLE {RECOVERED} USING fts5 ({_OPTIONS}, columnsize = 0)")
    for number in range(present, last_mail // SHARD_MAILS + 1):
        table = f"terms{number}"
        connection.execute(f"CREATE VIRTUAL TABLE {table} USING fts5 ({_OPTIONS}, content = '')")
        # Merging segments as they come slows indexing. A shard is merged once, when it is full.
        connection.execute(
            f"INSERT INTO {table} ({table}, rank) VALUES ('automerge', 0), ('crisismerge', 48)"
        )
        set_state(connection, "shards", number + 1)
        if number:
            _merge(connection, f"terms{number - 1}")
    record_schema(connection)


def add(connection: sqlite3.Connection, mails: Sequence[tuple[int, Terms]]) -> None:
    """The mails come in the order of their ids."""
    for number, group in groupby(mails, lambda item: item[0] // SHARD_MAILS):
        prepare(connection, number * SHARD_MAILS)
        insert(connection, f"terms{number}", group)


def merge_last_shard(connection: sqlite3.Connection) -> None:
    """For after much mail has been added to an index of several shards.

    A search opens each segment of each shard. One shard can afford its dozens, but not on top of the others.
    """
    if len(tables := shards(connection)) > 1:
        _merge(connection, tables[-1])


def insert(connection: sqlite3.Connection, table: str, rows: Iterable[tuple[int, Terms]]) -> None:
    _unset_checksum(connection, table)
    connection.executemany(
        f"INSERT INTO {table} (rowid, {', '.join(Terms._fields)}) VALUES (?, ?, ?, ?, ?, ?, ?)",
        ((id, *terms) for id, terms in rows),
    )


def erase(connection: sqlite3.Connection, mails: Iterable[tuple[int, Terms]]) -> None:
    """The mails come in the order of their ids, each with the very terms that it was added with."""
    for number, group in groupby(mails, lambda item: item[0] // SHARD_MAILS):
        table = f"terms{number}"
        connection.executemany(
            f"""INSERT INTO {table} ({table}, rowid, {", ".join(Terms._fields)})
            VALUES ('delete', ?, ?, ?, ?, ?, ?, ?)""",
            ((id, *terms) for id, terms in group),
        )
        rewrite(connection, table)


def rewrite(connection: sqlite3.Connection, table: str) -> None:
    """Leave no word of the rows that have been deleted."""
    _merge(connection, table)
    for part in "data", "idx", *["content"] * (table == RECOVERED):
        move_to_fresh_pages(connection, f"{table}_{part}")


def _merge(connection: sqlite3.Connection, table: str) -> None:
    _unset_checksum(connection, table)
    connection.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")


def record_checksums(connection: sqlite3.Connection) -> None:
    """Of the tables that have been written since. Call it in a transaction that has written none."""
    for table in [*shards(connection), RECOVERED]:
        if state(connection, f"crc {table}") is None:
            set_state(connection, f"crc {table}", _checksum(connection, table))


def is_intact(connection: sqlite3.Connection) -> bool:
    expected = {table: state(connection, f"crc {table}") for table in [*shards(connection), RECOVERED]}
    return all(crc is None or crc == _checksum(connection, table) for table, crc in expected.items())


def _unset_checksum(connection: sqlite3.Connection, table: str) -> None:
    set_state(connection, f"crc {table}", None)


def _checksum(connection: sqlite3.Connection, table: str) -> int:
    crc = 0
    for id, block in connection.execute(f"SELECT id, coalesce(CAST(block AS BLOB), x'') FROM {table}_data"):
        crc = crc32(block, (crc + id) & 0xFFFFFFFF)
    for part in "idx", "config":
        crc = crc32(repr(connection.execute(f"SELECT * FROM {table}_{part}").fetchall()).encode(), crc)
    return crc
