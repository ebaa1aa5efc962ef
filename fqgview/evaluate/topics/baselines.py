"""Simple segmenters that the real ones have to beat, and the literal reading of LDA+FQG."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from fqgview.analysis.arrays import Ints
from fqgview.analysis.prose import Prose
from fqgview.topics.lda_fqg import LdaFqg

TOPIC_BASELINES: dict[str, Callable[[Prose], ArrayLike]] = {
    "all same": lambda prose: np.zeros(len(prose)),
    "all different": lambda prose: np.arange(len(prose)),
    "speaker": lambda prose: prose.speaker,
    "blocks of 5": lambda prose: np.arange(len(prose)) // 5,
    "blocks of 10": lambda prose: np.arange(len(prose)) // 10,
    "blocks of 15": lambda prose: np.arange(len(prose)) // 15,
}


class LiteralLdaFqg(LdaFqg):
    """LDA+FQG with the word network exactly as the paper describes it."""

    def groups(self, prose: Prose, topics: int) -> Ints:
        """The connected parts of the paper's network, which links all words of adjacent fragments."""
        uses = prose.by_fragment @ prose.counts
        part = connected_components(
            sparse.block_array([[prose.answers, uses], [uses.T, None]]), directed=False
        )[1]
        return np.unique(part[uses.shape[0] :], return_inverse=True)[1]
