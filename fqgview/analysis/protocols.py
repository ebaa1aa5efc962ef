"""What thread reader, summarizer and segmenter plugins provide."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from fqgview.analysis.model import Understanding
from fqgview.analysis.prose import Prose


class ThreadReader(Protocol):
    """Finds what matters in a conversation: its key sentences, its ask, its ending and what stays open."""

    def read(self, prose: Prose) -> Understanding:
        """There is at least one sentence."""


@dataclass(frozen=True, slots=True)
class Scores:
    """One item for each sentence of the prose."""

    values: Sequence[float]  # Higher is better. Of equal sentences the earlier ranks first.
    reasons: Sequence[Sequence[str]] = ()  # Optional, for the reader: "asks a question".


class Summarizer(Protocol):
    """Ranks the sentences of a conversation, so that the best ones are its summary."""

    def score(self, prose: Prose) -> Scores:
        """Score the sentences, of which there is at least one."""


class Segmenter(Protocol):
    """Divides the sentences of a conversation into topics."""

    def segment(self, prose: Prose, count: int | None) -> Sequence[int]:
        """A topic number for each sentence: at most `count` different ones, or as many as seem right.

        There is at least one sentence, and `count` is no more than there are sentences.
        """
