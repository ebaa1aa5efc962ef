"""A ranking with a movable cut-off, and the scale of the slider that moves it."""

from collections.abc import Container
from dataclasses import replace
from itertools import accumulate
from sys import maxsize

from fqgview.analysis.brief import usual_summary
from fqgview.analysis.length import MOST_WORDS, Length, LengthUnit
from fqgview.analysis.model import Analysis
from fqgview.present.wording import dotted, reading_time
from fqgview.text.display import counted
from fqgview.userdata.annotations import UNMARKED, Annotations

# The slider's positions.
USUAL = 200
LONGEST = 600


def length_at(position: int, usual: int, all_words: int) -> Length:
    """What a position of the slider means, given the words of the usual summary and of the whole thread.

    The first third of the track leads evenly up to the usual length, about a minute, so that each sentence
    has some pixels to itself. From there the length grows by a constant factor, to the whole.
    """
    if position >= LONGEST:
        return Length(100)
    if position <= USUAL:
        return Length(usual * position / USUAL, LengthUnit.WORDS)
    return Length(usual * (all_words / usual) ** ((position - USUAL) / (LONGEST - USUAL)), LengthUnit.WORDS)


class Summary:
    """The best `count` sentences of a conversation, or of those in it that are `among` some.

    At every length it holds the sentences that the user has pinned, on top of the others, and none that they
    have dropped.
    """

    def __init__(
        self,
        analysis: Analysis,
        words: tuple[int, ...],
        among: Container[int] | None = None,
        annotations: Annotations = UNMARKED,
    ) -> None:
        self.order = [
            s for s in analysis.ranking if (among is None or s in among) and s not in annotations.dropped
        ]
        self._ranked_pins = [place for place, s in enumerate(self.order) if s in annotations.pinned]
        self._word_counts = [min(words[sentence], MOST_WORDS) for sentence in self.order]
        usual = usual_summary(without_dropped(analysis, annotations), self.order)
        self._usual_words = max(1, sum(self._word_counts[: len(usual)]))
        self.order.sort(key=lambda sentence: sentence not in annotations.pinned)
        self.place = [maxsize] * len(words)
        for place, sentence in enumerate(self.order):
            self.place[sentence] = place
        self._words_up_to = [0, *accumulate(words[sentence] for sentence in self.order)]
        self._all_words = sum(self._word_counts)
        self.annotations = annotations
        self.count = 0

    def __contains__(self, sentence: object) -> bool:
        return isinstance(sentence, int) and self.place[sentence] < self.count

    @property
    def total(self) -> int:
        return len(self.order)

    @property
    def words(self) -> int:
        return self._words_up_to[self.count]

    def count_at(self, position: int) -> int:
        """How many sentences it holds at a position of the slider."""
        best = length_at(position, self._usual_words, self._all_words).of(self._word_counts)
        return best + sum(place >= best for place in self._ranked_pins)

    def cut(self, position: int) -> None:
        self.count = self.count_at(position)

    def sentences(self) -> list[int]:
        """In reading order."""
        return sorted(self.order[: self.count])


def without_dropped(analysis: Analysis, annotations: Annotations) -> Analysis:
    """For a brief, which then has no dropped sentence, not even as the context of another."""
    if not (dropped := annotations.dropped):
        return analysis

    def kept(sentences: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sentence for sentence in sentences if sentence not in dropped)

    context = {sentence: kept(needed) for sentence, needed in analysis.context.items()}
    return replace(analysis, ranking=kept(analysis.ranking), context=context)


def describe_length(count: int, total: int, words: int) -> str:
    return (
        dotted(reading_time(words), f"{count:,} of {counted(total, 'sentence')}") if total else "No sentences"
    )
