"""The sums over plain arrays equal those over whole matrices."""

from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fqgview.analysis.cells import Cells

SHAPE = 4, 6


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 5), st.integers(1, 9))))
def test_cells_agree_with_their_matrix(entries):
    rows, columns, values = np.array(entries, np.intp).reshape(-1, 3).T
    matrix = np.zeros(SHAPE)
    np.add.at(matrix, (rows, columns), values)
    cells, _ = Cells.summed(rows, columns, values, SHAPE)
    with patch("fqgview.analysis.cells.COLUMNS_AT_ONCE", 2):
        blocks = list(cells.shared_columns())
    assert np.array_equal(cells.sparse().toarray(), matrix)
    assert np.array_equal(cells.products_with(2), matrix @ matrix[2])
    assert np.array_equal(cells.by_column(), (matrix > 0).sum(axis=0))
    assert [n for _, numbers in blocks for n in numbers] == [*np.flatnonzero((matrix > 0).sum(axis=0) > 1)]
    assert all(np.array_equal(block, matrix[:, numbers]) for block, numbers in blocks)
    grouped = cells.grouped(np.array([1, 0, 0, 1]), 2).sparse().toarray()
    assert np.array_equal(grouped, [matrix[1] + matrix[2], matrix[0] + matrix[3]])
    unit = cells.unit_rows()
    assert np.allclose(unit.by_row(unit.value**2), matrix.any(axis=1))
