"""MEAD, the centroid-based summarizer: section 4.3 of Carenini, Ng and Zhou (2007)."""

import numpy as np

from fqgview.analysis.arrays import Floats, best_first, place_in_run
from fqgview.analysis.prose import Prose
from fqgview.analysis.protocols import Scores
from fqgview.analysis.repeats import overlap_with_better


class Mead:
    """Prefers sentences that are typical of the whole conversation and early in their message."""

    def score(self, prose: Prose) -> Scores:
        return Scores(mead_scores(prose.with_porter_stems).tolist())


def centroid(prose: Prose) -> Floats:
    """For each stem, its mean tf-idf in the messages."""
    total: Floats = prose.tfidf.sum(axis=0)
    return total / len(np.unique(prose.post))


def mead_scores(prose: Prose) -> Floats:
    """Centroid score, plus position in the message, less redundancy."""
    central = prose.counts.sign() @ centroid(prose)
    position = 1 - place_in_run(prose.post) / np.bincount(prose.post)[prose.post]
    scores: Floats = central + position * central.max()
    redundancy: Floats = scores.max() * overlap_with_better(prose, best_first(scores))
    return scores - redundancy
