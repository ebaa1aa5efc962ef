"""A conversation with its summary and topics. Cheap to import, and picklable."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property

from fqgview.analysis.patches.model import Series
from fqgview.graph.model import Fragment, Graph

BUILT_IN = "built-in"  # The name of the thread reader that comes with fqgview.


@dataclass(frozen=True, slots=True)
class Options:
    """Which methods analyse a conversation, and their settings."""

    summarizer: str = "cws-plus"
    segmenter: str = "pairwise"
    topics: int | None = None  # None lets the segmenter choose.
    hybrid_weight: float = 0.8  # The share of clue words in the `hybrid` summarizer.
    reader: str = BUILT_IN


@dataclass(frozen=True, slots=True)
class Clue:
    """A word of a sentence that recurs in a parent or child fragment."""

    word: str  # As the sentence spells it.
    fragments: tuple[int, ...]  # The neighbours in which it recurs.
    forms: tuple[str, ...]  # Its spellings there, in lower case.


@dataclass(frozen=True, slots=True)
class Topic:
    """A sub-discussion. `Analysis.topic_of` says which sentences belong to it."""

    id: int  # From 0, in order of first appearance.
    label: str


class Status(StrEnum):
    """Whether somebody with the standing to close the matter said so."""

    SETTLED = auto()
    UNSETTLED = auto()  # Claims nothing.


class Role(StrEnum):
    """What a sentence does in its conversation."""

    ASK = auto()  # Says what the thread is about.
    OUTCOME = auto()
    REQUEST = auto()  # Asks somebody for an answer or an action.
    OPEN_QUESTION = auto()


@dataclass(frozen=True, slots=True)
class FoundTopic:
    """A sub-discussion as a thread reader gives it. Sentences in none go with what precedes them."""

    sentences: tuple[int, ...]
    label: str = ""  # If it is empty, fqgview finds one.


@dataclass(frozen=True)
class Understanding:
    """What a thread reader made of a conversation. Numbers are those of the graph's sentences."""

    read_by: str = BUILT_IN  # Shown to the user.
    # Prose, the most worth reading first. Those that are left out follow in the built-in reader's order.
    key_sentences: tuple[int, ...] = ()
    reasons: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # "gives advice"
    ending: int | None = None  # Where somebody with standing closes the matter, and nobody reopens it.
    last_word: int | None = None  # On the main matter. Without it, the summary's latest sentence stands in.
    # Each with the best first:
    asks: tuple[int, ...] = ()  # They say what the thread is about.
    outcomes: tuple[int, ...] = ()  # What worked, was decided or comes next. They claim no ending.
    open_questions: tuple[int, ...] = ()
    requests: tuple[int, ...] = ()
    topics: tuple[FoundTopic, ...] = ()  # Without any, the segmenter finds them.


@dataclass(frozen=True)
class Analysis:
    """A graph with its ranking, its topics and what a thread reader made of it."""

    graph: Graph
    ranking: tuple[int, ...]  # Every sentence, best first, code after all prose.
    topics: tuple[Topic, ...]
    # One item for each sentence:
    topic_of: tuple[int | None, ...]
    clues: tuple[tuple[Clue, ...], ...]
    reasons: tuple[tuple[str, ...], ...]  # Other than clue words, why it ranks well: "asks a question".
    problems: tuple[str, ...] = ()  # Plugins that failed, and what stood in for them.
    understanding: Understanding = field(default_factory=Understanding)
    # For a sentence that cannot be understood alone, the others that it needs.
    context: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    series: Series | None = None

    @property
    def status(self) -> Status:
        return Status.UNSETTLED if self.understanding.ending is None else Status.SETTLED

    @cached_property
    def roles(self) -> tuple[tuple[Role, ...], ...]:
        """For each sentence, what it does in the conversation."""
        found: list[tuple[Role, ...]] = [()] * len(self.graph.sentences)
        for role, sentences in (
            (Role.ASK, self.understanding.asks),
            (Role.OUTCOME, self.understanding.outcomes),
            (Role.REQUEST, self.understanding.requests),
            (Role.OPEN_QUESTION, self.understanding.open_questions),
        ):
            for sentence in sentences:
                found[sentence] += (role,)
        return tuple(found)

    def fragment_topic(self, fragment: Fragment) -> int | None:
        """The topic of most of its sentences."""
        topics = Counter(self.topic_of[index] for index in fragment.sentences)
        return next((topic for topic, _ in topics.most_common() if topic is not None), None)


def patch_posts(series: Series | None) -> set[int]:
    """The cover letters and patches of all versions. They present the work, and reply to nothing."""
    versions = series.versions if series else ()
    return {version.post for version in versions} | {p.post for version in versions for p in version.patches}
