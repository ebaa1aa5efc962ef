"""The summaries of all listed conversations on one page. It grows as it is scrolled."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction

from fqgview.analysis.model import Options
from fqgview.gui.background.workers import Worker
from fqgview.gui.common.slider import LengthSlider, SummaryLength
from fqgview.gui.common.widgets import ElidedLabel, Panel, Switch, across, button, down, menu_button
from fqgview.gui.page.view import PageView
from fqgview.library.search.query import parse
from fqgview.present import matches
from fqgview.present.pages.digest import DigestEntry
from fqgview.present.pages.rows import Row, Style
from fqgview.present.wording import dotted
from fqgview.services import analysing, listing
from fqgview.services.exporting import ExportedDigest
from fqgview.services.serving import Paths
from fqgview.text.display import counted

_BATCH = 8
_SCREENS_AHEAD = 6


class DigestPane(Panel):
    """The digest's page and controls. It asks a worker for more as its end comes near."""

    told = Signal(str)

    def __init__(
        self, paths: Paths, worker: Worker, length: SummaryLength, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__()
        self._paths, self._worker, self._length = paths, worker, length
        self._options = Options()
        self._query = ""
        self._listed: list[str] = []
        self.ids: list[str] = []  # Those of them that it holds.
        self._only_new = False
        self._entries: list[DigestEntry] = []
        self._asked = 0
        self._loading = False
        self._stale = False
        self.overview = ElidedLabel(role="muted")
        self.slider = LengthSlider(length, actions)
        self.view = PageView("Digest")
        self.scope = Switch("Whole conversations", "Only what matches")
        self.scope.asked.connect(self._confine)
        self.news = button("New since I last read", self._restart)
        self.news.setCheckable(True)
        share = menu_button("Export", [actions[id] for id in ("copy-summary", "export", "print")])
        title = across(ElidedLabel("Digest", "title"), self.overview, self.news, share, spacing=12)
        controls = across(self.slider, self.scope)
        title.setStretch(1, 1)
        controls.setStretch(0, 1)
        heading = down(title, controls, margins=(16, 5, 10, 6), spacing=4)
        self.setLayout(down(Panel(heading, "bar"), self.view))
        self.view.scrolled.connect(self._load_more)
        length.changed.connect(self._cut)

    @property
    def shown(self) -> ExportedDigest:
        only_matches = bool(self.scope.chosen)
        return ExportedDigest(
            self._paths,
            self.ids,
            self._options,
            self._query,
            self._only_new,
            only_matches,
            self._length.position,
        )

    def present(self, ids: list[str], options: Options, query: str) -> None:
        before = self._listed, self._options, self._query, self._only_new
        if self._stale or (ids, options, query, self.news.isChecked()) != before:
            self._listed, self._options, self._query = ids, options, query
            self.view.emphasis.sought = matches.pattern(parse(query))
            self.scope.setVisible(matches.picks_sentences(parse(query)))
            self._restart()
        self._cut()

    def expire(self) -> None:
        self._stale = True
        self._cut()

    def _restart(self) -> None:
        self._worker.cancel("digest")
        self._only_new = self.news.isChecked()
        self._begin([] if self._only_new else self._listed)
        if self._only_new:
            self._worker.submit(
                partial(listing.unread, self._paths, self._listed), self._begin, slot="digest"
            )

    def _begin(self, ids: list[str]) -> None:
        self.ids, self._entries, self._asked, self._loading, self._stale = ids, [], 0, False, False
        self.view.show_page([])
        self._cut()

    def _confine(self, wanted: int) -> None:
        self.scope.set(wanted)
        self._cut()

    def _load_more(self) -> None:
        bar = self.view.verticalScrollBar()
        near_end = bar.maximum() - bar.value() < _SCREENS_AHEAD * self.view.height()
        if near_end and self.isVisible() and not self._loading and self._asked < len(self.ids):
            self._loading = True
            batch = self.ids[self._asked : self._asked + _BATCH]
            job = partial(
                analysing.digest_entries, self._paths, batch, self._options, self._query, self._only_new
            )
            self._worker.submit(job, self._add, slot="digest", failed=lambda reason: self._add([reason]))

    def _add(self, entries: list[DigestEntry | str]) -> None:
        self._loading = False
        self._asked = min(len(self.ids), self._asked + _BATCH)
        for entry in entries:
            if isinstance(entry, str):
                self.told.emit(entry)
            else:
                self._entries.append(entry)
        self._cut()

    def _cut(self) -> None:
        if not self.isVisible():
            return
        summaries = [entry.of_matches if self.scope.chosen else entry.summary for entry in self._entries]
        rows = []
        for entry, summary in zip(self._entries, summaries, strict=True):
            summary.cut(self._length.position)
            rows += entry.rows(summary)
        overview = counted(len(self.ids), "conversation")
        if self._asked < len(self.ids):
            overview += f", the first {self._asked:,} summarised so far"
            rows.append(Row(Style.HEADING, "Summarising…"))
        self.overview.setText(
            dotted(overview, "the mail or its marks have changed since" if self._stale else "")
        )
        self.slider.describe(summaries)
        self.view.revise_page(rows)
