"""Gives a screen reader a page as a document, with a child for each row."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QAccessible

from fqgview.gui.common.row_access import RowHolder
from fqgview.gui.page.scroller import RowScroller
from fqgview.present.formatted.text import Ink
from fqgview.present.pages.rows import FOLDS, OPENINGS, HeadingLevel, ListIndent, Row, Style, TableLine
from fqgview.present.wording import dotted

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
            laid.text_area.translated(0, y).toRect() for number, y, laid in self.in_view if number == row
        )
        return next(areas, QRect())


def spoken(row: Row) -> str:
    """What a sighted reader takes from the look is said: a cell's heading, and that words are struck out."""
    if isinstance(line := row.shape, TableLine):
        headings = ["" if line.is_header else column.heading for column in line.columns]
        cells = ((headings[cell.column], _words(row, cell.start, cell.end)) for cell in line.cells)
        return "; ".join(f"{heading}: {words}" if heading else words for heading, words in cells)
    text = f"Picture: {row.text}" if row.style is Style.PICTURE else _words(row, 0, len(row.text))
    return dotted(row.label or "", text, row.note, row.date, row.warning)


def _words(row: Row, start: int, end: int) -> str:
    parts = []
    for inked in sorted(inked for inked in row.inks if inked.ink is Ink.STRUCK):
        if start <= inked.start and inked.end <= end:
            parts += [row.text[start : inked.start], f"(struck out: {row.text[inked.start : inked.end]})"]
            start = inked.end
    return "".join(parts) + row.text[start:end]
