"""Indexing, searching and the rows of the conversation list."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from fqgview.errors import FqgviewError, Problem
from fqgview.library.model import ConversationRow, Progress, Sort
from fqgview.library.search.query import with_defaults
from fqgview.mail.stores.installed import find_stores
from fqgview.present.list_views import ListView
from fqgview.processes import cores
from fqgview.services.marking import all_tags
from fqgview.services.overlays import marked_rows, requests_for
from fqgview.services.searching import Listing, find
from fqgview.services.serving import Paths, open_library
from fqgview.services.synchronising import regroup, synchronise
from fqgview.userdata import store
from fqgview.userdata.database import damage_notes
from fqgview.userdata.model import MarkKind


@dataclass(frozen=True, slots=True)
class Filter:
    """What the list shows, and in which order."""

    query: str = ""  # As typed.
    folder: str | None = None
    sort: Sort = Sort.DATE
    descending: bool = True
    view: ListView = ListView.ALL
    hides_bulk: bool = False

    @property
    def full_query(self) -> str:
        """With the parts that the view adds, unless what is typed asks about them itself."""
        return with_defaults(self.query, self.view.query + " -is:bulk" * self.hides_bulk)


@dataclass(frozen=True, slots=True)
class Contents:
    """The folders at the open paths, and what could not be read there."""

    folders: list[str]
    problems: list[Problem]
    warnings: list[str]  # About the user's marks.
    tags: list[str]
    saved_searches: list[str]
    unavailable: int = 0  # How many of the problems are open paths that are missing or not mounted.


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
        regroup(library)
        if library.refresh(report, workers=cores(), list_early=True, places=places) or places is None:
            synchronise(library)
        return Refreshed(library.version(), all(p.reason != UNAVAILABLE for p in library.problems()))


def contents(paths: Paths) -> Contents:
    from fqgview.library.index.scanning import UNAVAILABLE

    tags, searches = [], []
    with suppress(FqgviewError):  # Opening a conversation says what is wrong.
        tags, searches = all_tags(), [mark.value for mark in store.marks_of(MarkKind.SEARCH)]
    with open_library(paths) as library:
        problems = library.problems()
        away = sum(problem.reason == UNAVAILABLE for problem in problems)
        return Contents(library.folders(), problems, damage_notes(), tags, searches, away)


def search(paths: Paths, wanted: Filter, limit: int | None = None) -> Listing:
    with open_library(paths) as library:
        regroup(library)  # Another window may have joined or split, or the index been rebuilt.
        return find(library, wanted.full_query, wanted.folder, wanted.sort, wanted.descending, limit)


def rows(paths: Paths, ids: Sequence[str], query: str = "") -> list[ConversationRow]:
    """With the request for which the query lists each, if it asks about requests."""
    with open_library(paths) as library:
        found = list(marked_rows(library, ids))
        requests = requests_for(library, [row.revision for row in found], query)
        return [replace(row, request=requests.get(row.revision)) for row in found]


def unread(paths: Paths, ids: Sequence[str]) -> list[str]:
    """Those of the conversations that have unread messages."""
    with open_library(paths) as library:
        return [row.id for row in marked_rows(library, ids) if row.unread_keys]


def first_unread(paths: Paths, ids: Sequence[str]) -> str | None:
    with open_library(paths) as library:
        return next(
            (row.id for row in marked_rows(library, ids) if row.unread_keys and not row.is_muted), None
        )


def find_message(paths: Paths, message_id: str) -> str | None:
    with open_library(paths) as library:
        return library.find_message(message_id)


def follow(paths: Paths, id: str, keys: Sequence[str]) -> ConversationRow | None:
    """The conversation that now holds these messages. New mail can join it to another, or change its id."""
    with open_library(paths) as library:
        return next(iter(library.rows([id]) or library.rows([library.find_keys(keys) or ""])), None)


def installed_stores() -> list[tuple[str, Path]]:
    return [(found.label, found.path) for found in find_stores()]
