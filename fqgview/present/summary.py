"""A ranking with a movable cut-off."""

from collections.abc import Container, Sequence
from itertools import accumulate
from sys import maxsize

from fqgview.analysis.length import Length
from fqgview.present.wording import dotted, reading_time
from fqgview.text.counts import counted


class Summary:
    """The best `count` sentences of a ranking, or of those in it that are `among` some."""

    def __init__(
        self, ranking: Sequence[int], words: Sequence[int], among: Container[int] | None = None
    ) -> None:
        self.order = [sentence for sentence in ranking if among is None or sentence in among]
        self.place = [maxsize] * len(words)
        for place, sentence in enumerate(self.order):
            self.place[sentence] = place
        self._word_counts = [words[sentence] for sentence in self.order]
        self._words_up_to = [0, *accumulate(self._word_counts)]
        self.count = 0

    def __contains__(self, sentence: object) -> bool:
        return isinstance(sentence, int) and self.place[sentence] < self.count

    @property
    def total(self) -> int:
        return len(self.order)

    @property
    def words(self) -> int:
        return self._words_up_to[self.count]

    def cut(self, length: Length) -> None:
        self.count = length.of(self._word_counts)

    def sentences(self) -> list[int]:
        """In reading order."""
        return sorted(self.order[: self.count])


def describe_length(count: int, total: int, words: int) -> str:
    if not total:
        return "No sentences"
    share = max(1, round(100 * count / total))
    return dotted(f"{share}%", f"{count:,} of {counted(total, 'sentence')}", reading_time(words))
