"""The open conversation as the reader has set it up. Text, graph and controls all observe this."""

from collections.abc import Collection, Iterable
from datetime import date

from PySide6.QtCore import QObject, Signal

from fqgview.analysis.model import Analysis
from fqgview.graph.model import Graph
from fqgview.gui.common.slider import SummaryLength
from fqgview.present.brief import BriefOutline, outline
from fqgview.present.focus import Focus, FocusChoice, Unread, new_posts, news_among, resolve
from fqgview.present.summary import Summary, without_dropped
from fqgview.present.thread import PreparedThread
from fqgview.userdata.annotations import UNMARKED, Annotations
from fqgview.userdata.topic_edits import TopicEdits, apply_edits, name_topics

_FEW_SENTENCES = 3


class Reading(QObject):
    """The open conversation with its focus, summary, selection and folds. A signal announces each change."""

    replacing = Signal()  # The old thread is still there.
    opened = Signal(bool)  # True when it is the same conversation anew.
    restyled = Signal()  # Topics, focus or what is new.
    cut = Signal()  # The summary's length.
    selected = Signal()
    edited = Signal(object)  # The topic edits as they were before.
    annotated = Signal()  # Pins, drops or notes.
    refolded = Signal()

    prepared: PreparedThread
    analysis: Analysis
    summary: Summary

    def __init__(self, parent: QObject, length: SummaryLength) -> None:
        super().__init__(parent)
        self.length = length
        self.is_open = False
        self.edits = TopicEdits()
        self.annotations = UNMARKED
        self.focus_choice: FocusChoice | None = None
        self.focus: Focus | None = None
        self.brief: BriefOutline | None = None
        self.sentence: int | None = None
        self.folded: frozenset[int] = frozenset()  # Posts whose replies the reader has folded away.
        self.unread: frozenset[int] = frozenset()  # Posts that were unread when this visit began.
        self.seen: set[int] = set()  # Posts whose end has been on screen since.
        length.changed.connect(self._cut)

    @property
    def graph(self) -> Graph:
        return self.analysis.graph

    @property
    def fragment(self) -> int | None:
        return None if self.sentence is None else self.graph.sentences[self.sentence].fragment

    @property
    def has_summary(self) -> bool:
        """A few sentences leave nothing to choose."""
        return len(self.graph.sentences) > _FEW_SENTENCES

    @property
    def topic_bars(self) -> tuple[int | None, ...]:
        """The topic to show beside each sentence. A single topic tells nothing apart."""
        return self.analysis.topic_of if len(self.analysis.topics) > 1 else ()

    @property
    def new(self) -> frozenset[int]:
        return news_among(self.graph, self.unread)

    @property
    def marked(self) -> frozenset[int]:
        """The posts that text and graph mark as new."""
        return self.focus.posts if self.focus and isinstance(self.focus_choice, date) else self.new

    def show(self, thread: PreparedThread, *, same: bool) -> None:
        unread, anchor, seen, folded = set(thread.unread), None, set(), set()
        if same:
            self.replacing.emit()
            anchor = None if self.sentence is None else self.prepared.anchors[self.sentence]
            arrived = not set(thread.keys) <= set(self.prepared.keys)
            # Once more mail arrives, what the reader has seen meanwhile is no longer news.
            kept = self.new - self.seen if arrived else self.unread
            unread |= {post.message.key for post in self.graph.posts if post.message and post.index in kept}
            seen = {self.graph.posts[post].key for post in self.seen}
            folded = {self.graph.posts[post].key for post in self.folded}
        elif not isinstance(self.focus_choice, Unread | date):  # Catching up goes on across conversations.
            self.focus_choice = None
        self.prepared, self.edits, self.is_open = thread, thread.edits, True
        self.annotations = thread.annotations
        self.folded = frozenset(post.index for post in thread.graph.posts if post.key in folded)
        self.unread = new_posts(thread.graph, unread)
        self.seen = {post.index for post in thread.graph.posts if post.key in seen}
        self.sentence = thread.anchors.index(anchor) if anchor in thread.anchors else None
        self._derive()
        self.opened.emit(same)
        self._announce()

    def select(self, sentence: int | None) -> None:
        self.sentence = sentence
        self.selected.emit()

    def set_focus(self, choice: FocusChoice | None) -> None:
        self.focus_choice = choice
        self._derive()
        self._announce()

    def set_folded(self, post: int, folded: bool) -> None:
        """Fold away, or bring back, all that descends from a post."""
        self.folded = self.folded | {post} if folded else self.folded - {post}
        self.refolded.emit()

    def unfold_to(self, post: int) -> None:
        """Bring back the branches that hide a post."""
        self.unfold(self.prepared.branches.ancestors(post))

    def unfold(self, posts: Iterable[int]) -> None:
        if self.folded and (rest := self.folded.difference(posts)) != self.folded:
            self.folded = rest
            self.refolded.emit()

    def set_unread(self, posts: frozenset[int]) -> None:
        self.unread, self.seen = posts, set()
        self.set_focus(self.focus_choice)

    def name(self, topics: Collection[int], label: str) -> None:
        before = self.edits
        self.edits = name_topics(before, self.analysis, self.prepared.anchors, topics, label)
        self.set_focus(self.focus_choice)
        self.edited.emit(before)

    def annotate(self, annotations: Annotations) -> None:
        self.annotations = annotations
        self._derive()
        self.annotated.emit()
        self._announce()

    def _derive(self) -> None:
        thread = self.prepared
        self.analysis = apply_edits(thread.analysis, thread.anchors, self.edits)
        self.focus = resolve(self.focus_choice, self.analysis, thread.anchors, self.new)
        among = self.focus.sentences if self.focus else None
        self.summary = Summary(self.analysis, thread.words, among, self.annotations)
        self.summary.cut(self.length.position)
        self.brief = outline(without_dropped(self.analysis, self.annotations), self.focus)

    def _announce(self) -> None:
        self.restyled.emit()
        self.cut.emit()

    def _cut(self) -> None:
        if self.is_open:
            self.summary.cut(self.length.position)
            self.cut.emit()
