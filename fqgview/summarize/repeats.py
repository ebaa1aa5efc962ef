"""Measures how much a sentence repeats a better one."""

import numpy as np
from scipy import sparse

from fqgview.analysis.arrays import Floats, Ints, ratio
from fqgview.analysis.prose import Prose

# A use of a stem is compared with only so many earlier ones. Repeats are still found by their rarer words.
REACH = 16


def overlap_with_better(prose: Prose, order: Ints) -> Floats:
    """Each sentence's greatest overlap with one earlier in the order: 2 × shared stems / stems of both."""
    uses = prose.counts[order].tocsc().tocoo()
    sizes = np.bincount(uses.row, minlength=len(prose))
    shared = sparse.csr_array((len(prose), len(prose)))
    for back in range(1, REACH + 1):
        same_stem = uses.col[back:] == uses.col[:-back]
        if not same_stem.any():
            break
        pairs = uses.row[back:][same_stem], uses.row[:-back][same_stem]
        shared += sparse.csr_array((np.ones(len(pairs[0])), pairs), shape=shared.shape)
    shared = shared.tocoo()
    greatest = np.zeros(len(prose))
    np.maximum.at(greatest, order[shared.row], ratio(2 * shared.data, sizes[shared.row] + sizes[shared.col]))
    return greatest
