"""One conversation: header, text, graph and passage, and moving about in them."""

from collections.abc import Container, Mapping
from datetime import date
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from fqgview.gui.common.widgets import down
from fqgview.gui.conversation.bars import FocusBar, StrayNotes
from fqgview.gui.conversation.body import ConversationBody, ViewMode
from fqgview.gui.conversation.header import Header
from fqgview.gui.conversation.legend import Legend
from fqgview.gui.conversation.passage import PassagePane
from fqgview.gui.conversation.state import Reading
from fqgview.gui.conversation.text import ThreadText
from fqgview.gui.graph.view import GraphView
from fqgview.gui.page.finder import Finder
from fqgview.gui.page.view import Target
from fqgview.gui.shell.context_menus import FOR_MESSAGE, FOR_SENTENCE, extend_menu
from fqgview.present.focus import FocusChoice, Unread
from fqgview.present.pages.rows import Command, CommandKind, Destination
from fqgview.userdata.positions import ScrollPosition

_HARDLY_BEGUN = 0.75  # The share of a conversation that is still unread.


class Bookmark(NamedTuple):
    """All that Back needs to restore the view of a conversation."""

    summary_only: bool
    position: ScrollPosition | None
    anchor: str | None  # Of the selected sentence.
    graph_only: bool = False


