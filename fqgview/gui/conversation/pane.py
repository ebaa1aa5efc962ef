"""One conversation: header, text, graph and details, and moving about in them."""

from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from fqgview.gui.common.settings import RememberedSplitter
from fqgview.gui.common.widgets import Panel, down
from fqgview.gui.conversation.details import Details
from fqgview.gui.conversation.focus_bar import FocusBar
from fqgview.gui.conversation.header import Header
from fqgview.gui.conversation.legend import Legend
from fqgview.gui.conversation.state import Reading
from fqgview.gui.conversation.text import ScrollPosition, ThreadText
from fqgview.gui.graph.view import GraphView
from fqgview.gui.page.finder import Finder
from fqgview.gui.page.view import PageView
from fqgview.present.focus import FocusChoice
from fqgview.present.pages.rows import Row


class Bookmark(NamedTuple):
    """All that Back needs to restore the view of a conversation."""

    summary_only: bool
    position: ScrollPosition | None
    anchor: str | None  # Of the selected sentence.


class ConversationPane(QWidget):
    """Joins the header, text, graph and details of the open conversation, and moves about in them."""

    commanded = Signal(object)
    jumping = Signal()  # Back should return to where the reader still is.
    used = Signal()  # The reader did something here.

    def __init__(self, reading: Reading, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.reading, self._actions = reading, actions
        self._post: int | None = None  # The last one gone to.
        self._focus_choice: FocusChoice | None = None
        self.text = ThreadText(reading)
        self.finder = Finder(self.text.full)
        self.graph = GraphView(reading)
        self.details = Details(reading)
        self.legend = Legend(reading, actions)
        self.focus_bar = FocusBar(reading, self.legend, actions, self.current_post)
        self.header = Header(reading, self.legend, self.focus_bar.menu, actions, self.set_summary_only)
        self.side = RememberedSplitter("side", Qt.Orientation.Vertical, {self.graph: 560, self.details: 440})
        panes = {Panel(down(self.finder, self.text)): 1050, self.side: 950}
        body = RememberedSplitter("conversation", Qt.Orientation.Horizontal, panes)
        layout = down(self.header, self.focus_bar, body)
        layout.setStretch(2, 1)
        self.setLayout(layout)

        for view in (self.text.full, self.text.summary, *self.details.views):
            view.commanded.connect(self.commanded)
            view.verticalScrollBar().actionTriggered.connect(self.used)
        self.text.scrolled.connect(lambda: self.graph.follow(self.text.fragments_in_view()))
        self.text.full.menu_opening.connect(self._extend_text_menu)
        self.text.full.sentence_chosen.connect(self._sentence_chosen)
        self.graph.chosen.connect(self._node_chosen)
        self.graph.menu_opening.connect(self._add_focus_actions)
        self.header.slider.slider.valueChanged.connect(self.used)
        reading.opened.connect(self._begin)
        reading.restyled.connect(self._follow_focus)

    def keyboard_panes(self) -> list[QWidget]:
        return [self.text.current, self.graph, *self.details.views]

    def current_post(self) -> int:
        """The post last gone to or clicked, while it is in view, and otherwise the one at the top."""
        in_view = {laid.row.post for _, _, laid in self.text.current.in_view}
        return self._post if self._post is not None and self._post in in_view else self.text.top_post()

    def land(self) -> None:
        """Go where a reader of the newly opened conversation wants to be."""
        reading = self.reading
        if (landing := reading.prepared.hits.landing) is not None:
            self._show_sentence(landing)
            self.details.setCurrentWidget(self.details.selection)
        elif posts := reading.focus.posts if reading.focus else reading.new:
            self.text.scroll_to_post(min(posts))
            self.graph.reveal_post(min(posts))

    def go_to_sentence(self, sentence: int) -> None:
        self._show_sentence(sentence)
        self.used.emit()

    def go_to_anchor(self, anchor: str) -> None:
        self.set_summary_only(False)
        if anchor in self.reading.prepared.anchors:
            self.go_to_sentence(self.reading.prepared.anchors.index(anchor))

    def go_to_post(self, post: int) -> None:
        self.set_summary_only(False)
        self._show_post(post)

    def go_to_message(self, message_id: str) -> None:
        wanted = message_id.strip().removesuffix(">").lower()  # It may be written <id>, id:id or mid:id.
        for post in self.reading.graph.posts:
            own = post.message and post.message.message_id
            if own and wanted.endswith(own.lower()) and wanted[: -len(own)][-1:] in ("", "<", ":"):
                self.go_to_post(post.index)
                return

    def step_message(self, direction: int) -> None:
        focus, current = self.reading.focus, self.current_post()
        on_page = {row.post for row in self.text.current.rows if row.post is not None}
        posts = sorted(on_page & focus.posts if focus else on_page, reverse=direction < 0)
        if (onward := next((p for p in posts if (p - current) * direction > 0), None)) is not None:
            self._show_post(onward)

    def go_to_first_unread(self) -> None:
        self._show_post(min(self.reading.unread, default=0))

    def go_to_next_unread(self) -> bool:
        unseen = self.reading.unread - self.reading.seen
        onward = [post for post in unseen if self._post is None or post > self._post]
        if onward:
            self._show_post(min(onward))
        return bool(onward)

    def set_summary_only(self, wanted: bool) -> None:
        had_keyboard = self.text.current.hasFocus()
        if wanted and self.finder.isVisible():
            self.finder.dismiss()
        self.text.set_summary_only(wanted)
        self.header.mode.set(wanted)
        if had_keyboard:
            self.text.current.setFocus()

    def toggle_mode(self) -> None:
        self.set_summary_only(not self.text.summary_only)
        self.used.emit()

    def toggle_graph(self) -> None:
        self.side.setVisible(self.side.isHidden())
        self.text.current.setFocus()

    def show_details(self, view: PageView) -> None:
        self.side.show()
        self.details.turn_to(view)

    def begin_find(self) -> None:
        self.set_summary_only(False)
        self.finder.begin()

    def step_match(self, direction: int) -> None:
        """Through what Find has found or, while that is closed, through the places of the search's words."""
        hits, sentence = sorted(self.reading.prepared.hits.sentences), self.reading.sentence
        if hits and self.finder.isHidden():
            self.go_to_sentence(
                hits[(hits.index(sentence) + direction) % len(hits) if sentence in hits else 0]
            )
        else:
            self.set_summary_only(False)
            self.finder.step(direction)

    def escape(self) -> bool:
        if self.finder.isVisible():
            self.finder.dismiss()
            self.text.mark_search_terms()
        elif self.reading.focus_choice is not None:
            self.reading.set_focus(None)
        else:
            return False
        return True

    def bookmark(self) -> Bookmark:
        sentence = self.reading.sentence
        anchor = None if sentence is None else self.reading.prepared.anchors[sentence]
        return Bookmark(self.text.summary_only, self.text.position(), anchor)

    def return_to(self, bookmark: Bookmark) -> None:
        anchors = self.reading.prepared.anchors
        self.set_summary_only(bookmark.summary_only)
        self.reading.select(anchors.index(bookmark.anchor) if bookmark.anchor in anchors else None)
        self.text.return_to(bookmark.position)
        self._post = None
        if self.reading.sentence is not None:
            self._note_post(self.reading.sentence)

    def _show_sentence(self, sentence: int) -> None:
        self.set_summary_only(False)
        self.reading.select(sentence)
        self.text.reveal(sentence)
        self._note_post(sentence)

    def _show_post(self, post: int) -> None:
        graph = self.reading.graph
        fragments = graph.posts[post].fragments
        self.reading.select(graph.fragments[fragments[0]].sentences[0] if fragments else None)
        self.text.scroll_to_post(post)
        self._post = post
        self.used.emit()

    def _note_post(self, sentence: int) -> None:
        graph = self.reading.graph
        self._post = graph.post_of(graph.sentences[sentence]).index

    def _sentence_chosen(self, sentence: int) -> None:
        self._note_post(sentence)
        self.details.setCurrentWidget(self.details.selection)
        self.used.emit()

    def _node_chosen(self, fragment: int) -> None:
        reading = self.reading
        self.jumping.emit()
        best = min(reading.graph.fragments[fragment].sentences, key=reading.summary.place.__getitem__)
        if best not in reading.summary:
            self.set_summary_only(False)
        reading.select(best)
        self.text.reveal(best)
        self._sentence_chosen(best)

    def _begin(self, same: bool) -> None:
        self._post, self._focus_choice = None, self.reading.focus_choice
        if self.finder.isVisible():
            self.finder.search(moves_view=False)

    def _follow_focus(self) -> None:
        reading = self.reading
        if reading.focus_choice != self._focus_choice:
            self._focus_choice = reading.focus_choice
            self.used.emit()
            if reading.focus and reading.focus.sentences and reading.sentence not in reading.focus.sentences:
                self.text.scroll_to_post(post := min(reading.focus.posts))
                self.text.reveal(min(reading.focus.sentences))
                self._post = post

    def _extend_text_menu(self, menu: QMenu, row: Row) -> None:
        self._post = row.post
        if row.spans:
            self._add_focus_actions(menu)
        else:
            menu.addActions([self._actions["focus-person"], self._actions["source"]])

    def _add_focus_actions(self, menu: QMenu) -> None:
        menu.addSeparator()
        menu.addActions([self._actions[id] for id in ("focus-person", "focus-topic", "focus-branch")])
        menu.addSeparator()
        menu.addAction(self._actions["source"])
