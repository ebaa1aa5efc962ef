"""Writes the search terms, which are in the FTS5 tables `terms` and `recovered_terms`."""

import json
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from fqgview.library.index.storage import set_state, state
from fqgview.text.words import words

PRESENT, RECOVERED = "terms", "recovered_terms"
_MERGED_PAGES, _MERGED_PAGES_FOR_EACH_MAIL = 200, 2


class Terms(NamedTuple):
    """The searchable text of a message, by column, in UTF-8."""

    subject: bytes
    sender: bytes
    recipients: bytes  # To and Bcc.
    cc: bytes
    files: bytes  # Their names.
    prose: bytes  # The writer's own.
    rest: bytes  # Quotes, logs and signatures.
    attached: bytes  # The text of the files.


_COLUMNS, _PLACES = ", ".join(Terms._fields), ", ".join("?" * len(Terms._fields))


def language_word(language: str) -> str:
    """Stands among the terms of a message that is not in English. Nobody can type it in a query."""
    return f"\ue000{language}"


def languages(connection: sqlite3.Connection) -> list[str]:
    """Those of any message in the index, other than English."""
    return list(json.loads(state(connection, "languages", "[]")))


def add_languages(connection: sqlite3.Connection, found: Iterable[str]) -> None:
    if (wanted := set(found)) and not wanted.issubset(known := languages(connection)):
        set_state(connection, "languages", json.dumps(sorted(wanted.union(known))))


def names(connection: sqlite3.Connection, rootset: int, address: str) -> bool:
    """Whether any mail of the rootset is from or to this address."""
    phrase = f'{{sender recipients cc}} : "{" ".join(words(address))}"'
    found = "SELECT 1 FROM terms(?) CROSS JOIN members ON rootset = ? AND mail = terms.rowid"
    return bool(connection.execute(found, [phrase, rootset]).fetchone())


def insert(connection: sqlite3.Connection, table: str, rows: Iterable[tuple[int, Terms]]) -> None:
    """The rows come in the order of their ids."""
    connection.executemany(
        f"INSERT INTO {table} (rowid, {_COLUMNS}) VALUES (?, {_PLACES})", ((id, *terms) for id, terms in rows)
    )


def remove(connection: sqlite3.Connection, mails: Iterable[tuple[int, Terms]]) -> None:
    """The mails come in the order of their ids, each with the very terms that it was added with.

    They no longer match, but their words stay in the table until it is merged.
    """
    connection.executemany(
        f"INSERT INTO terms (terms, rowid, {_COLUMNS}) VALUES ('delete', ?, {_PLACES})",
        ((id, *terms) for id, terms in mails),
    )


def merge(connection: sqlite3.Connection, table: str) -> None:
    """Rewrite the table as one segment. Each transaction adds a segment, and a search must look in all."""
    connection.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")


def merge_small_segments(connection: sqlite3.Connection, added: int) -> None:
    """Do a share of the merging, in step with the number of mails that were added."""
    pages = _MERGED_PAGES + _MERGED_PAGES_FOR_EACH_MAIL * added
    connection.execute("INSERT INTO terms (terms, rank) VALUES ('merge', ?)", [pages])
