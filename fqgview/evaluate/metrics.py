"""How well a summary or a division into topics agrees with the answers."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from fqgview.analysis.arrays import Floats, Ints, best_first, grouping, ratio, tally
from fqgview.analysis.length import Length
from fqgview.evaluate.gold import Gold

RESAMPLES = 2_000
SEED = 0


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


def unit_topics(gold: Gold, topics: ArrayLike) -> Ints:
    """The topic of most of the words of each labelled unit. One that the graph lacks is a topic by itself."""
    topic = np.asarray(topics, np.intp)
    words = grouping(topic, topic.max() + 1) @ gold.overlap[:, gold.labelled]
    return np.where(words.any(axis=0), words.argmax(axis=0), len(words) + np.arange(len(gold.labelled)))


def one_to_one(wanted: Ints, got: Ints) -> float:
    """The overlap when topics are paired off in the best way."""
    shared = _shared(wanted, got)
    return float(shared[linear_sum_assignment(shared, maximize=True)].sum() / len(got))


def many_to_one(wanted: Ints, got: Ints) -> float:
    """The overlap when each topic found goes to the wanted topic that it shares most with."""
    return float(_shared(wanted, got).max(axis=0).sum() / len(got))


def loc3(wanted: Ints, got: Ints) -> float:
    """The agreement on whether each sentence has the topic of each of the three before it."""
    agree = [(wanted[back:] == wanted[:-back]) == (got[back:] == got[:-back]) for back in (1, 2, 3)]
    return float(np.concatenate(agree).mean()) if len(got) > 1 else 1.0


def interval(per_thread: ArrayLike) -> tuple[float, float]:
    """The 95% bootstrap interval of the mean."""
    values = np.asarray(per_thread, float)
    means = np.random.RandomState(SEED).choice(values, (RESAMPLES, len(values))).mean(axis=1)
    low, high = np.percentile(means, [2.5, 97.5])
    return low, high


def _shared(wanted: Ints, got: Ints) -> Floats:
    shared: Floats = tally(wanted, got, (wanted.max() + 1, got.max() + 1)).toarray()
    return shared
