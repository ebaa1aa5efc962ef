"""What the exports work on: an analysed conversation, and the sentences of its summary."""

from dataclasses import dataclass, field

from fqgview.analysis.length import Length
from fqgview.analysis.model import Analysis
from fqgview.graph.model import Fragment, Graph, Post, Sentence
from fqgview.present.brief import BriefOutline, outline
from fqgview.present.focus import Focus
from fqgview.present.graph.state import GraphState


@dataclass(frozen=True, slots=True)
class Selection:
    """An analysis, and which of its sentences are in the summary."""

    analysis: Analysis
    selected: frozenset[int]
    focus: Focus | None = None  # What the summary and the brief are confined to.
    with_brief: bool = True
    graph_state: GraphState = field(default_factory=GraphState)  # What is open and folded in the graph.

    @classmethod
    def of(cls, analysis: Analysis, length: Length) -> "Selection":
        """The best sentences, up to a length."""
        return cls(analysis, frozenset(length.cut(analysis.graph, analysis.ranking)))

    @property
    def graph(self) -> Graph:
        return self.analysis.graph

    def brief(self) -> BriefOutline | None:
        return outline(self.analysis, self.focus) if self.with_brief else None

    def summary(self) -> list[tuple[Post, list[Sentence]]]:
        """The selected sentences in reading order, under the post that each comes from."""
        by_post: dict[int, list[Sentence]] = {}
        for index in sorted(self.selected):
            sentence = self.graph.sentences[index]
            by_post.setdefault(self.graph.post_of(sentence).index, []).append(sentence)
        return [(self.graph.posts[post], sentences) for post, sentences in by_post.items()]

    def in_summary(self, fragment: Fragment) -> bool:
        return not self.selected.isdisjoint(fragment.sentences)

    def topic_of(self, fragment: Fragment) -> int | None:
        return self.analysis.fragment_topic(fragment)
