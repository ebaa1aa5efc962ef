"""The messages that match the search, across conversations and oldest first."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QHideEvent

from fqgview.analysis.model import Options
from fqgview.gui.background.workers import Worker
from fqgview.gui.common.widgets import ElidedLabel, Panel, across, down, menu_button
from fqgview.gui.page.view import PageView
from fqgview.library.search.query import parse
from fqgview.present import matches
from fqgview.present.chronology import ChronologyEntry, in_date_order, overview
from fqgview.present.pages.chronology import PINNED, chronology_card
from fqgview.present.pages.rows import Row, Style
from fqgview.present.wording import dotted
from fqgview.services.exporting import ExportedChronology, chronology_entries
from fqgview.services.serving import Paths

# Conversations. The first come quickly, and later batches grow, since each has the page sorted anew.
_FIRST_BATCH = 16
_LARGEST_BATCH = 200


class ChronologyPane(Panel):
    """The chronology's page and title. A worker reads the listed conversations batch by batch."""

    told = Signal(str)

    def __init__(self, paths: Paths, worker: Worker, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._worker = worker
        self.shown = ExportedChronology(paths, [], Options(), "")
        self._cards: dict[str, dict[ChronologyEntry, list[Row]]] = {}  # By conversation.
        self._read = 0
        self.overview = ElidedLabel(role="muted")
        self.view = PageView("Chronology")
        self.view.emphasis.pinned = {PINNED}
        share = menu_button("Export", [actions[id] for id in ("copy-summary", "export", "print")])
        title = across(
            ElidedLabel("Chronology", "title"), self.overview, share, margins=(16, 5, 10, 6), spacing=12
        )
        title.setStretch(1, 1)
        self.setLayout(down(Panel(title, "bar"), self.view))

    @property
    def is_complete(self) -> bool:
        return self._read >= len(self.shown.ids)

    def present(self, ids: list[str], options: Options, query: str) -> None:
        """Reads all anew, for the marks may have changed. What is on the page stays in place meanwhile."""
        if query != self.shown.query:
            self._cards = {}
            self.view.emphasis.sought = matches.pattern(parse(query))
            self.view.show_page([])
        self._cards = {id: self._cards[id] for id in ids if id in self._cards}
        self.shown, self._read = replace(self.shown, ids=ids, options=options, query=query), 0
        self._go_on()

    def expire(self) -> None:
        if self.isVisible():
            self.present(list(self.shown.ids), self.shown.options, self.shown.query)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # As it is when the window is minimised.
            self._worker.cancel("chronology")

    def _go_on(self) -> None:
        self._show()
        if self.is_complete:
            self._worker.cancel("chronology")
            return
        batch = self.shown.ids[self._read :][: min(max(_FIRST_BATCH, self._read), _LARGEST_BATCH)]
        add = partial(self._add, batch)
        job = partial(chronology_entries, replace(self.shown, ids=batch))
        self._worker.submit(job, add, slot="chronology", failed=lambda reason: add(([], [reason])))

    def _add(self, batch: Sequence[str], result: tuple[list[ChronologyEntry], list[str]]) -> None:
        entries, problems = result
        before = {entry: rows for id in batch for entry, rows in self._cards.pop(id, {}).items()}
        for entry in entries:
            self._cards.setdefault(entry.conversation, {})[entry] = before.get(entry) or chronology_card(
                entry
            )
        self._read += len(batch)
        if problems:
            self.told.emit("; ".join(dict.fromkeys(problems)))
        self._go_on()

    def _show(self) -> None:
        listed = in_date_order(entry for own in self._cards.values() for entry in own)
        rows = [row for entry in listed for row in self._cards[entry.conversation][entry]]
        reading = "" if self.is_complete else f"reading {self._read:,} of {len(self.shown.ids):,}…"
        self.overview.setText(dotted(overview(listed), reading))
        if not rows:
            rows = [Row(Style.HEADING, "Reading…" if reading else "No message matches.")]
        # Older messages arrive above. A reader who has not scrolled yet is to stay at the oldest.
        at_top = self.view.verticalScrollBar().value() == 0
        (self.view.show_page if at_top else self.view.revise_page)(rows)
