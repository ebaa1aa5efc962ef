"""ClueWordSummarizer: Figure 3 of Carenini, Ng and Zhou (2007)."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from fqgview.analysis.arrays import Floats, Sparse, weighted_sums
from fqgview.analysis.prose import Prose
from fqgview.analysis.protocols import Scores

CELLS_AT_ONCE = 5_000_000


class Cws:
    """Prefers sentences whose words recur in what they answer and in their replies."""

    def score(self, prose: Prose) -> Scores:
        return Scores(clue_scores(prose).tolist())


def clue_scores(prose: Prose) -> Floats:
    return weighted_sums(prose.counts, prose.once(word_clue_scores), prose.fragment)


def word_clue_scores(prose: Prose) -> Sparse:
    """Fragments by stems: how often each stem of a fragment occurs in its parents and children."""
    return recurrences(prose, prose.answers + prose.answers.T)


def recurrences(prose: Prose, neighbours: Sparse) -> Sparse:
    """Fragments by stems: how often each stem of a fragment occurs in its neighbours."""
    stems = prose.by_fragment @ prose.counts
    own, neighbours = stems.sign(), neighbours.tocsr()
    # In batches, since the words of one long fragment are copied to each of its thousands of answers.
    batch = np.cumsum(neighbours @ np.diff(stems.indptr)) // CELLS_AT_ONCE
    if not batch[-1]:
        return own * (neighbours @ stems)
    bounds = [0, *(np.flatnonzero(np.diff(batch)) + 1), len(batch)]
    return sparse.vstack([own[a:b] * (neighbours[a:b] @ stems) for a, b in pairwise(bounds)], format="csr")
