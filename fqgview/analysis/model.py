"""A conversation with its summary and topics. Cheap to import, and picklable."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property

from fqgview.graph.model import Fragment, Graph


@dataclass(frozen=True, slots=True)
class Options:
    """Which methods analyse a conversation, and their settings."""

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
    """A sub-discussion. `Analysis.topic_of` says which sentences belong to it."""

    id: int  # From 0, in order of first appearance.
    label: str


class Status(StrEnum):
    """Whether a conversation reached a confirmed fix, an accepted answer or a decision."""

    SETTLED = auto()
    UNSETTLED = auto()


class Role(StrEnum):
    """What a sentence does in its conversation."""

    ASK = auto()  # Says what the thread is about.
    OUTCOME = auto()
    REQUEST = auto()  # Asks somebody for an answer or an action.
    OPEN_QUESTION = auto()


class Verdict(StrEnum):
    """What became of a patch."""

    APPLIED = auto()
    ACKED = auto()
    QUESTIONED = auto()
    UNANSWERED = auto()


@dataclass(frozen=True, slots=True)
class Patch:
    """One patch of a series, and what its reviewers made of it."""

    post: int
    number: str  # As in "03/44". Empty for a single patch.
    title: str  # Its subject, without the bracketed tags.
    verdict: Verdict
    sentence: int | None = None  # Where a reviewer gives the verdict.


@dataclass(frozen=True)
class Discourse:
    """What the sentences do in the conversation, whichever summarizer ranks them."""

    status: Status = Status.UNSETTLED
    has_clear_outcome: bool = False  # Settled, and surely enough that the brief may say how.
    # Sentences, the likeliest first:
    asks: tuple[int, ...] = ()
    positions: tuple[int, ...] = ()  # Statements in replies that can stand alone.
    outcomes: tuple[int, ...] = ()
    requests: tuple[int, ...] = ()
    open_questions: tuple[int, ...] = ()
    # For a sentence that cannot be understood alone, the others that it needs.
    context: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    patches: tuple[Patch, ...] = ()


@dataclass(frozen=True)
class Analysis:
    """A graph with its ranking, topics and discourse."""

    graph: Graph
    ranking: tuple[int, ...]  # Every sentence, best first, code after all prose.
    topics: tuple[Topic, ...]
    # One item for each sentence:
    topic_of: tuple[int | None, ...]
    clues: tuple[tuple[Clue, ...], ...]
    reasons: tuple[tuple[str, ...], ...]  # Other than clue words, why it ranks well: "asks a question".
    problems: tuple[str, ...] = ()  # Plugins that failed, and what stood in for them.
    discourse: Discourse = field(default_factory=Discourse)

    @property
    def status(self) -> Status:
        return self.discourse.status

    @cached_property
    def roles(self) -> tuple[tuple[Role, ...], ...]:
        """For each sentence, what it does in the conversation."""
        found: list[tuple[Role, ...]] = [()] * len(self.graph.sentences)
        for role, sentences in (
            (Role.ASK, self.discourse.asks),
            (Role.OUTCOME, self.discourse.outcomes),
            (Role.REQUEST, self.discourse.requests),
            (Role.OPEN_QUESTION, self.discourse.open_questions),
        ):
            for sentence in sentences:
                found[sentence] += (role,)
        return tuple(found)

    def fragment_topic(self, fragment: Fragment) -> int | None:
        """The topic of most of its sentences."""
        topics = Counter(self.topic_of[index] for index in fragment.sentences)
        return next((topic for topic, _ in topics.most_common() if topic is not None), None)
