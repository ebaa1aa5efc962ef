"""The brief: what was asked, who said what, how it ended and what is still open.

It is put together from a finished analysis, quickly enough to follow every change of focus.
"""

from collections.abc import Container, Iterable
from dataclasses import dataclass

from fqgview.analysis.model import Analysis, Patch, Status

_LEAST_POSTS = 3


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A sentence, with the sentences that it cannot be understood without."""

    sentence: int
    sentences: tuple[int, ...]  # In reading order, itself included. They may be code, or of an earlier post.


@dataclass(frozen=True, slots=True)
class Brief:
    """A thread in about a minute, in its writers' own sentences. Any part may be empty."""

    status: Status
    asked: tuple[Excerpt, ...]
    positions: tuple[Excerpt, ...]  # In reading order.
    outcome: tuple[Excerpt, ...]  # Empty unless the thread is settled.
    latest: tuple[Excerpt, ...]  # The latest word, which stands in where there is no outcome.
    open_questions: tuple[Excerpt, ...]
    patches: tuple[Patch, ...] = ()

    @property
    def headline(self) -> Excerpt | None:
        """The one excerpt to show where there is room for no more: how it ended, if that is known."""
        return next(iter((*self.outcome, *self.latest, *self.asked)), None)


def needs_brief(analysis: Analysis) -> bool:
    """False for a conversation that is as quickly read whole."""
    return len(analysis.graph.posts) >= _LEAST_POSTS


def make_brief(analysis: Analysis, among: Container[int] | None = None) -> Brief:
    """The brief of a conversation, or of the part of it that `among` gives the sentences of."""
    discourse = analysis.discourse
    taken: set[int] = set()

    def take(candidates: Iterable[int], most: int) -> tuple[Excerpt, ...]:
        chosen = [s for s in candidates if s not in taken and (among is None or s in among)][:most]
        taken.update(chosen)
        return tuple(Excerpt(sentence, (sentence,)) for sentence in sorted(chosen))

    asked = take(discourse.asks or analysis.ranking, 1)
    outcome = take(discourse.outcomes, 2)
    latest = take(sorted(analysis.ranking[:20], reverse=True), 0 if outcome else 1)
    still_open = take(discourse.open_questions, 2)
    positions = take(analysis.ranking, 4)
    return Brief(discourse.status, asked, positions, outcome, latest, still_open, discourse.patches)
