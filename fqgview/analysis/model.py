"""A conversation with its summary and topics. Cheap to import, and picklable."""

from collections import Counter
from dataclasses import dataclass

from fqgview.graph.model import Fragment, Graph


@dataclass(frozen=True, slots=True)
class Options:
    summarizer: str = "cws-plus"
    segmenter: str = "pairwise"
    topics: int | None = None  # None lets the segmenter choose.
    hybrid_weight: float = 0.8  # The share of clue words in the `hybrid` summarizer.


@dataclass(frozen=True, slots=True)
class Clue:
    """A word of a sentence that recurs in a parent or child fragment."""

    word: str  # As the sentence spells it.
    fragments: tuple[int, ...]  # The neighbours in which it recurs.
    forms: tuple[str, ...]  # Its spellings there, in lower case.


@dataclass(frozen=True, slots=True)
class Topic:
    id: int  # From 0, in order of first appearance.
    label: str


@dataclass(frozen=True)
class Analysis:
    graph: Graph
    ranking: tuple[int, ...]  # Every sentence, best first, code after all prose.
    topics: tuple[Topic, ...]
    # One item for each sentence:
    topic_of: tuple[int | None, ...]
    clues: tuple[tuple[Clue, ...], ...]
    reasons: tuple[tuple[str, ...], ...]  # Other than clue words, why it ranks well: "asks a question".
    problems: tuple[str, ...] = ()  # Plugins that failed, and what stood in for them.

    def fragment_topic(self, fragment: Fragment) -> int | None:
        """The topic of most of its sentences."""
        topics = Counter(self.topic_of[index] for index in fragment.sentences)
        return next((topic for topic, _ in topics.most_common() if topic is not None), None)
