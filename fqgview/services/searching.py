"""A search that must be complete, as for an export or a script."""

from fqgview.errors import FqgviewError
from fqgview.library.library import Library
from fqgview.library.search.query import parse
from fqgview.services.learning import find_recovered


def every_match(library: Library, text: str) -> list[str]:
    """The conversations that match a finished query, oldest first. A part that makes no sense is an error."""
    query = parse(text)
    if query.notes:
        raise FqgviewError(query.notes[0])
    if query.has_recovered:
        find_recovered(library, library.uncounted())
    return library.search(f"{text} ", descending=False)  # The space finishes the last word.
