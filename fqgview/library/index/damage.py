"""Tells a damaged index, which is rebuilt, from a fault of the disk or of the program, which is reported."""

import sqlite3

from fqgview.library.index import fulltext
from fqgview.library.index.storage import DamagedIndexError, schema_is_intact, transaction

# All but the large ones, whose rows have checksums of their own.
_COMPARED = (
    *("state", "views", "roots", "files", "folders", "copies", "problems", "flaws"),
    *("fingerprints", "members", "conversations", "learned", "recovered", "requests"),
)


def check(connection: sqlite3.Connection) -> None:
    """Raise DamagedIndexError for damage that would otherwise give wrong results in silence."""
    with transaction(connection, writes=False):
        results = (connection.execute(f"PRAGMA integrity_check({table})").fetchone() for table in _COMPARED)
        if not (
            schema_is_intact(connection) and set(results) == {("ok",)} and fulltext.is_intact(connection)
        ):
            raise DamagedIndexError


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
