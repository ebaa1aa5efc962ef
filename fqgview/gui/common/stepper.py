"""Long work that only the window's own thread can do."""

from collections.abc import Iterator
from time import perf_counter

from PySide6.QtCore import QObject, QTimer

_TURN_SECONDS = 0.01


class Stepper(QTimer):
    """Takes a generator's steps for a moment in each turn of the event loop, so that the window answers."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, singleShot=True)
        self._steps: Iterator[object] = iter(())
        self.timeout.connect(self._take)

    def run(self, steps: Iterator[object], delay_ms: int = 0) -> None:
        """In place of any that are under way. With no delay, the first turn is taken at once."""
        self._steps = steps
        if delay_ms:
            self.start(delay_ms)
        else:
            self.stop()
            self._take()

    def _take(self) -> None:
        deadline = perf_counter() + _TURN_SECONDS
        if any(perf_counter() > deadline for _ in self._steps):
            self.start(0)
