"""Takes a folder out of the index."""

import sqlite3
from contextlib import closing
from pathlib import Path

from fqgview.errors import FqgviewError
from fqgview.library.index import damage
from fqgview.library.index.erasing import erase_orphans, has_room_to_vacuum
from fqgview.library.index.opened import earlier_names, remove_places
from fqgview.library.index.pool import WorkerPool
from fqgview.library.index.scanning import holds
from fqgview.library.index.storage import DamagedIndexError, IndexFolder, connect, transaction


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
                is_empty = _erase(connection, [path, *places])
        except (DamagedIndexError, sqlite3.Error) as error:
            if not damage.is_damage(error, None):
                raise FqgviewError(f"the index cannot be changed: {error}") from error
            places, is_empty = [path], True
        if is_empty:
            folder.replace(file)
    return places


def _erase(connection: sqlite3.Connection, places: list[Path]) -> bool:
    """Says whether nothing else is left, so that the whole file can go."""
    with transaction(connection):
        remove_places(connection, places)
    erase_orphans(connection, WorkerPool(0))
    is_empty = not connection.execute("SELECT 1 FROM files").fetchone()
    if not (is_empty or has_room_to_vacuum(connection)):
        raise FqgviewError("traces of the mail may remain on this full disk: make room, and forget it again")
    return is_empty
