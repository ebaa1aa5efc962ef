"""Brings one rootset up to date: scan, read what changed, thread it, and erase what is gone."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from fqgview.library.index.opened import deleted_files, new_names, note_opened, remove_places
from fqgview.library.index.pool import WorkerPool
from fqgview.library.index.records import encode_problems
from fqgview.library.index.rootsets import create_rootset, find_rootset, mark_changed, note_use
from fqgview.library.index.scanning import Scan, remove_files, scan
from fqgview.library.index.storage import state, transaction, unless_full
from fqgview.library.model import Progress

_LEAST_BYTES_FOR_WORKERS = 1_000_000
_MOST_FILES_FOR_FORKING = 100_000
_FIRST_LISTING = 200  # Messages. Each later one comes at four times as many, which bounds their total cost.
_UNFINISHED = "SELECT 1 FROM pending WHERE rootset = ? UNION ALL SELECT 1 FROM orphans"


def refresh(
    connection: sqlite3.Connection,
    roots: Sequence[Path],
    places: Sequence[Path] | None,
    progress: Callable[[Progress], None],
    processes: int,
    list_early: bool,
) -> None:
    """Call it with the lock held. Whatever an earlier run left unfinished is finished too.

    Where no mail has changed, it needs no room on the disk.
    """
    if rootset := find_rootset(connection, roots):
        with unless_full(), transaction(connection):
            note_use(connection, rootset)
            note_opened(connection, roots)
    else:
        with transaction(connection):
            rootset = create_rootset(connection, roots)
            note_opened(connection, roots)
    found = scan(connection, roots, places)
    problems_before = _problems(connection, rootset)
    departed = [*deleted_files(connection), *new_names(connection, _folders(roots, found))]
    if departed or found.gone:
        with transaction(connection):
            remove_places(connection, departed, keeping=rootset)
            remove_files(connection, [(path, path + b"\0") for path in found.gone])
    if places is None or found.problems or departed:
        problems = encode_problems([each for each in found.problems if Path(each.where) not in departed])
        with unless_full():
            connection.execute("UPDATE rootsets SET problems = ? WHERE id = ?", [problems, rootset])
    if found.changed or found.gone or _is_unfinished(connection, rootset):
        is_worth_it = processes > 1 and sum(file.size for file in found.changed) >= _LEAST_BYTES_FOR_WORKERS
        may_fork = len(found.changed) <= _MOST_FILES_FOR_FORKING
        with WorkerPool(processes if is_worth_it else 0, may_fork) as workers:
            _update(connection, rootset, found, progress, workers, list_early)
    if _problems(connection, rootset) != problems_before:
        mark_changed(connection, rootset)


def _folders(roots: Sequence[Path], found: Scan) -> Iterator[Path]:
    """Those in which mail may have turned up under a new name."""
    new = {os.path.dirname(file.path) for file in found.changed if not file.is_known}  # noqa: PTH120 - bytes
    places = [*roots, *(Path(os.fsdecode(folder)) for folder in new)]
    yield from {folder for place in places for folder in (place, *place.parents)}


def _update(
    connection: sqlite3.Connection,
    rootset: int,
    found: Scan,
    progress: Callable[[Progress], None],
    workers: WorkerPool,
    list_early: bool,
) -> None:
    # Imported here because they load the decoder, which a run that finds no change does not need.
    from fqgview.library.index.erasing import erase_orphans
    from fqgview.library.index.indexing import Indexer
    from fqgview.library.threading.rethread import rethread

    next_listing = _FIRST_LISTING
    for at in Indexer(connection, found.changed).run(workers):
        if is_due := list_early and at.messages >= next_listing and at.done < at.total:
            # Mail that has lost its file may only have moved to one that is still to be read.
            rethread(connection, rootset, workers, removes=False)
            next_listing = 4 * at.messages
        progress(replace(at, listed=is_due))
    found.changed.clear()  # Threading can use the memory.
    if rethread(connection, rootset, workers):
        progress(replace(at, listed=True))
    erase_orphans(connection, workers)


def _is_unfinished(connection: sqlite3.Connection, rootset: int) -> bool:
    return bool(
        connection.execute(_UNFINISHED, [rootset]).fetchone() or state(connection, "log holds erased")
    )


def _problems(connection: sqlite3.Connection, rootset: int) -> object:
    return [
        connection.execute("SELECT problems FROM rootsets WHERE id = ?", [rootset]).fetchall(),
        connection.execute("SELECT * FROM problems").fetchall(),
        state(connection, "plugin problems", "[]"),
    ]
