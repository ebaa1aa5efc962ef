"""A sparse matrix as three plain arrays.

Most conversations are small, and making one scipy matrix takes longer than all the sums over it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from fqgview.analysis.arrays import Floats, Ints, Sparse, ratio

COLUMNS_AT_ONCE = 20_000


@dataclass(frozen=True, slots=True)
class Cells:
    """The cells of a matrix that are not 0, in order of their rows."""

    row: Ints
    column: Ints
    value: Floats
    shape: tuple[int, int]

    @classmethod
    def summed(
        cls, rows: Ints, columns: Ints, values: Floats, shape: tuple[int, int]
    ) -> tuple["Cells", Ints]:
        """Adds up the values that share a place. Also gives the cell that each has gone into."""
        places, cell = np.unique(rows * shape[1] + columns, return_inverse=True)
        row, column = np.divmod(places, max(1, shape[1]))
        return cls(row, column, _sums(cell, values, len(places)), shape), cell

    def grouped(self, groups: Ints, count: int) -> "Cells":
        """With the rows of each group added up."""
        return self.summed(groups[self.row], self.column, self.value, (count, self.shape[1]))[0]

    def with_values(self, values: Floats) -> "Cells":
        return Cells(self.row, self.column, values, self.shape)

    def unit_rows(self) -> "Cells":
        """Each row scaled to length 1, so that products of rows are cosines."""
        return self.with_values(self.value * ratio(1, np.sqrt(self.by_row(self.value**2)))[self.row])

    def by_row(self, values: ArrayLike | None = None) -> Floats:
        """For each row, the sum of these values of its cells; without any, how many cells it has."""
        return _sums(self.row, values, self.shape[0])

    def by_column(self, values: ArrayLike | None = None) -> Floats:
        """The same for each column."""
        return _sums(self.column, values, self.shape[1])

    def times(self, vector: Floats) -> Floats:
        return self.by_row(self.value * vector[self.column])

    def products_with(self, row: int) -> Floats:
        """Of every row with one of them."""
        own, vector = slice(*self.row.searchsorted((row, row + 1))), np.zeros(self.shape[1])
        vector[self.column[own]] = self.value[own]
        return self.times(vector)

    def shared_columns(self) -> Iterator[tuple[Floats, Ints]]:
        """The columns that have several cells, in blocks: each as a full matrix, with their numbers."""
        shared = np.flatnonzero(self.by_column() > 1)
        for start in range(0, len(shared), COLUMNS_AT_ONCE):
            numbers, place = shared[start : start + COLUMNS_AT_ONCE], np.full(self.shape[1], -1)
            place[numbers] = np.arange(len(numbers))
            kept, matrix = place[self.column] >= 0, np.zeros((self.shape[0], len(numbers)))
            matrix[self.row[kept], place[self.column[kept]]] = self.value[kept]
            yield matrix, numbers

    def sparse(self) -> Sparse:
        return sparse.csr_array((self.value, (self.row, self.column)), shape=self.shape)


def _sums(groups: Ints, values: ArrayLike | None, count: int) -> Floats:
    return np.bincount(groups, values, count).astype(float, copy=False)
