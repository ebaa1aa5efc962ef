"""Works through batches of mail in other processes, and outlives their crashes."""

import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing import get_context
from typing import Self, TypeVar

from fqgview.processes import exit_with_parent, quickest_context

Batch = TypeVar("Batch")
Mail = TypeVar("Mail")
Result = TypeVar("Result")
Work = Callable[[list[Mail]], Sequence[Result | str]]  # A string says why there is no result.
_BATCHES_AHEAD = 3  # For each process.


class WorkerPool:
    """Processes that start when they are first needed. With none, the work is done in this one."""

    def __init__(self, processes: int, may_fork: bool = True) -> None:
        """A fork starts sooner, but holds on to all the memory that this process has at that moment."""
        self._processes, self._may_fork = processes, may_fork
        self._executor: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def map(
        self, work: Work[Mail, Result], batches: Iterable[tuple[Batch, list[Mail]]]
    ) -> Iterator[tuple[Batch, Sequence[Result | str]]]:
        """Each batch with its results, in order, reading only a few ahead."""
        pending: deque[tuple[Batch, list[Mail], Future[Sequence[Result | str]]]] = deque()
        for batch, mails in batches:
            pending.append((batch, mails, self._submit(work, mails)))
            while pending and (len(pending) > self._processes * _BATCHES_AHEAD or pending[0][2].done()):
                batch, mails, future = pending.popleft()
                yield batch, _results(future, work, mails)
        for batch, mails, future in pending:
            yield batch, _results(future, work, mails)

    def _submit(self, work: Work[Mail, Result], mails: list[Mail]) -> Future[Sequence[Result | str]]:
        if not (mails and self._processes):
            done: Future[Sequence[Result | str]] = Future()
            done.set_result(work(mails))
            return done
        with _uninterrupted():
            try:
                return self._started().submit(work, mails)
            except BrokenProcessPool:
                self._stop()
                return self._started().submit(work, mails)

    def _started(self) -> ProcessPoolExecutor:
        if self._executor is None:
            context = quickest_context() if self._may_fork else get_context("spawn")
            self._executor = ProcessPoolExecutor(self._processes, context, exit_with_parent)
        return self._executor

    def _stop(self) -> None:
        if self._executor:
            with _uninterrupted():
                self._executor.shutdown(cancel_futures=True)
                self._executor = None

    def try_one(self, work: Work[Mail, Result], mail: Mail) -> Result | str:
        try:
            return self._submit(work, [mail]).result()[0]
        except BrokenProcessPool:
            return "it crashed the process that was working on it"


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Put off Ctrl+C. An executor that is half started never ends its workers, and Python waits for them."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    received: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if received:
            raise KeyboardInterrupt


def _results(
    future: Future[Sequence[Result | str]], work: Work[Mail, Result], mails: list[Mail]
) -> Sequence[Result | str]:
    try:
        return future.result()
    except BrokenProcessPool:
        # A crash fails every batch in flight. One at a time, only the guilty message fails again.
        with WorkerPool(1) as alone:
            return [alone.try_one(work, mail) for mail in mails]
