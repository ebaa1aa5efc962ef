"""Finds out the recovered messages, endings and requests of conversations, so that they can be searched."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from fqgview.library.model import Findings
from fqgview.library.results import NewResults
from fqgview.library.search.query import parse
from fqgview.services.batch import for_each
from fqgview.services.cache import EMPTY_GRAPH, CachedConversation
from fqgview.services.overlays import overlay_for
from fqgview.services.serving import Paths, open_library

if TYPE_CHECKING:
    from fqgview.library.library import Library


@dataclass(frozen=True, slots=True)
class Backlog:
    """The conversations, newest first, that are to be looked into next."""

    ids: list[str]
    needs_analysis: bool


def find_out(
    library: "Library",
    ids: Sequence[str],
    needs_analysis: bool = False,
    processes: int = 0,
    progress: Callable[[int], None] = lambda _: None,
) -> None:
    """Without `needs_analysis` only the recovered messages are found, which is quicker."""
    results = for_each(library, ids, partial(_look_into, needs_analysis), processes, must_remember=True)
    for done, (conversation, failure) in enumerate(results, 1):
        if failure:  # It must not be tried for ever. Opening it gives the reason.
            library.remember([NewResults(conversation.revision, {}, EMPTY_GRAPH, Findings(""))])
        progress(done)


def find_out_at(paths: Paths, needs_analysis: bool, ids: Sequence[str]) -> None:
    with open_library(paths) as library:
        find_out(library, ids, needs_analysis)


def backlog(paths: Paths, text: str) -> Backlog:
    """Those that a query cannot judge yet. With no query, all whose recovered messages are not known."""
    with open_library(paths) as library:
        if not text:
            return Backlog(library.without_findings(), needs_analysis=False)
        query = parse(text)
        return Backlog(library.undecided(text, overlay_for(library, query)), query.needs_analysis)


def _look_into(needs_analysis: bool, conversation: CachedConversation) -> None:
    _ = conversation.overview() if needs_analysis else conversation.graph
