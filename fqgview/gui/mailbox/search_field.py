"""The search field, and a menu that teaches its keywords by typing them and keeps the saved searches."""

import json
from functools import partial

from PySide6.QtWidgets import QLineEdit, QMenu

from fqgview.gui.common.settings import settings
from fqgview.gui.common.widgets import menu_button
from fqgview.present.wording import one_line

_KEYWORDS = {
    "Written by": "from:",
    "Sent to": "to:",
    "In the subject": "subject:",
    "On or after a day (2025-03-31)": "after:",
    "Before a day": "before:",
    "Unread": "is:unread ",
    "Starred": "is:starred ",
    "Nobody answered": "is:unanswered ",
    "Without newsletters": "-is:bulk ",
    "With an attachment": "has:attachment ",
    "With a file named": "filename:",
    "Known only from quotes": "has:recovered ",
}
_SAVED = "saved-searches"


class SearchField(QLineEdit):
    """The field itself. Its owner places the `filters` button."""

    def __init__(self) -> None:
        super().__init__(placeholderText="Search mail", clearButtonEnabled=True)
        self.setAccessibleName("Search mail")
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        self._fill_menu()
        self.filters = menu_button("Filter", self._menu)

    def _fill_menu(self) -> None:
        menu, saved, query = self._menu, _saved_searches(), self.text().strip()
        menu.clear()
        for search in saved:
            menu.addAction(one_line(search, 60).replace("&", "&&"), partial(self.setText, search))
        if query in saved:
            menu.addAction("Remove this saved search", partial(_save, [s for s in saved if s != query]))
        else:
            menu.addAction("Save this search", partial(_save, [*saved, query])).setEnabled(bool(query))
        menu.addSeparator()
        for meaning, keyword in _KEYWORDS.items():
            menu.addAction(f"{meaning}\t{keyword.strip()}", partial(self._append, keyword))

    def _append(self, keyword: str) -> None:
        self.setFocus()
        self.setText(f"{self.text().strip()} {keyword}".lstrip())


def _saved_searches() -> list[str]:
    return list(json.loads(settings().text(_SAVED, "[]")))


def _save(searches: list[str]) -> None:
    settings().setValue(_SAVED, json.dumps(searches))
