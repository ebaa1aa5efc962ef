"""The search field, and a menu that teaches its keywords by typing them."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QMenu

from fqgview.gui.common.widgets import menu_button

_KEYWORDS = {
    "Written by": "from:",
    "Sent to": "to:",
    "In the subject": "subject:",
    "On or after a day (2025-03-31)": "after:",
    "Before a day": "before:",
    "With an attachment": "has:attachment ",
    "Known only from quotes": "has:recovered ",
}


class SearchField(QLineEdit):
    def __init__(self) -> None:
        super().__init__(placeholderText="Search mail", clearButtonEnabled=True)
        self.setAccessibleName("Search mail")
        menu = QMenu(self)
        for meaning, keyword in _KEYWORDS.items():
            menu.addAction(f"{meaning}\t{keyword.strip()}", partial(self._append, keyword))
        self.filters = menu_button("Filter", menu)

    def _append(self, keyword: str) -> None:
        self.setFocus()
        self.setText(f"{self.text().strip()} {keyword}".lstrip())
