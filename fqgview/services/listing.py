"""Indexing, searching and the rows of the conversation list."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from fqgview.errors import FqgviewError, Problem
from fqgview.library.model import ConversationRow, Progress, Sort
from fqgview.library.search.query import Property, parse
from fqgview.paths import log_folder
from fqgview.processes import cores
from fqgview.services.searching import query_notes
from fqgview.services.serving import Paths, open_library
from fqgview.userdata import store
from fqgview.userdata.positions import forget_positions

if TYPE_CHECKING:
    from fqgview.library.library import Library

_BATCH = 200


@dataclass(frozen=True, slots=True)
class Filter:
    """What the list shows, and in which order."""

    query: str = ""
    folder: str | None = None
    sort: Sort = Sort.DATE
    descending: bool = True


@dataclass(frozen=True, slots=True)
class Listing:
    """The result of a search."""

    ids: list[str]
    undecided: int  # Conversations that the query cannot judge until their recovered messages are found.
    notes: list[str]  # What was left out of the query, and why.


@dataclass(frozen=True, slots=True)
class Contents:
    """The folders at the open paths, and what could not be read there."""

    folders: list[str]
    problems: list[Problem]


@dataclass(frozen=True, slots=True)
class Refreshed:
    """The index after a refresh."""

    version: int  # Differs from the last one if the list may have changed.
    is_available: bool  # False while an open path is missing or not mounted.


def refresh(paths: Paths, places: Sequence[Path] | None, report: Callable[[Progress], None]) -> Refreshed:
    """`places` are the only files and folders that have changed, where that is known."""
    from fqgview.library.index.scanning import UNAVAILABLE

    with open_library(paths) as library:
        report(Progress(0, 0, 0))
        library.refresh(report, workers=cores(), list_early=True, places=places)
        return Refreshed(library.version(), all(p.reason != UNAVAILABLE for p in library.problems()))


def contents(paths: Paths) -> Contents:
    with open_library(paths) as library:
        return Contents(library.folders(), library.problems())


def search(paths: Paths, wanted: Filter) -> Listing:
    query, marks = wanted.query, store.mark_lookup(parse(wanted.query).mentions(Property.UNREAD))
    with open_library(paths) as library:
        ids = library.search(
            query, folder=wanted.folder, sort=wanted.sort, descending=wanted.descending, mark_of=marks
        )
        return Listing(ids, len(library.undecided(query, marks)), query_notes(library, query))


def rows(paths: Paths, ids: Sequence[str]) -> list[ConversationRow]:
    with open_library(paths) as library:
        return list(_marked_rows(library, ids))


def first_unread(paths: Paths, ids: Sequence[str]) -> str | None:
    with open_library(paths) as library:
        return next((row.id for row in _marked_rows(library, ids) if row.unread_keys), None)


def mark_all_read(paths: Paths, ids: Sequence[str]) -> None:
    with open_library(paths) as library:
        store.mark([key for row in _marked_rows(library, ids) for key in row.unread_keys], read=True)


def find_message(paths: Paths, message_id: str) -> str | None:
    with open_library(paths) as library:
        return library.find_message(message_id)


def follow(paths: Paths, id: str, keys: Sequence[str]) -> ConversationRow | None:
    """The conversation that now holds these messages. New mail can join it to another, or change its id."""
    with open_library(paths) as library:
        return next(iter(library.rows([id]) or library.rows([library.find_keys(keys) or ""])), None)


def forget(paths: Paths) -> bool:
    """Erase the words of the mail at these paths from all that is stored, and say whether it was indexed."""
    from fqgview.library import forgetting

    indexed = [place for path in paths for place in forgetting.forget(path)]
    for place in {*indexed, *(path.expanduser() for path in paths)}:
        store.forget_topic_edits(place)
        forget_positions(place)
    for log in log_folder().iterdir():  # An error message may quote mail.
        log.write_bytes(b"")
    return bool(indexed)


def installed_stores() -> list[tuple[str, Path]]:
    from fqgview.mail.stores.installed import find_stores

    return [(found.label, found.path) for found in find_stores()]


def unread_among(keys: Sequence[str], flagged_unread: Sequence[str], marks: dict[str, bool]) -> list[str]:
    flagged = set(flagged_unread)
    return [key for key in keys if not marks.get(key, key not in flagged)]


def _marked_rows(library: "Library", ids: Sequence[str]) -> Iterator[ConversationRow]:
    """With the user's marks laid over the mail's flags."""
    for start in range(0, len(ids), _BATCH):
        batch = library.rows(ids[start : start + _BATCH])
        try:
            marks = store.read_marks(key for row in batch for key in row.message_keys)
        except FqgviewError:  # Opening a conversation says what is wrong; the list must still show.
            marks = {}
        for row in batch:
            yield replace(row, unread_keys=tuple(unread_among(row.message_keys, row.unread_keys, marks)))
