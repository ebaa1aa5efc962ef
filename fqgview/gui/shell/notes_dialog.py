"""The list of all notes, in which those that have lost their sentence can still be read."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QTreeWidget, QTreeWidgetItem, QWidget

from fqgview.gui.background.workers import Worker
from fqgview.gui.common.widgets import across, button, confirm, down
from fqgview.gui.shell.dialogs import Dialog
from fqgview.present.pages.rows import Destination
from fqgview.present.wording import day_text, short_line
from fqgview.services import marking
from fqgview.services.notes import ListedMark, listed_marks
from fqgview.services.serving import Paths
from fqgview.userdata.model import Change, MarkKind

_LOST = "Its sentence is not in the open mail"
_NAMES = {
    MarkKind.PIN: "(pinned)",
    MarkKind.DROP: "(dropped)",
    MarkKind.WITHHOLD: "(withheld)",
    MarkKind.WITHHOLD_MESSAGE: "(message withheld)",
}


def show_notes(
    owner: QWidget, database: Worker, paths: Paths = (), go: Callable[[Destination], object] = lambda _: None
) -> None:
    """With no mail open, it lists them all the same."""

    def delete(change: Change, deleted: Callable[[], object]) -> None:
        database.submit(partial(marking.perform, paths, "", change), lambda _: deleted())

    database.submit(
        partial(listed_marks, paths), lambda found: NotesDialog(owner, found, go, delete).open(), slot="notes"
    )


class NotesDialog(Dialog):
    """Lists the notes, newest first, and then the other marks on sentences. Enter goes to the sentence."""

    def __init__(
        self,
        parent: QWidget,
        listed: Sequence[ListedMark],
        go: Callable[[Destination], object],
        delete: Callable[[Change, Callable[[], object]], object],
    ) -> None:
        self.table, self.text = QTreeWidget(), QPlainTextEdit(readOnly=True)
        self._go_button, self.delete_button = button("Go to it", self._go_to), button("Delete…", self._ask)
        actions = across(self._go_button, self.delete_button, None)
        super().__init__(parent, "Notes", down(self.table, self.text, actions, spacing=8))
        self._go, self._delete = go, delete
        self._listed = sorted(listed, key=lambda each: each.mark.kind is not MarkKind.NOTE)
        self.table.setAccessibleName("Notes")
        self.table.setRootIsDecorated(False)
        self.table.setHeaderLabels(["Note", "On", "Conversation", "Made"])
        self.table.addTopLevelItems([QTreeWidgetItem(_cells(each)) for each in self._listed])
        for column, width in enumerate((240, 280, 170)):
            self.table.setColumnWidth(column, width)
        self.text.setAccessibleName("The whole note")
        self.text.setPlaceholderText("" if listed else "There are none. Select a sentence, and press W.")
        self.text.setMaximumHeight(130)
        self.table.currentItemChanged.connect(self._describe)
        self.table.itemActivated.connect(self._go_to)
        self.table.setCurrentIndex(self.table.model().index(0, 0))
        self._describe()
        self.resize(860, 520)

    def _current(self) -> ListedMark | None:
        row = self.table.currentIndex().row()
        return self._listed[row] if row >= 0 else None

    def _describe(self) -> None:
        current = self._current()
        self.text.setPlainText(_in_full(current) if current else "")
        self._go_button.setEnabled(bool(current and current.conversation))
        # One that has its sentence is changed there, where that can be undone.
        self.delete_button.setEnabled(bool(current and not current.conversation))

    def _go_to(self) -> None:
        if (current := self._current()) and current.conversation:
            self.accept()
            self._go(Destination(current.conversation, current.anchor))

    def _ask(self) -> None:
        if current := self._current():
            delete = partial(self._delete, Change(removed=(current.mark,)), partial(self._remove, current))
            confirm(self, "Delete it for good?", short_line(_label(current), 400), "Delete", delete)

    def _remove(self, deleted: ListedMark) -> None:
        row = self._listed.index(deleted)
        self.table.takeTopLevelItem(row)
        del self._listed[row]
        self._describe()


def _label(each: ListedMark) -> str:
    return _NAMES.get(each.mark.kind, each.mark.value)


def _cells(each: ListedMark) -> list[str]:
    place = each.sentence if each.conversation else _LOST
    made = day_text(datetime.fromtimestamp(each.mark.made, UTC))
    return [*map(short_line, (_label(each), place, each.subject)), made]


def _in_full(each: ListedMark) -> str:
    if each.conversation:
        return f"{_label(each)}\n\nOn: {each.sentence}"
    folders = ", ".join(each.mark.folders)
    return f"{_label(each)}\n\n{_LOST}." + f" It was written with {folders} open." * bool(folders)
