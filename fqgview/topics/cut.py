"""Divides items into groups by repeated normalised cuts (Shi and Malik 2000)."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh

from fqgview.analysis.arrays import DECIMALS, Floats, Ints, Sparse, best_first, grouping

# The cut is found on at most so many items, evenly spread; the others join the group that draws them most.
LANDMARKS = 200
ROWS_AT_ONCE = 1_000
# Keeps the graph connected, which the eigenvector needs.
LEAST_AFFINITY = 1e-6

# Given some items, the affinity of each with each landmark.
Affinity = Callable[[Ints], Floats]


@dataclass(frozen=True, slots=True)
class Split:
    """A cut of one group in two: the members that keep its number, and those that get a new one."""

    cost: float  # Ncut: from 0, for unconnected sides, to about 1, for no structure at all.
    kept: Ints
    parted: Ints

    @property
    def gain(self) -> float:
        """Counts the size too, so that a large group is split before small ones are chipped at."""
        return (1 - self.cost) * math.sqrt(len(self.kept) + len(self.parted))


def landmarks(size: int) -> Ints:
    wanted = min(size, LANDMARKS)
    return np.arange(wanted) * size // wanted


def products(vectors: Sparse, marks: Ints) -> Affinity:
    distinct, places = np.unique(marks, return_inverse=True)
    columns = vectors[distinct].T.tocsr()
    return lambda rows: (vectors[rows] @ columns).toarray().take(places, axis=1)


def divisions(weights: Floats) -> Iterator[tuple[float, Ints]]:
    """The items in 1, 2, 3… groups, each time with the cost of the cut that made the last group."""
    groups = np.zeros(len(weights), np.intp)
    yield 0, groups.copy()
    splits: list[Split] = []
    fresh = [np.arange(len(weights))]
    for number in range(1, len(weights)):
        splits += [bisect(weights, members) for members in fresh if len(members) > 1]
        split = splits.pop(best_first([split.gain for split in splits])[0])
        groups[split.parted] = number
        fresh = [split.kept, split.parted]
        yield split.cost, groups.copy()


def bisect(weights: Floats, members: Ints) -> Split:
    """The cheapest cut of the members along their second eigenvector."""
    inner = weights[np.ix_(members, members)] + LEAST_AFFINITY
    degree = inner.sum(axis=1)
    scale = degree**-0.5
    second = len(members) - 2
    vector = (
        eigh(inner * scale * scale[:, None], subset_by_index=(second, second), check_finite=False)[1][:, 0]
        * scale
    )
    order = best_first(vector if vector[0] >= 0 else -vector)
    inner = inner[np.ix_(order, order)]
    volume = np.cumsum(degree[order])[:-1]
    cut = volume - np.cumsum(2 * np.tril(inner).sum(axis=1) - inner.diagonal())[:-1]
    costs = np.round(cut / volume + cut / (degree.sum() - volume), DECIMALS)
    size = int(np.argmin(costs)) + 1
    return Split(float(costs[size - 1]), np.sort(members[order[:size]]), np.sort(members[order[size:]]))


def extend(affinity: Affinity, size: int, marks: Ints, groups: Ints) -> Ints:
    """A group for every item, given those of the landmarks."""
    members = grouping(groups, groups.max() + 1)
    result = np.zeros(size, np.intp)
    result[marks] = groups
    others = np.setdiff1d(np.arange(size), marks)
    for start in range(0, len(others), ROWS_AT_ONCE):
        rows = others[start : start + ROWS_AT_ONCE]
        pull = (members @ affinity(rows).T).T / members.sum(axis=1)
        result[rows] = np.round(pull, DECIMALS).argmax(axis=1)
    return result
