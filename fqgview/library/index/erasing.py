"""Removes every word of mail that is deleted or forgotten from the index file."""

import sqlite3
from collections.abc import Iterator

from fqgview.library.index import fulltext
from fqgview.library.index.pool import WorkerPool
from fqgview.library.index.records import load_message
from fqgview.library.index.storage import (
    DamagedIndexError,
    move_to_fresh_pages,
    set_state,
    state,
    transaction,
)
from fqgview.library.index.terms import Paragraphs, message_terms, terms_crc
from fqgview.library.threading.rethread import rethread

_ORPHANS = "SELECT mail FROM orphans"
_SMALL_TABLES_WITH_WORDS = (
    "files",
    "folders",
    "problems",
    "flaws",
    "quotes",
    "conversations",
    "learned",
    "requests",
)
_MOST_BLANK_SHARE = 0.25  # Of the file. Then it is compacted.


def erase_orphans(connection: sqlite3.Connection, workers: WorkerPool) -> None:
    """Erase the mails that no file holds any more, and all that was worked out from them."""
    with transaction(connection):
        connection.execute(
            "DELETE FROM orphans WHERE EXISTS (SELECT 1 FROM copies WHERE mail = orphans.mail)"
        )
    if connection.execute(_ORPHANS).fetchone():
        holders = """SELECT id FROM views
            WHERE EXISTS (SELECT 1 FROM orphans CROSS JOIN pending USING (mail) WHERE view = id)"""
        for (view,) in connection.execute(holders).fetchall():
            rethread(connection, view, workers)
        with transaction(connection):
            _erase(connection)
            set_state(connection, "log holds erased", True)
    if state(connection, "log holds erased"):
        _compact(connection)
        is_busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        set_state(connection, "log holds erased", bool(is_busy))


def _erase(connection: sqlite3.Connection) -> None:
    run = connection.execute
    fulltext.erase(connection, _terms(connection))
    fingerprints = run(
        f"SELECT value, mails.id FROM mails, json_each(fingerprints) WHERE mails.id IN ({_ORPHANS})"
    )
    connection.executemany(
        "DELETE FROM fingerprints WHERE fingerprint = ? AND mail = ?", sorted(fingerprints)
    )
    _blank(connection)
    for table in "flaws", "quotes":
        run(f"DELETE FROM {table} WHERE mail IN ({_ORPHANS})")
    run("DELETE FROM orphans")
    run("DELETE FROM folders WHERE NOT EXISTS (SELECT 1 FROM copies WHERE folder = folders.id)")
    run(
        "DELETE FROM learned WHERE NOT EXISTS (SELECT 1 FROM conversations WHERE revision = learned.revision)"
    )
    run("DELETE FROM requests WHERE revision NOT IN (SELECT revision FROM learned)")
    outdated = "FROM recovered WHERE revision NOT IN (SELECT revision FROM learned)"
    if run(f"DELETE FROM {fulltext.RECOVERED} WHERE rowid IN (SELECT id {outdated})").rowcount:
        run(f"DELETE {outdated}")
        fulltext.rewrite(connection, fulltext.RECOVERED)
    for table in _SMALL_TABLES_WITH_WORDS:
        move_to_fresh_pages(connection, table)


def _blank(connection: sqlite3.Connection) -> None:
    """The two large tables are only ever added to at their end, so that no row is moved and leaves a copy.

    A row is therefore not deleted, but overwritten where it stands with as many bytes.
    """
    run = connection.execute
    run("INSERT INTO blanked SELECT mail, length(message) FROM orphans LEFT JOIN messages USING (mail)")
    run(f"UPDATE messages SET message = zeroblob(length(message)) WHERE mail IN ({_ORPHANS})")
    run(
        f"""UPDATE mails SET checksum = randomblob(length(checksum)),
        facts = iif(facts IS NULL, NULL, zeroblob(length(facts))),
        fingerprints = iif(fingerprints IS NULL, NULL, printf('%-*s', length(fingerprints), '[]'))
        WHERE id IN ({_ORPHANS})"""
    )


def _compact(connection: sqlite3.Connection) -> None:
    (share,) = connection.execute(
        """SELECT (SELECT total(size) FROM blanked) / page_count / page_size
        FROM pragma_page_count, pragma_page_size"""
    ).fetchone()
    if share > _MOST_BLANK_SHARE:
        with transaction(connection):
            for table in "mails", "messages":
                connection.execute(f"DELETE FROM {table} WHERE rowid IN (SELECT mail FROM blanked)")
        connection.executescript("PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY")
        connection.execute("DELETE FROM blanked")


def _terms(connection: sqlite3.Connection) -> Iterator[tuple[int, fulltext.Terms]]:
    """The terms are not stored a second time, so they are worked out again."""
    rows = connection.execute(
        f"SELECT mail, terms_crc FROM messages WHERE mail IN ({_ORPHANS}) ORDER BY mail"
    )
    for mail, crc in rows.fetchall():
        message = load_message(connection, mail)
        terms, _ = message_terms(message, Paragraphs.of(message.body))
        if terms_crc(terms) != crc:
            raise DamagedIndexError
        yield mail, terms
