"""The default segmenter: a learned chance that two units share a topic, cut by normalised cut."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

import numpy as np

from fqgview.analysis.arrays import Floats, Ints, best_first
from fqgview.analysis.linear import Models, linear_models
from fqgview.analysis.prose import Prose
from fqgview.topics.count import MOST_TOPICS
from fqgview.topics.cut import divisions
from fqgview.topics.pairs import PairEvidence
from fqgview.topics.units import TopicUnits

# The chance that two sentences of one unit share a topic.
WITHIN_UNIT = 0.9
# With the count open: how much more precision counts than recall. More gives more topics.
PRECISION_WEIGHT, PRECISION_WEIGHT_IF_SHORT = 1.8, 1
# With the count open, a further topic must gain a share to be worth its label: 1% among 100 sentences, and 4%
# among 400, where nearly any cut gains something.
LEAST_GAIN = (100, 400), (0.01, 0.04)
# With the count open, no topic has fewer sentences, or a smaller share of them.
SMALLEST_TOPIC, SMALLEST_SHARE = 4, 0.03


class Pairwise:
    """Learned: groups fragments by their words, the replies, the people and the subject."""

    def __init__(self, models: Models | None = None) -> None:
        """`models` stands in for pairwise.json."""
        self._models = models

    def segment(self, prose: Prose, count: int | None) -> Sequence[int]:
        if count == 1 or (not count and len(prose) < 2 * SMALLEST_TOPIC):
            return [0] * len(prose)
        models = self._models or linear_models("pairwise", prose.graph.language)
        units = TopicUnits(prose, count or 1)
        evidence = PairEvidence(units)
        same = models["pairs"].chances(evidence.of_pairs(models["links"].chances(evidence.of_links())))
        np.fill_diagonal(same, WITHIN_UNIT)
        # In a short thread one long paragraph would outweigh all the rest.
        weights = np.sqrt(units.size) if units.is_short else units.size
        cuts = (
            groups for _, groups in islice(divisions(same * np.outer(weights, weights)), count or MOST_TOPICS)
        )
        chosen = list(cuts)[-1] if count else _best_division(cuts, same, units)
        topics: list[int] = chosen[units.of_sentence].tolist()
        return topics


def _best_division(cuts: Iterator[Ints], same: Floats, units: TopicUnits) -> Ints:
    """Of the usable ones, the one with the best expected F of each sentence's topic (B-cubed)."""
    weight = PRECISION_WEIGHT_IF_SHORT if units.is_short else PRECISION_WEIGHT
    least_gain = 0 if units.is_short else np.interp(len(units.prose), *LEAST_GAIN)
    smallest = max(SMALLEST_TOPIC, SMALLEST_SHARE * len(units.prose))

    def expected_f(groups: Ints) -> float:
        together = (groups[:, None] == groups) * units.size
        right, found, wanted = (together * same).sum(axis=1), together.sum(axis=1), same @ units.size
        return float(units.size @ (right / (weight * found + wanted)) * (1 - least_gain) ** groups.max())

    def has_large_topics(groups: Ints) -> bool:
        return bool(np.bincount(groups[units.of_sentence]).min() >= smallest)

    options = list(takewhile(has_large_topics, cuts))  # Further cuts make none larger.
    ranked: list[Ints] = [options[place] for place in best_first(list(map(expected_f, options)))]
    return next(groups for groups in ranked if not groups.any() or _can_be_named(groups, units))


def _can_be_named(groups: Ints, units: TopicUnits) -> bool:
    """Whether every topic has a word that no other has."""
    used = units.prose.stem_uses.grouped(groups[units.of_sentence], groups.max() + 1)
    return bool(used.by_row(used.by_column()[used.column] == 1).all())
