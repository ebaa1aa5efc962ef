"""The default segmenter: a learned chance that two units share a topic, cut by normalised cut."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from fqgview.analysis.arrays import Floats, Ints, best_first, grouping
from fqgview.analysis.prose import Prose
from fqgview.analysis.weights import Models, linear_models
from fqgview.topics.count import MOST_TOPICS
from fqgview.topics.cut import divisions
from fqgview.topics.pairs import PairEvidence
from fqgview.topics.units import TopicUnits

# The chance that two sentences of one unit share a topic.
WITHIN_UNIT = 0.9
# With the count open: how much more precision counts than recall. More gives more topics.
PRECISION_WEIGHT, PRECISION_WEIGHT_IF_SHORT = 1.5, 1
# With the count open, no topic has fewer sentences.
SMALLEST_TOPIC = 4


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
        cuts = divisions(same * np.outer(weights, weights))
        options = [groups for _, groups in islice(cuts, count or MOST_TOPICS)]
        chosen = options[-1] if count else _best_division(options, same, units)
        topics: list[int] = chosen[units.of_sentence].tolist()
        return topics


def _best_division(options: list[Ints], same: Floats, units: TopicUnits) -> Ints:
    """Of the usable ones, the one with the best expected F of each sentence's topic (B-cubed)."""
    weight = PRECISION_WEIGHT_IF_SHORT if units.is_short else PRECISION_WEIGHT

    def expected_f(groups: Ints) -> float:
        together = (groups[:, None] == groups) * units.size
        right, found, wanted = (together * same).sum(axis=1), together.sum(axis=1), same @ units.size
        return float(units.size @ (right / (weight * found + wanted)))

    ranked: list[Ints] = [options[place] for place in best_first(list(map(expected_f, options)))]
    return next(groups for groups in ranked if not groups.any() or _is_usable(groups, units))


def _is_usable(groups: Ints, units: TopicUnits) -> bool:
    """Whether every topic is large enough, and has a word that no other has, to be named by."""
    topics = groups[units.of_sentence]
    used = (grouping(topics, topics.max() + 1) @ units.prose.counts).sign()
    own_stems = used @ (used.sum(axis=0) == 1)
    return bool(np.bincount(topics).min() >= SMALLEST_TOPIC and own_stems.all())
