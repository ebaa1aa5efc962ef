"""The dialogs that the commands of the Mark menu open."""

from collections.abc import Callable, Sequence
from datetime import date, datetime, time

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from fqgview.gui.common.widgets import Label, across, down
from fqgview.gui.shell.dialogs import DayField, Dialog
from fqgview.present.wording import short_line
from fqgview.text.display import counted

_WIDTH = 440


class NoteDialog(Dialog):
    """Edits the note on a sentence. Enter saves it, and Shift+Enter starts a new line."""

    def __init__(self, parent: QWidget, sentence: str, note: str, written: Callable[[str], object]) -> None:
        field = QPlainTextEdit(note, tabChangesFocus=True)
        field.setAccessibleName("Note")
        field.setPlaceholderText("Enter saves. Shift+Enter starts a new line. An empty note is deleted.")
        field.moveCursor(QTextCursor.MoveOperation.End)
        content = down(Label(short_line(sentence, 300), "muted", wrap=True), field, spacing=8)
        super().__init__(parent, "Note", content, lambda: written(field.toPlainText()))
        field.installEventFilter(self)
        self.resize(_WIDTH, 240)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            self.accept()
            return True
        return super().eventFilter(watched, event)


def ask_to_mark_read(
    parent: QWidget, count: int, day: date, keeps: bool, chosen: Callable[[datetime | None], object]
) -> None:
    """`chosen` is given the moment from which mail is to stay unread, if there is one."""
    box, field = QCheckBox("&Keep unread what was written on or after"), DayField(day)
    field.setAccessibleName("Keep unread from")
    box.setChecked(keeps)
    field.dateChanged.connect(lambda: box.setChecked(True))
    question = Label(f"Mark {counted(count, 'conversation')} as read?")
    detail = Label("Only fqgview's own marks change, not your mail client's.", "muted")

    def accept() -> None:
        chosen(datetime.combine(field.day, time()) if box.isChecked() else None)

    Dialog(parent, "Mark as read", down(question, across(box, field), detail, spacing=10), accept).open()


def ask_tags(
    parent: QWidget, current: Sequence[str], known: Sequence[str], chosen: Callable[[list[str]], object]
) -> None:
    field = QLineEdit("".join(f"{tag}, " for tag in current), placeholderText="Tags, parted by commas")
    field.setAccessibleName("Tags")
    field.setMinimumWidth(_WIDTH)

    def accept() -> None:
        # A query could not name a tag with a quotation mark in it.
        typed = field.text().translate(dict.fromkeys(map(ord, '"“„”'))).split(",")
        chosen([tag for text in typed if (tag := " ".join(text.split()))])

    in_use = Label(f"In use: {short_line(', '.join(known), 400)}" if known else "", "muted", wrap=True)
    Dialog(parent, "Tags", down(field, in_use, spacing=8), accept).open()
    field.deselect()
