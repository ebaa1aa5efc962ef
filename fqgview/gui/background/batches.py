"""Shares work on many conversations among several workers, a moment's worth at a time."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from time import monotonic

from fqgview.gui.background.workers import Result, Worker

_SECONDS = 0.3  # For a batch. Another job of the same worker waits that long.
_FIRST_SIZE = 4
_LARGEST_SIZE = 400
_LEAST_FOR_ANOTHER_WORKER = 30  # Conversations. Fewer are done before its process has started.


class Batches:
    """Gives each worker its next batch of ids as soon as it has done the last."""

    def __init__(self, slot: str) -> None:
        self._slot = slot
        self._waiting: deque[str] = deque()
        self._running: dict[Worker, list[str]] = {}

    @property
    def left(self) -> int:
        return len(self._waiting) + sum(map(len, self._running.values()))

    def start(
        self,
        workers: Sequence[Worker],
        ids: Iterable[str],
        job: Callable[[list[str]], Result],
        done: Callable[[list[str], Result], object],
        failed: Callable[[list[str], str], object],
    ) -> None:
        """Takes the place of the work under way. `done` and `failed` get each batch, with its outcome."""
        self.cancel()
        self._waiting = deque(ids)

        def give(worker: Worker, size: int) -> None:
            if batch := [self._waiting.popleft() for _ in range(min(size, len(self._waiting)))]:
                self._running[worker], began = batch, monotonic()
                succeed, fail = (partial(end, worker, began, report) for report in (done, failed))
                worker.submit(partial(job, batch), succeed, slot=self._slot, failed=fail)

        def end(worker: Worker, began: float, report: Callable[..., object], outcome: object) -> None:
            batch = self._running.pop(worker)
            fitting = int(len(batch) * _SECONDS / max(monotonic() - began, 0.001))
            give(worker, max(1, min(fitting, 2 * len(batch), _LARGEST_SIZE)))
            report(batch, outcome)

        for worker in workers[: 1 + len(self._waiting) // _LEAST_FOR_ANOTHER_WORKER]:
            give(worker, _FIRST_SIZE)

    def cancel(self) -> None:
        self._waiting.clear()
        while self._running:
            self._running.popitem()[0].cancel(self._slot)
