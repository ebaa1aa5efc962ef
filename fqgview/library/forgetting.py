"""Takes a folder out of the index."""

import os
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from fqgview.errors import FqgviewError
from fqgview.library.index import damage, fulltext
from fqgview.library.index.erasing import erase_orphans
from fqgview.library.index.pool import WorkerPool
from fqgview.library.index.records import checksum
from fqgview.library.index.scanning import holds, remove_files
from fqgview.library.index.storage import DamagedIndexError, IndexFolder, connect, transaction
from fqgview.library.index.views import path_ranges, roots_of_views
from fqgview.mail.source import RawMail
from fqgview.mail.stores.folders import walk
from fqgview.mail.stores.reader import StoreReader


def forget(path: Path) -> list[Path]:
    """Erase the mail at a path, and return where it had been indexed: there, or under an earlier name.

    A message that also lies in a folder that is not forgotten stays.
    """
    path, folder = path.expanduser().resolve(), IndexFolder()
    with folder.lock():
        folder.remove_outdated()
        file = folder.current()
        try:
            with closing(connect(file)) as connection:
                damage.check(connection)
                places = [path] * holds(connection, path) + earlier_names(connection, path)
                is_empty = _erase(connection, path, places)
        except (DamagedIndexError, sqlite3.Error) as error:
            if not damage.is_damage(error, None):
                raise FqgviewError(f"the index cannot be changed: {error}") from error
            places, is_empty = [path], True
        if is_empty:
            folder.replace(file)
    return places


def _erase(connection: sqlite3.Connection, path: Path, places: list[Path]) -> bool:
    """Says whether nothing else is left, so that the whole file can go."""
    with transaction(connection):
        for view, roots in roots_of_views(connection).items():
            if any(root.is_relative_to(place) for root in roots for place in [path, *places]):
                connection.execute("DELETE FROM views WHERE id = ?", [view])
        remove_files(connection, [span for place in places for span in path_ranges(place)])
    erase_orphans(connection, WorkerPool(0))
    with transaction(connection):
        fulltext.prepare(connection)
        fulltext.record_checksums(connection)
    return not connection.execute("SELECT 1 FROM files").fetchone()


def earlier_names(connection: sqlite3.Connection, path: Path) -> list[Path]:
    """Indexed files and folders that no longer exist, and most of whose mail is now at the path."""
    missing: dict[int, Path] = {}
    found: dict[Path, Path] = {}
    for file, stored in connection.execute("SELECT id, path FROM files").fetchall():
        if not os.path.lexists(stored) and not (gone := Path(os.fsdecode(stored))).is_relative_to(path):
            if gone.parent not in found:
                found[gone.parent] = _outermost_missing(gone)
            missing[file] = gone if found[gone.parent].parent == gone.parent else found[gone.parent]
    if not missing:
        return []
    here = set(_checksums(path))
    balance: Counter[Path] = Counter()
    for file, mark in connection.execute("SELECT file, checksum FROM copies JOIN mails ON id = mail"):
        if file in missing:
            balance[missing[file]] += 1 if mark in here else -1
    return sorted(place for place, count in balance.items() if count >= 0)


def _outermost_missing(path: Path) -> Path:
    return next(place for place in reversed([path, *path.parents]) if not os.path.lexists(place))


def _checksums(path: Path) -> Iterator[bytes]:
    reader = StoreReader()
    for item in walk(path):
        if isinstance(item, tuple):
            yield from (
                checksum(mail.data) for mail in reader.read(Path(item[0])) if isinstance(mail, RawMail)
            )
