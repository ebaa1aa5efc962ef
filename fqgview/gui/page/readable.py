"""Gives a screen reader a page as a document, with a child for each row."""

from collections.abc import Sequence

from PySide6.QtCore import QRect
from PySide6.QtGui import QAccessible, QAccessibleEvent

from fqgview.gui.common.row_access import RowHolder
from fqgview.gui.page.painting import text_area
from fqgview.gui.page.scroller import RowScroller
from fqgview.present.pages.rows import FOLDS, OPENINGS, Row, Style
from fqgview.present.pages.shapes import HeadingLevel, ListIndent
from fqgview.present.pages.speech import spoken

_ROLE = QAccessible.Role
_ROLES = {
    **dict.fromkeys((*OPENINGS, Style.HEADING), _ROLE.Heading),
    **dict.fromkeys((*FOLDS, Style.BUTTON, Style.BRANCH), _ROLE.Button),
    Style.PICTURE: _ROLE.Graphic,
    Style.OWN_NOTE: _ROLE.Note,
    Style.END: _ROLE.Separator,
}
_SHAPE_ROLES: dict[type, QAccessible.Role] = {HeadingLevel: _ROLE.Heading, ListIndent: _ROLE.ListItem}


class ReadablePage(RowHolder, RowScroller):
    """All of the page can be read, and not only what is in view, without anything being laid out."""

    accessible_role = _ROLE.Document

    def row_count(self) -> int:
        return len(self.rows)

    def row_name(self, row: int) -> str:
        return spoken(self.rows[row])

    def row_role(self, row: int) -> QAccessible.Role:
        shown = self.rows[row]
        return _SHAPE_ROLES.get(type(shown.shape)) or _ROLES.get(shown.style, _ROLE.StaticText)

    def row_is_open(self, row: int) -> bool | None:
        return self.rows[row] in self.opened if self.rows[row].folded else None

    def row_area(self, row: int) -> QRect:
        areas = (
            text_area(laid).translated(0, y).toRect() for number, y, laid in self.in_view if number == row
        )
        return next(areas, QRect())

    def show_page(self, page: Sequence[Row]) -> None:
        super().show_page(page)
        self._rows_changed()

    def revise_page(self, page: Sequence[Row]) -> None:
        super().revise_page(page)
        self._rows_changed()

    def set_open(self, row: Row, wanted: bool) -> None:
        super().set_open(row, wanted)
        self._rows_changed()

    def _rows_changed(self) -> None:
        if QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleEvent(self, QAccessible.Event.DocumentContentChanged))
