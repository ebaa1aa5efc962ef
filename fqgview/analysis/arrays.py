"""Array types and the few operations that all methods need."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Sparse = Any  # scipy.sparse.csr_array, which has no type annotations.

# Scores are rounded before they are compared, so that the order of a sum never breaks a tie.
DECIMALS = 9


def best_first(scores: ArrayLike) -> Ints:
    """Positions by falling score; of equal ones the earlier first."""
    return (-np.asarray(scores, float).round(DECIMALS)).argsort(kind="stable")


def ratio(above: ArrayLike, below: ArrayLike) -> Floats:
    """The quotient, and 0 where the divisor is 0."""
    divisor = np.asarray(below, float)
    quotient: Floats = np.asarray(above, float) / np.where(divisor == 0, np.inf, divisor)
    return quotient


def tally(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> Sparse:
    """A matrix that counts how often each (row, column) is named."""
    places = np.asarray(rows, np.intp), np.asarray(columns, np.intp)
    return sparse.csr_array((np.ones(len(places[0])), places), shape=shape)


def grouping(groups: Ints, count: int) -> Sparse:
    """The matrix that, multiplied from the left, adds up the rows of each group."""
    starts = np.append(0, np.cumsum(np.bincount(groups, minlength=count)))
    cells = np.ones(len(groups)), np.argsort(groups, kind="stable"), starts
    return sparse.csr_array(cells, shape=(count, len(groups)))


def place_in_run(groups: Ints) -> Ints:
    """For sorted group numbers, how many of its group come before each."""
    return np.arange(len(groups)) - groups.searchsorted(groups)


def weighted_sums(matrix: Sparse, weights: Sparse, group: Ints) -> Floats:
    """The product of each row with the row of weights of its group."""
    if not matrix.nnz:
        return np.zeros(len(group))
    matrix = matrix.tocsr()
    row = np.repeat(np.arange(len(group)), np.diff(matrix.indptr))
    weights.sort_indices()
    return np.bincount(row, matrix.data * weights[group[row], matrix.indices], len(group)).astype(float)
