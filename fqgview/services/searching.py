"""Searches with the user's marks laid over the mail."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from fqgview.errors import FqgviewError
from fqgview.library.search.overlay import Overlay
from fqgview.library.search.query import ABOUT_ME, Query, parse
from fqgview.services.learning import learn
from fqgview.services.overlays import overlay_for
from fqgview.services.synchronising import synchronise

if TYPE_CHECKING:
    from fqgview.library.library import Library

WHO_IS_ME = "the mail does not show who 'me' is; open your Sent folder too, or say so in the People view"


def query_notes(query: Query, overlay: Overlay) -> list[str]:
    """What is wrong with a query, in words fit to show."""
    return [*query.notes, *([WHO_IS_ME] if query.mentions(*ABOUT_ME) and not overlay.me else [])]


def every_match(
    library: "Library", text: str, processes: int = 0, progress: Callable[[int, int], None] = lambda *_: None
) -> list[str]:
    """The conversations that match a finished query, oldest first. A part that makes no sense is an error.

    Those that must be analysed to be judged are analysed first. `progress` is told how many of how many.
    """
    text += " "  # This finishes the last word.
    synchronise(library)
    overlay = overlay_for(library, query := parse(text))
    if notes := query_notes(query, overlay):
        raise FqgviewError(notes[0])
    if undecided := library.undecided(text, overlay):
        learn(
            library, undecided, query.needs_analysis, processes, lambda done: progress(done, len(undecided))
        )
    return library.search(text, descending=False, overlay=overlay)
