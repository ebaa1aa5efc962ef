"""Learns the weights of the `pairwise` segmenter."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.special import expit

from fqgview.analysis.arrays import Floats
from fqgview.analysis.weights import save_model, shipped_folder
from fqgview.errors import FqgviewError
from fqgview.evaluate.topics.reference import TopicReference, read_references
from fqgview.topics.pairs import PairEvidence

PENALTY = 0.15
LEAST_SCALE = 0.2
NEWTON_STEPS = 8
DIGITS = 4


def train_topics(data: Path, output: Path | None = None) -> list[Path]:
    """Write the topic weights, by default over the shipped ones, and return their files.

    `data` holds bc3/ and long-threads/, or is BC3's own folder. Without reference topics nothing is written.
    """
    threads = read_references(data)
    models = {"pairwise": train_pairwise(threads)} if threads else {}
    folder = output or shipped_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return [save_model(folder, name, model) for name, model in models.items()]
    except OSError as error:
        raise FqgviewError(f"cannot write to {folder}: {error.strerror}") from error


def train_pairwise(threads: Sequence[TopicReference]) -> dict[str, float]:
    """Logistic regression of the share of labellings in which two sentences have one topic."""
    rows, same, weights = [], [], []
    for thread in threads:
        sentences = np.flatnonzero(thread.sentence_topics[0] >= 0)
        topics = thread.sentence_topics[:, sentences]
        one, other = np.triu_indices(len(sentences), 1)
        evidence = PairEvidence(thread.prose, sentences).of(sentences)
        rows.append(np.column_stack([values[one, other] for values in evidence.values()]))
        same.append((topics[:, one] == topics[:, other]).mean(axis=0))
        weights.append(np.full(len(one), 1 / len(one)))
    features = np.vstack(rows)
    scale = np.maximum(features.std(axis=0), LEAST_SCALE)
    model = logistic(features / scale, np.concatenate(same), np.concatenate(weights), PENALTY) / [1, *scale]
    return dict(zip(["bias", *evidence], np.round(model, DIGITS).tolist(), strict=True))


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
