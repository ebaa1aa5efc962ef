"""The learned model of summaries, roles and topics: a weighted sum of features and of wording."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import expit

from fqgview.analysis.arrays import Floats, Sparse
from fqgview.analysis.prose import Prose

START, END = "^", "$"
MOST_WORDS = 60
# Added to a text's number of n-grams before scaling, so that one word of a short text does not decide all.
SMOOTHING = 5

Features = Mapping[str, ArrayLike]  # By name, arrays of one shape.


@dataclass(frozen=True)
class NGrams:
    """Which words and pairs of words each text has. "^ thanks" stands for "thanks" at the start."""

    columns: Mapping[str, int]
    matrix: Sparse  # Texts by n-grams, each row scaled to about length 1.

    @classmethod
    def of(cls, texts: Iterable[Iterable[str]]) -> "NGrams":
        """Each text is given as its n-grams."""
        own = list(map(dict.fromkeys, texts))
        flat = list(chain.from_iterable(own))
        columns = dict(zip(dict.fromkeys(flat), count()))
        places = np.fromiter(map(columns.__getitem__, flat), np.intp, len(flat))
        sizes = np.array(list(map(len, own)))
        cells = np.repeat((sizes + SMOOTHING) ** -0.5, sizes), places, np.append(0, np.cumsum(sizes))
        return cls(columns, sparse.csr_array(cells, shape=(len(own), len(columns))))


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
        table = np.array([features[name] for name in self.features], float)
        weighted = np.fromiter(self.features.values(), float) @ table.reshape(len(table), -1)
        total: Floats = self.bias + weighted.reshape(table.shape[1:])
        if wording and self.ngrams:
            weights = np.zeros(len(wording.columns))
            for ngram in self.ngrams.keys() & wording.columns.keys():
                weights[wording.columns[ngram]] = self.ngrams[ngram]
            total += wording.matrix @ weights
        return total

    def chances(self, features: Features, wording: NGrams | None = None) -> Floats:
        chances: Floats = expit(self.logits(features, wording))
        return chances


def _ngrams(sentence: Sequence[str]) -> list[str]:
    """The words of a sentence, and its pairs of words."""
    words = sentence[:MOST_WORDS]
    return [*words, *map(" ".join, pairwise([START, *words, END]))]
