"""The open mail: the list beside a conversation or an overview. It only connects the parts."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QWidget

from fqgview.analysis.model import Options
from fqgview.gui.attachments.opening import Attachments
from fqgview.gui.background.workers import Workers
from fqgview.gui.common.settings import settings
from fqgview.gui.common.slider import SummaryLength
from fqgview.gui.common.widgets import Panel, RememberedSplitter, down
from fqgview.gui.conversation.loader import Loader
from fqgview.gui.conversation.marks import ReadMarks
from fqgview.gui.conversation.pane import ConversationPane
from fqgview.gui.conversation.state import Reading
from fqgview.gui.mailbox.catalogue import Catalogue
from fqgview.gui.mailbox.chronology import ChronologyPane
from fqgview.gui.mailbox.digest import DigestPane
from fqgview.gui.mailbox.indexing import Indexing
from fqgview.gui.mailbox.pane import ListPane
from fqgview.gui.mailbox.people import PeoplePane
from fqgview.gui.shell.close_reading import CloseReading
from fqgview.gui.shell.content import ContentStack
from fqgview.gui.shell.dialogs import MethodsDialog, PagesDialog
from fqgview.gui.shell.jobs import StatusLine
from fqgview.gui.shell.marking import Marking
from fqgview.gui.shell.message_actions import MessageActions
from fqgview.gui.shell.navigator import Navigator
from fqgview.gui.shell.sharing import Sharing
from fqgview.gui.shell.welcome import name_of
from fqgview.library.piped import is_piped
from fqgview.paths import resource
from fqgview.present.pages.message import problems_page
from fqgview.present.pages.rows import Command, CommandKind
from fqgview.present.selection import Selection
from fqgview.services import analysing, listing
from fqgview.services.exporting import Exported, ExportedThread
from fqgview.services.serving import Paths
from fqgview.text.display import one_line


class MailView(QWidget):
    """All that the window shows while mail is open."""

    told = Signal(str)
    refused = Signal(str)  # There is no mail to read.
    changed = Signal()  # Something else is on show.

    def __init__(
        self,
        parent: QWidget,
        paths: Paths,
        workers: Workers,
        actions: Mapping[str, QAction],
        message_id: str | None,
    ) -> None:
        super().__init__(parent)
        self.paths, self._workers = paths, workers
        self._piped = any(map(is_piped, paths))
        self.title = "Piped mail" if self._piped else name_of(paths)
        self._contents = listing.Contents([], [], [], [], [])
        self._list_was_shown = True
        self.length = SummaryLength(self)
        self.reading = Reading(self, self.length)
        self.indexing = Indexing(paths, workers.indexer)
        self.catalogue = Catalogue(self, paths, workers)
        self.list = ListPane(
            self.catalogue, self.indexing, PeoplePane(paths, workers.previewer, actions), actions
        )
        self.pane = ConversationPane(self.reading, actions)
        self.attachments = Attachments(self, paths, workers.pictures, self.pane)
        self.digest = DigestPane(paths, workers.previewer, self.length, actions)
        self.chronology = ChronologyPane(paths, workers, actions)
        self.content = ContentStack(self.pane, self.digest, self.chronology)
        self.loader = Loader(paths, workers, self.reading)
        self.marks = ReadMarks(paths, workers.database, self.pane)
        self.marking = Marking(paths, workers.database, self.list, self.pane, self.loader, self.marks)
        self.navigator = Navigator(paths, workers.database, self.list, self.content, self.loader, self.marks)
        self.status = StatusLine(workers.exporter)
        self.sharing = Sharing(self, self.status, self._exported)
        self.message = MessageActions(paths, self.pane, self.status)
        self.close_reading = CloseReading(paths, workers)
        right = Panel(down(self.content, self.status, self.close_reading))
        panes: dict[QWidget, int] = {self.list: 260, right: 900}
        splitter = RememberedSplitter("window", Qt.Orientation.Horizontal, panes)
        splitter.setStretchFactor(1, 1)
        self.setLayout(down(splitter))
        self.content.add_pages()
        self._connect()
        self._name_summarizer()
        self.navigator.sought_message = message_id
        self.indexing.refresh()
        workers.analysis.start()
        # Building all this took long enough: the window answers before another process is started.
        self._first_listing = QTimer(self, singleShot=True)
        self._first_listing.timeout.connect(self._reload)
        self._first_listing.start()

    def leave(self) -> None:
        self._first_listing.stop()
        self.indexing.stop()
        self.navigator.positions.leave()
        self.loader.stop()
        self.marks.stop()
        self.marking.history.stop()
        self.close_reading.cancel()
        self.length.remember()
        for splitter in self.findChildren(RememberedSplitter):
            splitter.remember()
        for worker in self._workers.all:
            worker.disown()

    def escape(self) -> None:
        if self.list.people.isVisible():
            self.list.leave_people()
        elif self.list.search.hasFocus():
            self.list.search.clear()
            self.list.view.setFocus()
        elif not (self.pane.isVisible() and self.pane.escape()):
            self.list.search.clear()

    def toggle_list(self) -> None:
        self.list.setVisible(self.list.isHidden())
        (self.list.view if self.list.isVisible() else self.content.keyboard_home()).setFocus()

    def step_length(self, direction: int) -> None:
        (self.digest if self.digest.isVisible() else self.pane.header).slider.step(direction)

    def step_pane(self, direction: int) -> None:
        panes: list[QWidget] = [
            self.list.view,
            self.list.people.tree,
            self.digest.view,
            self.chronology.view,
            *self.pane.keyboard_panes(),
        ]
        shown = [pane for pane in panes if pane.isVisible()] or [self.content.placeholder]
        focused = QApplication.focusWidget()
        at = next((i for i, pane in enumerate(shown) if pane is focused), -1)
        shown[(at + direction) % len(shown)].setFocus(Qt.FocusReason.TabFocusReason)

    def show_problems(self) -> None:
        title = "What could not be read"
        PagesDialog(self, title, {title: problems_page(self._contents.problems)}).show()

    def use_summarizer(self, name: str) -> None:
        self._use_methods(replace(self.loader.options, summarizer=name))

    def choose_methods(self) -> None:
        dialog = MethodsDialog(self, self.loader.options, self._use_methods)
        self._workers.analysis.submit(analysing.describe_methods, dialog.describe, slot="methods")
        dialog.finished.connect(lambda: self._workers.analysis.cancel("methods"))
        dialog.open()

    def focus_on_news(self) -> None:
        if self.digest.isVisible():
            self.digest.news.click()
        else:
            self.pane.focus_bar.on_new()

    def _connect(self) -> None:
        self.indexing.listed.connect(self._reload)
        self.indexing.finished.connect(self._indexed)
        self.indexing.failed.connect(self._indexing_failed)
        self.marks.written.connect(self.catalogue.refetch)
        self.content.currentChanged.connect(self.changed)
        for remarked in (self.navigator.remarked, self.marking.history.remarked):
            remarked.connect(self.status.finish)
        self.marking.changed.connect(self._list_contents)
        self.marking.changed.connect(self.digest.expire)
        for source in (
            self.loader,
            self.digest,
            self.chronology,
            self.status,
            self.navigator,
            self.close_reading,
        ):
            source.told.connect(self.told)
        self.pane.body.graph_only_changed.connect(self._make_room_for_graph)
        self.content.currentChanged.connect(self._leave_graph_only)
        self.pane.commanded.connect(self._run_command)
        self.close_reading.read.connect(self._show_close_reading)

    def _show_close_reading(self, id: str) -> None:
        """Without an id, the readings of all conversations have changed."""
        (self.catalogue.reload if id else self.catalogue.forget_previews)()
        self.digest.expire()
        self.chronology.expire(id)
        if id in ("", self.loader.wanted):
            self.loader.reopen()

    def _reload(self) -> None:
        self.list.reload(moves_on=False)
        self._list_contents()
        self.loader.follow_changes()
        self.marking.catch_up()
        self.digest.expire()

    def _list_contents(self) -> None:
        self._workers.database.submit(
            partial(listing.contents, self.paths), self._show_contents, slot="contents"
        )

    def _show_contents(self, contents: listing.Contents) -> None:
        for problem in sorted(map(str, set(contents.problems).difference(self._contents.problems))):
            print(f"fqgview: not read: {one_line(problem)}", file=sys.stderr)
        for warning in set(contents.warnings).difference(self._contents.warnings):
            self.told.emit(warning)
        self._contents = contents
        self.list.show_contents(contents)

    def _indexed(self) -> None:
        if not self._piped and self.paths != (resource("demo"),):
            settings().add_recent(self.paths)
        self.navigator.index_is_complete()

    def _indexing_failed(self, reason: str) -> None:
        (self.told if self.indexing.complete or self.list.model.ids else self.refused).emit(reason)

    def _use_methods(self, options: Options) -> None:
        self.loader.use(options)
        self._name_summarizer()
        if page := self.content.list_page:
            page.present(self.list.model.ids, options, self.loader.query)

    def _name_summarizer(self) -> None:
        for slider in (self.pane.header.slider, self.digest.slider):
            slider.name_summarizer(self.loader.options.summarizer)

    def _make_room_for_graph(self, graph_only: bool) -> None:
        if graph_only:
            self._list_was_shown = self.list.isVisible()
        self.list.setVisible(not graph_only and (self._list_was_shown or self.list.isVisible()))

    def _leave_graph_only(self) -> None:
        """The digest has no switch that would bring the list back."""
        if self.pane.body.graph_only and self.content.list_page:
            self.pane.body.toggle_graph_only()

    def _exported(self) -> Exported:
        if page := self.content.list_page:
            return page.shown
        reading = self.reading
        selection = Selection(
            reading.analysis,
            frozenset(reading.summary.sentences()),
            reading.focus,
            query=self.loader.query,
            annotations=reading.annotations,
        )
        return ExportedThread(self.paths, selection)

    def _run_command(self, command: Command) -> None:
        if command.kind is CommandKind.SHOW_MESSAGE:
            self.message.show_source(command.target)
        elif command.kind is CommandKind.SAVE_ATTACHMENT:
            self.message.save_attachment(command.target, command.attachment)
        elif command.kind in (CommandKind.PREVIEW_ATTACHMENT, CommandKind.OPEN_ATTACHMENT):
            self.attachments.run(command)
        elif command.kind is CommandKind.EDIT_NOTE:
            self.marking.write_note(command.target)
        else:
            self.navigator.jump(command)
