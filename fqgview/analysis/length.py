"""How long a summary is: a share of the sentences, a number of them, or a number of words."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from fqgview.errors import FqgviewError
from fqgview.graph.model import Graph
from fqgview.text.words import words

WORDS_A_MINUTE = 240
MOST_WORDS = 60  # A longer sentence, such as a log, counts as this much: it must not crowd out the rest.


class LengthUnit(StrEnum):
    """Each value is what follows the number when a length is typed."""

    PERCENT = "%"
    SENTENCES = ""
    WORDS = "w"


@dataclass(frozen=True, slots=True)
class Length:
    """The length of a summary, such as 15%, 8 sentences or 200 words."""

    amount: float = 15
    unit: LengthUnit = LengthUnit.PERCENT

    @classmethod
    def parse(cls, text: str) -> "Length":
        typed = "".join(text.lower().split())
        if (
            re.fullmatch(r"\d+([.,]\d+)?%", typed)
            and 0 < (share := float(typed[:-1].replace(",", "."))) <= 100
        ):
            return cls(share)
        if (count := re.fullmatch(r"(\d+)(w|words?)?", typed)) and int(count[1]) > 0:
            return cls(int(count[1]), LengthUnit.WORDS if count[2] else LengthUnit.SENTENCES)
        raise FqgviewError(
            f"'{text}' is not a length: give a share such as 15%, words such as 200w or sentences such as 8"
        )

    def of(self, word_counts: Sequence[int]) -> int:
        """How many sentences the summary holds, given the words of each, best first. At least one, if any."""
        match self.unit:
            case LengthUnit.PERCENT:
                wanted = math.floor(len(word_counts) * self.amount / 100 + 0.5)
            case LengthUnit.SENTENCES:
                wanted = int(self.amount)
            case LengthUnit.WORDS:
                wanted = fitting(word_counts, self.amount)
        return min(len(word_counts), max(1, wanted))

    def cut(self, graph: Graph, ranking: Sequence[int]) -> Sequence[int]:
        """The start of a ranking that has this length."""
        counts = word_counts(graph)
        return ranking[: self.of([counts[sentence] for sentence in ranking])]


def word_counts(graph: Graph) -> tuple[int, ...]:
    """The number of words in each sentence."""
    return tuple(len(words(sentence.text)) for sentence in graph.sentences)


def fitting(word_counts: Iterable[int], budget: float) -> int:
    """How many sentences come closest to the budget: the last is taken if half of it fits."""
    taken = 0
    for count in word_counts:
        if count > 2 * budget:
            break
        taken, budget = taken + 1, budget - count
    return taken
