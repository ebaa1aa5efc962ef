"""Remembers the folder of each opened path, to tell a deletion or a new name from an unplugged drive."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from fqgview.library.index.records import load_json
from fqgview.library.index.rootsets import path_ranges, roots_of_rootsets
from fqgview.library.index.scanning import remove_files
from fqgview.library.index.storage import set_state, state

_STATE_NAME = "opened"


class _Opened(NamedTuple):
    """The folder that was opened, or that holds the file which was, as the system knows it by any name."""

    is_file: bool
    device: int
    inode: int


def note_opened(connection: sqlite3.Connection, roots: Sequence[Path]) -> None:
    before = _recorded(connection)
    now = dict(before)
    for root in roots:
        with suppress(OSError):
            is_file = root.is_file()
            now[root] = _Opened(is_file, *_identity(root.parent if is_file else root))
    if now != before:
        _record(connection, now)


def remove_places(connection: sqlite3.Connection, places: Sequence[Path], keeping: int | None = None) -> None:
    """Take out the files at or below these paths, and their rootsets but one. The mail stays for now."""

    def is_removed(path: Path) -> bool:
        return any(map(path.is_relative_to, places))

    if places:
        rootsets = roots_of_rootsets(connection)
        outdated = [
            [rootset]
            for rootset, roots in rootsets.items()
            if rootset != keeping and any(map(is_removed, roots))
        ]
        connection.executemany("DELETE FROM rootsets WHERE id = ?", outdated)
        remove_files(connection, [span for place in places for span in path_ranges(place)])
        _record(
            connection, {path: own for path, own in _recorded(connection).items() if not is_removed(path)}
        )


def deleted_files(connection: sqlite3.Connection) -> list[Path]:
    """Those that were opened by themselves, and are gone from a folder that is still there."""
    return [path for path, opened in _missing(connection) if opened.is_file and os.path.lexists(path.parent)]


def new_names(connection: sqlite3.Connection, folders: Iterable[Path]) -> dict[Path, Path]:
    """For each opened path that is gone because its folder is now one of these, where it would be today."""
    if not (missing := list(_missing(connection))):
        return {}
    present = {}
    for folder in folders:
        with suppress(OSError):
            present[_identity(folder)] = folder
    moved = ((path, opened, present.get((opened.device, opened.inode))) for path, opened in missing)
    return {path: now / path.name if own.is_file else now for path, own, now in moved if now and own.inode}


def earlier_names(connection: sqlite3.Connection, path: Path) -> list[Path]:
    """Where what is now at the path was indexed, before it or a folder around it was renamed."""
    below = (Path(folder) for folder, _, _ in os.walk(path))
    found = []
    for old, new in new_names(connection, chain(path.parents, below)).items():
        if path.is_relative_to(new):
            old, new = old / path.relative_to(new), path
        # A new folder can get the number of a deleted one, so one of the files must be there too.
        files = _files_at(connection, old)
        if new.is_relative_to(path) and any((new / file.relative_to(old)).exists() for file in files):
            found.append(old)
    return found


def _files_at(connection: sqlite3.Connection, place: Path) -> Iterator[Path]:
    for span in path_ranges(place):
        rows = connection.execute("SELECT path FROM files WHERE path >= ? AND path < ?", span).fetchall()
        yield from (Path(os.fsdecode(file)) for (file,) in rows)


def _missing(connection: sqlite3.Connection) -> Iterator[tuple[Path, _Opened]]:
    """The opened paths that are gone from a drive that is still there."""
    for path, opened in _recorded(connection).items():
        if not os.path.lexists(path):
            with suppress(OSError, StopIteration):
                above = next(filter(os.path.lexists, path.parents))
                # A device may get a new number at each start. An unused mount point is empty.
                is_mounted = opened.is_file and above == path.parent and any(above.iterdir())
                if is_mounted or _identity(above)[0] == opened.device:
                    yield path, opened


def _recorded(connection: sqlite3.Connection) -> dict[Path, _Opened]:
    return {
        Path(path): _Opened(*own) for path, own in load_json(state(connection, _STATE_NAME, "{}")).items()
    }


def _record(connection: sqlite3.Connection, opened: Mapping[Path, _Opened]) -> None:
    set_state(connection, _STATE_NAME, json.dumps({str(path): own for path, own in opened.items()}))


def _identity(folder: Path) -> tuple[int, int]:
    status = folder.stat()
    return status.st_dev, status.st_ino
