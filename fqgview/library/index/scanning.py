"""Compares the files on disk with those in the index."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from fqgview import plugins
from fqgview.errors import Problem
from fqgview.library.index.rootsets import path_ranges
from fqgview.mail.stores.folders import is_skipped, state_file_of, walk
from fqgview.paths import own_prefixes

UNAVAILABLE = "unavailable; its mail is shown as it was last indexed"


class ChangedFile(NamedTuple):
    """A file that is new, or not as it was when it was last read."""

    modified: int
    path: bytes
    stamp: int
    size: int
    device: int
    is_known: bool


@dataclass
class Scan:
    """How the disk differs from the index."""

    changed: list[ChangedFile] = field(default_factory=list)
    gone: list[bytes] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def scan(connection: sqlite3.Connection, roots: Sequence[Path], places: Iterable[Path] | None) -> Scan:
    """Look at the roots, or only at some files and folders inside them."""
    found, readers, own = Scan(), _readers(), own_prefixes()
    for place in roots if places is None else outermost(p for p in places if _is_walked(p, roots)):
        stamps = dict(_stamps(connection, place))
        for item in walk(place):
            if isinstance(item, Problem):
                found.problems.append(item)
            elif not item[0].startswith(own):
                path, status = os.fsencode(item[0]), item[1]
                stamp = hash((_version(status), _state_version(item[0]), readers))
                is_known = path in stamps
                if stamps.pop(path, None) != stamp:
                    facts = stamp, status.st_size, _device(status), is_known
                    found.changed.append(ChangedFile(status.st_mtime_ns, path, *facts))
        found.gone += stamps
    found.problems += [
        Problem(str(root), UNAVAILABLE)
        for root in roots
        if not os.path.lexists(root) and holds(connection, root)
    ]
    if found.gone:
        found.problems += [Problem(str(place), UNAVAILABLE) for place in _unmounted(connection, found.gone)]
        kept = [span for problem in found.problems for span in path_ranges(Path(problem.where))]
        found.gone = [path for path in found.gone if not any(low <= path < high for low, high in kept)]
    # The list shows the newest mail first, so that is read first.
    found.changed.sort(reverse=True)
    return found


def remove_files(connection: sqlite3.Connection, ranges: Sequence[tuple[bytes, bytes]]) -> None:
    """Take the files in these ranges of paths out of the index. Their mail stays for now."""
    chosen = "FROM files WHERE path >= ? AND path < ?"
    for table in "copies", "problems":
        connection.executemany(f"DELETE FROM {table} WHERE file IN (SELECT id {chosen})", ranges)
    connection.executemany(f"DELETE {chosen}", ranges)


def holds(connection: sqlite3.Connection, place: Path) -> bool:
    """Whether the index has any file at or below the path."""
    return any(_stamps(connection, place))


def outermost(paths: Iterable[Path]) -> list[Path]:
    """Without those that lie inside another."""
    found = set(paths)
    return sorted(path for path in found if found.isdisjoint(path.parents))


def _stamps(connection: sqlite3.Connection, place: Path) -> Iterator[tuple[bytes, int]]:
    for span in path_ranges(place):
        yield from connection.execute("SELECT path, stamp FROM files WHERE path >= ? AND path < ?", span)


def _is_walked(path: Path, roots: Sequence[Path]) -> bool:
    root = next((root for root in roots if path.is_relative_to(root)), None)
    return root is not None and not any(
        map(is_skipped, [path, *path.parents][: len(path.parts) - len(root.parts)])
    )


def _unmounted(connection: sqlite3.Connection, gone: Sequence[bytes]) -> list[Path]:
    """Links that lead nowhere, and empty folders that are now on another device than their files were."""
    found = set()
    for folder, path in {os.path.dirname(path): path for path in gone}.items():  # noqa: PTH120 - they are bytes
        missing = Path(os.fsdecode(folder))
        try:
            place = next(place for place in (missing, *missing.parents) if os.path.lexists(place))
            (device,) = connection.execute("SELECT device FROM files WHERE path = ?", [path]).fetchone()
            if not place.exists() or (_device(place.stat()) != device and not any(place.iterdir())):
                found.add(place)
        except (OSError, StopIteration):  # It is reported as unreadable, or its drive letter is gone.
            continue
    links = (Path(os.fsdecode(path)) for path in gone if os.path.islink(path))  # noqa: PTH114
    # A link to a file whose folder is still there leads to deleted mail.
    found.update(link for link in links if not Path(os.path.realpath(link)).parent.exists())
    return sorted(found)


def _version(status: os.stat_result) -> tuple[int, ...]:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _state_version(path: str) -> tuple[int, ...]:
    """Mail has changed too when the file that holds its flags has."""
    file = state_file_of(path)
    try:
        return _version(os.stat(file)) if os.access(file, os.F_OK) else ()  # noqa: PTH116 - far quicker
    except OSError:
        return ()


def _device(status: os.stat_result) -> int:
    return status.st_dev & 0xFFFFFFFF


def _readers() -> int:
    """Changes when a file that could not be read might now be."""
    return crc32(repr([*plugins.installed(plugins.Kind.SOURCE), bool(find_spec("pypff"))]).encode())
