"""Jobs that the user asked for, with a word in a status line while they run and when they are done."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QTimer, Signal

from fqgview.gui.background.workers import Result, Worker
from fqgview.gui.common.widgets import ElidedLabel, Panel, across, announce, button

_LINGER_MS = 4_000


class StatusLine(Panel):
    """Has a worker do each job, says what it is doing, and then briefly how it went."""

    told = Signal(str)

    def __init__(self, worker: Worker) -> None:
        super().__init__(role="news")
        self._worker = worker
        self.label = ElidedLabel()
        self._cancel = button("Cancel", self.cancel, "quiet")
        self.setLayout(across(self.label, None, self._cancel, margins=(14, 4, 6, 4)))
        self._linger = QTimer(self, singleShot=True, interval=_LINGER_MS)
        self._linger.timeout.connect(self.hide)
        self.hide()

    def run(
        self,
        status: str,
        job: Callable[..., Result],
        done: Callable[[Result], object],
        progress: Callable[[Any], object] | None = None,
    ) -> None:
        """`done` must call `finish`, or run another job."""
        self.say(status)
        self._worker.submit(job, done, failed=lambda reason: self.finish("", [reason]), progress=progress)

    def say(self, status: str) -> None:
        self.label.setText(status)
        self._cancel.show()
        self.setVisible(bool(status))
        self._linger.stop()
        announce(self, status)

    def finish(self, status: str, problems: Sequence[str] = ()) -> None:
        self.say(status)
        self._cancel.hide()
        self._linger.start()
        if problems:
            self.told.emit("; ".join(dict.fromkeys(problems)))

    def cancel(self) -> None:
        self._worker.stop()
        self.finish("Cancelled")
