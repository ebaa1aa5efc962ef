"""Stores what the reader has seen of the open conversation, and where they are in it."""

from collections import defaultdict
from functools import partial
from time import monotonic

from PySide6.QtCore import QObject, QTimer, Signal

from fqgview.gui.background.workers import Worker
from fqgview.gui.conversation.pane import ConversationPane
from fqgview.present.focus import new_posts
from fqgview.present.pages.rows import Row, Style
from fqgview.services import marking
from fqgview.services.serving import Paths
from fqgview.userdata.annotations import message_keys
from fqgview.userdata.positions import ScrollPosition, save_position

DWELL_MS = 1_000
_REST_MS = 2_000


class ReadMarks(QObject):
    """A message has been seen once its whole text was on screen for a moment, down to its end.

    Nothing counts until the user has turned to the conversation: not while it has only opened by itself, or
    has gained mail with nobody looking.
    """

    written = Signal()

    def __init__(self, paths: Paths, database: Worker, pane: ConversationPane) -> None:
        super().__init__(pane)
        self._paths, self._database, self._text, self._reading = paths, database, pane.text, pane.reading
        self.unread: frozenset[str] = frozenset()
        self._is_attending = False
        self._held: list[str] = []  # The user has said whether these are read. That stands during the visit.
        self._in_view: set[int] = set()
        self._looked_at = 0.0
        self._seconds: dict[int, float] = defaultdict(float)
        self._ended: set[int] = set()
        self._dwell = QTimer(self, singleShot=True)
        self._dwell.timeout.connect(self._look)
        self._reading.opened.connect(self._begin)
        pane.used.connect(self.attend)
        pane.text.scrolled.connect(self._look)

    def attend(self) -> None:
        self._is_attending = True
        self._look()

    def stop(self) -> None:
        self._is_attending, self._in_view = False, set()
        self._dwell.stop()

    def hold(self) -> None:
        self._held = self._reading.prepared.keys if self._reading.is_open else []

    def mark_read(self) -> None:
        """All of the conversation."""
        self._write(self.unread)

    def follow_store(self, unread: frozenset[str]) -> None:
        """The user has marked the conversation as read or unread, or undone that."""
        self.unread = unread
        self.hold()
        self._reading.set_unread(new_posts(self._reading.graph, unread))

    def _begin(self, same: bool) -> None:
        unread = self._reading.prepared.unread
        if not same or not unread <= self.unread:
            self.stop()
        self.unread, self._held = unread, self._held if same else []
        self._in_view, self._ended = set(), set()
        self._seconds.clear()

    def _look(self) -> None:
        if not (self._is_attending and self.unread):
            return
        now, graph, view = monotonic(), self._reading.graph, self._text.current
        for post in self._in_view:
            self._seconds[post] += now - self._looked_at
        rows = [laid.row for _, _, laid in view.in_view] if view.isVisible() else []
        if self._text.summary_only:
            rows = [row for row in rows if row.post is not None and self._is_whole_in_summary(row.post)]
        self._in_view, self._looked_at = {row.post for row in rows if row.post is not None}, now
        self._ended.update(row.post for row in rows if row.style is Style.END and row.post is not None)
        if self._text.summary_only:
            self._ended.update(row.post for row in rows if row.post is not None and self._ends(row, row.post))
        seen = {post for post in self._ended if 1000 * self._seconds[post] >= DWELL_MS}
        self._write(self.unread.intersection(message_keys(graph, seen)))
        if self._in_view & self._ended - seen and not self._dwell.isActive():
            self._dwell.start(DWELL_MS // 4)

    def _ends(self, row: Row, post: int) -> bool:
        """The summary has no row for the end of a message, so its last sentence stands for that."""
        graph = self._reading.graph
        return any(span.sentence in graph.sentences_of(graph.posts[post])[-1:] for span in row.spans)

    def _is_whole_in_summary(self, post: int) -> bool:
        graph, summary = self._reading.graph, self._reading.summary
        return all(sentence in summary for sentence in graph.sentences_of(graph.posts[post]))

    def _write(self, keys: frozenset[str]) -> None:
        if keys := keys.difference(self._held):
            self.unread -= keys
            job = partial(marking.mark_seen, self._paths, self._reading.graph.id, keys)
            self._database.submit(job, lambda _: self.written.emit())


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
