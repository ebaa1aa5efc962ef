"""Keeps the index of the open folders up to date, and shows how far it has got."""

from functools import partial
from time import monotonic

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar

from fqgview.gui.background.workers import Worker
from fqgview.gui.common.widgets import ElidedLabel, Panel, across, button, down
from fqgview.gui.mailbox.watching import FolderWatcher
from fqgview.library.model import Progress
from fqgview.services import listing
from fqgview.services.serving import Paths
from fqgview.text.display import counted

POLL_MS = 2_000  # Only where the system does not report changes.
# Polling takes at most this share of the time, however large the folder.
_POLL_SHARE = 0.05
_QUIET_SECONDS = 0.5


class Indexing(Panel):
    """Refreshes the index when the watcher reports a change, with a progress bar if that takes a while."""

    listed = Signal()  # The index has other conversations than before.
    finished = Signal()  # The first pass is over.
    updated = Signal()  # A pass that changed something is over.
    stopped = Signal()
    failed = Signal(str)

    def __init__(self, paths: Paths, worker: Worker) -> None:
        super().__init__()
        self._paths, self._worker = paths, worker
        self.complete = False
        self.running = False
        self._started = 0.0
        self._last_failure = ""
        self._version = 0
        self._has_looked = False  # The refresh under way, or the last, has begun to look at the files.
        self._must_look_everywhere = True
        self.watcher = FolderWatcher(self, paths)
        self.watcher.changed.connect(self._catch_up)
        self.watcher.started.connect(self._watching_began)
        self.label = ElidedLabel(role="muted")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Indexing progress")
        self.cancel_button = button("Cancel", self.cancel, "quiet")
        self.resume_button = button("Resume", self.refresh, "quiet")
        controls = across(self.label, None, self.cancel_button, self.resume_button)
        self.setLayout(down(controls, self.bar, margins=(12, 2, 8, 6)))
        self._poll = QTimer(self, singleShot=True)
        self._poll.timeout.connect(self._catch_up)

    def refresh(self) -> None:
        """Look at every file, as soon as what is under way is done."""
        self._must_look_everywhere = True
        self._catch_up()

    def _catch_up(self) -> None:
        if self.running:
            return
        self._poll.stop()
        self.watcher.start()
        places = self.watcher.take()
        is_everywhere = self._must_look_everywhere or not self.watcher.is_complete
        if places == [] and not is_everywhere:
            return
        self._must_look_everywhere = self._has_looked = False
        self._set_running(True)
        self._started = monotonic()
        self.label.setText("Looking for mail…")
        self.bar.setRange(0, 0)
        self.setVisible(not self.complete)
        job = partial(listing.refresh, self._paths, None if is_everywhere else places)
        self._worker.submit(job, self._done, slot="refresh", failed=self._fail, progress=self._advance)

    def cancel(self) -> None:
        self.stop()
        self._show_stopped()
        self.listed.emit()

    def stop(self) -> None:
        self._poll.stop()
        self.watcher.stop()
        self.stopped.emit()
        self._must_look_everywhere = True
        if self.running:
            self._worker.stop()
        self._set_running(False)

    def _watching_began(self) -> None:
        if self._has_looked and self.watcher.is_complete:
            self.refresh()

    def _advance(self, progress: Progress) -> None:
        self._has_looked = True
        if progress.total and monotonic() - self._started > _QUIET_SECONDS:
            self.label.setText(f"Indexing: {counted(progress.messages, 'message')}")
            self.bar.setRange(0, 1000)
            self.bar.setValue(1000 * progress.done // progress.total)
            self.show()
        if progress.listed:
            self.listed.emit()

    def _done(self, refreshed: listing.Refreshed) -> None:
        first, self.complete, self._last_failure = not self.complete, True, ""
        changed, self._version = refreshed.version != self._version, refreshed.version
        if not refreshed.is_available:  # A watch ends with its folder, so it is set again after each poll.
            self.watcher.stop()
        self._rest(0 if changed else monotonic() - self._started)
        if changed:
            self.listed.emit()
            self.updated.emit()
        if first:
            self.finished.emit()

    def _fail(self, reason: str) -> None:
        self.watcher.stop()
        self._version = 0
        self._rest(monotonic() - self._started)
        if not self.complete:
            self._show_stopped()
        if reason != self._last_failure:
            self._last_failure = reason
            self.listed.emit()
            self.failed.emit(reason)

    def _show_stopped(self) -> None:
        self.label.setText("Stopped: some mail is missing")
        self.show()

    def _rest(self, seconds_taken: float) -> None:
        self._set_running(False)
        self.hide()
        if not self.watcher.is_complete:
            self._poll.start(max(POLL_MS, round(1000 * seconds_taken / _POLL_SHARE)))
        elif self.watcher.has_changes or self._must_look_everywhere:
            self._poll.start(0)

    def _set_running(self, running: bool) -> None:
        self.running = running
        self.bar.setVisible(running)
        self.cancel_button.setVisible(running)
        self.resume_button.setVisible(not running)
