"""Find in a page, folded text included."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from fqgview.gui.common.stepper import Stepper
from fqgview.gui.common.widgets import Label, Panel, across, button
from fqgview.gui.page.scroller import contents
from fqgview.gui.page.view import PageView
from fqgview.library.search.patterns import literal_pattern
from fqgview.present.pages.rows import FOLDS, Row, Style

_MOST_MATCHES = 5_000


class Match(NamedTuple):
    """A place where the sought words stand."""

    row: Row
    piece: int | None  # Which row of the fold's contents.
    start: int
    end: int


class Finder(Panel):
    """The find bar of a page. It searches in short slices, so that typing never waits."""

    def __init__(self, view: PageView) -> None:
        self.field = QLineEdit(placeholderText="Find in thread")
        self.field.setAccessibleName("Find in thread")
        self.status = Label(role="muted")
        controls = across(
            self.field,
            self.status,
            button("↑", lambda: self.step(-1), "quiet", "Previous match"),
            button("↓", lambda: self.step(1), "quiet", "Next match"),
            button("✕", self.dismiss, "quiet", "Close find"),
            margins=(10, 6, 6, 6),
            spacing=4,
        )
        super().__init__(controls, "bar")
        self.hide()
        self._view = view
        self._matches: list[Match] = []
        self._current = -1
        self._moves_view = True
        self._unfolded: Row | None = None  # Opened only to show a match.
        self._stepper = Stepper(self)
        self.field.textChanged.connect(lambda: self.search(moves_view=True))

    def begin(self) -> None:
        if self.isHidden():
            self.show()
            self.search(moves_view=False)
        self.field.setFocus()
        self.field.selectAll()

    def dismiss(self) -> None:
        self._view.setFocus()
        self.hide()
        self._unfolded = None
        self.search(moves_view=False)

    def search(self, moves_view: bool) -> None:
        pattern = None if self.isHidden() else literal_pattern(self.field.text())
        self._view.emphasis.sought = pattern
        if moves_view:
            self._refold()
            self._view.selection.clear()
        self._view.viewport().update()
        self._matches, self._current, self._moves_view = [], -1, moves_view
        self._stepper.stop()
        self.status.clear()
        if pattern:
            self._stepper.run(self._scan(pattern))

    def step(self, direction: int) -> None:
        if self._matches:
            self._go_to(self._current + direction if self._current >= 0 else self._first_from_view())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)

    def _collect(self, pattern: re.Pattern[str]) -> Iterator[None]:
        for row in self._view.page:
            if row.post is None or row.style is Style.BRANCH:  # The brief only repeats what is below it.
                continue
            places: list[tuple[int | None, Row]] = [] if row.style in FOLDS else [(None, row)]
            if any(len(inner.text) > 100_000 or pattern.search(inner.text) for inner in row.folded):
                places += enumerate(contents(row))
            for piece, place in places:
                if place.style is not Style.BUTTON or piece is None:
                    self._matches += (Match(row, piece, *m.span()) for m in pattern.finditer(place.text))
                if len(self._matches) >= _MOST_MATCHES:
                    return
                yield
            yield

    def _scan(self, pattern: re.Pattern[str]) -> Iterator[None]:
        yield from self._collect(pattern)
        self.status.setText(f"{self._total()} found" if self._matches else "Not found")
        if self._matches and self._moves_view:
            self._go_to(self._first_from_view())

    def _first_from_view(self) -> int:
        above = set(self._view.rows[: self._view.in_view[0][0]])
        return next((i for i, match in enumerate(self._matches) if match.row not in above), 0)

    def _go_to(self, number: int) -> None:
        self._current = number % len(self._matches)
        row, piece, start, end = self._matches[self._current]
        if row is not self._unfolded:
            self._refold()
        if piece is not None:
            if row not in self._view.opened:
                self._unfolded = row
            self._view.set_open(row, True)
            row = self._view.opened[row][piece]
        self._view.select_text(row, start, end)
        self.status.setText(f"{self._current + 1:,} of {self._total()}")

    def _refold(self) -> None:
        if self._unfolded:
            self._view.set_open(self._unfolded, False)
        self._unfolded = None

    def _total(self) -> str:
        return f"{len(self._matches):,}{'+' if len(self._matches) >= _MOST_MATCHES else ''}"
