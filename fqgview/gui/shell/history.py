"""Has the user's changes stored, and keeps what undoes and redoes them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from fqgview.gui.background.workers import Worker
from fqgview.gui.shell.unsaved import UnsavedNotes
from fqgview.services import marking
from fqgview.services.marking import Done
from fqgview.services.serving import Paths
from fqgview.userdata.model import Change, MarkKind

_MOST_STEPS = 200


class UndoHistory(QObject):
    """Changes are stored in the order in which they are asked for, and an undo waits for those before it."""

    stored = Signal(object)  # The `Change` that would undo it.
    refused = Signal()  # A change could not be stored.
    remarked = Signal(str)

    def __init__(self, parent: QObject, paths: Paths, database: Worker, unsaved: UnsavedNotes) -> None:
        super().__init__(parent)
        self._paths, self._database, self._unsaved = paths, database, unsaved
        self._steps: dict[int, list[Done]] = {-1: [], 1: []}
        self._under_way = 0
        self._notes_under_way: list[Change] = []
        self._travels: list[int] = []
        unsaved.stored.connect(self._did_at_last)

    @property
    def is_idle(self) -> bool:
        return not self._under_way

    def change(self, description: str, change: Change) -> None:
        """A note that cannot be stored is kept until it can, and later ones wait behind it."""
        if not change.touches(MarkKind.NOTE):
            if change:
                self.run(partial(marking.perform, self._paths, description, change))
        elif self._unsaved.is_waiting:
            self._keep(change, "an earlier one is still waiting for room")
        else:
            job = partial(marking.perform, self._paths, description, change)
            self._notes_under_way.append(change)
            self._submit(job, self._did, change)

    def stop(self) -> None:
        """No outcome is heard after the folder is closed, so notes that are under way are stored again."""
        for change in self._notes_under_way:
            self._unsaved.keep(self._paths, change)

    def run(self, job: Callable[[], Done]) -> None:
        self._submit(job, self._did)

    def travel(self, direction: int) -> None:
        """Undo with -1, redo with 1."""
        if self._under_way:
            self._travels.append(direction)
        elif not self._steps[direction]:
            self.remarked.emit(f"There is nothing to {'undo' if direction < 0 else 'redo'}.")
        else:
            step = self._steps[direction][-1]
            job = partial(marking.perform, self._paths, step.description, step.undo)
            self._submit(job, partial(self._travelled, direction))

    def _submit(
        self,
        job: Callable[[], Done],
        done: Callable[[Done], None],
        note: Change | None = None,
    ) -> None:
        def finish(result: Done | str) -> None:
            self._under_way -= 1
            if note:
                self._notes_under_way.remove(note)
            if isinstance(result, str):
                self._travels.clear()
                (partial(self._keep, note) if note else self._database.failed.emit)(result)
                self.refused.emit()
            else:
                done(result)
                self.stored.emit(result.undo)
            while self._travels and not self._under_way:
                self.travel(self._travels.pop(0))

        self._under_way += 1
        self._database.submit(job, finish, failed=finish)

    def _keep(self, change: Change, reason: str) -> None:
        self._unsaved.keep(self._paths, change)
        self._database.failed.emit(
            f"Your note is not saved yet: {reason}. This window keeps it, and saves it as soon as it can."
        )

    def _did_at_last(self, step: Done) -> None:
        self._did(step)
        self.stored.emit(step.undo)

    def _did(self, step: Done) -> None:
        if step.undo:
            self._steps = {-1: [*self._steps[-1], step][-_MOST_STEPS:], 1: []}
        self.remarked.emit(f"{step.description}." + " Ctrl+Z undoes it." * bool(step.undo))

    def _travelled(self, direction: int, step: Done) -> None:
        self._steps[direction].pop()
        self._steps[-direction].append(step)
        self.remarked.emit(f"{'Undone' if direction < 0 else 'Redone'}: {step.description}.")
