"""Shares the room under a conversation's header between the text and the graph."""

from enum import IntEnum

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from fqgview.gui.common.widgets import Panel, RememberedSplitter, down
from fqgview.gui.conversation.passage import PassagePane
from fqgview.gui.conversation.state import Reading
from fqgview.gui.conversation.text import ThreadText
from fqgview.gui.graph.pane import GraphPane
from fqgview.gui.graph.view import GraphView
from fqgview.gui.page.finder import Finder


class ViewMode(IntEnum):
    """The ways to view a conversation."""

    TEXT = 0
    SUMMARY = 1
    GRAPH = 2


class ConversationBody(RememberedSplitter):
    """The text beside the graph, or either alone. A single message opens with no graph."""

    mode_changed = Signal(int)
    graph_only_changed = Signal(bool)

    def __init__(
        self, reading: Reading, finder: Finder, text: ThreadText, graph: GraphView, passage: PassagePane
    ) -> None:
        page, graph_pane = Panel(down(finder, text)), GraphPane(graph)
        side = RememberedSplitter("side", Qt.Orientation.Vertical, {graph_pane: 520, passage: 480})
        super().__init__("conversation", Qt.Orientation.Horizontal, {page: 1250, side: 950})
        self._reading, self._finder, self._text, self._graph = reading, finder, text, graph
        self._page, self._side, self._graph_pane, self._passage = page, side, graph_pane, passage
        self._graph_wanted = self._has_replies = True
        self.graph_only = False
        self._upright = side.saveState()
        reading.opened.connect(self._begin)
        passage.toggled.connect(self._make_room_for_passage)

    def keyboard_home(self) -> QWidget:
        return self._graph if self.graph_only else self._text.current

    def set_mode(self, mode: ViewMode) -> None:
        had_keyboard = self._text.current.hasFocus()
        if mode is not ViewMode.TEXT and self._finder.isVisible():
            self._finder.dismiss()
        if turns := (mode is ViewMode.GRAPH) != self.graph_only:
            self.graph_only = not self.graph_only
            self._turn_side(wide=self.graph_only)
            self.graph_only_changed.emit(self.graph_only)
        self._show_panes()
        if not self.graph_only:
            self._text.set_summary_only(mode is ViewMode.SUMMARY)
        self.mode_changed.emit(mode)
        if had_keyboard or turns:
            self.keyboard_home().setFocus()

    def show_text(self, *, summary_only: bool) -> None:
        self.set_mode(ViewMode(summary_only))

    def toggle_graph_only(self) -> None:
        self.set_mode(ViewMode(self._text.summary_only) if self.graph_only else ViewMode.GRAPH)

    def toggle_graph(self) -> None:
        self._graph_wanted, self._has_replies = self._graph_pane.isHidden(), True
        self.show_text(summary_only=self._text.summary_only)
        self._text.current.setFocus()

    def remember(self) -> None:
        if self.graph_only:
            self._turn_side(wide=False)
        super().remember()

    def _turn_side(self, *, wide: bool) -> None:
        """With the whole window's width, the passage stands beside the graph and leaves it its height."""
        if wide:
            self._upright = self._side.saveState()
            self._side.setOrientation(Qt.Orientation.Horizontal)
            self._side.setSizes([2000, 1100])
        else:
            self._side.restoreState(self._upright)

    def _begin(self) -> None:
        self._has_replies = len(self._reading.graph.posts) > 1
        self._show_panes()

    def _make_room_for_passage(self, is_open: bool) -> None:
        self._graph.keeps_scale = is_open
        self._show_panes()

    def _show_panes(self) -> None:
        has_graph = self.graph_only or (self._graph_wanted and self._has_replies)
        self._page.setVisible(not self.graph_only)
        self._graph_pane.setVisible(has_graph)
        self._side.setVisible(has_graph or self._passage.is_open)
