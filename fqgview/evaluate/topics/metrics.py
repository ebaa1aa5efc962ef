"""How well topics and their labels agree with the reference."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from fqgview.analysis.arrays import Floats, Ints, tally
from fqgview.text.words import words

STEM_LETTERS = 5
_COMMON_WORDS = frozenset(words("the a an to of and is it that in i you for this not be with but have"))


def one_to_one(wanted: Ints, got: Ints) -> float:
    """The overlap when topics are paired off in the best way."""
    shared = _shared(wanted, got)
    return float(shared[linear_sum_assignment(shared, maximize=True)].sum() / len(got))


def many_to_one(wanted: Ints, got: Ints) -> float:
    """The overlap when each topic found goes to the wanted topic that it shares most with."""
    return float(_shared(wanted, got).max(axis=0).sum() / len(got))


def loc3(wanted: Ints, got: Ints) -> float:
    """The agreement on whether each sentence has the topic of each of the three before it."""
    agree = [(wanted[back:] == wanted[:-back]) == (got[back:] == got[:-back]) for back in (1, 2, 3)]
    return float(np.concatenate(agree).mean()) if len(got) > 1 else 1.0


def label_f1(wanted: str, got: str) -> float:
    """The F1 of the words of two labels, compared by their first letters: "plans" matches "Plans"."""
    one, other = (
        {w[:STEM_LETTERS] for w in words(label) if w not in _COMMON_WORDS} for label in (wanted, got)
    )
    return 2 * len(one & other) / max(1, len(one) + len(other))


def _shared(wanted: Ints, got: Ints) -> Floats:
    shared: Floats = tally(wanted, got, (wanted.max() + 1, got.max() + 1)).toarray()
    return shared
