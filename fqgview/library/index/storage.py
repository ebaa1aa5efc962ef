"""The index file: one SQLite database for all the mail that has been opened."""

import json
import os
import shutil
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from zlib import crc32

from fqgview.library.index.locks import Lock
from fqgview.library.index.schema import SCHEMA, VERSION
from fqgview.library.piped import is_piped
from fqgview.paths import cache_folder, private_file

_NAME = "index.sqlite"
_PREFIX = f"{VERSION:08x}-"
_NO_ROOM = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR_WRITE,
    sqlite3.SQLITE_IOERR_SHMSIZE,
    sqlite3.SQLITE_IOERR_SHMOPEN,
    sqlite3.SQLITE_READONLY,
)


class DamagedIndexError(Exception):
    """What the index holds is not what was written to it."""


class IndexFolder:
    """Holds the index in a numbered subfolder.

    A damaged index is replaced by starting the next number, since Windows cannot delete a file that another
    process has open. Piped mail has an index of its own, which goes with it.
    """

    def __init__(self, roots: Sequence[Path] = ()) -> None:
        piped = next(filter(is_piped, roots), None)
        self._folder = piped.parent / "index" if piped else cache_folder("index")
        self._lock = (piped.parent if piped else cache_folder("locks")) / "indexing.lock"

    def current(self) -> Path:
        return self._folder / f"{_PREFIX}{max(self._generations(), default=0)}" / _NAME

    def lock(self) -> Lock:
        """Held by whoever reads mail into the index, or erases it."""
        return Lock(self._lock)

    def replace(self, file: Path) -> None:
        """Give up this file for an empty one, unless another process just has."""
        if file == self.current():
            following = int(file.parent.name.removeprefix(_PREFIX)) + 1
            (self._folder / f"{_PREFIX}{following}").mkdir(mode=0o700, exist_ok=True)
        self.remove_outdated()

    def remove_outdated(self) -> None:
        """Replaced indexes and those of other versions. One that is still open goes the next time."""
        for folder in sorted(self._folder.glob("*")):
            if folder != self.current().parent:
                shutil.rmtree(folder, ignore_errors=True)

    def _generations(self) -> list[int]:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        names = os.listdir(self._folder)  # noqa: PTH208 - asked before each query, and five times as fast
        return [int(name.removeprefix(_PREFIX)) for name in names if name.startswith(_PREFIX)]


def connect(path: Path, *, read_only: bool = False) -> sqlite3.Connection:
    path.parent.mkdir(mode=0o700, exist_ok=True)
    name = f"{path.absolute().as_uri()}?mode=ro&readonly_shm=1" if read_only else private_file(path)
    connection = sqlite3.connect(name, timeout=60, isolation_level=None, uri=read_only)
    try:
        connection.executescript(
            """PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;
            PRAGMA cache_size = -32000; PRAGMA wal_autocheckpoint = 8000"""
        )
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version == 0:
            _create(connection)
        elif version != VERSION:
            raise DamagedIndexError
        _use_write_ahead_log(connection)
    except BaseException as error:
        connection.close()
        if is_full(error) and not read_only and path.stat().st_size:
            return connect(path, read_only=True)
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR and path.stat().st_size:
            raise DamagedIndexError from error  # "Unsupported file format".
        raise
    return connection


def _create(connection: sqlite3.Connection) -> None:
    connection.execute("PRAGMA page_size = 8192")  # Larger ones are written faster, but slow searching.
    with transaction(connection):
        if connection.execute("PRAGMA user_version").fetchone()[0]:  # Another process was quicker.
            return
        statement = ""
        for line in SCHEMA.splitlines(keepends=True):  # `executescript` would end the transaction.
            if sqlite3.complete_statement(statement := statement + line):
                connection.execute(statement)
                statement = ""
        connection.execute(f"PRAGMA user_version = {VERSION}")
        set_state(connection, "schema", _schema_crc(connection))


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """So that reading goes on during indexing. The switch does not wait for other processes by itself."""
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            time.sleep(0.01)
        else:
            return


@contextmanager
def transaction(connection: sqlite3.Connection, writes: bool = True) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
    with connection:
        yield


@contextmanager
def checkpointing(connection: sqlite3.Connection) -> Iterator[None]:
    """Have a thread copy what is committed from the log to the file, while the block goes on working."""

    def checkpoint(address: str) -> None:
        # A later checkpoint does what this one could not.
        with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as own:
            own.execute("PRAGMA wal_checkpoint(PASSIVE)")

    with ThreadPoolExecutor(1) as thread:
        thread.submit(checkpoint, f"{file_of(connection).as_uri()}?mode=rw")
        yield


def file_of(connection: sqlite3.Connection) -> Path:
    (name,) = connection.execute("SELECT CAST(file AS BLOB) FROM pragma_database_list").fetchone()
    return Path(os.fsdecode(name))


def is_full(error: BaseException) -> bool:
    """Whether a write failed for lack of room, or because the index was opened read-only for that reason."""
    return getattr(error, "sqlite_errorcode", None) in _NO_ROOM


@contextmanager
def unless_full() -> Iterator[None]:
    """Around a write that can wait, so that indexed mail still opens on a full disk."""
    try:
        yield
    except sqlite3.OperationalError as error:
        if not is_full(error):
            raise


def state(connection: sqlite3.Connection, name: str, default: Any = None) -> Any:
    row = connection.execute("SELECT value FROM state WHERE name = ?", [name]).fetchone()
    return row[0] if row else default


def set_state(connection: sqlite3.Connection, name: str, value: object) -> None:
    connection.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", (name, value))


def listed(values: Iterable[object]) -> str:
    """Any number of values as one parameter, for `json_each`."""
    return json.dumps(list(values))


def schema_is_intact(connection: sqlite3.Connection) -> bool:
    return bool(state(connection, "schema") == _schema_crc(connection))


def _schema_crc(connection: sqlite3.Connection) -> int:
    rows = connection.execute("SELECT CAST(sql AS BLOB) FROM sqlite_master ORDER BY name").fetchall()
    return crc32(repr(rows).encode())
