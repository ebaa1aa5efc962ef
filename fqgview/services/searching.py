"""Searches with the user's marks laid over the mail."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from fqgview.errors import FqgviewError
from fqgview.library.search.query import Property, parse
from fqgview.services.learning import find_recovered
from fqgview.userdata import store

if TYPE_CHECKING:
    from fqgview.library.library import Library


def query_notes(library: "Library", text: str) -> list[str]:
    """What is wrong with a query, in words fit to show."""
    query = parse(text)
    if query.mentions(Property.FROM_ME, Property.TO_ME) and not library.own_addresses():
        return [
            *query.notes,
            "the mail does not show who 'me' is; open your Sent folder too, or give an address",
        ]
    return list(query.notes)


def every_match(
    library: "Library", text: str, processes: int = 0, progress: Callable[[int, int], None] = lambda *_: None
) -> list[str]:
    """The conversations that match a finished query, oldest first. A part that makes no sense is an error.

    Recovered messages that could change the result are found first. `progress` is told how many of how many.
    """
    text += " "  # This finishes the last word.
    if notes := query_notes(library, text):
        raise FqgviewError(notes[0])
    marks = store.mark_lookup(needed=parse(text).mentions(Property.UNREAD))
    if undecided := library.undecided(text, marks):
        find_recovered(library, undecided, processes, lambda done: progress(done, len(undecided)))
    return library.search(text, descending=False, mark_of=marks)
