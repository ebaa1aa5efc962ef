"""ClueWordSummarizer: Figure 3 of Carenini, Ng and Zhou (2007)."""

import numpy as np

from fqgview.analysis.arrays import Floats, Sparse
from fqgview.analysis.prose import Prose
from fqgview.analysis.protocols import Scores


class Cws:
    def score(self, prose: Prose) -> Scores:
        return Scores(clue_scores(prose).tolist())


def clue_scores(prose: Prose) -> Floats:
    return sum_over_words(prose, prose.once(word_clue_scores))


def word_clue_scores(prose: Prose) -> Sparse:
    """Fragments by stems: how often each stem of a fragment occurs in its parents and children."""
    return recurrences(prose, prose.answers + prose.answers.T)


def recurrences(prose: Prose, neighbours: Sparse) -> Sparse:
    """Fragments by stems: how often each stem of a fragment occurs in its neighbours."""
    stems = prose.by_fragment @ prose.counts
    return stems.sign() * (neighbours @ stems)


def sum_over_words(prose: Prose, values: Sparse) -> Floats:
    """For each sentence, the sum of the values that its words have in its fragment."""
    uses = prose.counts.tocoo()
    if not uses.nnz:
        return np.zeros(len(prose))
    return np.bincount(uses.row, uses.data * values[prose.fragment[uses.row], uses.col], len(prose))
