"""Shares the room under a conversation's header between the text and the graph."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from fqgview.gui.common.settings import RememberedSplitter
from fqgview.gui.conversation.state import Reading


class ConversationBody(RememberedSplitter):
    """The text beside the graph, or either alone. A single message opens with no graph."""

    graph_only_changed = Signal(bool)

    def __init__(self, reading: Reading, text: QWidget, graph: QWidget, details: QWidget) -> None:
        side = RememberedSplitter("side", Qt.Orientation.Vertical, {graph: 620, details: 380})
        super().__init__("conversation", Qt.Orientation.Horizontal, {text: 1250, side: 950})
        self._reading, self._text, self._side = reading, text, side
        self._graph_wanted = True
        self._has_replies = True
        self.graph_only = False
        self._upright = side.saveState()
        reading.opened.connect(self._begin)

    def toggle_graph(self) -> None:
        self._graph_wanted, self._has_replies = self._side.isHidden(), True
        self.set_graph_only(False)

    def set_graph_only(self, wanted: bool) -> None:
        changed, self.graph_only = wanted != self.graph_only, wanted
        self._text.setVisible(not wanted)
        self._side.setVisible(wanted or (self._graph_wanted and self._has_replies))
        if changed:
            self._turn_side(wide=wanted)
            self.graph_only_changed.emit(wanted)

    def remember(self) -> None:
        if self.graph_only:
            self._turn_side(wide=False)
        super().remember()

    def _turn_side(self, *, wide: bool) -> None:
        """With the whole window's width, the details stand beside the graph and leave it its height."""
        if wide:
            self._upright = self._side.saveState()
            self._side.setOrientation(Qt.Orientation.Horizontal)
            self._side.setSizes([2000, 1100])
        else:
            self._side.restoreState(self._upright)

    def _begin(self) -> None:
        self._has_replies = len(self._reading.graph.posts) > 1
        self.set_graph_only(self.graph_only)
