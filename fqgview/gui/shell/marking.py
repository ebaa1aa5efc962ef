"""The commands of the Mark menu, and bringing the window up to date with what they stored."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from fqgview.gui.background.workers import Worker
from fqgview.gui.conversation.loader import Loader
from fqgview.gui.conversation.marks import ReadMarks
from fqgview.gui.conversation.pane import ConversationPane
from fqgview.gui.mailbox.pane import ListPane
from fqgview.gui.shell.history import UndoHistory
from fqgview.gui.shell.mark_dialogs import NoteDialog, ask_tags, ask_to_mark_read
from fqgview.gui.shell.unsaved import UnsavedNotes
from fqgview.library.model import Flag
from fqgview.library.search.query import DateBound, parse
from fqgview.present.wording import author_name, local
from fqgview.services import marking
from fqgview.services.marking import Done, ThreadMarks
from fqgview.services.serving import Paths
from fqgview.userdata.anchors import lasting_name
from fqgview.userdata.annotations import Annotations, message_keys
from fqgview.userdata.backup import save_marks
from fqgview.userdata.model import WITHHELD_KINDS, Change, MarkKind, UserMark

_MONTH = timedelta(30)
_FILES = "fqgview marks (*.json)"


class Marking(QObject):
    """Marks the selected conversations, people or sentence."""

    changed = Signal()  # Something is stored that was not before.

    def __init__(
        self,
        paths: Paths,
        database: Worker,
        listed: ListPane,
        pane: ConversationPane,
        loader: Loader,
        read_marks: ReadMarks,
    ) -> None:
        super().__init__(pane)
        self._paths, self._database, self._list, self._pane = paths, database, listed, pane
        self._loader, self._read_marks, self._reading = loader, read_marks, pane.reading
        self._unsaved = UnsavedNotes.of(cast(QWidget, self._reading.parent()).window(), database)
        self._located: object = None
        self.history = UndoHistory(self, paths, database, self._unsaved)
        self.history.refused.connect(lambda: self._fetch_thread_marks(with_unread=False))
        self._reading.opened.connect(self._show_unsaved)
        self.history.stored.connect(self._follow)
        self._remark = self.history.remarked.emit
        loader.edited.connect(self.history.run)
        listed.search.saving_toggled.connect(
            lambda query: self.history.run(partial(marking.toggle_saved_search, paths, query))
        )
        listed.people.asked.connect(self.history.change)
        listed.people.remarked.connect(self.history.remarked)
        pane.stray_notes_unwanted.connect(
            lambda: self._annotate("Deleted the notes", self._reading.annotations.without_stray_notes())
        )

    def toggle_read(self) -> None:
        self._read_marks.hold()
        self._on_conversations(marking.set_read)

    def ask_to_mark_all(self) -> None:
        """A search for old mail also lists old threads with new replies, so its date is offered."""
        model, leaves = self._list.model, parse(self._list.catalogue.filter.query).leaves()
        bounds = [leaf.moment for leaf in leaves if isinstance(leaf, DateBound) and leaf.is_upper]
        dates = (local(row.date) for id in model.ids if (row := model.known.get(id)) and row.date)
        day = min(bounds, default=max(dates, default=datetime.now()) - _MONTH).date()
        job = partial(marking.set_read, self._paths, model.ids, True)
        ask_to_mark_read(
            self._list.window(),
            len(model.ids),
            day,
            bool(bounds),
            lambda end: self.history.run(partial(job, end)),
        )

    def star(self) -> None:
        self._on_conversations(marking.toggle_star)

    def mute(self) -> None:
        self._on_conversations(marking.toggle_mute)

    def finish_request(self) -> None:
        self._on_conversations(partial(marking.mark_done, query=self._list.catalogue.filter.full_query))

    def tag(self) -> None:
        def ask(tags: tuple[list[str], list[str]]) -> None:
            retag = partial(marking.retag, self._paths, ids, tags[0])
            ask_tags(self._list.window(), *tags, lambda after: self.history.run(partial(retag, after)))

        if ids := self._conversations():
            self._database.submit(partial(marking.common_tags, self._paths, ids), ask, slot="tags")

    def join(self) -> None:
        if self._list.people.isVisible():
            self._list.people.merge()
        elif len(self._list.view.selected_ids()) > 1:
            self._on_conversations(marking.join)
        else:
            self._remark("To join conversations, select them in the list with Ctrl or Shift.")

    def split(self) -> None:
        if self._list.people.isVisible():
            self._list.people.split()
        elif self._pane.isVisible():
            graph, post = self._reading.graph, self._pane.current_post()
            keys = message_keys(graph, {post, *self._reading.prepared.branches.descendants(post)})
            if 0 < len(keys) < len(message_keys(graph)):
                self.history.run(partial(marking.split, self._paths, keys))
            else:
                self._remark("Go to the reply with which the other conversation begins.")

    def place(self, *, is_pin: bool) -> None:
        """Pin or drop the selected sentence, or take that back."""
        if (sentence := self._sentence()) is None:
            return
        marks, kind = self._reading.annotations, MarkKind.PIN if is_pin else MarkKind.DROP
        change = partial(marks.placing, self._reading.graph, self._paths, sentence)
        if sentence not in (marks.pinned if is_pin else marks.dropped):
            self._annotate("Pinned the sentence" if is_pin else "Dropped the sentence", change(kind))
        elif is_pin and sentence in marks.notes:
            self._remark("A sentence stays pinned while it has a note.")
        else:
            self._annotate("Unpinned the sentence" if is_pin else "Restored the sentence", change(None))

    def withhold(self) -> None:
        """Keep the selected sentence out of all exports, or take that back."""
        if (sentence := self._sentence()) is None:
            return
        marks, graph = self._reading.annotations, self._reading.graph
        if graph.post_of(graph.sentences[sentence]).index in marks.withheld_posts:
            self._remark("Its whole message is withheld.")
        elif sentence not in marks.withheld:
            self._annotate("Withheld the sentence from exports", marks.withholding(graph, sentence))
        elif change := marks.withholding(graph, sentence):
            self._annotate("Released the sentence", change)
        else:
            self._remark(
                "It repeats words that are withheld elsewhere. Search for has:withheld to find them."
            )

    def withhold_message(self) -> None:
        marks, graph = self._reading.annotations, self._reading.graph
        post = graph.posts[self._pane.current_post()]
        verb = "Released" if post.index in marks.withheld_posts else "Withheld"
        self._annotate(f"{verb} the message of {author_name(post)}", marks.withholding_message(graph, post))

    def write_note(self, sentence: int | None = None) -> None:
        if sentence is None and (sentence := self._sentence()) is None:
            return
        # Mail may arrive, and the conversation change, while the note is being written.
        graph, marks = self._reading.graph, self._reading.annotations

        def written(text: str) -> None:
            change = marks.noting(graph, self._paths, sentence, text)
            self._annotate("Saved the note" if change.added else "Deleted the note", change)

        text = graph.sentences[sentence].text
        NoteDialog(self._list.window(), text, marks.notes.get(sentence, ""), written).open()

    def save_to_file(self) -> None:
        if name := QFileDialog.getSaveFileName(self._list, "Save your marks", "marks.json", _FILES)[0]:
            self._database.submit(
                partial(save_marks, Path(name)), lambda _: self._remark("Saved your marks.")
            )

    def load_from_file(self) -> None:
        if name := QFileDialog.getOpenFileName(self._list, "Load marks", "", _FILES)[0]:
            self.history.run(partial(marking.load, self._paths, Path(name)))

    def catch_up(self) -> None:
        """Another window may have changed the marks."""
        self._list.catalogue.refetch()
        self._fetch_thread_marks(with_unread=False)

    def _conversations(self) -> list[str]:
        """Those selected in the list, or else the open one, which may have left it."""
        wanted = self._loader.wanted
        if not (ids := self._list.view.selected_ids() or ([wanted] if wanted else [])):
            self._remark("Select a conversation first.")
        return ids

    def _on_conversations(self, operation: Callable[[Paths, Sequence[str]], Done]) -> None:
        if ids := self._conversations():
            self.history.run(partial(operation, self._paths, ids))

    def _sentence(self) -> int | None:
        if self._reading.sentence is None:
            self._remark("Select a sentence first: click it, or go to it with Left and Right.")
        return self._reading.sentence

    def _annotate(self, description: str, change: Change) -> None:
        """It shows at once, so that the next key acts on what the last one did."""
        reading = self._reading
        kept = [mark for mark in reading.annotations.places if mark not in change.removed]
        located = Annotations.locate(reading.graph, [*kept, *change.added])
        reading.annotate(replace(located, problem=reading.annotations.problem))
        self.history.change(description, change)

    def _follow(self, undo: Change) -> None:
        if undo.touches(MarkKind.JOIN, MarkKind.SPLIT):
            self._loader.follow_changes()
        self._list.reload(moves_on=undo.touches(MarkKind.MUTE, MarkKind.DONE))
        self._fetch_thread_marks(with_unread=any(flag is Flag.READ for flag, _ in undo.flags))
        self.changed.emit()

    def _show_unsaved(self) -> None:
        if self._unsaved.is_waiting:
            self._fetch_thread_marks(with_unread=False)

    def _show_marks(self, stored: list[UserMark]) -> None:
        """Finding them takes a moment in a long thread, so it is done only when something has changed."""
        reading, names = self._reading, set(map(lasting_name, self._reading.prepared.keys))
        marks = [
            mark
            for mark in self._unsaved.laid_over(stored)
            if mark.kind in WITHHELD_KINDS or not names.isdisjoint(mark.messages)
        ]
        shown = list(reading.annotations.places)
        if reading.annotations.problem or (marks != shown and (marks, shown) != self._located):
            reading.annotate(Annotations.locate(reading.graph, marks))
            self._located = marks, list(reading.annotations.places)

    def _fetch_thread_marks(self, with_unread: bool) -> None:
        reading = self._reading
        if not reading.is_open:
            return
        id = reading.graph.id

        def show(found: ThreadMarks) -> None:
            if reading.graph.id != id:
                return
            if self.history.is_idle:
                self._show_marks(found.on_sentences)
            if self.history.is_idle and not self._loader.loading and not found.edits.matches(reading.edits):
                self._loader.reopen()
            if with_unread and found.unread != self._read_marks.unread:
                self._read_marks.follow_store(found.unread)

        job = partial(marking.thread_marks, self._paths, id, reading.prepared.keys)
        self._database.submit(job, show, failed=lambda _: None)  # Opening it has said what is wrong.
