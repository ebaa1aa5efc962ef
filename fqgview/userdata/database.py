"""The store's file. Unlike the index it cannot be rebuilt, so a damaged one is set aside and never erased."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from fqgview.errors import FqgviewError
from fqgview.library.index.locks import Lock
from fqgview.paths import cache_folder, data_folder, private_file
from fqgview.userdata import migration, tables
from fqgview.userdata.tables import VERSION, DamagedStoreError

Result = TypeVar("Result")


def store_path() -> Path:
    return data_folder() / "reading.sqlite"


def transact(work: Callable[[sqlite3.Connection], Result], *, writes: bool = False) -> Result:
    """Do the work in one transaction. If the store proves damaged, do it on what can be saved of it."""
    try:
        try:
            return _attempt(store_path(), work, writes)
        except DamagedStoreError:
            with Lock(cache_folder("locks") / "marks.lock"):
                try:  # Another process may have repaired it meanwhile.
                    return _attempt(store_path(), work, writes)
                except DamagedStoreError:
                    _set_aside()
            return _attempt(store_path(), work, writes)
    except (sqlite3.Error, OSError, DamagedStoreError) as error:
        raise FqgviewError(f"your marks cannot be kept in {store_path()}: {error}") from error


def damage_notes() -> list[str]:
    """A sentence for each damaged store that has been set aside, until the user removes it."""
    return [
        f"your marks were damaged, and some may be missing; the damaged file is kept as {path}"
        for path in sorted(data_folder().glob("damaged-*.sqlite"))
    ]


def _attempt(path: Path, work: Callable[[sqlite3.Connection], Result], writes: bool) -> Result:
    try:
        with closing(sqlite3.connect(private_file(path), timeout=30, isolation_level=None)) as database:
            database.execute("PRAGMA secure_delete = ON")
            database.execute("BEGIN IMMEDIATE" if writes or _version(database) < VERSION else "BEGIN")
            with database:
                if (version := _version(database)) < VERSION:
                    migration.upgrade(database, version)
                return work(database)
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if _is_damage(error, path):
            raise DamagedStoreError(error) from error
        raise


def _is_damage(error: Exception, path: Path) -> bool:
    """An error such as "no such column" counts only if the file then fails SQLite's own check."""
    if isinstance(error, UnicodeDecodeError) or str(error).startswith("Could not decode to UTF-8"):
        return True
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_MISUSE) & 0xFF
    if code != sqlite3.SQLITE_ERROR:
        return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
    with closing(sqlite3.connect(path, timeout=30)) as database:
        try:
            return bool(database.execute("PRAGMA integrity_check").fetchall() != [("ok",)])
        except sqlite3.DatabaseError as failure:
            return failure.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY


def _version(database: sqlite3.Connection) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise FqgviewError(f"{store_path()} is from a newer fqgview, and is left as it is")
    return version


def _set_aside() -> None:
    aside = store_path().rename(data_folder() / f"damaged-{time.time_ns()}.sqlite")
    with closing(sqlite3.connect(f"{aside.as_uri()}?mode=ro", uri=True)) as database:
        saved = migration.salvage(database)
    _attempt(store_path(), lambda fresh: tables.write(fresh, saved), writes=True)
