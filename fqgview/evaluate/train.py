"""Learns the models of `cws-plus`, `ripper` and `pairwise`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fqgview.analysis.arrays import Floats
from fqgview.analysis.weights import save_model, shipped_folder
from fqgview.errors import FqgviewError
from fqgview.evaluate.gold import Gold, read_gold
from fqgview.evaluate.rules import learn_rules
from fqgview.evaluate.topics.train import train_topics
from fqgview.summarize.evidence import evidence
from fqgview.summarize.ripper import Rule, rambow_features

# Penalties on the squared weights of standardised features, where the examples of a thread weigh 1 in all.
SUMMARY_PENALTY = 1.0
# Keeps a feature that is rarely present from getting a large weight on a few examples.
LEAST_SCALE = 0.2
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
    folder = output or shipped_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return [save_model(folder, name, model) for name, model in models.items()] + train_topics(
            corpus, folder
        )
    except OSError as error:
        raise FqgviewError(f"cannot write to {folder}: {error.strerror}") from error


def train_cws_plus(threads: Sequence[Gold]) -> dict[str, float]:
    """Ridge regression of a sentence's votes, on how it differs from the others of its thread."""
    names, features, votes, weights = _pooled([_sentence_examples(gold) for gold in threads])
    scale = _scale(features)
    return _named(names, ridge(features / scale, votes, weights, SUMMARY_PENALTY) / scale)


def train_ripper(threads: Sequence[Gold]) -> list[Rule]:
    tables = [gold.prose.once(rambow_features) for gold in threads]
    features = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    return learn_rules(features, np.concatenate([gold.sentence_votes > 0.5 for gold in threads]))


def ridge(features: Floats, targets: Floats, weights: Floats, penalty: float) -> Floats:
    weighted = features.T * weights
    return np.linalg.solve(weighted @ features + penalty * np.eye(len(weighted)), weighted @ targets).astype(
        float
    )


def _sentence_examples(gold: Gold) -> Examples:
    weights = np.sqrt(gold.overlap.sum(axis=1))
    weights /= weights.sum()
    features = {name: values - weights @ values for name, values in gold.prose.once(evidence).items()}
    return Examples(features, gold.sentence_votes - weights @ gold.sentence_votes, weights)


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
