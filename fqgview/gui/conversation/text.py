"""The thread's text under its brief, by time or by reply, and the Summary view that can take its place."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from fqgview.gui.common.settings import settings
from fqgview.gui.conversation.state import Reading
from fqgview.gui.page.view import PageView, Target
from fqgview.present.brief import BriefOutline
from fqgview.present.pages.brief import brief_card
from fqgview.present.pages.rows import Row, Style
from fqgview.present.pages.thread import NoteRows
from fqgview.userdata.positions import ScrollPosition


class ThreadText(QStackedWidget):
    """Two pages, the whole text and the summary alone, of which one is on show."""

    scrolled = Signal()
    rearranged = Signal()  # The whole text has gained, lost or moved rows.

    def __init__(self, reading: Reading) -> None:
        super().__init__()
        self._reading = reading
        self.by_reply = settings().text("order", "time") == "reply"
        self.full, self.summary = PageView("Thread text"), PageView("Summary")
        for view in (self.full, self.summary):
            self.addWidget(view)
            view.sentence_chosen.connect(reading.select)
            view.scrolled.connect(self._follow_scrolling)
        self._loading = False
        self._brief: BriefOutline | None = None
        self._brief_rows: list[Row] = []
        self._kept: tuple[ScrollPosition | None, list[ScrollPosition]] = None, []
        reading.replacing.connect(self._keep_place)
        reading.opened.connect(self._load)
        reading.restyled.connect(self._restyle)
        reading.annotated.connect(self._show_marks)
        reading.refolded.connect(self._arrange)
        reading.cut.connect(self._cut)
        reading.selected.connect(self._show_selection)

    @property
    def current(self) -> PageView:
        return self.summary if self.summary_only else self.full

    @property
    def summary_only(self) -> bool:
        return self.currentIndex() == 1

    @property
    def order(self) -> Sequence[int]:
        """Every post, in the order in which the text has them."""
        return self._reading.prepared.branches.order(self.by_reply)

    def set_summary_only(self, wanted: bool) -> None:
        if wanted != self.summary_only:
            at_top = self.brief_in_view() or not self.current.verticalScrollBar().value()
            post = self.top_post()
            self._loading = True  # What flashes past has not been seen.
            self.setCurrentIndex(int(wanted))
            self._cut()
            self._loading = False
            if at_top:
                self.scroll_to_top()
            else:
                self.scroll_to_post(post)

    def set_by_reply(self, wanted: bool) -> None:
        self.by_reply = wanted
        settings().setValue("order", "reply" if wanted else "time")
        self._arrange()

    def brief_in_view(self) -> bool:
        rows = (laid.row for _, _, laid in self.current.in_view)
        return any(
            row.style is Style.BRIEF or (row.label is not None and not self.summary_only) for row in rows
        )

    def top_post(self) -> int:
        """The first post with more than its last edge in view."""
        posts = (laid.row.post for _, y, laid in self.current.in_view if y + laid.height > 14)
        return next((post for post in posts if post is not None), 0)

    def posts_in_view(self) -> set[int]:
        rows = (laid.row for _, _, laid in self.current.in_view if self.isVisible())
        return {row.post for row in rows if row.post is not None and row.style is not Style.END}

    def scroll_to_top(self) -> None:
        if self.current.rows:
            self.current.scroll_to(self.current.rows[0])

    def scroll_to_post(self, post: int) -> None:
        """Or to the next one that the page has."""
        self._reading.unfold_to(post)
        if row := self._row_from(self.current, post):
            self.current.scroll_to(row)

    def reveal(self, sentence: int) -> None:
        view, graph = self.current, self._reading.graph
        self._reading.unfold_to(post := graph.post_of(graph.sentences[sentence]).index)
        rows = _rows_of(view, post)
        if not any(span.sentence == sentence for row in rows for span in row.spans):
            for row in rows:  # It may lie in the folded part of a long log.
                if any(span.sentence == sentence for part in row.folded for span in part.spans):
                    view.set_open(row, True)
        for row in _rows_of(view, post):
            if span := next((span for span in row.spans if span.sentence == sentence), None):
                view.continue_from(Target(row, *span))
                view.reveal(row, span.start, span.end)
                return

    def position(self) -> ScrollPosition | None:
        position = self.current.position()
        return position and self._position_of(self.current, *position)

    def closed_position(self) -> ScrollPosition | None:
        """The position as it will be once the quotes that are open now are folded again."""
        view, top = self.current, self.current.position()
        if top is None:
            return None
        fold = next((fold for fold, inner in view.opened.items() if top[0] in inner), None)
        row, pixels = (fold, 0) if fold else top
        above = view.page[: view.page.index(row)]
        number = sum(each.post == row.post and each.style is not Style.OWN_NOTE for each in above)
        return self._position_of(view, row, pixels)._replace(row=number)

    def return_to(self, position: ScrollPosition | None) -> None:
        if position and (row := self._row_at(self.current, position)):
            self.current.scroll_to(row, position.pixels)

    def mark_search_terms(self) -> None:
        self.full.emphasis.sought = self._reading.prepared.hits.pattern
        self.full.viewport().update()

    def _position_of(self, view: PageView, row: Row, into: float = 0) -> ScrollPosition:
        key = "" if row.post is None else self._reading.graph.posts[row.post].key
        if row.style is Style.OWN_NOTE:  # Notes come and go, so positions do not count them.
            return self._position_of(view, view.rows[view.rows.index(row) + 1])
        return ScrollPosition(key, _rows_of(view, row.post).index(row), into)

    def _row_at(self, view: PageView, position: ScrollPosition) -> Row | None:
        post = next((post.index for post in self._reading.graph.posts if post.key == position.post_key), None)
        if post is not None:
            self._reading.unfold_to(post)
        elif position.post_key:
            return None
        if rows := _rows_of(view, post):
            return rows[min(position.row, len(rows) - 1)]
        return None if post is None else self._row_from(view, post)

    def _row_from(self, view: PageView, post: int) -> Row | None:
        """The first row of this post or, where the page lacks it, of the next one."""
        firsts = {row.post: row for row in reversed(view.rows)}
        onward = (firsts[each] for each in self.order[self.order.index(post) :] if each in firsts)
        return next(onward, view.rows[-1] if view.rows else None)

    def _show_marks(self) -> None:
        marks = self._reading.annotations
        self._notes = NoteRows(self._reading.graph, marks.notes)
        self.full.emphasis.dropped = marks.dropped
        for view in (self.full, self.summary):
            view.emphasis.pinned, view.emphasis.withheld = marks.pinned.union(marks.notes), marks.withheld
        self._arrange()

    def _keep_place(self) -> None:
        self._kept = self.position(), [self._position_of(self.full, row) for row in self.full.opened]

    def _load(self, same: bool) -> None:
        self._loading = True
        self._brief, self._brief_rows = None, []
        for view in (self.full, self.summary):
            view.show_page([])
        self.mark_search_terms()
        self._show_marks()
        if same:
            position, folds = self._kept
            for fold in sorted(folds):  # A row's number counts the contents of the open folds above it.
                if (row := self._row_at(self.full, fold)) and row.folded:
                    self.full.set_open(row, True)
            self.return_to(position)
        self._loading = False

    def _restyle(self) -> None:
        reading = self._reading
        for view in (self.full, self.summary):
            view.emphasis.topic_of = reading.topic_bars
            view.mark_new(reading.marked)
        self.full.emphasis.highlighted = reading.summary if reading.has_summary else ()
        focus, fragments = reading.focus, reading.graph.fragments
        context = (sentence for f in focus.context for sentence in fragments[f].sentences) if focus else ()
        self.full.emphasis.in_focus = focus.sentences.union(context) if focus else None
        if reading.brief != self._brief or reading.folded:
            self._arrange()
        self._show_selection()

    def _arrange(self) -> None:
        """Put the whole text together: the brief, then the cards with the lines that fold their replies."""
        reading, branches = self._reading, self._reading.prepared.branches
        if reading.brief != self._brief:
            self._brief, self._brief_rows = reading.brief, brief_card(reading.graph, reading.brief)
        rows, marked = list(self._brief_rows), reading.marked
        for post in branches.shown(self.by_reply, reading.folded):
            rows += self._notes.added_to(reading.prepared.cards[post])
            if self.by_reply or post in reading.folded:
                rows += branches.fold_row(post, post in reading.folded, marked)
        self.full.indent(branches if self.by_reply else None)
        self.full.revise_page(rows)
        self._cut()
        self.rearranged.emit()

    def _cut(self) -> None:
        reading, thread = self._reading, self._reading.prepared
        if not self.summary_only:
            self.full.viewport().update()
            return
        rows = thread.summary_page.rows(
            reading.analysis, reading.summary, reading.focus, self._notes.added_to
        )
        self.summary.revise_page(rows or [Row(Style.NOTE, "There is nothing to summarise here.")])

    def _show_selection(self) -> None:
        reading = self._reading
        for view in (self.full, self.summary):
            view.emphasis.sentence = reading.sentence
            view.emphasis.fragment = (
                () if reading.fragment is None else reading.graph.fragments[reading.fragment].sentences
            )
            view.viewport().update()

    def _follow_scrolling(self) -> None:
        if self.isVisible() and not self._loading:
            posts = (laid.row.post for _, _, laid in self.current.in_view if laid.row.style is Style.END)
            self._reading.seen.update(post for post in posts if post is not None)
            self.scrolled.emit()


def _rows_of(view: PageView, post: int | None) -> list[Row]:
    return [row for row in view.rows if row.post == post and row.style is not Style.OWN_NOTE]
