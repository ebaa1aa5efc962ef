"""The default segmenter: a learned chance that two sentences share a topic, cut by normalised cut."""

from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np
from scipy.special import expit

from fqgview.analysis.arrays import Floats, Ints
from fqgview.analysis.prose import Prose
from fqgview.analysis.weights import load_model
from fqgview.topics.count import most_topics
from fqgview.topics.cut import divisions, extend, landmarks
from fqgview.topics.pairs import PairEvidence

# Of the divisions, the one is taken that keeps together pairs above this chance, and parts those below.
EVEN_CHANCE = 0.45


class Pairwise:
    def __init__(self, weights: Mapping[str, float] | None = None) -> None:
        self.weights = weights or load_model("pairwise")

    def segment(self, prose: Prose, count: int | None) -> Sequence[int]:
        marks = landmarks(len(prose), count)
        evidence = PairEvidence(prose, marks)

        def chances(rows: Ints) -> Floats:
            odds = sum(self.weights[name] * values for name, values in evidence.of(rows).items())
            chance: Floats = expit(self.weights["bias"] + odds)
            return chance

        same = chances(marks)
        np.fill_diagonal(same, 0)
        options = [groups for _, groups in islice(divisions(same), count or most_topics(len(prose)))]
        chosen = (
            options[-1]
            if count
            else max(options, key=lambda g: ((g[:, None] == g) * (same - EVEN_CHANCE)).sum())
        )
        topics: list[int] = extend(chances, len(prose), marks, chosen).tolist()
        return topics
