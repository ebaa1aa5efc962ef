"""Lexical chains and the topic boundaries between them (Galley et al. 2003), for many texts at once.

The texts stand end to end. A gap has the number of the sentence that follows it.
"""

import numpy as np

from fqgview.analysis.arrays import DECIMALS, Bools, Floats, Ints, Sparse, best_first, place_in_run, ratio

HIATUS = 11
WINDOW = 2
LEAST_DEPTH = 0.1
DEVIATIONS_BELOW_MEAN = 0.5
_FIXED_POINT = 1e6


def cohesion(counts: Sparse, text: Ints) -> Floats:
    """At each gap, the cosine of the chains that touch the windows before and after it."""
    first, last, score = chains(counts, text)
    start = np.searchsorted(text, text[first])
    end = np.searchsorted(text, text[first], side="right")
    # Whole numbers, so that what a chain adds to a running sum is taken off again exactly.
    square = np.round(score**2 * _FIXED_POINT)

    def over_gaps(low: Ints, high: Ints) -> Floats:
        opened = np.bincount(np.maximum(low, start), square, len(text) + 1)
        closed = np.bincount(np.minimum(high + 1, end), square, len(text) + 1)
        return np.cumsum(opened - closed, dtype=float)[:-1]

    before, after = over_gaps(first + 1, last + WINDOW), over_gaps(first - WINDOW + 1, last)
    return ratio(over_gaps(first + 1, last), np.sqrt(before * after))


def chains(counts: Sparse, text: Ints) -> tuple[Ints, Ints, Floats]:
    """The first sentence, last sentence and score of each run of repeats of a stem."""
    uses = counts.tocsc().tocoo()
    place = uses.row.astype(np.intp)
    opens = np.ones(len(place), bool)
    opens[1:] = (np.diff(uses.col) != 0) | (np.diff(text[place]) != 0) | (np.diff(place) > HIATUS)
    frequency = np.bincount(np.cumsum(opens) - 1, uses.data)
    repeated = frequency > 1
    first, last = place[opens][repeated], place[np.roll(opens, -1)][repeated]
    return first, last, frequency[repeated] * np.log(np.bincount(text)[text[first]] / (last - first + 1))


def depths(cohesion: Floats, text: Ints) -> Floats:
    """At each minimum of the smoothed cohesion, how far it lies below the peaks beside it; elsewhere 0."""
    inner = place_in_run(text) > 0
    has_left, has_right = inner & np.roll(inner, 1), inner & np.roll(inner, -1)
    total = cohesion + np.roll(cohesion, 1) * has_left + np.roll(cohesion, -1) * has_right
    level = np.round(total / (1 + has_left + has_right), DECIMALS)
    left, right = np.roll(level, 1), np.roll(level, -1)
    gaps = np.arange(len(text))
    left_peak = np.maximum.accumulate(np.where(has_left & (left >= level), 0, gaps))
    right_peak = np.minimum.accumulate(np.where(has_right & (right >= level), len(text), gaps)[::-1])[::-1]
    depth = (level[left_peak] + level[right_peak]) / 2 - level
    is_minimum = has_left & has_right & (left > level) & (level[right_peak] > level)
    return np.where(is_minimum, depth, 0)


def boundaries(counts: Sparse, text: Ints, most: int) -> Bools:
    """Whether each sentence opens a segment. A text gets as many as stand out, up to `most`."""
    depth = depths(cohesion(counts, text), text)
    deep = depth > LEAST_DEPTH
    number = np.bincount(text, deep)
    mean = ratio(np.bincount(text, depth * deep), number)[text]
    deviation = np.sqrt(ratio(np.bincount(text, (depth - mean) ** 2 * deep), number))[text]
    stands_out = deep & (np.round(depth - mean + DEVIATIONS_BELOW_MEAN * deviation, DECIMALS) >= 0)
    order = best_first(depth)
    order = order[np.argsort(text[order], kind="stable")]
    stands_out[order[place_in_run(text) >= most - 1]] = False
    opens: Bools = stands_out | (place_in_run(text) == 0)
    return opens
