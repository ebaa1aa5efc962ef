"""Measures how much a sentence repeats a better one."""

import numpy as np
from scipy import sparse

from fqgview.analysis.arrays import Floats, Ints, ratio, tally
from fqgview.analysis.prose import Prose

# A use of a stem is compared with only so many earlier ones. Repeats are still found by their rarer words.
REACH = 16
PAIRS_AT_ONCE = 500_000


def overlap_with_better(prose: Prose, order: Ints) -> Floats:
    """Each sentence's greatest overlap with one earlier in the order: 2 × shared stems / stems of both."""
    uses = prose.counts[order].tocsc().tocoo()
    sizes = np.bincount(uses.row, minlength=len(prose))
    shared = sparse.csr_array((len(prose), len(prose)))
    steps = max(1, PAIRS_AT_ONCE // max(1, uses.nnz))
    for first in range(1, REACH + 1, steps):
        later, earlier = [], []
        for back in range(first, min(first + steps, REACH + 1)):
            same_stem = uses.col[back:] == uses.col[:-back]
            later.append(uses.row[back:][same_stem])
            earlier.append(uses.row[:-back][same_stem])
        shared += tally(np.concatenate(later), np.concatenate(earlier), shared.shape)
    shared = shared.tocoo()
    greatest = np.zeros(len(prose))
    np.maximum.at(greatest, order[shared.row], ratio(2 * shared.data, sizes[shared.row] + sizes[shared.col]))
    return greatest
