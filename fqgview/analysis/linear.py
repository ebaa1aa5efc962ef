"""The learned model of summaries, roles and topics: a weighted sum of features and of wording."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import chain, count, pairwise, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, softmax

from fqgview.analysis.arrays import Floats
from fqgview.analysis.cells import Cells
from fqgview.analysis.prose import Prose
from fqgview.analysis.weights import OTHER_LANGUAGES, load_model

START, END = "^", "$"
MOST_WORDS = 60
# Added to a text's number of n-grams before scaling, so that one word of a short text does not decide all.
SMOOTHING = 5

Features = Mapping[str, ArrayLike]  # By name, arrays of one shape.


@dataclass(frozen=True)
class NGrams:
    """Which words and pairs of words each text has. "^ thanks" stands for "thanks" at the start."""

    columns: Mapping[str, int]
    matrix: Cells  # Texts by n-grams, each row scaled to about length 1.

    @classmethod
    def of(cls, texts: Iterable[Iterable[str]]) -> "NGrams":
        """Each text is given as its n-grams."""
        own = list(map(dict.fromkeys, texts))
        flat = list(chain.from_iterable(own))
        columns = dict(zip(dict.fromkeys(flat), count()))
        places = np.fromiter(map(columns.__getitem__, flat), np.intp, len(flat))
        sizes = np.array(list(map(len, own)), np.intp)
        rows = np.repeat(np.arange(len(own)), sizes)
        return cls(
            columns,
            Cells(rows, places, np.float_power(sizes + SMOOTHING, -0.5)[rows], (len(own), len(columns))),
        )


def sentence_ngrams(prose: Prose) -> NGrams:
    return NGrams.of(map(_ngrams, prose.words))


@dataclass(frozen=True, eq=False)
class LinearModel:
    """A logistic regression. Its fields are what a file of weights holds."""

    bias: float
    features: Mapping[str, float]
    ngrams: Mapping[str, float] = field(default_factory=dict)

    def logits(self, features: Features, wording: NGrams | None = None) -> Floats:
        """The log-odds for each item of the features."""
        logits: Floats = all_logits([self], features, wording)[0]
        return logits

    def chances(self, features: Features, wording: NGrams | None = None) -> Floats:
        chances: Floats = expit(self.logits(features, wording))
        return chances


Models = Mapping[str, LinearModel]


def linear_models(name: str, language: str) -> Models:
    """The shipped models of one file, by their names, for conversations in a language."""
    by_language = _linear_models(name)
    return by_language.get(language, by_language[OTHER_LANGUAGES])


@cache
def _linear_models(name: str) -> dict[str, Models]:
    return {
        language: {role: LinearModel(**weights) for role, weights in models.items()}
        for language, models in load_model(name).items()
    }


def all_logits(models: Sequence[LinearModel], features: Features, wording: NGrams | None = None) -> Floats:
    """The log-odds by each model. Together they need each feature and n-gram looked up only once."""
    weights = _stacked(tuple(models))
    table = np.array([features[name] for name in weights.feature_names], float)
    total: Floats = weights.biases + weights.features @ table.reshape(len(table), -1)
    if wording and weights.ngram_columns:
        columns = map(weights.ngram_columns.get, wording.columns, repeat(-1))
        by_model = weights.ngrams[:, np.fromiter(columns, np.intp, len(wording.columns))]
        total += list(map(wording.matrix.times, by_model))
    return total.reshape(len(models), *table.shape[1:])


def choice(logits: Floats) -> Floats:
    """The chance that each item is the one, where at most one is."""
    chances: Floats = softmax(np.append(logits, 0))[:-1]
    return chances


class _Weights(NamedTuple):
    """Those of several models, a row for each."""

    biases: Floats
    feature_names: list[str]
    features: Floats
    ngram_columns: dict[str, int]
    ngrams: Floats  # With a last column of zeros, for unknown ones.


@lru_cache(maxsize=64)
def _stacked(models: tuple[LinearModel, ...]) -> _Weights:
    names = list(dict.fromkeys(name for model in models for name in model.features))
    ngrams = list(dict.fromkeys(ngram for model in models for ngram in model.ngrams))
    return _Weights(
        np.array([[model.bias] for model in models], float),
        names,
        np.array([[model.features.get(name, 0) for name in names] for model in models], float),
        dict(zip(ngrams, count())),
        np.array([[*map(model.ngrams.get, ngrams, repeat(0)), 0] for model in models], float),
    )


def _ngrams(sentence: Sequence[str]) -> list[str]:
    """The words of a sentence, and its pairs of words."""
    words = sentence[:MOST_WORDS]
    return [*words, *map(" ".join, pairwise([START, *words, END]))]
