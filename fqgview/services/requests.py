"""Marks a request as done, so that it leaves Asked of me or Waiting for others."""

from collections.abc import Sequence

from fqgview.services.marking import Done, perform
from fqgview.services.overlays import requests_for
from fqgview.services.serving import Paths, open_library
from fqgview.text.display import counted
from fqgview.userdata import store
from fqgview.userdata.model import Change, MarkKind, UserMark

_ANY_REQUEST = "is:asked OR is:waiting"


def mark_done(paths: Paths, ids: Sequence[str], query: str) -> Done:
    """The one that the list shows for each conversation. Where none is pending, reopens those done."""
    with open_library(paths) as library:
        rows = library.rows(ids)
        revisions = [row.revision for row in rows]
        pending = requests_for(library, revisions, _ANY_REQUEST) | requests_for(library, revisions, query)
    if pending:
        marks = tuple(UserMark.new(MarkKind.DONE, [request.message], paths) for request in pending.values())
        return perform(paths, f"Marked {counted(len(marks), 'request')} as done", Change(marks))
    if done := store.marks_on([key for row in rows for key in row.message_keys], MarkKind.DONE):
        return perform(paths, f"Reopened {counted(len(done), 'request')}", Change(removed=tuple(done)))
    return Done("No request of yours or to you is pending here", Change())
