"""Learns the models of the `pairwise` segmenter and of the topic labels."""

from collections.abc import Sequence

import numpy as np

from fqgview.analysis.arrays import Floats, ratio, tally
from fqgview.analysis.keywords import keyword_evidence
from fqgview.analysis.linear import Features, LinearModel, Models
from fqgview.evaluate import long_threads
from fqgview.evaluate.data import BC3
from fqgview.evaluate.regression import Examples, fit_linear
from fqgview.evaluate.topics.reference import TopicReference
from fqgview.topics.pairwise import Pairwise

BC3_CREDIT = "the BC3 corpus (Ulrich, Murray and Carenini 2008, CC BY-SA 3.0) with model-labelled topics"
# Penalties on the squared weights of standardised features, where the examples of a thread weigh 1 in all.
PENALTY = 1.5
LABEL_PENALTY = 0.02
# Of a thread with more pairs, so many are taken, evenly spread.
MOST_PAIRS = 1_000


def train_pairwise(threads: Sequence[TopicReference]) -> Models:
    """Two regressions of the chance that units share a topic: along links, and with that, of all pairs."""
    links = fit_linear(list(map(_link_examples, threads)), PENALTY)
    return {"links": links, "pairs": fit_linear([_pair_examples(own, links) for own in threads], PENALTY)}


def train_labels(threads: Sequence[TopicReference], segmenter: Pairwise) -> LinearModel:
    """A regression of the chance that a word of a topic that the segmenter finds is in its label."""
    return fit_linear([_word_examples(thread, segmenter) for thread in threads], LABEL_PENALTY)


def topics_credit(threads: Sequence[TopicReference]) -> str:
    sources = dict.fromkeys(BC3_CREDIT if thread.source == BC3 else long_threads.CREDIT for thread in threads)
    return f"Trained on {', and on '.join(sources)}."


def _link_examples(thread: TopicReference) -> Examples:
    evidence = thread.evidence
    same, labelled_pairs = thread.agreement
    linked = evidence.links.later, evidence.links.earlier
    return _examples(thread, evidence.of_links(), same[linked], labelled_pairs[linked] ** 0.25)


def _pair_examples(thread: TopicReference, links: LinearModel) -> Examples:
    evidence = thread.evidence
    same, labelled_pairs = thread.agreement
    later, earlier = np.tril_indices(len(same), -1)
    step = 1 + len(later) // MOST_PAIRS
    pairs = later[::step], earlier[::step]
    features = evidence.of_pairs(links.chances(evidence.of_links()))
    return _examples(
        thread,
        {name: np.asarray(v)[pairs] for name, v in features.items()},
        same[pairs],
        labelled_pairs[pairs],
    )


def _word_examples(thread: TopicReference, segmenter: Pairwise) -> Examples:
    """A found topic wants the labels of the reference topics, each as far as it consists of that topic."""
    prose = thread.prose
    topics = np.array(segmenter.segment(prose, None), np.intp)
    found, wanted = thread.unit_topics(topics), thread.labellings[0]
    shared = tally(found, wanted, (max(found.max(), topics.max()) + 1, len(thread.labels))).toarray()
    sizes = shared.sum(axis=1)
    in_label = ratio(shared @ np.array([prose.uses([label]) for label in thread.labels]), sizes[:, None])
    evidence = keyword_evidence(prose, topics)
    return _examples(
        thread, evidence.features, in_label[evidence.topic, evidence.column], sizes[evidence.topic]
    )


def _examples(thread: TopicReference, features: Features, targets: Floats, weights: Floats) -> Examples:
    return Examples(thread.source, features, targets, ratio(weights, weights.sum()))
