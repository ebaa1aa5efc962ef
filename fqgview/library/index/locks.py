"""A lock between processes that ends with its holder, on every platform."""

import sqlite3
from pathlib import Path

from fqgview.paths import private_file


class Lock:
    """An exclusive transaction on an empty database. As a context manager it waits until it is free."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def acquire(self, seconds: float) -> bool:
        self._connection = sqlite3.connect(private_file(self._path), timeout=seconds, isolation_level=None)
        try:
            self._connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            self._connection.close()
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                return False
            raise
        return True

    def release(self) -> None:
        self._connection.close()

    def __enter__(self) -> None:
        while not self.acquire(seconds=0.2):
            pass

    def __exit__(self, *_: object) -> None:
        self.release()