class ConversationPane(QWidget):
    """Joins the header, text, graph and passage of the open conversation, and moves about in them."""

    commanded = Signal(object)
    leaving_for = Signal(object)  # A `Destination` in another conversation.
    jumping = Signal()  # Back should return to where the reader still is.
    used = Signal()  # The reader did something here.
    stray_notes_unwanted = Signal()

    def __init__(self, reading: Reading, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.reading, self._actions = reading, actions
        self._post: int | None = None  # The last one gone to.
        self._focus_choice: FocusChoice | None = None
        self.text = ThreadText(reading)
        self.finder = Finder(self.text.full)
        self.graph = GraphView(reading)
        self.passage = PassagePane(reading)
        self.legend = Legend(reading, actions)
        self.focus_bar = FocusBar(reading, self.legend, actions, self.current_post)
        self.header = Header(reading, self.legend, self.focus_bar.menu, actions)
        self.body = ConversationBody(reading, self.finder, self.text, self.graph, self.passage)
        self.stray_notes = StrayNotes(reading, self.stray_notes_unwanted.emit)
        layout = down(self.header, self.focus_bar, self.stray_notes, self.body)
        layout.setStretch(3, 1)
        self.setLayout(layout)

        for view in (self.text.full, self.text.summary, self.passage.page):
            view.commanded.connect(self._run_command)
            view.verticalScrollBar().actionTriggered.connect(self.used)
        for moved in self.text.scrolled, self.body.mode_changed:
            moved.connect(lambda: self.graph.follow(self.text.posts_in_view()))
        for view in (self.text.full, self.text.summary):
            view.menu_opening.connect(self._extend_text_menu)
        self.text.full.sentence_chosen.connect(self._sentence_chosen)
        self.graph.chosen.connect(self._cell_chosen)
        self.graph.post_chosen.connect(self._capsule_chosen)
        self.graph.menu_opening.connect(self._extend_graph_menu)
        self.header.slider.slider.valueChanged.connect(self.used)
        self.header.mode.asked.connect(lambda mode: self.body.set_mode(ViewMode(mode)))
        self.body.mode_changed.connect(self.header.show_mode)
        self.text.rearranged.connect(self._find_again)
        reading.opened.connect(self._begin)
        reading.restyled.connect(self._follow_focus)

    def keyboard_panes(self) -> list[QWidget]:
        return [self.text.current, self.graph, self.passage.page]

    def current_post(self) -> int:
        """The post last gone to or clicked, while it is in view, and otherwise the one at the top."""
        in_view = {laid.row.post for _, _, laid in self.text.current.in_view}
        return self._post if self._post is not None and self._post in in_view else self.text.top_post()

    def land(self, left_at: ScrollPosition | None = None) -> None:
        """Open at the search's hit, else at what is in focus or new, else where the reader left off."""
        reading = self.reading
        if (landing := reading.prepared.hits.landing) is not None:
            self._show_sentence(landing)
        elif reading.focus and reading.brief:
            self.text.scroll_to_top()
        elif posts := reading.focus.posts if reading.focus else self._news_beyond(left_at):
            self.text.scroll_to_post(self._first_of(posts))
        elif left_at:
            self.text.return_to(left_at._replace(row=0, pixels=0) if self.text.summary_only else left_at)

    def go_to_brief(self) -> None:
        self.jumping.emit()
        self.body.show_text(summary_only=self.text.summary_only)
        self.text.scroll_to_top()
        self._post = None

    def go_to_sentence(self, sentence: int) -> None:
        self._show_sentence(sentence)
        self.used.emit()

    def go_to_anchor(self, anchor: str) -> None:
        """Without one, the conversation stays at its top."""
        self.body.show_text(summary_only=self.text.summary_only and not anchor)
        if anchor in self.reading.prepared.anchors:
            self.go_to_sentence(self.reading.prepared.anchors.index(anchor))

    def go_to_post(self, post: int) -> None:
        self.body.show_text(summary_only=False)
        self._show_post(post)

    def go_to_message(self, message_id: str) -> None:
        wanted = message_id.strip().removesuffix(">").lower()  # It may be written <id>, id:id or mid:id.
        for post in self.reading.graph.posts:
            own = post.message and post.message.message_id
            if own and wanted.endswith(own.lower()) and wanted[: -len(own)][-1:] in ("", "<", ":"):
                self.go_to_post(post.index)
                return

    def step_message(self, direction: int) -> None:
        focus, order = self.reading.focus, self.text.order[::direction]
        wanted = {row.post for row in self.text.current.rows if not focus or row.post in focus.posts}
        from_brief = direction > 0 and self._post is None and self.text.brief_in_view()
        onward = order if from_brief else order[order.index(self.current_post()) + 1 :]
        if (post := next((post for post in onward if post in wanted), None)) is not None:
            self._show_post(post)

    def go_to_first_unread(self) -> None:
        """In a conversation that is all unread, the brief comes first."""
        if self.reading.new or not self.reading.brief:
            self._show_post(self._first_of(self.reading.unread))

    def go_to_next_unread(self) -> bool:
        unseen, order = self.reading.unread - self.reading.seen, self.text.order
        onward = unseen if self._post is None else unseen.intersection(order[order.index(self._post) + 1 :])
        if onward:
            self._show_post(self._first_of(onward))
        return bool(onward)

    def toggle_mode(self) -> None:
        self.body.show_text(summary_only=not self.text.summary_only)
        self.used.emit()

    def toggle_passage(self) -> None:
        """With nothing selected, it shows the start of the current message."""
        if self.reading.sentence is None:
            self._show_post(self.current_post())
        self.passage.set_open(not self.passage.is_open)

    def toggle_fold(self) -> None:
        post = self.current_post()
        if self.reading.prepared.branches.descendants(post):
            self.reading.set_folded(post, post not in self.reading.folded)

    def begin_find(self) -> None:
        self.body.show_text(summary_only=False)
        self.reading.unfold(self.reading.folded)  # Or Find would miss what they hide.
        self.finder.begin()

    def step_match(self, direction: int) -> None:
        """Through what Find has found or, while that is closed, through the places of the search's words."""
        hits, sentence = sorted(self.reading.prepared.hits.sentences), self.reading.sentence
        if hits and self.finder.isHidden():
            self.go_to_sentence(
                hits[(hits.index(sentence) + direction) % len(hits) if sentence in hits else 0]
            )
        else:
            if self.finder.isHidden():
                self.begin_find()
            self.finder.step(direction)

    def escape(self) -> bool:
        if self.finder.isVisible():
            self.finder.dismiss()
            self.text.mark_search_terms()
        elif self.passage.is_open:
            self.passage.set_open(False)
        elif self.body.graph_only:
            self.body.toggle_graph_only()
        elif self.reading.focus_choice is not None:
            self.reading.set_focus(None)
        else:
            return False
        return True

    def bookmark(self) -> Bookmark:
        sentence = self.reading.sentence
        anchor = None if sentence is None else self.reading.prepared.anchors[sentence]
        return Bookmark(self.text.summary_only, self.text.position(), anchor, self.body.graph_only)

    def return_to(self, bookmark: Bookmark) -> None:
        anchors = self.reading.prepared.anchors
        self.body.show_text(summary_only=bookmark.summary_only)
        self.reading.select(anchors.index(bookmark.anchor) if bookmark.anchor in anchors else None)
        self.text.return_to(bookmark.position)
        if bookmark.graph_only:
            self.body.set_mode(ViewMode.GRAPH)
        self._post = None
        if self.reading.sentence is not None:
            self._note_post(self.reading.sentence)

    def _news_beyond(self, left_at: ScrollPosition | None) -> frozenset[int]:
        """None if the reader passed over some of it, or has hardly begun and still needs the brief."""
        new, posts = self.reading.new, self.reading.graph.posts
        if left_at:
            return (
                frozenset() if any(p.key == left_at.post_key for p in posts[min(new, default=0) :]) else new
            )
        return frozenset() if self.reading.brief and len(new) > _HARDLY_BEGUN * len(posts) else new

    def _show_sentence(self, sentence: int) -> None:
        self.body.show_text(summary_only=False)
        self.reading.select(sentence)
        self.text.reveal(sentence)
        self._note_post(sentence)

    def _show_post(self, post: int) -> None:
        graph = self.reading.graph
        self.reading.select(next(iter(graph.sentences_of(graph.posts[post])), None))
        self.text.scroll_to_post(post)
        self._post = post
        self.used.emit()

    def _note_post(self, sentence: int) -> None:
        graph = self.reading.graph
        self._post = graph.post_of(graph.sentences[sentence]).index

    def _sentence_chosen(self, sentence: int) -> None:
        self._note_post(sentence)
        self.used.emit()

    def _cell_chosen(self, sentence: int) -> None:
        self.jumping.emit()
        if sentence not in self.reading.summary and not self.body.graph_only:
            self.body.show_text(summary_only=False)
        self.reading.select(sentence)
        self.passage.set_open(True)
        self.text.reveal(sentence)
        self._sentence_chosen(sentence)

    def _capsule_chosen(self, post: int) -> None:
        """Where the text is not on show, the passage pane must do."""
        self.jumping.emit()
        if self.body.graph_only:
            self._show_post(post)
            self.passage.set_open(True)
        else:
            self.go_to_post(post)

    def _begin(self) -> None:
        self._post, self._focus_choice = None, self.reading.focus_choice

    def _find_again(self) -> None:
        if self.finder.isVisible():
            self.finder.search(moves_view=False)

    def _first_of(self, posts: Container[int]) -> int:
        return next((post for post in self.text.order if post in posts), 0)

    def _run_command(self, command: Command | Destination) -> None:
        if isinstance(command, Destination):
            self.leaving_for.emit(command)
        elif command.kind in (CommandKind.FOLD, CommandKind.UNFOLD):
            self.reading.set_folded(command.target, command.kind is CommandKind.FOLD)
        else:
            self.commanded.emit(command)

    def _follow_focus(self) -> None:
        reading = self.reading
        if reading.focus_choice != self._focus_choice:
            self._focus_choice = reading.focus_choice
            self.used.emit()
            focus = reading.focus
            if not focus or not focus.sentences:
                return
            if reading.brief and (
                isinstance(reading.focus_choice, Unread | date) or reading.sentence not in focus.sentences
            ):
                self.text.scroll_to_top()
                self._post = None
            elif reading.sentence not in focus.sentences:
                self._post = min(focus.posts)
                self.text.scroll_to_post(self._post)
                self.text.reveal(min(focus.sentences))

    def _extend_text_menu(self, menu: QMenu, target: Target) -> None:
        """A sentence of the brief or of the summary alone is a link to its place."""
        sentence, command = target.sentence, target.hotspot.command if target.hotspot else target.row.command
        is_said = bool(target.row.spans) or target.row.label is not None
        if is_said and isinstance(command, Command) and command.kind is CommandKind.GO_TO_SENTENCE:
            sentence = command.target
        self._post = target.row.post
        if sentence is not None:
            self.reading.select(sentence)
            self._note_post(sentence)
            extend_menu(menu, self._actions, FOR_SENTENCE)
        if target.row.post is not None:
            extend_menu(menu, self._actions, FOR_MESSAGE)

    def _extend_graph_menu(self, menu: QMenu) -> None:
        extend_menu(menu, self._actions, (*FOR_SENTENCE, None, *FOR_MESSAGE))
