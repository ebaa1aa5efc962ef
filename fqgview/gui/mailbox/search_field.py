"""The search field, and a menu that teaches its keywords, offers saved searches and orders the list."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QToolButton

from fqgview.gui.common.appearance import appearance
from fqgview.gui.common.settings import settings
from fqgview.gui.common.widgets import caption
from fqgview.library.model import Sort
from fqgview.present.wording import short_line

_KEYWORDS = {
    "Written by": "from:",
    "Sent to": "to:",
    "Copied to": "cc:",
    "In a folder": "in:",
    "In the subject": "subject:",
    "On or after a day (2025-03-31)": "after:",
    "Before a day": "before:",
    "Settled": "is:settled ",
    "With an attachment": "has:attachment ",
    "With a file named": "filename:",
    "Known only from quotes": "has:recovered ",
    "Holding all of their thread": "is:inclusive ",
    "With my notes": "has:note ",
    "With my pins": "has:pin ",
    "Muted": "is:muted ",
}
_ORDERS = {
    "Newest first": (Sort.DATE, True),
    "Oldest first": (Sort.DATE, False),
    "Best match": (Sort.RELEVANCE, True),
    "Most messages": (Sort.SIZE, True),
    "Most people": (Sort.PEOPLE, True),
}
_HIDES_BULK = "hides-bulk"
_FIELD_PADDING = 10


class SearchField(QLineEdit):
    """The field, with the button of its menu inside it."""

    arranged = Signal()  # The order has changed, or whether bulk mail is hidden.
    saving_toggled = Signal(str)  # This query is to be saved, or no longer.

    def __init__(self) -> None:
        super().__init__(placeholderText="Search, or ask a question", clearButtonEnabled=True)
        self.setAccessibleName("Search mail")
        self.order = _ORDERS["Newest first"]
        self.hides_bulk = bool(settings().number(_HIDES_BULK, 0))
        self.tags: list[str] = []
        self.saved: list[str] = []
        self._menu = QMenu(self)
        self._orders, self._tags = QMenu("Order", self), QMenu("Tagged", self)
        self._menu.aboutToShow.connect(self._fill_menu)
        self._fill_menu()
        self.filters = _FilterButton(self, self._menu)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.filters.resize(self.height(), self.height())
        self.setTextMargins(self.height() - _FIELD_PADDING, 0, 0, 0)

    def set_order(self, name: str) -> None:
        self.order = _ORDERS[name]
        self.arranged.emit()

    def toggle_bulk(self) -> None:
        self.hides_bulk = not self.hides_bulk
        settings().setValue(_HIDES_BULK, int(self.hides_bulk))
        self.arranged.emit()

    def _fill_menu(self) -> None:
        menu, saved, query = self._menu, self.saved, self.text().strip()
        for each in menu, self._orders, self._tags:
            each.clear()
        for name, order in _ORDERS.items():
            _add_switch(self._orders, name, partial(self.set_order, name), order == self.order)
        menu.addMenu(self._orders)
        _add_switch(menu, "Hide bulk and automatic mail", self.toggle_bulk, self.hides_bulk)
        menu.addSeparator()
        for search in saved:
            menu.addAction(caption(short_line(search, 60)), partial(self.setText, search))
        text = "Remove this saved search" if query in saved else "Save this search"
        menu.addAction(text, lambda: self.saving_toggled.emit(query)).setEnabled(bool(query))
        menu.addSeparator()
        for meaning, keyword in _KEYWORDS.items():
            menu.addAction(f"{meaning}\t{keyword.strip()}", partial(self._append, keyword))
        for tag in self.tags:
            keyword = f"tag:{tag} " if tag.isalnum() else f'tag:"{tag}" '
            self._tags.addAction(caption(short_line(tag, 60)), partial(self._append, keyword))
        menu.addMenu(self._tags).setVisible(bool(self.tags))

    def _append(self, keyword: str) -> None:
        self.setFocus()
        self.setText(f"{self.text().strip()} {keyword}".lstrip())


class _FilterButton(QToolButton):
    """Three lines that narrow like a funnel, drawn so that they follow the theme."""

    def __init__(self, parent: QLineEdit, menu: QMenu) -> None:
        super().__init__(parent, popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setMenu(menu)
        self.setAccessibleName("Filter and order")
        self.setToolTip("Filter and order")
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, size = appearance().colours, self.height()
        is_lit = self.hasFocus() or self.underMouse() or self.isDown()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            ink = QColor(colours.accent if is_lit else colours.shared.muted)
            painter.setPen(QPen(ink, size / (12 if is_lit else 18), c=Qt.PenCapStyle.RoundCap))
            for y, reach in (0.36, 0.2), (0.5, 0.13), (0.64, 0.05):
                painter.drawLine(QPointF(0.5 - reach, y) * size, QPointF(0.5 + reach, y) * size)


def _add_switch(menu: QMenu, text: str, run: Callable[[], object], is_on: bool) -> None:
    action = menu.addAction(text, run)
    action.setCheckable(True)
    action.setChecked(is_on)
