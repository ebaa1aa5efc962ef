"""Runs every summarizer on every thread. A learned one has been trained on all threads but that one."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from fqgview.analysis.arrays import Ints, best_first
from fqgview.analysis.discourse.reader import BuiltInReader
from fqgview.analysis.linear import linear_models
from fqgview.analysis.protocols import Summarizer
from fqgview.analysis.weights import ENGLISH
from fqgview.evaluate import metrics
from fqgview.evaluate.baselines import SUMMARY_BASELINES
from fqgview.evaluate.data import BC3
from fqgview.evaluate.gold import Gold
from fqgview.evaluate.tables import Figure, Results, collect
from fqgview.evaluate.train import train_ripper, train_votes
from fqgview.summarize.cws import Cws
from fqgview.summarize.cws_plus import CwsPlus
from fqgview.summarize.hybrid import Hybrid
from fqgview.summarize.mead import Mead
from fqgview.summarize.ripper import Ripper

PERCENTS = (10, 15, 20, 30, 40)
HYBRID_WEIGHTS = (0, 0.2, 0.4, 0.6, 0.8, 1)
SUMMARY_MEASURES = ("Weighted recall", "F", "Precision", "Recall")
SWEEP = "F by the weight of clue words in hybrid"


def measure(corpora: Mapping[str, Sequence[Gold]]) -> Results:
    """All measures on BC3, and weighted recall on the other corpora that people voted on."""
    figures: list[Figure] = []
    for corpus, threads in corpora.items():
        for gold in threads:
            others = {name: [other for other in own if other is not gold] for name, own in corpora.items()}
            votes = train_votes(others, linear_models("key-points", ENGLISH)["key point"])
            gold.prose.understanding = BuiltInReader(votes=votes).read(gold.prose)
            if corpus == BC3:
                figures += _bc3_figures(gold, others[BC3])
            else:
                figures += _recall_figures(f"Weighted recall on {corpus}", gold)
    return collect(figures)


def _recall_figures(table: str, gold: Gold) -> Iterator[Figure]:
    summarizers: dict[str, Summarizer] = {"cws-plus": CwsPlus(), "cws": Cws(), "mead": Mead()}
    for name, summarizer in summarizers.items():
        order = best_first(summarizer.score(gold.prose).values)
        for percent in PERCENTS:
            yield table, name, f"{percent}%", metrics.weighted_recall(gold, order, percent)


def _bc3_figures(gold: Gold, others: Sequence[Gold]) -> Iterator[Figure]:
    summarizers: dict[str, Summarizer] = {
        "cws-plus": CwsPlus(),
        "cws": Cws(),
        "mead": Mead(),
        "hybrid": Hybrid(),
        "ripper": Ripper(train_ripper(others)),
    }
    draws: dict[str, list[ArrayLike]] = {
        name: [one.score(gold.prose).values] for name, one in summarizers.items()
    }
    draws |= {name: baseline(gold.prose) for name, baseline in SUMMARY_BASELINES.items()}
    for percent in PERCENTS:
        for name, scores in draws.items():
            means = np.mean([_summary_measures(gold, best_first(one), percent) for one in scores], axis=0)
            for table, value in zip(SUMMARY_MEASURES, means, strict=True):
                yield table, name, f"{percent}%", value
        for weight in HYBRID_WEIGHTS:
            order = best_first(Hybrid(weight).score(gold.prose).values)
            yield (
                SWEEP,
                f"weight {weight}",
                f"{percent}%",
                metrics.precision_recall_f(gold, order, percent)[2],
            )


def _summary_measures(gold: Gold, order: Ints, percent: int) -> tuple[float, ...]:
    precision, recall, f = metrics.precision_recall_f(gold, order, percent)
    return metrics.weighted_recall(gold, order, percent), f, precision, recall
