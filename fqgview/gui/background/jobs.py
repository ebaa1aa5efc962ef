"""Jobs that the user asked for, with a word in the status line while they run and when they are done."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal

from fqgview.gui.background.workers import Result, Worker


class AnnouncedJobs(QObject):
    """Has a worker do each job, and says how it went."""

    told = Signal(str)
    status = Signal(str, bool)  # With whether the work is over.

    def __init__(self, parent: QObject, worker: Worker) -> None:
        super().__init__(parent)
        self._worker = worker

    def run(self, status: str, job: Callable[[], Result], done: Callable[[Result], object]) -> None:
        """`done` must call `finish`, or run another job."""
        self.status.emit(status, False)
        self._worker.submit(job, done, failed=lambda reason: self.finish("", [reason]))

    def finish(self, status: str, problems: Sequence[str] = ()) -> None:
        self.status.emit(status, True)
        if problems:
            self.told.emit("; ".join(dict.fromkeys(problems)))

    def cancel(self) -> None:
        self._worker.stop()
        self.finish("Cancelled")
