"""Runs the digesting of batches in other processes, and outlives their crashes."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from fqgview.library.records import Record

Batch = TypeVar("Batch")
Results = list[Record | str]
_BATCHES_AHEAD = 3  # For each worker.


def exit_with_parent() -> None:
    """Call first in a spawned process. Ctrl+C is left to the parent, and its death ends this one."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def digest(mails: list[bytes]) -> Results:
    from fqgview.library.digesting import digest_all  # Only where the work is done: it loads numpy.

    return digest_all(mails)


def digested(
    batches: Iterable[tuple[Batch, list[bytes]]],
    workers: int,
    work: Callable[[list[bytes]], Results] = digest,
) -> Generator[tuple[Batch, Results], None, None]:
    """Each batch with its results, in order, reading only a few batches ahead."""
    if workers == 1:
        yield from ((batch, work(mails) if mails else []) for batch, mails in batches)
        return
    pool = _Pool(workers, work)
    pending: deque[tuple[Batch, list[bytes], Future[Results]]] = deque()
    try:
        for batch, mails in batches:
            pending.append((batch, mails, pool.submit(mails)))
            while pending and (len(pending) > workers * _BATCHES_AHEAD or pending[0][2].done()):
                batch, mails, future = pending.popleft()
                yield batch, pool.result(future, mails)
        for batch, mails, future in pending:
            yield batch, pool.result(future, mails)
    finally:
        pool.close()


class _Pool:
    def __init__(self, workers: int, work: Callable[[list[bytes]], Results]) -> None:
        self._workers, self._work = workers, work
        self._executor = self._start()

    def _start(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self._workers, multiprocessing.get_context("spawn"), exit_with_parent)

    def submit(self, mails: list[bytes]) -> Future[Results]:
        if not mails:
            nothing: Future[Results] = Future()
            nothing.set_result([])
            return nothing
        try:
            return self._executor.submit(self._work, mails)
        except BrokenProcessPool:
            self.close()
            self._executor = self._start()
            return self._executor.submit(self._work, mails)

    def result(self, future: Future[Results], mails: list[bytes]) -> Results:
        try:
            return future.result()
        except BrokenProcessPool:
            # A crash fails every batch in flight. One at a time, only the guilty message fails again.
            alone = _Pool(1, self._work)
            try:
                return list(map(alone._try, mails))
            finally:
                alone.close()

    def _try(self, mail: bytes) -> Record | str:
        try:
            return self.submit([mail]).result()[0]
        except BrokenProcessPool:
            return "it crashed the process that was decoding it"

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)
