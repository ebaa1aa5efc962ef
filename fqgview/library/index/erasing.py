"""Removes every word of mail that is deleted or forgotten from the index file."""

import shutil
import sqlite3

from fqgview.library.index import findings, fulltext
from fqgview.library.index.attached import indexed_terms
from fqgview.library.index.pool import WorkerPool
from fqgview.library.index.storage import file_of, set_state, state, transaction
from fqgview.library.threading.rethread import rethread

_ORPHANS = "SELECT mail FROM orphans"


def erase_orphans(connection: sqlite3.Connection, workers: WorkerPool) -> None:
    """Erase the mails that no file holds any more, and all that was worked out from them."""
    with transaction(connection):
        connection.execute(
            "DELETE FROM orphans WHERE EXISTS (SELECT 1 FROM copies WHERE mail = orphans.mail)"
        )
    if connection.execute(_ORPHANS).fetchone():
        holders = """SELECT id FROM rootsets
            WHERE EXISTS (SELECT 1 FROM orphans CROSS JOIN pending USING (mail) WHERE rootset = id)"""
        for (rootset,) in connection.execute(holders).fetchall():
            rethread(connection, rootset, workers)
        with transaction(connection):
            _delete(connection)
            set_state(connection, "log holds erased", True)
    if state(connection, "log holds erased"):
        _rewrite_file(connection)


def _delete(connection: sqlite3.Connection) -> None:
    run = connection.execute
    mails = run("SELECT mail FROM orphans CROSS JOIN messages USING (mail) ORDER BY mail").fetchall()
    fulltext.remove(connection, ((mail, indexed_terms(connection, mail)) for (mail,) in mails))
    fingerprints = run(
        f"SELECT value, mails.id FROM mails, json_each(fingerprints) WHERE mails.id IN ({_ORPHANS})"
    )
    connection.executemany(
        "DELETE FROM fingerprints WHERE fingerprint = ? AND mail = ?", sorted(fingerprints)
    )
    run(f"DELETE FROM mails WHERE id IN ({_ORPHANS})")
    for table in "messages", "attached", "patches", "flaws", "quotes", "orphans":
        run(f"DELETE FROM {table} WHERE mail IN ({_ORPHANS})")
    run("DELETE FROM folders WHERE NOT EXISTS (SELECT 1 FROM copies WHERE folder = folders.id)")
    findings.drop_outdated(connection)
    for table in fulltext.PRESENT, fulltext.RECOVERED:
        fulltext.merge(connection, table)


def _rewrite_file(connection: sqlite3.Connection) -> None:
    """SQLite overwrites a deleted row, but not the copies that it left in moving the row between pages."""
    is_rewritten = has_room_to_vacuum(connection)
    if is_rewritten:
        connection.executescript("PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY")
    is_busy, *_ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    set_state(connection, "log holds erased", bool(is_busy) or not is_rewritten)


def has_room_to_vacuum(connection: sqlite3.Connection) -> bool:
    """It writes a copy of the file, and as much again to the log."""
    file = file_of(connection)
    return shutil.disk_usage(file.parent).free > 2 * file.stat().st_size
