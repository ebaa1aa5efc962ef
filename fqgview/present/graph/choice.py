"""Chooses the fragments that are drawn as nodes, and the sentence that each shows."""

from collections.abc import Sequence
from enum import StrEnum

from fqgview.analysis.brief import make_brief, needs_brief
from fqgview.analysis.model import Analysis
from fqgview.present.graph.layout import Layout
from fqgview.present.graph.state import GraphState

_SHORT_SERIES = 12  # So many patches are always named.
_LONG_SUMMARY = 25  # Each sentence beyond so many names one more patch of a longer series.
_FEW_POSTS = 6  # So many in a whole thread, or new in it, all have nodes.


class Landmark(StrEnum):
    """A sentence's part in the brief, as its node is tagged."""

    ASKED = "Asked"
    ENDED = "Ended"
    LATEST = "Latest"
    OPEN = "Open"


def landmarks(analysis: Analysis, among: frozenset[int] | None) -> dict[int, Landmark]:
    """The sentences of the brief that always have a node, however short the summary is."""
    if not needs_brief(analysis):
        return {}
    brief = make_brief(analysis, among)
    parts = (
        (Landmark.ENDED, brief.outcome),
        (Landmark.ASKED, brief.asked),
        (Landmark.LATEST, brief.latest),
        (Landmark.OPEN, brief.open_questions),
    )
    return {excerpt.sentence: landmark for landmark, excerpts in parts for excerpt in excerpts}


class NodeChoice:
    """The nodes at one length of the summary. A longer summary only ever adds to them."""

    def __init__(
        self,
        analysis: Analysis,
        layout: Layout,
        state: GraphState,
        summary: Sequence[int],
        marked: Sequence[int],
    ) -> None:
        """`summary` holds sentences, best first, and `marked` the landmarks."""
        self._graph, self._layout, self._state = analysis.graph, layout, state
        self.sentences: dict[int, int] = {}  # By fragment, the most important first.
        self.posts: set[int] = set()  # Those with a row of their own.
        self.patches = {patch.post: patch for patch in analysis.discourse.patches}

        self._show(marked)
        self._show(summary)
        self.is_whole = len(self.sentences) == len(layout.sequence)
        if self.is_whole:
            self.posts.update(layout.order)
        series = [post for post in self.patches if post in layout.position]
        self.posts.update(
            series if len(series) <= _SHORT_SERIES else series[: max(0, len(summary) - _LONG_SUMMARY)]
        )
        if layout.order:
            self._show_post(max(layout.replies[None], key=layout.size.__getitem__))
        for few in layout.order, state.new:
            for post in sorted(layout.position.keys() & few) if len(few) <= _FEW_POSTS else ():
                self._show_post(post)
        for post in state.folded & layout.position.keys():
            self._show_post(post)

        laid_out = (tuple(post for post in posts if post in layout.position) for posts in state.opened)
        self.opened = [posts for posts in laid_out if not self.posts.issuperset(posts)]
        for posts in self.opened:
            for post in posts:
                self._show_post(post)
        for post in state.spread & self.posts:
            self._show([layout.best[fragment] for fragment in layout.fragments[post]])
        if state.pinned is not None:
            self._show([state.pinned])

    def _show(self, sentences: Sequence[int]) -> None:
        for sentence in sentences:
            fragment = self._graph.sentences[sentence].fragment
            if (
                fragment not in self.sentences
                and fragment in self._layout.sequence
                and self._state.may_draw(sentence)
            ):
                self.sentences[fragment] = sentence
                self.posts.add(self._graph.fragments[fragment].post)

    def _show_post(self, post: int) -> None:
        """With its best sentence, unless it is a patch, which its subject describes better."""
        if post not in self.posts and post not in self.patches and post in self._layout.best_of_post:
            self._show([self._layout.best_of_post[post]])
        else:
            self.posts.add(post)
