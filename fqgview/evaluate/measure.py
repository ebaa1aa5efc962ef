"""Runs every method on every thread. A learned one has been trained on all threads but that one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np
from numpy.typing import ArrayLike

from fqgview.analysis.arrays import Ints, best_first
from fqgview.analysis.protocols import Segmenter, Summarizer
from fqgview.evaluate import metrics
from fqgview.evaluate.baselines import SUMMARY_BASELINES, TOPIC_BASELINES, LiteralLdaFqg
from fqgview.evaluate.gold import Gold
from fqgview.evaluate.train import train_cws_plus, train_pairwise, train_ripper, with_topics
from fqgview.summarize.cws import Cws
from fqgview.summarize.cws_plus import CwsPlus
from fqgview.summarize.hybrid import Hybrid
from fqgview.summarize.mead import Mead
from fqgview.summarize.ripper import Ripper
from fqgview.topics.lcseg import Lcseg
from fqgview.topics.lcseg_fqg import LcsegFqg
from fqgview.topics.lda import Lda
from fqgview.topics.lda_fqg import LdaFqg
from fqgview.topics.pairwise import Pairwise

PERCENTS = (10, 15, 20, 30, 40)
HYBRID_WEIGHTS = (0, 0.2, 0.4, 0.6, 0.8, 1)
SUMMARY_MEASURES = ("Weighted recall", "F", "Precision", "Recall")
TOPIC_MEASURES = ("1-to-1", "loc3", "many-to-one", "topics")

# Table, then row, then column, then a figure for each thread.
Results = dict[str, dict[str, dict[str, list[float]]]]
Figure = tuple[str, str, str, float]

SWEEP = "F by the weight of clue words in hybrid"
COUNT_GIVEN = "Topics, count given"
COUNT_OPEN = "Topics, count open"


def measure(threads: Sequence[Gold]) -> Results:
    results: Results = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for gold in threads:
        others = [other for other in threads if other is not gold]
        labelled = with_topics(others)
        pairwise = Pairwise(train_pairwise(labelled) if labelled else None)
        figures = list(_summary_figures(gold, others, pairwise))
        if labelled and with_topics([gold]):
            figures += _topic_figures(gold, pairwise)
        for table, row, column, value in figures:
            results[table][row][column].append(value)
    return dict(results)


def _summary_figures(gold: Gold, others: Sequence[Gold], pairwise: Pairwise) -> Iterator[Figure]:
    summarizers: dict[str, Summarizer] = {
        "cws-plus": CwsPlus(train_cws_plus(others), pairwise),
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


def _topic_figures(gold: Gold, pairwise: Pairwise) -> Iterator[Figure]:
    segmenters: dict[str, Segmenter] = {
        "pairwise": pairwise,
        "lcseg": Lcseg(),
        "lcseg-fqg": LcsegFqg(),
        "lda": Lda(),
        "lda-fqg": LdaFqg(),
        "lda-fqg, literal": LiteralLdaFqg(),
    }
    for table, count in (COUNT_GIVEN, min(gold.topic_count, len(gold.prose))), (COUNT_OPEN, None):
        found: dict[str, ArrayLike] = {
            name: one.segment(gold.prose, count) for name, one in segmenters.items()
        }
        if count is None:
            found |= {name: baseline(gold.prose) for name, baseline in TOPIC_BASELINES.items()}
        for name, topics in found.items():
            got = metrics.unit_topics(gold, topics)
            yield from _agreement(table, name, [(wanted, got) for wanted in gold.labellings])
    if len(gold.labellings) > 1:
        yield from _agreement(COUNT_OPEN, "another labelling", list(permutations(gold.labellings, 2)))


def _agreement(table: str, name: str, pairs: Sequence[tuple[Ints, ...]]) -> Iterator[Figure]:
    each = [
        (
            metrics.one_to_one(wanted, got),
            metrics.loc3(wanted, got),
            metrics.many_to_one(wanted, got),
            len(set(got)),
        )
        for wanted, got in pairs
    ]
    for column, value in zip(TOPIC_MEASURES, np.mean(each, axis=0), strict=True):
        yield table, name, column, value
