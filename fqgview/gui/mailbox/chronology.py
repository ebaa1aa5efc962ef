"""The messages that match the search, across conversations and oldest first."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QHideEvent
from PySide6.QtWidgets import QComboBox

from fqgview.analysis.model import Options
from fqgview.gui.background.batches import Batches
from fqgview.gui.background.workers import Workers
from fqgview.gui.common.widgets import ElidedLabel, Panel, across, down, menu_button
from fqgview.gui.page.view import PageView
from fqgview.library.search.query import parse
from fqgview.present import matches
from fqgview.present.pages.chronology import PINNED, chronology_card
from fqgview.present.pages.rows import Row, Style
from fqgview.present.timeline import PackedEntry, Timeline
from fqgview.present.wording import dotted
from fqgview.services import timeline
from fqgview.services.exporting import ExportedChronology
from fqgview.services.serving import Paths

_GATHER_MS = 400  # Each showing has the page sorted anew.
_PAUSE_MS = 10  # Between sorting and drawing. With 50,000 messages, both at once would stall the window.


class ChronologyPane(Panel):
    """The chronology's page and title. The workers read those of the listed conversations that are new."""

    told = Signal(str)

    def __init__(self, paths: Paths, workers: Workers, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self._workers = workers.analysers
        self._batches = Batches("chronology")
        self.shown = ExportedChronology(paths, [], Options(), "")
        self._timeline = Timeline()
        self._stamps: dict[str, int | None] = {}  # Of the conversations that have been read. None if expired.
        self._arrived: dict[str, list[PackedEntry]] = {}  # By conversation. Not in the timeline yet.
        self._cards: dict[PackedEntry, list[Row]] = {}  # Those on the page.
        self._is_comparing = False
        self._gather = QTimer(self, singleShot=True, interval=_GATHER_MS)
        self._gather.timeout.connect(self._show)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._draw)
        self.overview = ElidedLabel(role="muted")
        self.pages = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.pages.setAccessibleName("Messages on this page")
        self.pages.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.pages.activated.connect(self._turn_page)
        self.view = PageView("Chronology")
        self.view.emphasis.pinned = {PINNED}
        share = menu_button("Export", [actions[id] for id in ("copy-summary", "export", "print")])
        heading = ElidedLabel("Chronology", "title")
        title = across(heading, self.overview, self.pages, share, margins=(16, 5, 10, 6), spacing=12)
        title.setStretch(1, 1)
        self.setLayout(down(Panel(title, "bar"), self.view))

    @property
    def is_complete(self) -> bool:
        return not (self._is_reading or self._pause.isActive())

    @property
    def _is_reading(self) -> bool:
        return bool(self._is_comparing or self._batches.left)

    def present(self, ids: list[str], options: Options, query: str) -> None:
        """What is on the page stays in place while changed conversations are read."""
        if (query, options) != (self.shown.query, self.shown.options):
            self._batches.cancel()
            self._timeline, self._stamps, self._arrived = Timeline(), {}, {}
            self.pages.clear()
            self.view.emphasis.sought = matches.pattern(parse(query))
            self.view.show_page([])
        self.shown = replace(self.shown, ids=ids, options=options, query=query)
        self._is_comparing = True
        job = partial(timeline.stamps, self.shown.paths, ids)
        self._workers[0].submit(job, self._read_changed, slot="stamps", failed=self._fail)
        if not self._timeline.listed:
            self._show()

    def expire(self, id: str = "") -> None:
        """Read one conversation again, or all, though neither mail nor marks have changed."""
        self._stamps.update(dict.fromkeys(self._stamps.keys() & {id} if id else self._stamps))
        if self.isVisible():
            self.present(list(self.shown.ids), self.shown.options, self.shown.query)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # As it is when the window is minimised.
            self._workers[0].cancel("stamps")
            self._batches.cancel()

    def _read_changed(self, stamps: dict[str, int]) -> None:
        def add(ids: list[str], result: tuple[list[PackedEntry], list[str]]) -> None:
            self._stamps.update((id, stamps[id]) for id in ids)
            self._add(ids, *result)

        self._is_comparing = False
        for gone in self._stamps.keys() - stamps.keys():
            del self._stamps[gone]
            self._arrived[gone] = []
        changed = (id for id, stamp in stamps.items() if self._stamps.get(id) != stamp)
        job = partial(timeline.packed_entries, replace(self.shown, ids=()))
        self._batches.start(self._workers, changed, job, add, lambda ids, reason: add(ids, ([], [reason])))
        self._show()

    def _fail(self, reason: str) -> None:
        self._is_comparing = False
        self._add([], [], [reason])

    def _add(self, ids: list[str], entries: list[PackedEntry], problems: list[str]) -> None:
        self._arrived.update((id, []) for id in ids)
        for entry in entries:
            self._arrived[entry.conversation].append(entry)
        if problems:
            self.told.emit("; ".join(dict.fromkeys(problems)))
        if not (self._is_reading and self._timeline.listed):
            self._show()
        elif not self._gather.isActive():
            self._gather.start()

    def _show(self) -> None:
        self._gather.stop()
        if arrived := self._arrived:
            self._arrived = {}
            self._timeline.replace(arrived, (entry for own in arrived.values() for entry in own))
            number, labels = self.pages.currentIndex(), self._timeline.page_labels()
            self.pages.clear()
            self.pages.addItems(labels)
            self.pages.setCurrentIndex(min(max(number, 0), len(labels) - 1))
        if not self._pause.isActive():
            self._pause.start()

    def _draw(self) -> None:
        self.pages.setVisible(self.pages.count() > 1)
        total = len(self.shown.ids)
        reading = f"reading {total - self._batches.left:,} of {total:,}…" if self._batches.left else ""
        self.overview.setText(dotted(self._timeline.overview(), reading))
        # Older messages arrive above. A reader who has not scrolled yet is to stay at the oldest.
        at_top = self.view.verticalScrollBar().value() == 0
        (self.view.show_page if at_top else self.view.revise_page)(self._rows())

    def _turn_page(self) -> None:
        self.view.show_page(self._rows())

    def _rows(self) -> list[Row]:
        number = max(self.pages.currentIndex(), 0)
        page = self._timeline.page(number)
        self._cards = {entry: self._cards.get(entry) or chronology_card(entry.unpacked()) for entry in page}
        rows = [row for card in self._cards.values() for row in card]
        if number + 1 < self.pages.count():
            rows.append(Row(Style.HEADING, "Later messages are on the next page: choose it above."))
        return rows or [Row(Style.HEADING, "Reading…" if self._is_reading else "No message matches.")]
