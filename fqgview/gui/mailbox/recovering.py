"""Has every conversation's recovered messages found in the background, and what a query needs first."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from fqgview.gui.background.workers import Worker
from fqgview.services.learning import learn_some
from fqgview.services.serving import Paths

_DELAY_MS = 3_000  # What the user is waiting for goes first.
_LOWEST_PRIORITY = 19


class RecoveryJob(QObject):
    """Runs in a process of its own, which ends when nothing is left."""

    advanced = Signal()

    def __init__(self, parent: QObject, paths: Paths) -> None:
        super().__init__(parent)
        self._paths, self._worker = paths, Worker(_LOWEST_PRIORITY)
        self.query = ""  # The conversations that could match it are done first.
        self.left = 0
        self._is_outdated = False
        self._delay = QTimer(self, singleShot=True)
        self._delay.timeout.connect(self._work)

    def start(self, *, at_once: bool = False) -> None:
        self._is_outdated = True
        if self._worker.idle and (at_once or not self._delay.isActive()):
            self._delay.start(0 if at_once else _DELAY_MS)

    def stop(self) -> None:
        self._delay.stop()
        self._worker.stop()
        self._worker.join()
        self.left = 0

    def _work(self) -> None:
        self._is_outdated = False
        job = partial(learn_some, self._paths, self.query)
        # A failure of the index is reported by the list's own jobs.
        self._worker.submit(job, self._worked, slot="recover", failed=lambda _: self.stop())

    def _worked(self, left: int) -> None:
        self.left = left
        if left or self._is_outdated:
            self._work()
        else:
            self._worker.stop()
        self.advanced.emit()
