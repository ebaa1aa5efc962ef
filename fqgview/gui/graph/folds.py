"""Keeps the graph's outline in step with the reading, and with what the reader opens and folds in it."""

from dataclasses import replace

from fqgview.analysis.model import Topic
from fqgview.gui.conversation.state import Reading
from fqgview.present.graph.model import GraphOutline, GraphSource
from fqgview.present.graph.rows import CountKind, CountRow, NodeRow, RowContent, TopicRow
from fqgview.present.graph.state import GraphState


class GraphFolds:
    """For one open conversation. Folded replies belong to the reading, since the text shares them."""

    def __init__(self, reading: Reading, earlier: "GraphFolds | None" = None) -> None:
        """`earlier` is for the same conversation before it was read anew. What was open stays open."""
        self._reading, self.graph = reading, reading.graph
        self._topics: tuple[Topic, ...] = earlier._topics if earlier else ()
        self._state = GraphState()
        if earlier:
            now = {post.key: post.index for post in self.graph.posts}
            moved = {post.index: now[post.key] for post in earlier.graph.posts if post.key in now}
            opened = (tuple(moved[p] for p in posts if p in moved) for posts in earlier._state.opened)
            spread = frozenset(moved[post] for post in earlier._state.spread if post in moved)
            self._state = replace(earlier._state, opened=tuple(filter(None, opened)), spread=spread)
        self._source: GraphSource | None = None

    @property
    def state(self) -> GraphState:
        reading, focus = self._reading, self._reading.focus
        return replace(
            self._state,
            folded=reading.folded,
            pinned=reading.sentence,
            among=focus.sentences if focus else None,
            is_branch=bool(focus and focus.is_branch),
            new=reading.marked,
        )

    def outline(self) -> GraphOutline:
        reading, state = self._reading, self.state
        if self._source is None:
            self._source = GraphSource(reading.analysis, state, reading.prepared.layout)
        return GraphOutline(self._source, state, reading.summary.order[: reading.summary.count])

    def restyle(self) -> None:
        """To be called when the topics or the focus have changed."""
        labels = {self._topics[topic].label for topic in self._state.folded_topics}
        self._topics = self._reading.analysis.topics  # They may be numbered anew.
        folded = frozenset(topic.id for topic in self._topics if topic.label in labels)
        self._state, self._source = replace(self._state, folded_topics=folded), None

    def toggle(self, content: RowContent) -> None:
        """Open or close a count, a topic, or the other fragments of a node's post."""
        state = self._state
        match content:
            case NodeRow(post=post):
                self._state = replace(state, spread=state.spread ^ {post})
            case TopicRow(topic=topic):
                self._state = replace(state, folded_topics=state.folded_topics ^ {topic})
            case CountRow(kind=CountKind.FOLDED, posts=posts):
                assert self._source
                parent = self._source.layout.parent[posts[0]]
                assert parent is not None
                self._reading.set_folded(parent, False)
            case CountRow(kind=CountKind.OPENED, posts=posts):
                opened = tuple(group for group in state.opened if set(posts).isdisjoint(group))
                self._state = replace(state, opened=opened, spread=state.spread.difference(posts))
                if (at := self._reading.fragment) is not None and self.graph.fragments[at].post in posts:
                    self._reading.select(None)  # Or its node would stay.
            case CountRow(posts=posts):
                self._state = replace(state, opened=(*state.opened, posts))

    def toggle_replies(self, post: int) -> None:
        self._reading.set_folded(post, post not in self._reading.folded)

    def close_all(self) -> None:
        """Back to what the slider alone shows."""
        self._state = GraphState()

    @property
    def is_changed(self) -> bool:
        return self._state != GraphState()
