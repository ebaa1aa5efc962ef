"""Runs every summarizer on every thread. A learned one has been trained on all threads but that one."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from fqgview.analysis.arrays import Ints, best_first
from fqgview.analysis.protocols import Summarizer
from fqgview.evaluate import metrics
from fqgview.evaluate.baselines import SUMMARY_BASELINES
from fqgview.evaluate.gold import Gold
from fqgview.evaluate.tables import Figure, Results, collect
from fqgview.evaluate.train import train_cws_plus, train_ripper
from fqgview.summarize.cws import Cws
from fqgview.summarize.cws_plus import CwsPlus
from fqgview.summarize.hybrid import Hybrid
from fqgview.summarize.mead import Mead
from fqgview.summarize.ripper import Ripper

PERCENTS = (10, 15, 20, 30, 40)
HYBRID_WEIGHTS = (0, 0.2, 0.4, 0.6, 0.8, 1)
SUMMARY_MEASURES = ("Weighted recall", "F", "Precision", "Recall")
SWEEP = "F by the weight of clue words in hybrid"


def measure(threads: Sequence[Gold]) -> Results:
    return collect(
        figure
        for gold in threads
        for figure in _summary_figures(gold, [other for other in threads if other is not gold])
    )


def _summary_figures(gold: Gold, others: Sequence[Gold]) -> Iterator[Figure]:
    summarizers: dict[str, Summarizer] = {
        "cws-plus": CwsPlus(train_cws_plus(others)),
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
