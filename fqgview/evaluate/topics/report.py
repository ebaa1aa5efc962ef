"""Scores every segmenter, and the labels. A learned method has never seen the thread that it is scored on."""

from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np
from numpy.typing import ArrayLike

from fqgview.analysis.arrays import Ints
from fqgview.analysis.labels import label_topics
from fqgview.analysis.linear import LinearModel
from fqgview.analysis.protocols import Segmenter
from fqgview.analysis.subjects import bare_subjects
from fqgview.evaluate.data import BC3
from fqgview.evaluate.tables import Figure, claims_table, collect, result_tables
from fqgview.evaluate.topics import metrics
from fqgview.evaluate.topics.baselines import TOPIC_BASELINES, LiteralLdaFqg
from fqgview.evaluate.topics.reference import TopicReference
from fqgview.evaluate.topics.train import train_labels, train_pairwise
from fqgview.topics.lcseg import Lcseg
from fqgview.topics.lcseg_fqg import LcsegFqg
from fqgview.topics.lda import Lda
from fqgview.topics.lda_fqg import LdaFqg
from fqgview.topics.pairwise import Pairwise

BC3_GIVEN = "Topics of BC3, count given"
BC3_OPEN = "Topics of BC3, count open"
LONG_OPEN = "Topics of long threads, count open"
LABELS = "Topic labels of long threads"
MEASURES = ("1-to-1", "loc3", "many-to-one", "topics")

# Those of Joty et al. (2010), then ours.
CLAIMS = (
    (BC3_GIVEN, "1-to-1", "lda-fqg", "lda"),
    (BC3_GIVEN, "loc3", "lda-fqg", "lda"),
    (BC3_GIVEN, "1-to-1", "lcseg", "lda"),
    (BC3_GIVEN, "loc3", "lcseg", "lda"),
    (BC3_GIVEN, "1-to-1", "lcseg-fqg", "lcseg"),
    (BC3_GIVEN, "1-to-1", "lcseg-fqg", "lda-fqg"),
    (BC3_GIVEN, "1-to-1", "pairwise", "lcseg"),
    (BC3_GIVEN, "1-to-1", "pairwise", "lcseg-fqg"),
    (LONG_OPEN, "1-to-1", "pairwise", "lcseg"),
    (LONG_OPEN, "1-to-1", "pairwise", "lcseg-fqg"),
)


def report_topics(threads: Sequence[TopicReference]) -> str:
    """Markdown tables of cross-validated figures."""
    if len(folds(threads)) < 2:
        return "Topics were not evaluated: that takes a topics.json with labels for two threads.\n"
    results = collect(cross_validate(threads))
    claims = claims_table("Paired differences of topics", results, CLAIMS)
    return "\n\n".join([*result_tables(results), claims]) + "\n"


def folds(threads: Sequence[TopicReference]) -> list[list[TopicReference]]:
    """The groups that are left out in turn: each thread of BC3, and all long threads of one list."""
    groups: dict[object, list[TopicReference]] = {}
    for thread in threads:
        groups.setdefault(thread if thread.source == BC3 else thread.source, []).append(thread)
    return list(groups.values())


def cross_validate(threads: Sequence[TopicReference]) -> Iterator[Figure]:
    for fold in folds(threads):
        others = [thread for thread in threads if thread not in fold]
        pairwise = Pairwise(train_pairwise(others))
        labelled = [thread for thread in others if thread.labels]
        if fold[0].labels and labelled:
            model = train_labels(labelled, pairwise)
            yield from (figure for thread in fold for figure in _label_figures(thread, pairwise, model))
        for thread in fold:
            if thread.source == BC3:
                yield from _figures(BC3_GIVEN, thread, pairwise, min(thread.topic_count, len(thread.prose)))
            yield from _figures(BC3_OPEN if thread.source == BC3 else LONG_OPEN, thread, pairwise, None)


def _figures(table: str, thread: TopicReference, pairwise: Pairwise, count: int | None) -> Iterator[Figure]:
    segmenters: dict[str, Segmenter] = {
        "pairwise": pairwise,
        "lcseg": Lcseg(),
        "lcseg-fqg": LcsegFqg(),
        "lda": Lda(),
        "lda-fqg": LdaFqg(),
        "lda-fqg, literal": LiteralLdaFqg(),
    }
    found: dict[str, ArrayLike] = {name: one.segment(thread.prose, count) for name, one in segmenters.items()}
    if count is None:
        found |= {name: baseline(thread.prose) for name, baseline in TOPIC_BASELINES.items()}
    for name, topics in found.items():
        got = thread.unit_topics(topics)
        yield from _agreement(table, name, [(wanted, got) for wanted in thread.labellings])
    if count is None and len(thread.labellings) > 1:
        yield from _agreement(table, "another labelling", list(permutations(thread.labellings, 2)))


def _label_figures(thread: TopicReference, pairwise: Pairwise, model: LinearModel) -> Iterator[Figure]:
    prose = thread.prose
    found = list(pairwise.segment(prose, None))
    reference = np.unique(np.maximum(thread.sentence_topics[0], 0), return_inverse=True)[1].tolist()
    for name, topics, labels in (
        ("topics of pairwise", found, label_topics(prose, found, model)),
        ("reference topics", reference, label_topics(prose, reference, model)),
        ("the subject, for all", [0] * len(prose), prose.once(bare_subjects)[:1]),
    ):
        yield LABELS, name, "word F1", thread.label_f1(topics, labels)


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
    for column, value in zip(MEASURES, np.mean(each, axis=0), strict=True):
        yield table, name, column, value
