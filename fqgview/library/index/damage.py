"""Tells a damaged index, which is rebuilt, from a fault of the disk or of the program, which is reported."""

import sqlite3
import time

from fqgview.library.index import fulltext
from fqgview.library.index.storage import DamagedIndexError, schema_is_intact, set_state, state, transaction

_SECONDS_BETWEEN_TERM_CHECKS = 7 * 24 * 3600
# All but the large ones. Stored messages have checksums of their own.
_COMPARED = (
    *("state", "rootsets", "roots", "files", "folders", "copies", "problems", "flaws"),
    *("fingerprints", "members", "conversations", "findings", "recovered", "requests"),
)


def check(connection: sqlite3.Connection) -> None:
    """Raise DamagedIndexError for damage that would otherwise give wrong results in silence."""
    with transaction(connection, writes=False):
        results = (connection.execute(f"PRAGMA integrity_check({table})").fetchone() for table in _COMPARED)
        if not (schema_is_intact(connection) and set(results) == {("ok",)}):
            raise DamagedIndexError


def check_terms_when_due(connection: sqlite3.Connection) -> None:
    """FTS5's own check reads every term, which takes too long for each start. It raises SQLITE_CORRUPT."""
    if abs(time.time() - state(connection, "terms checked", 0)) >= _SECONDS_BETWEEN_TERM_CHECKS:
        with transaction(connection):
            for table in fulltext.PRESENT, fulltext.RECOVERED:
                connection.execute(f"INSERT INTO {table} ({table}) VALUES ('integrity-check')")
            set_state(connection, "terms checked", time.time())


def is_damage(error: Exception, connection: sqlite3.Connection | None) -> bool:
    """An error such as "no such column" counts only if the index then fails its check."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF
    if isinstance(error, DamagedIndexError) or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return True
    if connection is None:
        return isinstance(error, UnicodeDecodeError)  # Of SQLite's own message about a garbled schema.
    if isinstance(error, UnicodeDecodeError) or str(error).startswith("Could not decode to UTF-8"):
        return True
    if code not in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT):
        return False
    try:
        check(connection)
        return bool(connection.execute("PRAGMA integrity_check").fetchone() != ("ok",))
    except (DamagedIndexError, sqlite3.DatabaseError):
        return True
