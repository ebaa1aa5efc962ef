"""Runs jobs in other processes, where CPU-bound Python cannot hold up the window."""

import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from queue import SimpleQueue
from time import monotonic, sleep
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from fqgview.gui.background.faults import log
from fqgview.processes import cores
from fqgview.services.analysing import preload_engine
from fqgview.services.serving import Failure, Report, serve

Result = TypeVar("Result")

# Starting afresh costs about this much, so a job that nobody waits for may run as long.
_GRACE_MS = 1500
_MOST_ANALYSERS = 4
_CLOSING_SECONDS = 2
_SAVING_SECONDS = 35  # Longer than the store of the user's marks waits for another window.


@dataclass(slots=True)
class _Request:
    job: Callable[..., Any]
    done: Callable[[Any], object] | None = None
    failed: Callable[[str], object] | None = None
    progress: Callable[[Any], object] | None = None
    slot: str = ""
    stale: bool = False


class _Process:
    """A worker process, and the thread that pickles for it and waits for it."""

    def __init__(self, niceness: int, deliver: Callable[["_Process", object], None]) -> None:
        self.requests: SimpleQueue[_Request | None] = SimpleQueue()
        self.busy = False
        self._deliver = deliver
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        self.process = context.Process(target=serve, args=(theirs,))
        self.process.start()
        if hasattr(os, "setpriority") and self.process.pid:  # From here, so that it holds during its imports.
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self.process.pid, os.nice(0) + niceness)
        theirs.close()
        self._thread = threading.Thread(target=self._relay, daemon=True)
        self._thread.start()

    def kill(self) -> None:
        self.process.kill()
        self.requests.put(None)

    def join(self) -> None:
        self.process.join()
        self._thread.join(_CLOSING_SECONDS)

    def _relay(self) -> None:
        with self._connection:
            while request := self.requests.get():
                try:
                    self._connection.send((request.job, request.progress is not None))
                    while isinstance(answer := self._connection.recv(), Report):
                        self._deliver(self, answer)
                except Exception as error:
                    answer = _Crash("a background process crashed", repr(error))
                self.busy = False
                self._deliver(self, answer)


class _Crash(Failure):
    pass


class Worker(QObject):
    """Does one job at a time, and calls back in the window's thread. Its process starts when first needed."""

    failed = Signal(str)
    _arrived = Signal(object)

    def __init__(self, niceness: int, first_job: Callable[[], None] | None = None) -> None:
        super().__init__()
        self._niceness, self._first_job = niceness, first_job
        self._process: _Process | None = None
        self._killed: list[_Process] = []
        self._waiting: deque[_Request] = deque()
        self._running: _Request | None = None
        self._arrived.connect(self._receive, Qt.ConnectionType.QueuedConnection)
        self._grace = QTimer(self, singleShot=True, interval=_GRACE_MS)
        self._grace.timeout.connect(self._abandon)

    @property
    def idle(self) -> bool:
        return self._running is None

    @property
    def pid(self) -> int | None:
        return self._process.process.pid if self._process else None

    def submit(
        self,
        job: Callable[..., Result],
        done: Callable[[Result], object] | None = None,
        *,
        slot: str = "",
        failed: Callable[[str], object] | None = None,
        progress: Callable[[Any], object] | None = None,
    ) -> None:
        """A job replaces any earlier one in its slot. One without a slot is never dropped."""
        if slot:
            self.cancel(slot)
        self._waiting.append(_Request(job, done, failed, progress, slot))
        self._advance()

    def start(self) -> None:
        if self._process is None:
            self._process = _Process(self._niceness, self._deliver)
            if self._first_job:
                self._waiting.appendleft(_Request(self._first_job))
                self._advance()

    def cancel(self, slot: str) -> None:
        self._waiting = deque(request for request in self._waiting if request.slot != slot)
        if self._running and self._running.slot == slot and not self._running.stale:
            self._running.stale = True
            self._grace.start()

    def disown(self) -> None:
        """Call nobody back for the jobs given so far."""
        for request in [*self._waiting, *filter(None, [self._running])]:
            if request.slot:
                self.cancel(request.slot)
            request.stale = True

    def stop(self) -> None:
        self._waiting.clear()
        self._abandon()

    def finish(self) -> None:
        """Wait for the jobs that may not be dropped, and stop."""
        self.disown()
        if self._running and self._running.slot:
            self._abandon()
        deadline = monotonic() + _SAVING_SECONDS
        while (self._waiting or (self._running and not self._running.slot)) and monotonic() < deadline:
            if self._process and self._process.busy:
                sleep(0.005)
            else:
                self._running = None
                self._advance()
        self.stop()

    def join(self) -> None:
        while self._killed:
            self._killed.pop().join()

    def _deliver(self, process: _Process, answer: object) -> None:
        with suppress(RuntimeError):  # The application has gone.
            self._arrived.emit((process, answer))

    def _abandon(self) -> None:
        self._grace.stop()
        if self._process:
            self._process.kill()
            self._killed = [self._process, *(old for old in self._killed if old.process.is_alive())]
        self._process = self._running = None
        self._advance()

    def _advance(self) -> None:
        if self._waiting and self.idle and self._process and not self._process.process.is_alive():
            # It ended between jobs, as when memory runs short. The next job is not to blame.
            self._process.kill()
            self._process = None
        if self._waiting:
            self.start()
        if self._process and self._waiting and self._running is None:
            self._running = self._waiting.popleft()
            self._process.busy = True
            self._process.requests.put(self._running)

    def _receive(self, arrival: tuple[_Process, object]) -> None:
        (process, answer), request = arrival, self._running
        if process is not self._process or request is None:
            return
        if isinstance(answer, Report):
            if request.progress and not request.stale:
                request.progress(answer.value)
            return
        self._grace.stop()
        self._running = None
        if isinstance(answer, _Crash):
            if request.job is self._first_job:  # Starting again would only crash again.
                self._first_job = None
            self._abandon()
        self._advance()
        if isinstance(answer, Failure):
            message = log(answer.message, answer.trace) if answer.trace else answer.message
            if not request.stale:
                (request.failed or self.failed.emit)(message)
        elif request.done and not request.stale:
            request.done(answer)


class Workers:
    """The window's worker processes. Each kind of work has its own, so that none waits for another."""

    def __init__(self) -> None:
        self.database = Worker(2)  # Quick questions to the index, and all writing of user data.
        self.analysis = Worker(4, preload_engine)  # The conversation that the user is waiting for.
        self.indexer = Worker(8)
        # They share the conversations of a view, the digest or the chronology. The user waits for those, so
        # a much lower priority would leave them no time on a busy machine.
        self.analysers = [Worker(5) for _ in range(min(max(cores(), 2), _MOST_ANALYSERS))]
        self.previewer = self.analysers[0]  # It also makes the list's previews.
        self.exporter = Worker(5)
        self.pictures = Worker(5)  # Reads attachments and decodes pictures.
        self.reader = Worker(5)  # Waits for a language model.
        self.all = (
            self.database,
            self.analysis,
            self.indexer,
            *self.analysers,
            self.exporter,
            self.pictures,
            self.reader,
        )

    def release_analysers(self) -> None:
        """End the processes of those that are idle, for the sake of their memory. The previewer stays."""
        for worker in self.analysers[1:]:
            if worker.idle:
                worker.stop()

    def stop(self) -> None:
        for worker in self.all[1:]:
            worker.stop()
        self.database.finish()
        for worker in self.all:
            worker.join()
