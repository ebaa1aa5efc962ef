"""Remembers where the reader is in each conversation, for the next visit and the next start."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from fqgview.gui.background.workers import Worker
from fqgview.gui.conversation.pane import ConversationPane
from fqgview.services.serving import Paths
from fqgview.userdata.positions import ScrollPosition, save_position

_REST_MS = 2_000


class PositionKeeper(QObject):
    """Saves the position when scrolling has come to rest, and before the conversation is left.

    Where a conversation opens, as at a search hit, is not saved until the reader moves on from there.
    """

    def __init__(self, paths: Paths, database: Worker, pane: ConversationPane) -> None:
        super().__init__(pane)
        self._paths, self._database, self._pane = paths, database, pane
        self._recent: dict[str, ScrollPosition | None] = {}  # By conversation. The store may lag behind.
        self._known: ScrollPosition | None = None
        self._watching = False
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self._save)
        pane.text.scrolled.connect(self._rest.start)

    def left_at(self) -> ScrollPosition | None:
        """In the conversation that has just been opened."""
        thread = self._pane.reading.prepared
        return self._recent.get(thread.graph.id, thread.left_at)

    def watch(self) -> None:
        self._watching, self._known = True, self._position()

    def leave(self) -> None:
        self._save()
        self._watching = False

    def _save(self) -> None:
        self._rest.stop()
        if self._watching and (position := self._position()) != self._known:
            graph = self._pane.reading.graph
            self._known = self._recent[graph.id] = position
            self._database.submit(
                partial(save_position, [post.key for post in graph.posts], self._paths, position)
            )

    def _position(self) -> ScrollPosition | None:
        text = self._pane.text
        position = text.closed_position()
        if not position or not position.post_key or not text.current.verticalScrollBar().value():
            return None
        # The summary's rows depend on the slider, so there only the message is worth keeping.
        return ScrollPosition(position.post_key, 0, 0) if text.summary_only else position
