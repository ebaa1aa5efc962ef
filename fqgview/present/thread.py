"""A conversation with all that the window needs to show it, prepared in a worker."""

from dataclasses import dataclass

from fqgview.analysis.length import word_counts
from fqgview.analysis.model import Analysis
from fqgview.graph.model import Graph
from fqgview.present.graph.tree import PostTree
from fqgview.present.matches import Hits
from fqgview.present.pages.branches import Branches
from fqgview.present.pages.rows import Row
from fqgview.present.pages.summary import SummaryPage
from fqgview.present.pages.thread import thread_cards
from fqgview.userdata.annotations import UNMARKED, Annotations, message_keys
from fqgview.userdata.positions import ScrollPosition
from fqgview.userdata.topic_edits import TopicEdits, sentence_anchors


@dataclass(frozen=True)
class PreparedThread:
    """An analysis with its pages and the user's data about it."""

    analysis: Analysis  # Before the user's edits.
    revision: str
    edits: TopicEdits
    unread: frozenset[str]  # Message keys.
    hits: Hits
    tree: PostTree
    cards: list[list[Row]]  # By post.
    branches: Branches
    summary_page: SummaryPage
    anchors: tuple[str, ...]
    words: tuple[int, ...]
    left_at: ScrollPosition | None
    annotations: Annotations

    @classmethod
    def prepare(
        cls,
        analysis: Analysis,
        revision: str,
        edits: TopicEdits,
        unread: frozenset[str],
        hits: Hits,
        left_at: ScrollPosition | None = None,
        annotations: Annotations = UNMARKED,
    ) -> "PreparedThread":
        graph = analysis.graph
        return cls(
            analysis,
            revision,
            edits,
            unread,
            hits,
            PostTree.of(graph),
            thread_cards(graph),
            Branches(graph),
            SummaryPage(graph),
            sentence_anchors(graph),
            word_counts(graph),
            left_at,
            annotations,
        )

    @property
    def graph(self) -> Graph:
        return self.analysis.graph

    @property
    def keys(self) -> list[str]:
        return message_keys(self.graph)
