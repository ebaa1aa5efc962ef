"""Keeps notes that could not be stored, as on a full disk, and stores them when it can."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from fqgview.gui.background.workers import Worker
from fqgview.gui.common.widgets import confirm
from fqgview.present.wording import short_line
from fqgview.services import marking
from fqgview.services.marking import Done
from fqgview.services.serving import Paths
from fqgview.text.display import counted
from fqgview.userdata.model import Change, MarkKind, UserMark

RETRY_MS = 3_000


class UnsavedNotes(QObject):
    """It belongs to the window, and so outlasts the closing of a folder. Closing the window asks first."""

    stored = Signal(object)  # What was `Done`.

    def __init__(self, window: QWidget, database: Worker) -> None:
        super().__init__(window)
        self._window, self._database = window, database
        self._changes: list[tuple[Paths, Change]] = []
        # It repeats, since the outcome of a try is never heard if the folder is closed meanwhile.
        self._retry = QTimer(self, interval=RETRY_MS)
        self._retry.timeout.connect(self._try)
        window.installEventFilter(self)

    @classmethod
    def of(cls, window: QWidget, database: Worker) -> "UnsavedNotes":
        return window.findChild(cls) or cls(window, database)

    @property
    def is_waiting(self) -> bool:
        return bool(self._changes)

    def keep(self, paths: Paths, change: Change) -> None:
        self._changes.append((paths, change))
        self._retry.start()

    def laid_over(self, marks: list[UserMark]) -> list[UserMark]:
        """The marks as they will be once all is stored."""
        for _, change in self._changes:
            replaced = {mark.made for mark in (*change.removed, *change.added)}
            marks = [*(mark for mark in marks if mark.made not in replaced), *change.added]
        return marks

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Close or not (notes := self._texts()):
            return False
        event.ignore()
        question = f"{counted(len(notes), 'note')} could not be stored yet. Close all the same?"
        detail = "\n".join(short_line(note) for note in notes[:10])
        confirm(self._window, question, detail, "Copy to the clipboard and close", self._give_up)
        return True

    def _texts(self) -> list[str]:
        return [mark.value for mark in self.laid_over([]) if mark.kind is MarkKind.NOTE]

    def _give_up(self) -> None:
        QApplication.clipboard().setText("\n\n".join(self._texts()))
        self._changes.clear()
        QTimer.singleShot(0, self._window, self._window.close)

    def _try(self) -> None:
        if not self._changes:
            self._retry.stop()
        elif self._database.idle:
            paths, change = self._changes[0]
            job = partial(marking.perform, paths, "Saved the note", change)
            self._database.submit(job, self._succeed, failed=lambda _: None)

    def _succeed(self, done: Done) -> None:
        del self._changes[:1]
        self.stored.emit(done)
        if not self._changes:  # It replaces the warning.
            self._database.failed.emit("Your notes are saved now.")
        self._try()
