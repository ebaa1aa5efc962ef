"""Decides what is on show: picks from the list, search hits, jumps, Back and Forward, the next unread."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox

from fqgview.gui.background.workers import Worker
from fqgview.gui.conversation.loader import Loader
from fqgview.gui.conversation.marks import PositionKeeper, ReadMarks
from fqgview.gui.conversation.pane import Bookmark
from fqgview.gui.mailbox.pane import ListPane
from fqgview.gui.shell.content import ContentStack, ListPage
from fqgview.present.focus import Unread
from fqgview.present.list_views import ListView
from fqgview.present.pages.rows import Command, CommandKind, Destination
from fqgview.services import listing
from fqgview.services.serving import Paths


class Place(NamedTuple):
    """An entry of the history."""

    conversation: str
    bookmark: Bookmark


class Navigator(QObject):
    """Opens conversations, the digest and the chronology, and keeps the history."""

    told = Signal(str)
    remarked = Signal(str)  # Worth a moment, and no fault.

    def __init__(
        self,
        paths: Paths,
        database: Worker,
        listed: ListPane,
        content: ContentStack,
        loader: Loader,
        marks: ReadMarks,
    ) -> None:
        super().__init__(content)
        self._paths, self._database, self._list, self._content = paths, database, listed, content
        self._loader, self._marks, self._pane = loader, marks, content.pane
        self._history: dict[int, list[Place | ListPage]] = {-1: [], 1: []}
        self.positions = PositionKeeper(paths, database, content.pane)
        self._index_complete = False
        self._provisional = False  # What is open was only the first to be indexed, and nobody has touched it.
        self.sought_message: str | None = None
        listed.picked.connect(self._pick)
        listed.listed.connect(self._follow_list)
        listed.entered.connect(self._enter)
        for page in content.digest, content.chronology:
            page.view.commanded.connect(self.go_to_destination)
        self._pane.leaving_for.connect(self.go_to_destination)
        loader.lost.connect(content.say)
        loader.moved.connect(partial(listed.point_at, reveal=False))
        self._pane.jumping.connect(self._add_to_history)
        self._pane.used.connect(self._keep_open)

    def index_is_complete(self) -> None:
        self._index_complete = True

    def jump(self, command: Command) -> None:
        self._add_to_history()
        if command.kind is CommandKind.GO_TO_SENTENCE:
            self._pane.go_to_sentence(command.target)
        else:
            self._pane.go_to_post(command.target)

    def go_to_destination(self, place: Destination) -> None:
        self._add_to_history()
        self._open(place.conversation, partial(self._pane.go_to_anchor, place.anchor))

    def travel(self, direction: int) -> None:
        if not self._history[direction]:
            return
        self._history[-direction] += self._here()
        place = self._history[direction].pop()
        if not isinstance(place, Place):
            self._show_list_page(place)
        elif place.conversation == self._loader.wanted and self._pane.isVisible():
            self._pane.return_to(place.bookmark)
        else:
            self._open(place.conversation, partial(self._pane.return_to, place.bookmark))

    def toggle_list_page(self, page: ListPage) -> None:
        if page.isVisible():
            self.travel(-1)
        else:
            self._add_to_history()
            self._show_list_page(page)
            page.view.setFocus()

    def next_unread(self) -> None:
        if not (self._pane.isVisible() and self._pane.go_to_next_unread()):
            self._next_unread_conversation()

    def read_on(self) -> None:
        focused = QApplication.focusWidget()
        page = self._content.list_page
        view = page.view if page else self._pane.text.current
        if isinstance(focused, QAbstractButton):  # The shortcut took the control's own key.
            focused.click()
        elif isinstance(focused, QComboBox):
            focused.showPopup()
        elif self._pane.body.graph_only and self._pane.isVisible():
            self._pane.graph.turn_page(1)
        elif view.isVisible() and not view.at_end():
            view.scroll_by(view.viewport().height() * 0.85)
            self._marks.attend()
        elif not page:
            if self._pane.isVisible():  # To read on past the end is to be done with it.
                self._marks.mark_read()
            self._next_unread_conversation()

    def _next_unread_conversation(self) -> None:
        ids, number = self._list.model.ids, self._list.model.number_of(self._loader.wanted)
        onward = ids if number is None else ids[number + 1 :] + ids[:number]
        self._database.submit(
            partial(listing.first_unread, self._paths, onward), self._open_unread, slot="unread"
        )

    def _open_unread(self, id: str | None) -> None:
        if id is None:
            self.remarked.emit("There is no more unread mail in the list.")
        else:
            self._add_to_history()
            self._open(id, self._pane.go_to_first_unread)

    def _pick(self, id: str) -> None:
        self._keep_open()
        if id == self._loader.wanted and (self._pane.isVisible() or self._loader.loading):
            self._marks.attend()
        else:
            self._add_to_history()
            self._open(id, self._land)

    def _land(self) -> None:
        self._pane.land(self.positions.left_at())

    def _keep_open(self) -> None:
        self._provisional = False

    def _enter(self) -> None:
        self._pane.body.keyboard_home().setFocus()
        self._marks.attend()

    def _follow_list(self, refiltered: bool) -> None:
        ids, query = self._list.model.ids, self._list.catalogue.filter.full_query
        requeried, self._loader.query = self._loader.query != query, query
        if page := self._content.list_page:
            # The digest starts again from its top, while the chronology keeps the reader's place.
            if refiltered or page is self._content.chronology or page.view.verticalScrollBar().value() == 0:
                self._show_list_page(page)
        elif self.sought_message:
            job = partial(listing.find_message, self._paths, self.sought_message)
            self._database.submit(job, partial(self._open_sought, self._index_complete), slot="message")
        elif not ids and (query or self._index_complete) and (refiltered or not self._loader.wanted):
            self._loader.stop()
            self._marks.stop()
            self._content.say(self._why_empty())
        elif ids and self._should_open_first(refiltered):
            self._open(ids[0], self._land, deliberate=False)
        elif requeried:
            self._loader.reopen()
            self._list.point_at(self._loader.wanted)

    def _why_empty(self) -> str:
        catalogue = self._list.catalogue
        if catalogue.undecided:
            return "Looking through the conversations…"
        return "No conversation matches." if self._loader.query else "There are no conversations here."

    def _should_open_first(self, refiltered: bool) -> bool:
        wanted = self._loader.wanted
        if wanted is None or (self._provisional and self._index_complete):
            return True
        return refiltered and bool(self._loader.query or wanted not in self._list.model.ids)

    def _open_sought(self, looked_everywhere: bool, id: str | None) -> None:
        if self.sought_message and (id or looked_everywhere):
            sought, self.sought_message = self.sought_message, None
            if id:
                self._open(id, partial(self._pane.go_to_message, sought))
            else:
                self.told.emit(f"There is no message with the id {sought} here.")
                self._follow_list(False)

    def _open(self, id: str, land: Callable[[], object], *, deliberate: bool = True) -> None:
        def arrive() -> None:
            self._content.present(self._pane)
            land()
            self.positions.watch()
            if deliberate:
                self._marks.attend()

        self._provisional = not (deliberate or self._index_complete)
        self.positions.leave()
        self._marks.stop()
        self._list.point_at(id)
        self._content.expect()
        self._loader.open(id, arrive)

    def _show_list_page(self, page: ListPage) -> None:
        self.positions.leave()
        self._loader.stop()
        self._marks.stop()
        self._list.point_at(None)
        was_shown = self._content.digest.isVisible()
        self._content.present(page)
        digest = self._content.digest
        if not was_shown:
            in_unread = self._list.catalogue.filter.view is ListView.UNREAD
            digest.news.setChecked(in_unread or isinstance(self._pane.reading.focus_choice, Unread))
        page.present(self._list.model.ids, self._loader.options, self._loader.query)

    def _here(self) -> list[Place | ListPage]:
        if page := self._content.list_page:
            return [page]
        return [Place(self._pane.reading.graph.id, self._pane.bookmark())] if self._pane.isVisible() else []

    def _add_to_history(self) -> None:
        if (here := self._here()) != self._history[-1][-1:]:
            self._history[-1] += here
        self._history[1].clear()
