"""Clue words and MEAD together: section 4.4 of Carenini, Ng and Zhou (2007)."""

from fqgview.analysis.arrays import DECIMALS, Floats
from fqgview.analysis.clues import clue_scores, recurrences
from fqgview.analysis.model import Options
from fqgview.analysis.prose import Prose
from fqgview.analysis.protocols import Scores
from fqgview.summarize.mead import centroid, mead_scores


class Hybrid:
    """A weighted mix of cws and mead."""

    def __init__(self, weight: float = Options().hybrid_weight) -> None:
        self.weight = weight

    def score(self, prose: Prose) -> Scores:
        prose = prose.with_porter_stems
        found = prose.once(recurrences)
        of_words = found.in_parents + found.in_children
        clue = clue_scores(prose) / _deviation(of_words[of_words > 0])
        mead = prose.once(mead_scores) / _deviation(centroid(prose))
        return Scores((self.weight * clue + (1 - self.weight) * mead).tolist())


def _deviation(word_scores: Floats) -> float:
    """The standard deviation of the positive scores, or 1 where they do not vary."""
    positive = word_scores[word_scores > 0]
    return (round(float(positive.std()), DECIMALS) if len(positive) else 0) or 1
