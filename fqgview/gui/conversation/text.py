"""The thread's text, in full or as the summary alone."""

from bisect import bisect_left
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from fqgview.gui.conversation.state import Reading
from fqgview.gui.page.view import PageView, Target
from fqgview.present.pages.rows import Row, Style


class ScrollPosition(NamedTuple):
    """A scroll position that outlives new mail."""

    post_key: str
    row: int  # Within the post.
    into: float


class ThreadText(QStackedWidget):
    """Two pages, the whole text and the summary alone, of which one is on show."""

    scrolled = Signal()

    def __init__(self, reading: Reading) -> None:
        super().__init__()
        self._reading = reading
        self.full, self.summary = PageView("Thread text"), PageView("Summary")
        for view in (self.full, self.summary):
            self.addWidget(view)
            view.sentence_chosen.connect(reading.select)
            view.scrolled.connect(self._note_seen)
        self._loading = False
        self._kept: tuple[ScrollPosition | None, list[ScrollPosition]] = None, []
        reading.replacing.connect(self._keep_place)
        reading.opened.connect(self._load)
        reading.restyled.connect(self._restyle)
        reading.cut.connect(self._cut)
        reading.selected.connect(self._show_selection)

    @property
    def current(self) -> PageView:
        return self.summary if self.summary_only else self.full

    @property
    def summary_only(self) -> bool:
        return self.currentIndex() == 1

    def set_summary_only(self, wanted: bool) -> None:
        if wanted != self.summary_only:
            post = self.top_post() if self.current.verticalScrollBar().value() else 0
            self._loading = True  # What flashes past has not been seen.
            self.setCurrentIndex(int(wanted))
            self._cut()
            self._loading = False
            self.scroll_to_post(post)

    def top_post(self) -> int:
        """The first post with more than its last edge in view."""
        posts = (laid.row.post for _, y, laid in self.current.in_view if y + laid.height > 14)
        return next((post for post in posts if post is not None), 0)

    def fragments_in_view(self) -> list[int]:
        sentences = self._reading.graph.sentences
        spans = (span for _, _, laid in self.current.in_view for span in laid.row.spans)
        return list(dict.fromkeys(sentences[span.sentence].fragment for span in spans))

    def scroll_to_post(self, post: int) -> None:
        """Or to the next one that the page has."""
        rows = self.current.rows
        self.current.scroll_to(rows[min(_first_row(rows, post), len(rows) - 1)])

    def reveal(self, sentence: int) -> None:
        view, graph = self.current, self._reading.graph
        for row in view.rows[_first_row(view.rows, graph.post_of(graph.sentences[sentence]).index) :]:
            if span := next((span for span in row.spans if span.sentence == sentence), None):
                view.continue_from(Target(row, *span))
                view.reveal(row, span.start, span.end)
                return

    def position(self) -> ScrollPosition | None:
        position = self.current.position()
        return position and self._position_of(self.current, *position)

    def return_to(self, position: ScrollPosition | None) -> None:
        if position and (row := self._row_at(self.current, position)):
            self.current.scroll_to(row, position.into)

    def mark_search_terms(self) -> None:
        self.full.emphasis.sought = self._reading.prepared.hits.pattern
        self.full.viewport().update()

    def _position_of(self, view: PageView, row: Row, into: float = 0) -> ScrollPosition | None:
        if row.post is None:
            return None
        number = view.rows.index(row) - _first_row(view.rows, row.post)
        return ScrollPosition(self._reading.graph.posts[row.post].key, number, into)

    def _row_at(self, view: PageView, position: ScrollPosition) -> Row | None:
        post = next((post.index for post in self._reading.graph.posts if post.key == position.post_key), None)
        if post is None:
            return None
        rows = view.rows[_first_row(view.rows, post) : _first_row(view.rows, post + 1)]
        return rows[min(position.row, len(rows) - 1)] if rows else None

    def _keep_place(self) -> None:
        folds = (self._position_of(self.full, row) for row in self.full.rows if row in self.full.opened)
        self._kept = self.position(), list(filter(None, folds))

    def _load(self, same: bool) -> None:
        self._loading = True
        self.full.show_page(self._reading.prepared.page)
        self.summary.show_page([])
        self.mark_search_terms()
        self._cut()
        if same:
            position, folds = self._kept
            for fold in folds:
                if (row := self._row_at(self.full, fold)) and row.folded:
                    self.full.set_open(row, True)
            self.return_to(position)
        self._loading = False

    def _restyle(self) -> None:
        reading = self._reading
        for view in (self.full, self.summary):
            view.emphasis.topic_of = reading.analysis.topic_of
            view.mark_new(reading.marked)
        self.full.emphasis.highlighted = reading.summary
        focus, fragments = reading.focus, reading.graph.fragments
        context = (sentence for f in focus.context for sentence in fragments[f].sentences) if focus else ()
        self.full.emphasis.in_focus = focus.sentences.union(context) if focus else None
        self._show_selection()

    def _cut(self) -> None:
        reading = self._reading
        if self.summary_only:
            self.summary.revise_page(reading.prepared.summary_page.rows(reading.summary, reading.focus))
        else:
            self.full.viewport().update()

    def _show_selection(self) -> None:
        reading = self._reading
        for view in (self.full, self.summary):
            view.emphasis.sentence = reading.sentence
            view.emphasis.fragment = (
                () if reading.fragment is None else reading.graph.fragments[reading.fragment].sentences
            )
            view.viewport().update()

    def _note_seen(self) -> None:
        if self.isVisible() and not self._loading:
            posts = (laid.row.post for _, _, laid in self.current.in_view if laid.row.style is Style.END)
            self._reading.seen.update(post for post in posts if post is not None)
            self.scrolled.emit()


def _first_row(rows: list[Row], post: int) -> int:
    return bisect_left(rows, post, key=lambda row: row.post or 0)
