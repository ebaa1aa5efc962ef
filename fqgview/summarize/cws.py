"""ClueWordSummarizer: Figure 3 of Carenini, Ng and Zhou (2007)."""

from fqgview.analysis.arrays import Floats, Sparse, weighted_sums
from fqgview.analysis.prose import Prose
from fqgview.analysis.protocols import Scores


class Cws:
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
    return stems.sign() * (neighbours @ stems)
