"""Decides when the open conversation counts as read.

Reading a summary is reading the thread, so all of it is marked, but only once the user has turned to it: not
when it opened by itself, was passed on the way down the list, or gained mail while nobody was looking.
"""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from fqgview.gui.background.workers import Worker
from fqgview.gui.conversation.pane import ConversationPane
from fqgview.userdata import store

DWELL_MS = 1_000


class ReadMarks(QObject):
    """Marks the open conversation as read a moment after the user has turned to it."""

    written = Signal()

    def __init__(self, database: Worker, pane: ConversationPane) -> None:
        super().__init__(pane)
        self._database, self._reading = database, pane.reading
        self._unread: frozenset[str] = frozenset()
        self._kept_unread = False
        self._dwell = QTimer(self, singleShot=True)
        self._dwell.timeout.connect(self.mark_read)
        self._reading.opened.connect(self._begin)
        pane.used.connect(self.attend)

    def attend(self) -> None:
        if self._unread and not self._dwell.isActive():
            self._dwell.start(DWELL_MS)

    def stop(self) -> None:
        self._dwell.stop()

    def mark_read(self) -> None:
        if self._unread and not self._kept_unread:
            self._write(self._unread, read=True)

    def toggle(self) -> None:
        reading = self._reading
        self._kept_unread = not self._unread
        self._write(frozenset(reading.prepared.keys), read=bool(self._unread))
        reading.set_unread(frozenset(range(len(reading.graph.posts)) if self._unread else ()))

    def all_were_marked(self) -> None:
        self.written.emit()
        if self._reading.is_open and self._unread:
            self.toggle()

    def _begin(self, same: bool) -> None:
        unread = self._reading.prepared.unread
        if not same or not unread <= self._unread:
            self.stop()
        self._unread, self._kept_unread = unread, same and self._kept_unread

    def _write(self, keys: frozenset[str], *, read: bool) -> None:
        self._unread = frozenset() if read else keys
        self._database.submit(partial(store.mark, keys, read), lambda _: self.written.emit())
