"""Works through batches of mail in other processes, and outlives their crashes."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Generic, TypeVar

from fqgview.library.processes import exit_with_parent, quickest_context

Batch = TypeVar("Batch")
Mail = TypeVar("Mail")
Result = TypeVar("Result")
_BATCHES_AHEAD = 3  # For each worker.


def worked(
    work: Callable[[list[Mail]], Sequence[Result | str]],
    batches: Iterable[tuple[Batch, list[Mail]]],
    workers: int,
) -> Generator[tuple[Batch, Sequence[Result | str]], None, None]:
    """Each batch with its results, in order, reading only a few ahead. A string says why there is none."""
    if workers == 1:
        yield from ((batch, work(mails) if mails else []) for batch, mails in batches)
        return
    pool = _Pool(workers, work)
    pending: deque[tuple[Batch, list[Mail], Future[Sequence[Result | str]]]] = deque()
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


class _Pool(Generic[Mail, Result]):
    def __init__(self, workers: int, work: Callable[[list[Mail]], Sequence[Result | str]]) -> None:
        self._workers, self._work = workers, work
        self._executor = self._start()

    def _start(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self._workers, quickest_context(), exit_with_parent)

    def submit(self, mails: list[Mail]) -> Future[Sequence[Result | str]]:
        if not mails:
            nothing: Future[Sequence[Result | str]] = Future()
            nothing.set_result([])
            return nothing
        try:
            return self._executor.submit(self._work, mails)
        except BrokenProcessPool:
            self.close()
            self._executor = self._start()
            return self._executor.submit(self._work, mails)

    def result(self, future: Future[Sequence[Result | str]], mails: list[Mail]) -> Sequence[Result | str]:
        try:
            return future.result()
        except BrokenProcessPool:
            # A crash fails every batch in flight. One at a time, only the guilty message fails again.
            alone = _Pool(1, self._work)
            try:
                return list(map(alone._try, mails))
            finally:
                alone.close()

    def _try(self, mail: Mail) -> Result | str:
        try:
            return self.submit([mail]).result()[0]
        except BrokenProcessPool:
            return "it crashed the process that was decoding it"

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)
