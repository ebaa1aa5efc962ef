"""Has the conversations looked into in the background: first those that the list's query is waiting for."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from fqgview.gui.background.batches import Batches
from fqgview.gui.background.workers import Workers
from fqgview.services import findings, searching
from fqgview.services.serving import Paths

_DELAY_MS = 3_000  # What the user is waiting for goes first.
_REPORT_MS = 500  # Each report has the list searched again.


class BacklogJob(QObject):
    """Works on all cores for a query. Otherwise one reads attachments and finds recovered messages."""

    advanced = Signal()
    read_files = Signal()  # More attachments can be searched.

    def __init__(self, parent: QObject, paths: Paths, workers: Workers) -> None:
        super().__init__(parent)
        self._paths, self._workers, self._batches = paths, workers, Batches("backlog")
        self._spare = workers.analysers[-1]  # For what nobody is waiting for.
        self._query = ""  # The one that is being served.
        self._delay = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._delay.timeout.connect(self._read_files)
        self._report = QTimer(self, singleShot=True, interval=_REPORT_MS)
        self._report.timeout.connect(self.advanced)

    @property
    def left(self) -> int:
        return self._batches.left

    def serve(self, query: str) -> None:
        """The query that is waiting, or "" for none. Mail that arrives meanwhile is done afterwards."""
        if query != self._query:
            self.stop()
            self._query = query
            (self._ask if query else self.schedule)()

    def schedule(self) -> None:
        if not (self._query or self._delay.isActive()):
            self._delay.start()

    def stop(self) -> None:
        self._query = ""
        self._delay.stop()
        self._batches.cancel()
        self._workers.previewer.cancel("backlog ids")
        self._spare.cancel("files")

    def _read_files(self) -> None:
        """The attachments' text comes first. The scan for recovered messages goes on after it."""
        self._batches.cancel()
        job = partial(searching.read_some_files, self._paths)
        self._spare.submit(job, self._files_read, slot="files", failed=lambda _: self._ask())

    def _files_read(self, has_more: bool) -> None:
        self.read_files.emit()
        (self._read_files if has_more else self._ask)()

    def _ask(self) -> None:
        job = partial(findings.backlog, self._paths, self._query)
        self._workers.previewer.submit(job, self._begin, slot="backlog ids", failed=self._give_up)

    def _begin(self, backlog: findings.Backlog) -> None:
        workers = self._workers.analysers if self._query else [self._spare]
        job = partial(findings.find_out_at, self._paths, backlog.needs_analysis)
        self._batches.start(workers, backlog.ids, job, self._worked, lambda _, reason: self._give_up(reason))
        if not backlog.ids:
            if self._query:
                self.serve("")
            else:
                self._workers.release_analysers()
            self.advanced.emit()

    def _worked(self, *_: object) -> None:
        if not self.left:
            self._ask()
        elif not self._report.isActive():
            self._report.start()

    def _give_up(self, reason: str) -> None:
        self._batches.cancel()
        if self._query:
            self._workers.previewer.failed.emit(reason)
