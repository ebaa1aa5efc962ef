"""A conversation's graph at one length of the summary: its rows, and where each post and fragment is."""

from collections.abc import Sequence
from functools import cached_property

from fqgview.analysis.model import Analysis
from fqgview.present.graph.choice import NodeChoice, landmarks
from fqgview.present.graph.layout import Layout, prepare_layout
from fqgview.present.graph.outline import outline_rows
from fqgview.present.graph.regions import post_topics, with_regions
from fqgview.present.graph.rows import NodeRow, RowContent, TopicRow, is_closer
from fqgview.present.graph.state import GraphState


class GraphSource:
    """What stays the same while the slider moves and counts are opened: it depends on topics and focus."""

    def __init__(self, analysis: Analysis, state: GraphState, whole: Layout | None = None) -> None:
        """`whole` is the layout of all fragments, where that has been prepared already."""
        self.analysis = analysis
        if state.is_branch and state.among is not None:
            self.layout = prepare_layout(
                analysis, {analysis.graph.sentences[s].fragment for s in state.among}
            )
        else:
            self.layout = whole or prepare_layout(analysis)
        self.landmarks = landmarks(analysis, state.among)
        self.topics = post_topics(analysis, self.layout)


class GraphOutline:
    """The rows to draw for a summary, which is given as sentences, best first."""

    def __init__(self, source: GraphSource, state: GraphState, summary: Sequence[int]) -> None:
        self.source, self.state = source, state
        self.analysis, self.graph, self.layout = source.analysis, source.analysis.graph, source.layout
        self.summary = frozenset(summary)
        self.choice = NodeChoice(self.analysis, self.layout, state, summary, list(source.landmarks))
        rows = outline_rows(self.layout, self.choice, state)
        self.rows = with_regions(rows, self.layout, source.topics, state.folded_topics)

    @cached_property
    def nodes(self) -> dict[int, int]:
        """The row of each fragment that is drawn, from top to bottom."""
        return {
            node.fragment: number
            for number, row in enumerate(self.rows)
            if isinstance(node := row.content, NodeRow) and node.fragment is not None
        }

    @cached_property
    def shows_edges(self) -> bool:
        """The edges join in once most fragments are drawn, if they can say more than the reply tree does."""
        drawn = len(self.choice.sentences)
        most = 2 * drawn >= len(self.layout.sequence)
        return bool(self.layout.bundles) and (
            self.choice.is_whole or (most and drawn > len(self.choice.posts))
        )

    def row_of_post(self, post: int) -> int | None:
        """Its first node, or the count or folded topic that stands for it. None outside the branch."""
        return self._rows_of_posts.get(post)

    def row_of_fragment(self, fragment: int) -> int | None:
        """Its node, or else the row of its post."""
        return self.nodes.get(fragment, self.row_of_post(self.graph.fragments[fragment].post))

    def find(self, content: RowContent) -> int | None:
        """The row that takes the place of one from another outline of the same conversation."""
        if isinstance(content, NodeRow) and content.fragment is not None:
            return self.row_of_fragment(content.fragment)
        row = self.row_of_post(content.start if isinstance(content, TopicRow) else content.posts[0])
        if row and is_closer(self.rows[row - 1].content) and not isinstance(content, NodeRow):
            row -= 1
        if row and isinstance(content, TopicRow) and not isinstance(self.rows[row].content, TopicRow):
            row -= isinstance(self.rows[row - 1].content, TopicRow)
        return row

    def answered_row(self, row: int) -> int | None:
        """The row of what this one answers: by the graph's edges if it has any, or else by the reply tree."""
        content = self.rows[row].content
        if isinstance(content, NodeRow) and content.fragment is not None:
            edges = (edge for edge in self.graph.edges if edge.source == content.fragment)
            for edge in sorted(
                edges, key=lambda edge: (edge.weak, edge.target not in self.nodes, -edge.target)
            ):
                if (found := self.row_of_fragment(edge.target)) is not None:
                    return found
        parent = self.layout.parent.get(content.posts[0]) if content.posts else None
        return None if parent is None else self.row_of_post(parent)

    def answering_row(self, row: int) -> int | None:
        """The row of the first answer to this one."""
        content = self.rows[row].content
        if isinstance(content, NodeRow) and content.fragment is not None:
            edges = (edge for edge in self.graph.edges if edge.target == content.fragment)
            for edge in sorted(edges, key=lambda edge: (edge.weak, edge.source not in self.nodes)):
                if (found := self.row_of_fragment(edge.source)) is not None:
                    return found
        replies = (self.row_of_post(reply) for post in content.posts for reply in self.layout.replies[post])
        return next((reply for reply in replies if reply != row), None)

    def in_summary(self, node: NodeRow) -> bool:
        return node.sentence in self.summary

    @cached_property
    def _rows_of_posts(self) -> dict[int, int]:
        return {
            post: number
            for number, row in reversed(list(enumerate(self.rows)))
            if not is_closer(row.content)
            for post in row.content.posts
        }
