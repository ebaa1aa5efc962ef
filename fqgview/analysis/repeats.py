"""Measures how much a sentence repeats a better one."""

import numpy as np

from fqgview.analysis.arrays import Floats, Ints
from fqgview.analysis.prose import Prose

# A use of a stem is compared with only so many earlier ones. Repeats are still found by their rarer words.
REACH = 16


def overlap_with_better(prose: Prose, order: Ints) -> Floats:
    """Each sentence's greatest overlap with one earlier in the order: 2 × shared stems / stems of both."""
    size, uses = len(prose), prose.stem_uses
    stem, rank = np.divmod(np.sort(uses.column * size + order.argsort()[uses.row]), size)
    pairs = [np.empty(0, np.intp)]
    for back in range(1, min(REACH + 1, int(uses.by_column().max(initial=0)))):
        pairs.append((rank[back:] * size + rank[:-back])[stem[back:] == stem[:-back]])
    distinct, shared = np.unique(np.concatenate(pairs), return_counts=True)
    later, earlier = order[distinct // size], order[distinct % size]
    greatest = np.zeros(size)
    np.maximum.at(greatest, later, 2 * shared / (prose.stem_count[later] + prose.stem_count[earlier]))
    return greatest
