"""Compares the files on disk with those in the index."""

import os
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from fqgview import plugins
from fqgview.errors import Problem
from fqgview.mail.stores.folders import walk
from fqgview.paths import cache_folder, data_folder, log_folder


class File(NamedTuple):
    path: str
    root: str
    stamp: str
    size: int
    modified: int


@dataclass
class Scan:
    readers: str  # Changes when a file that could not be read might now be.
    changed: list[File] = field(default_factory=list)
    gone: list[bytes] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def scan(connection: sqlite3.Connection, roots: Sequence[Path]) -> Scan:
    found = Scan(repr([*plugins.installed(plugins.Kind.SOURCE), bool(find_spec("pypff"))]))
    stamps = dict(connection.execute("SELECT path, iif(count(*) = 1, stamp, NULL) FROM files GROUP BY path"))
    same_readers = connection.execute("SELECT value FROM state WHERE name = 'readers'").fetchone() == (
        found.readers,
    )
    own_folders = tuple(
        f"{folder.resolve()}{os.sep}" for folder in (cache_folder("index"), data_folder(), log_folder())
    )
    for root in roots:
        for item in walk(root):
            if isinstance(item, Problem):
                found.problems.append(item)
            elif not item[0].startswith(own_folders):
                path, status = item
                stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
                if stamps.pop(os.fsencode(path), None) != stamp or not same_readers:
                    found.changed.append(File(path, str(root), stamp, status.st_size, status.st_mtime_ns))
    # The list shows the newest mail first, so that is read first.
    found.changed.sort(key=lambda file: (file.modified, file.path), reverse=True)
    found.gone = list(stamps)
    return found
