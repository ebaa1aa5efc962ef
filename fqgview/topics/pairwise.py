"""The default segmenter: a learned chance that two sentences share a topic, cut by normalised cut."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.special import expit

from fqgview.analysis.arrays import Floats, Ints, best_first
from fqgview.analysis.prose import Prose
from fqgview.analysis.weights import load_model
from fqgview.topics.count import most_topics
from fqgview.topics.cut import divisions, extend, landmarks
from fqgview.topics.pairs import PairEvidence

# With the count open, the division wins that best joins the pairs above this chance and parts those below.
EVEN_CHANCE = 0.45
# With the count open, no topic has fewer sentences.
SMALLEST_TOPIC = 5


class Pairwise:
    """Learned: groups sentences by their words, the replies, the people and the subject."""

    def __init__(self, weights: Mapping[str, float] | None = None) -> None:
        self.weights = weights or load_model("pairwise")

    def segment(self, prose: Prose, count: int | None) -> Sequence[int]:
        return prose.once(_Division(tuple(self.weights.items()), count))


@dataclass(frozen=True, slots=True)
class _Division:
    """Equal to another with the same settings, so `cws-plus` and the segmenter share one result."""

    weights: tuple[tuple[str, float], ...]
    count: int | None

    def __call__(self, prose: Prose) -> list[int]:
        if not self.count and len(prose) < 2 * SMALLEST_TOPIC:
            return [0] * len(prose)
        marks, weights = landmarks(len(prose)), dict(self.weights)
        evidence = PairEvidence(prose, marks)

        def chances(rows: Ints) -> Floats:
            odds = np.full((len(rows), len(marks)), weights["bias"])
            for name, values in evidence.of(rows).items():
                odds += weights[name] * values
            chance: Floats = expit(odds, out=odds)
            return chance

        same = chances(marks)
        np.fill_diagonal(same, 0)
        options = [groups for _, groups in islice(divisions(same), self.count or most_topics(len(prose)))]
        chosen = options[-1] if self.count else _likeliest(options, same)
        # The sentences of a topic that is too small are placed like any that are no landmarks.
        sizes = np.bincount(chosen)
        kept = sizes[chosen] >= (1 if self.count else min(SMALLEST_TOPIC, sizes.max()))
        groups = np.unique(chosen[kept], return_inverse=True)[1]
        topics: list[int] = extend(
            lambda rows: chances(rows)[:, kept], len(prose), marks[kept], groups
        ).tolist()
        return topics


def _likeliest(options: list[Ints], same: Floats) -> Ints:
    merits = [(same - EVEN_CHANCE)[groups[:, None] == groups].sum() for groups in options]
    return options[int(best_first(merits)[0])]
