"""Learns the weights of the `pairwise` segmenter and of the topic labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit

from fqgview.analysis.arrays import Floats, ratio, tally
from fqgview.analysis.keywords import keyword_evidence
from fqgview.analysis.logistic import Features, Weights, chances
from fqgview.analysis.weights import save_model, shipped_folder
from fqgview.errors import FqgviewError
from fqgview.evaluate import long_threads
from fqgview.evaluate.topics.reference import BC3, TopicReference, read_references
from fqgview.topics.pairwise import Pairwise

BC3_CREDIT = "the BC3 corpus (Ulrich, Murray and Carenini 2008, CC BY-SA 3.0) with model-labelled topics"
# Penalties on the squared weights of standardised features, where the examples of a thread weigh 1 in all.
PENALTY = 1.5
LABEL_PENALTY = 0.02
# Keeps a feature that is rarely present from getting a large weight on a few examples.
LEAST_SCALE = 0.2
# Of a thread with more pairs, so many are taken, evenly spread.
MOST_PAIRS = 1_000
NEWTON_STEPS = 10
DIGITS = 4


@dataclass(frozen=True, slots=True)
class _TopicExamples:
    """Those of one thread. The weights are relative."""

    features: Features
    targets: Floats
    weights: Floats


def train_topics(data: Path, output: Path | None = None) -> list[Path]:
    """Write the topic weights, by default over the shipped ones, and return their files.

    `data` holds bc3/ and long-threads/, or is BC3's own folder. A model that has no examples is not written.
    """
    threads = read_references(data)
    if not threads:
        return []
    pairwise = train_pairwise(threads)
    models: dict[str, object] = {"pairwise": pairwise}
    if labelled := [thread for thread in threads if thread.labels]:
        models["labels"] = train_labels(labelled, Pairwise(pairwise))
    folder = output or shipped_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return [save_model(folder, name, model, _credit(threads)) for name, model in models.items()]
    except OSError as error:
        raise FqgviewError(f"cannot write to {folder}: {error.strerror}") from error


def train_pairwise(threads: Sequence[TopicReference]) -> dict[str, Weights]:
    """Two regressions of the chance that units share a topic: along links, and with that, of all pairs."""
    links = _fit(list(map(_link_examples, threads)), PENALTY)
    return {"links": links, "pairs": _fit([_pair_examples(thread, links) for thread in threads], PENALTY)}


def train_labels(threads: Sequence[TopicReference], segmenter: Pairwise) -> Weights:
    """A regression of the chance that a word of a topic that the segmenter finds is in its label."""
    return _fit([_word_examples(thread, segmenter) for thread in threads], LABEL_PENALTY)


def _link_examples(thread: TopicReference) -> _TopicExamples:
    evidence = thread.evidence
    same, labelled_pairs = thread.agreement
    linked = evidence.links.later, evidence.links.earlier
    return _TopicExamples(evidence.of_links(), same[linked], labelled_pairs[linked] ** 0.25)


def _pair_examples(thread: TopicReference, link_weights: Weights) -> _TopicExamples:
    evidence = thread.evidence
    same, labelled_pairs = thread.agreement
    later, earlier = np.tril_indices(len(same), -1)
    step = 1 + len(later) // MOST_PAIRS
    pairs = later[::step], earlier[::step]
    features = evidence.of_pairs(chances(link_weights, evidence.of_links()))
    return _TopicExamples(
        {name: v[pairs] for name, v in features.items()}, same[pairs], labelled_pairs[pairs]
    )


def _word_examples(thread: TopicReference, segmenter: Pairwise) -> _TopicExamples:
    """A found topic wants the labels of the reference topics, each as far as it consists of that topic."""
    prose = thread.prose
    topics = np.array(segmenter.segment(prose, None), np.intp)
    found, wanted = thread.unit_topics(topics), thread.labellings[0]
    shared = tally(found, wanted, (max(found.max(), topics.max()) + 1, len(thread.labels))).toarray()
    sizes = shared.sum(axis=1)
    in_label = ratio(shared @ np.array([prose.uses([label]) for label in thread.labels]), sizes[:, None])
    evidence = keyword_evidence(prose, topics)
    return _TopicExamples(evidence.features, in_label[evidence.topic, evidence.column], sizes[evidence.topic])


def _fit(threads: Sequence[_TopicExamples], penalty: float) -> Weights:
    features = np.vstack([np.column_stack(list(thread.features.values())) for thread in threads])
    targets = np.concatenate([thread.targets for thread in threads])
    weights = np.concatenate([ratio(thread.weights, thread.weights.sum()) for thread in threads])
    mean, scale = features.mean(axis=0), np.maximum(features.std(axis=0), LEAST_SCALE)
    model = logistic((features - mean) / scale, targets, weights, penalty)
    slopes = model[1:] / scale
    rounded = np.round([model[0] - slopes @ mean, *slopes], DIGITS).tolist()
    return dict(zip(["bias", *threads[0].features], rounded, strict=True))


def _credit(threads: Sequence[TopicReference]) -> str:
    sources = dict.fromkeys(BC3_CREDIT if thread.source == BC3 else long_threads.CREDIT for thread in threads)
    return f"Trained on {', and on '.join(sources)}."


def logistic(features: Floats, targets: Floats, weights: Floats, penalty: float) -> Floats:
    """The bias and the weights, by Newton's method."""
    design = np.column_stack([np.ones(len(features)), features])
    penalties = np.diag([1e-6] + [penalty] * features.shape[1])
    model = np.zeros(len(penalties))
    for _ in range(NEWTON_STEPS):
        chance = expit(design @ model)
        curvature = design.T * (weights * chance * (1 - chance)) @ design + penalties
        model -= np.linalg.solve(curvature, design.T @ (weights * (chance - targets)) + penalties @ model)
    return model
