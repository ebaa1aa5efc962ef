"""The dialog that lists the keyboard shortcuts."""

from PySide6.QtWidgets import QFormLayout, QWidget

from fqgview.gui.common.widgets import Label, across
from fqgview.gui.shell.actions import shortcut_table
from fqgview.gui.shell.dialogs import Dialog

_SHORTCUT_COLUMNS = (("Go", "In a pane"), ("Summary", "Focus", "Edit"), ("View", "Help"), ("Mark", "File"))


class ShortcutsDialog(Dialog):
    """Lists the keyboard shortcuts."""

    def __init__(self, parent: QWidget) -> None:
        table = shortcut_table()
        columns = []
        for titles in _SHORTCUT_COLUMNS:
            form = QFormLayout(horizontalSpacing=10, verticalSpacing=3)
            for title in titles:
                form.addRow(Label(title, "title"))
                for keys, meaning in table[title]:
                    form.addRow(
                        Label(keys.replace(", ", ",\n") if len(keys) > 16 else keys, "heading"),
                        Label(meaning, wrap=len(meaning) > 32),
                    )
            columns.append(form)
        super().__init__(parent, "Keyboard shortcuts", across(*columns, spacing=20))
