"""Searches with the user's marks laid over the mail."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from fqgview.errors import FqgviewError
from fqgview.library.model import Sort
from fqgview.library.search.overlay import Overlay
from fqgview.library.search.query import ABOUT_ME, FolderName, Query, parse
from fqgview.services.findings import find_out
from fqgview.services.overlays import overlay_for
from fqgview.services.serving import Paths, open_library
from fqgview.services.synchronising import synchronise
from fqgview.text.display import counted

if TYPE_CHECKING:
    from fqgview.library.library import Library

WHO_IS_ME = "the mail does not show who 'me' is; open your Sent folder too, or say so in the People view"
NEAREST = "Nothing has all of these words. These are the nearest matches."
_ROUND_SECONDS = 1.5


@dataclass(frozen=True, slots=True)
class Listing:
    """The result of a search."""

    ids: list[str]
    undecided: int  # Conversations that the query cannot judge until more is found out about them.
    notes: list[str]  # What was left out of the query, what is listed instead, and what was not searched.


def find(
    library: "Library", text: str, folder: str | None, sort: Sort, descending: bool, limit: int | None = None
) -> Listing:
    """For a query that may be half typed. If its words find nothing together, it is taken as a question."""
    overlay = overlay_for(library, query := parse(text))
    search = partial(library.search, folder=folder, limit=limit, overlay=overlay)
    order = (Sort.RELEVANCE, True) if query.is_question else (sort, descending)
    ids = search(query, sort=order[0], descending=order[1])
    notes, undecided = query_notes(query, overlay, library), len(library.undecided(text, overlay))
    if not ids and not undecided and _has_words_to_spare(query):
        nearest = search(parse(text, as_question=True), sort=Sort.RELEVANCE)
        return Listing(nearest, 0, [*notes, *[NEAREST] * bool(nearest), *unread_notes(library, query)])
    return Listing(ids, undecided, notes if ids else [*notes, *unread_notes(library, query)])


def every_match(
    library: "Library",
    text: str,
    processes: int = 0,
    progress: Callable[[int, int], None] = lambda *_: None,
    best: int | None = None,
) -> list[str]:
    """The conversations that match a finished query. A part that makes no sense is an error.

    They come oldest first, but best first for a question or with `best`, which says how many are wanted.
    Those that must be analysed to be judged are analysed first. `progress` is told how many of how many.
    """
    text += " "  # This finishes the last word.
    synchronise(library)
    overlay = overlay_for(library, query := parse(text))
    if notes := query_notes(query, overlay, library):
        raise FqgviewError(notes[0])
    files = library.unread_files()[0] if query.reads_text else 0
    while files and library.read_files(_ROUND_SECONDS):
        progress(files - library.unread_files()[0], files)
    if undecided := library.undecided(text, overlay):
        find_out(
            library, undecided, query.needs_analysis, processes, lambda done: progress(done, len(undecided))
        )
    if best or query.is_question:
        return library.search(query, sort=Sort.RELEVANCE, limit=best, overlay=overlay)
    return library.search(query, descending=False, overlay=overlay)


def read_some_files(paths: Paths) -> bool:
    """Work on the attachments' text for a moment, and say whether there is more to do."""
    with open_library(paths) as library:
        return library.read_files(_ROUND_SECONDS)


def query_notes(query: Query, overlay: Overlay, library: "Library") -> list[str]:
    """What is wrong with a query, in words fit to show."""
    notes = [*query.notes, *([WHO_IS_ME] if query.mentions(*ABOUT_ME) and not overlay.me else [])]
    for leaf in query.leaves():
        if isinstance(leaf, FolderName) and not any(map(leaf.names, library.folder_names())):
            notes.append(f"no folder with mail in it is named {leaf.name}")
    return notes


def unread_notes(library: "Library", query: Query) -> list[str]:
    """For an empty result: the attachments in which the words may yet be."""
    waiting, flawed = library.unread_files() if query.reads_text else (0, 0)
    notes = [f"Not searched yet: {counted(waiting, 'attachment')}."] if waiting else []
    if flawed:
        notes.append(
            f"Not searched: {counted(flawed, 'attachment')} (scanned, encrypted, damaged or too large)."
        )
    return notes


def _has_words_to_spare(query: Query) -> bool:
    return not query.is_question and sum(len(term.words) for term in query.terms("")) > 1
