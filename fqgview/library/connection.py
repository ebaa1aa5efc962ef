"""Keeps the index open, up to date and in good repair."""

import sqlite3
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

from fqgview.errors import FqgviewError
from fqgview.library.index import damage, storage
from fqgview.library.index.refreshing import refresh
from fqgview.library.index.rootsets import find_rootset
from fqgview.library.index.scanning import outermost
from fqgview.library.index.storage import DamagedIndexError, IndexFolder
from fqgview.library.model import Progress

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Connected = TypeVar("Connected", bound="IndexConnection")
NO_ROOTSET = 0  # Of paths that have not been indexed. It holds nothing.


def repairing(
    method: Callable[Concatenate[Connected, Arguments], Result],
) -> Callable[Concatenate[Connected, Arguments], Result]:
    """Rebuild a damaged index and try again; explain any other failure of it."""

    @wraps(method)
    def attempt(self: Connected, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        try:
            try:
                return method(self, *args, **kwargs)
            except (DamagedIndexError, sqlite3.DatabaseError, UnicodeDecodeError) as error:
                if not damage.is_damage(error, self._connection):
                    raise
                self.close()
                self._folder.replace(self._file)
                self._file, self._is_refreshed = self._folder.current(), False
                if method.__name__ != "refresh":
                    self._refresh(None, lambda _: None, 1, False)
                return method(self, *args, **kwargs)
        except BrokenPipeError:
            raise
        except (sqlite3.Error, OSError) as error:
            cause = "the disk is full or cannot be written to" if storage.is_full(error) else error
            raise FqgviewError(f"the index cannot be stored: {cause}") from error

    return attempt


class IndexConnection:
    """Reaches the rootset of some paths, also after the index has been replaced or found damaged."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.roots = outermost(path.expanduser().resolve() for path in paths)
        self._folder = IndexFolder(self.roots)
        self._file = self._folder.current()
        self._connection: sqlite3.Connection | None = None
        self._is_refreshed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    @property
    def _db(self) -> sqlite3.Connection:
        # Another process may have replaced the index.
        if (file := self._folder.current()) != self._file or not self._connection:
            self.close()
            self._file, self._connection = file, storage.connect(file)
        return self._connection

    def _rootset(self) -> tuple[sqlite3.Connection, int]:
        file, connection = self._file, self._db
        rootset = find_rootset(connection, self.roots)
        if self._is_refreshed and (rootset is None or file != self._file):
            self._refresh(None, lambda _: None, 1, False)  # Or its conversations would vanish in mid-export.
            return self._rootset()
        return connection, rootset or NO_ROOTSET

    def _refresh(
        self, places: Sequence[Path] | None, progress: Callable[[Progress], None], workers: int, early: bool
    ) -> None:
        lock = self._folder.lock()
        while not lock.acquire(seconds=0.2):
            progress(Progress(0, 0, 0))
        try:
            if places is None or find_rootset(self._db, self.roots) is None:
                places = None
                self._folder.remove_outdated()
                damage.check(self._db)
                with storage.unless_full():
                    damage.check_terms_when_due(self._db)
            refresh(self._db, self.roots, places, progress, workers, early)
            self._is_refreshed = True
        finally:
            lock.release()
