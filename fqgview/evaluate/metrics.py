"""How well a summary agrees with the answers."""

import numpy as np

from fqgview.analysis.arrays import Floats, Ints, best_first, ratio
from fqgview.analysis.length import Length
from fqgview.evaluate.gold import Gold


def precision_recall_f(gold: Gold, order: Ints, percent: int) -> tuple[float, float, float]:
    """Of a summary with that share of the sentences, against the units that most annotators chose."""
    chosen = gold.overlap[order[: Length(percent).of([1] * len(order))]].sum(axis=0) > gold.size / 2
    wanted = gold.votes > 0.5
    hits = (chosen & wanted).sum()
    precision, recall, f = ratio(hits, [chosen.sum(), wanted.sum(), (chosen.sum() + wanted.sum()) / 2])
    return precision, recall, f


def weighted_recall(gold: Gold, order: Ints, percent: int) -> float:
    """The votes on the words of a summary with that share of the words, over the most there could be."""
    budget = gold.size.sum() * percent // 100

    def votes_within_budget(sizes: Floats, votes: Floats) -> Floats:
        fits: Floats = np.clip(ratio(budget - (np.cumsum(sizes) - sizes), sizes), 0, 1)
        return fits @ votes

    sizes = np.array([len(words) for words in gold.prose.words], float)
    best = best_first(gold.votes)
    got = votes_within_budget(sizes[order], (gold.overlap @ gold.votes)[order])
    return float(ratio(got, votes_within_budget(gold.size[best], (gold.size * gold.votes)[best])))
