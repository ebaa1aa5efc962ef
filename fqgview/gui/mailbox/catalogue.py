"""Fills the list's model: the search result first, then the rows in view, then their previews."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from fqgview.gui.background.workers import Workers
from fqgview.gui.mailbox.backlog import BacklogJob
from fqgview.gui.mailbox.model import ConversationModel
from fqgview.library.model import ConversationRow
from fqgview.library.search.query import parse
from fqgview.present.matches import picks_sentences
from fqgview.services import analysing, listing
from fqgview.services.listing import Filter
from fqgview.services.searching import Listing
from fqgview.services.serving import Paths

_PREVIEWS_AT_ONCE = 3
_FIRST_PAGE = 50  # Conversations. They are shown before the rest are listed.


class Catalogue(QObject):
    """Asks the workers for what the list needs next, and drops answers that are out of date."""

    found = Signal(object)  # The ids, for the model.
    fetched = Signal()

    def __init__(self, parent: QObject, paths: Paths, workers: Workers) -> None:
        super().__init__(parent)
        self._paths, self._workers = paths, workers
        self.model = ConversationModel(self)
        self.backlog = BacklogJob(self, paths, workers)
        self.backlog.advanced.connect(self._list_what_is_decided)
        self.backlog.read_files.connect(self._search_files_too)
        self.filter = Filter()
        self.undecided = 0
        self.is_first_page = False
        self.notes: list[str] = []
        self._searching = self._outdated = self._previewing = False
        self._in_view: list[str] = []
        self._fresh: set[str] = set()
        self._previewed: dict[str, str] = {}  # The revision, by id.

    def search(self, wanted: Filter) -> None:
        if wanted.query != self.filter.query:
            self.model.snippets.clear()
            self._previewed.clear()
        limit = None if wanted == self.filter else _FIRST_PAGE
        self.filter, self._searching, self._outdated = wanted, True, False
        job, done = partial(listing.search, self._paths, wanted, limit), partial(self._found, limit)
        self._workers.database.submit(job, done, slot="search", failed=self._search_failed)

    def reload(self) -> None:
        """The index changed. A search under way is let finish, or a busy index would starve the list."""
        self._outdated = True
        if not self._searching:
            self.search(self.filter)

    def refetch(self) -> None:
        self._fresh.clear()
        self._fetch()

    def forget_previews(self) -> None:
        """What the index knew of some conversations has been dropped, though they are the same."""
        self._previewed.clear()
        self.reload()

    def set_in_view(self, ids: list[str]) -> None:
        self._in_view = ids
        self._fetch()

    def _found(self, limit: int | None, result: Listing) -> None:
        self._searching, self.is_first_page = False, len(result.ids) == limit
        self.undecided, self.notes = result.undecided, result.notes
        self._fresh.clear()
        # A conversation that was joined to another may come back, by an undo, without its preview.
        self._previewed = {id: self._previewed[id] for id in self._previewed.keys() & result.ids}
        self.backlog.serve(self.filter.full_query if self.undecided else "")
        self.found.emit(result.ids)
        if self._outdated or self.is_first_page:
            self.reload()

    def _list_what_is_decided(self) -> None:
        if self.undecided:
            self.reload()

    def _search_files_too(self) -> None:
        if self.filter.query:
            self.reload()

    def _search_failed(self, reason: str) -> None:
        self._searching = False
        self._workers.database.failed.emit(reason)

    def _fetch(self) -> None:
        if missing := [id for id in self._in_view if id not in self._fresh]:
            job = partial(listing.rows, self._paths, missing, self.filter.full_query)
            self._workers.database.submit(job, partial(self._add_rows, missing), slot="rows")
        else:
            self._preview()

    def _add_rows(self, asked: list[str], rows: list[ConversationRow]) -> None:
        self._fresh.update(asked)
        self.model.add_rows(rows)
        self.fetched.emit()
        self._preview()

    def _preview(self) -> None:
        rows = filter(None, map(self.model.known.get, self._in_view))
        query = self.filter.query
        searched = picks_sentences(parse(query))
        wanted = [(row.id, row.revision) for row in rows if searched or row.best_sentence is None]
        batch = [item for item in wanted if item not in self._previewed.items()][:_PREVIEWS_AT_ONCE]
        if batch and not self._previewing:
            self._previewing = True
            self._previewed.update(batch)
            ids = [id for id, _ in batch]
            job = partial(analysing.preview, self._paths, ids, query)
            done, failed = partial(self._previews_done, ids, query), partial(self._previews_failed, ids)
            self._workers.previewer.submit(job, done, slot="preview", failed=failed)

    def _previews_failed(self, ids: list[str], reason: str) -> None:
        self._workers.previewer.failed.emit(reason)
        self._previews_done(ids, "", {})

    def _previews_done(self, ids: list[str], query: str, snippets: dict[str, str]) -> None:
        if query == self.filter.query:
            self.model.snippets.update(snippets)
        self._previewing = False
        self._fresh.difference_update(ids)
        self._fetch()
