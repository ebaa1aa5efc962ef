"""A conversation with all that the window needs to show it, prepared in a worker."""

from fqgview.analysis.length import word_counts
from fqgview.analysis.model import Analysis
from fqgview.present.graph.tree import PostTree
from fqgview.present.matches import Hits
from fqgview.present.pages.branches import Branches
from fqgview.present.pages.summary import SummaryPage
from fqgview.present.pages.thread import thread_cards
from fqgview.userdata.anchors import sentence_anchors
from fqgview.userdata.annotations import Annotations, message_keys
from fqgview.userdata.positions import ScrollPosition
from fqgview.userdata.topic_edits import TopicEdits


class PreparedThread:
    """An analysis with its pages and the user's data about it."""

    def __init__(
        self,
        analysis: Analysis,
        revision: str,
        edits: TopicEdits,
        unread: frozenset[str],
        hits: Hits,
        left_at: ScrollPosition | None,
        annotations: Annotations,
    ) -> None:
        self.analysis = analysis  # Before the user's edits.
        self.graph = graph = analysis.graph
        self.revision, self.hits = revision, hits
        self.edits, self.annotations, self.left_at = edits, annotations, left_at
        self.keys = message_keys(graph)
        self.unread = unread  # Some of those keys.
        self.tree = PostTree.of(graph)
        self.cards = thread_cards(graph)  # By post.
        self.branches = Branches(graph)
        self.summary_page = SummaryPage(graph)
        self.anchors = sentence_anchors(graph)
        self.words = word_counts(graph)
