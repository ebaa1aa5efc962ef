"""Indexing, searching and the rows of the conversation list."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from fqgview.errors import FqgviewError, Problem
from fqgview.library.model import ConversationRow, Progress, Sort
from fqgview.library.search.query import parse
from fqgview.processes import cores
from fqgview.services.learning import find_recovered
from fqgview.services.serving import Paths, open_library
from fqgview.userdata import store
from fqgview.userdata.positions import forget_positions

if TYPE_CHECKING:
    from fqgview.library.library import Library

_BATCH = 200
_COUNTED_AT_ONCE = 60


@dataclass(frozen=True, slots=True)
class Filter:
    query: str = ""
    folder: str | None = None
    sort: Sort = Sort.DATE
    descending: bool = True


@dataclass(frozen=True, slots=True)
class Listing:
    ids: list[str]
    uncounted: int  # Conversations that the query cannot judge until their recovered messages are counted.


@dataclass(frozen=True, slots=True)
class Contents:
    folders: list[str]
    problems: list[Problem]


def refresh(paths: Paths, report: Callable[[Progress], None]) -> bool:
    with open_library(paths) as library:
        return library.refresh(report, workers=cores(), list_early=True)


def contents(paths: Paths) -> Contents:
    with open_library(paths) as library:
        return Contents(library.folders(), library.problems())


def search(paths: Paths, wanted: Filter) -> Listing:
    with open_library(paths) as library:
        ids = library.search(
            wanted.query, folder=wanted.folder, sort=wanted.sort, descending=wanted.descending
        )
        return Listing(ids, len(library.uncounted()) if parse(wanted.query).has_recovered else 0)


def count_some_recovered(paths: Paths) -> None:
    with open_library(paths) as library:
        find_recovered(library, library.uncounted()[:_COUNTED_AT_ONCE])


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
        if found := library.rows([id]):
            return found[0]
        wanted = set(keys)
        everything = _marked_rows(library, library.search())
        return next((row for row in everything if not wanted.isdisjoint(row.message_keys)), None)


def forget(paths: Paths) -> bool:
    """Erase the words of the mail at these paths from all that is stored, and say whether it was indexed."""
    from fqgview.library.index import storage

    for path in paths:
        store.forget_topic_edits(path.expanduser())
        forget_positions(path.expanduser())
    return any([storage.forget(path) for path in paths])  # noqa: C419 - each must run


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
