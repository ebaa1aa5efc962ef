"""Learns the models of `cws-plus`, `ripper` and `pairwise`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit

from fqgview.analysis.arrays import Floats
from fqgview.analysis.weights import save_model, shipped_folder
from fqgview.errors import FqgviewError
from fqgview.evaluate.gold import Gold, read_gold
from fqgview.evaluate.rules import learn_rules
from fqgview.summarize.evidence import evidence
from fqgview.summarize.ripper import Rule, rambow_features
from fqgview.topics.pairs import PairEvidence

# Penalties on the squared weights of standardised features, where the examples of a thread weigh 1 in all.
SUMMARY_PENALTY = 1.0
TOPIC_PENALTY = 0.15
# Keeps a feature that is rarely present from getting a large weight on a few examples.
LEAST_SCALE = 0.2
NEWTON_STEPS = 8
DIGITS = 4


@dataclass(frozen=True, slots=True)
class Examples:
    """Those of one thread."""

    features: Mapping[str, Floats]
    targets: Floats
    weights: Floats


def train(corpus: Path, output: Path | None = None) -> list[Path]:
    """Write the models, by default over the shipped ones, and return their files.

    Without topic labels there is no model for `pairwise`.
    """
    threads = read_gold(corpus)
    models: dict[str, object] = {"cws-plus": train_cws_plus(threads), "ripper": train_ripper(threads)}
    if labelled := with_topics(threads):
        models["pairwise"] = train_pairwise(labelled)
    folder = output or shipped_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return [save_model(folder, name, model) for name, model in models.items()]
    except OSError as error:
        raise FqgviewError(f"cannot write to {folder}: {error.strerror}") from error


def with_topics(threads: Sequence[Gold]) -> list[Gold]:
    return [gold for gold in threads if gold.overlap[:, gold.labelled].any(axis=1).sum() > 1]


def train_cws_plus(threads: Sequence[Gold]) -> dict[str, float]:
    """Ridge regression of a sentence's votes, on how it differs from the others of its thread."""
    names, features, votes, weights = _pooled([_sentence_examples(gold) for gold in threads])
    scale = _scale(features)
    return _named(names, ridge(features / scale, votes, weights, SUMMARY_PENALTY) / scale)


def train_ripper(threads: Sequence[Gold]) -> list[Rule]:
    tables = [gold.prose.once(rambow_features) for gold in threads]
    features = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    return learn_rules(features, np.concatenate([gold.sentence_votes > 0.5 for gold in threads]))


def train_pairwise(threads: Sequence[Gold]) -> dict[str, float]:
    """Logistic regression of the share of labellings in which two sentences have one topic."""
    names, features, same, weights = _pooled([_pair_examples(gold) for gold in threads])
    scale = _scale(features)
    bias, *slopes = logistic(features / scale, same, weights, TOPIC_PENALTY)
    return _named(["bias", *names], np.array([bias, *(slopes / scale)]))


def ridge(features: Floats, targets: Floats, weights: Floats, penalty: float) -> Floats:
    weighted = features.T * weights
    return np.linalg.solve(weighted @ features + penalty * np.eye(len(weighted)), weighted @ targets).astype(
        float
    )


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


def _sentence_examples(gold: Gold) -> Examples:
    weights = np.sqrt(gold.overlap.sum(axis=1))
    weights /= weights.sum()
    features = {name: values - weights @ values for name, values in gold.prose.once(evidence).items()}
    return Examples(features, gold.sentence_votes - weights @ gold.sentence_votes, weights)


def _pair_examples(gold: Gold) -> Examples:
    overlap = gold.overlap[:, gold.labelled]
    sentences = np.flatnonzero(overlap.any(axis=1))
    topics = np.array(gold.labellings)[:, overlap[sentences].argmax(axis=1)]
    one, other = np.triu_indices(len(sentences), 1)
    features = PairEvidence(gold.prose, sentences).of(sentences)
    return Examples(
        {name: values[one, other].astype(float) for name, values in features.items()},
        (topics[:, one] == topics[:, other]).mean(axis=0),
        np.full(len(one), 1 / len(one)),
    )


def _pooled(threads: Sequence[Examples]) -> tuple[list[str], Floats, Floats, Floats]:
    return (
        list(threads[0].features),
        np.vstack([np.column_stack(list(thread.features.values())) for thread in threads]),
        np.concatenate([thread.targets for thread in threads]),
        np.concatenate([thread.weights for thread in threads]),
    )


def _scale(features: Floats) -> Floats:
    scale: Floats = np.maximum(features.std(axis=0), LEAST_SCALE)
    return scale


def _named(names: Sequence[str], weights: Floats) -> dict[str, float]:
    return {name: round(weight, DIGITS) for name, weight in zip(names, weights.tolist(), strict=True)}
