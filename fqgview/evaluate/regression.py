"""Fits a linear model to features and wording: a logistic regression, or a choice among sentences."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from fqgview.analysis.arrays import Floats, Sparse
from fqgview.analysis.linear import Features, LinearModel, NGrams

# An n-gram gets a weight only if so many threads and lists use it, which keeps out names and subject matter.
LEAST_THREADS = 12
LEAST_LISTS = 3
# Keeps a feature that is rarely present from getting a large weight on a few examples.
LEAST_SCALE = 0.15
LEAST_NGRAM_WEIGHT = 0.04
NONE_WEIGHT = 0.5  # Of a thread in which no example is the right choice.
MOST_STEPS = 150
DIGITS = 3


@dataclass(frozen=True)
class Examples:
    """Those of one thread. Each array has an item for each example."""

    mailing_list: str
    features: Features
    targets: Floats  # From 0 to 1.
    weights: Floats
    wording: NGrams | None = None


Loss = Callable[[Floats], tuple[float, Floats]]  # From the logits of all examples, with its gradient.


def logistic_loss(threads: Sequence[Examples]) -> Loss:
    """Each example is judged by itself."""
    targets = np.concatenate([thread.targets for thread in threads])
    weights = np.concatenate([thread.weights for thread in threads])
    return lambda logits: (
        weights @ (np.logaddexp(0, logits) - targets * logits),
        weights * (expit(logits) - targets),
    )


def choice_loss(threads: Sequence[Examples]) -> Loss:
    """The examples of a thread compete with each other and with "none", as in `linear.choice`.

    Their `weights` do not count: a thread weighs by its targets alone.
    """
    thread = np.repeat(np.arange(len(threads)), [len(own.targets) for own in threads])
    targets = np.concatenate([own.targets / np.sqrt(max(1, own.targets.sum())) for own in threads])
    votes = np.bincount(thread, targets)
    votes[votes == 0] = NONE_WEIGHT

    def loss(logits: Floats) -> tuple[float, Floats]:
        odds = np.exp(logits)
        total = 1 + np.bincount(thread, odds)
        return votes @ np.log(total) - targets @ logits, (votes / total)[thread] * odds - targets

    return loss


def fit_linear(
    threads: Sequence[Examples],
    penalty: float,
    ngram_penalty: float = 1,
    loss: Callable[[Sequence[Examples]], Loss] = logistic_loss,
) -> LinearModel:
    """The penalties are on the squared weights of standardised features, and of n-grams."""
    table = np.vstack([np.array(list(thread.features.values()), float).T for thread in threads])
    weights = np.concatenate([thread.weights for thread in threads])
    seen = table if len(table) else np.zeros((1, table.shape[1]))  # Without examples all weights stay 0.
    mean, scale = seen.mean(axis=0), np.maximum(seen.std(axis=0), LEAST_SCALE)
    dense = np.column_stack([np.ones(len(table)), (table - mean) / scale])
    vocabulary = _vocabulary(threads)
    wording = sparse.vstack([_in_vocabulary(thread, vocabulary) for thread in threads], format="csr")
    penalties = np.concatenate([[1e-3], [penalty] * len(mean), [ngram_penalty] * len(vocabulary)])
    best = _minimum(loss(threads), dense, wording, weights, penalties)
    bias, slopes, ngrams = np.split(best, [1, 1 + len(mean)])
    slopes = np.round(slopes / scale, DIGITS)
    kept = np.abs(ngrams) >= LEAST_NGRAM_WEIGHT
    return LinearModel(
        round(float(bias[0] - slopes @ mean), DIGITS),
        dict(zip(threads[0].features, slopes.tolist(), strict=True)),
        {ngram: round(float(ngrams[column]), DIGITS) for ngram, column in vocabulary.items() if kept[column]},
    )


def _minimum(loss: Loss, dense: Floats, wording: Sparse, weights: Floats, penalties: Floats) -> Floats:
    transposed, split = wording.T.tocsr(), dense.shape[1]
    # Scaling each weight by its curvature takes L-BFGS there in a few dozen steps.
    step = (0.1 * np.append(weights @ dense**2, (transposed * transposed) @ weights) + penalties) ** -0.5

    def loss_and_gradient(scaled: Floats) -> tuple[float, Floats]:
        model = scaled * step
        value, errors = loss(dense @ model[:split] + wording @ model[split:])
        gradient = np.append(errors @ dense, transposed @ errors) + penalties * model
        return float(value + penalties @ model**2 / 2), step * gradient

    options = {"maxiter": MOST_STEPS, "ftol": 1e-7}
    found: Floats = minimize(loss_and_gradient, 0 * step, jac=True, method="L-BFGS-B", options=options).x
    return found * step


def _vocabulary(threads: Sequence[Examples]) -> dict[str, int]:
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for thread in threads:
        uses[thread.mailing_list].update(thread.wording.columns.keys() if thread.wording else ())
    in_threads = sum(uses.values(), Counter[str]())
    common = (ngram for ngram, count in in_threads.items() if count >= LEAST_THREADS)
    general = (ngram for ngram in common if sum(ngram in own for own in uses.values()) >= LEAST_LISTS)
    return {ngram: column for column, ngram in enumerate(sorted(general))}


def _in_vocabulary(thread: Examples, vocabulary: Mapping[str, int]) -> Sparse:
    shape = len(thread.targets), len(vocabulary)
    if thread.wording is None:
        return sparse.csr_array(shape)
    cells = thread.wording.matrix
    columns = np.array([vocabulary.get(ngram, -1) for ngram in thread.wording.columns], np.intp)[cells.column]
    known = columns >= 0
    return sparse.csr_array((cells.value[known], (cells.row[known], columns[known])), shape=shape)
