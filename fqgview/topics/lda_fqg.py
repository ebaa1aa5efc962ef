"""LDA whose prior links the words of neighbouring fragments: section 4.5 of Joty et al. (2010)."""

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from fqgview.analysis.arrays import Ints, best_first, weighted_sums
from fqgview.analysis.prose import Prose
from fqgview.topics.lda import Lda

EDGES_AT_ONCE = 10_000


class LdaFqg(Lda):
    """Like lda, and also ties the words of a reply to those of what it answers."""

    strength = 20.0

    def groups(self, prose: Prose, topics: int) -> Ints:
        """Stems that belong to one neighbourhood of the graph share a subtree, and the others are free.

        The paper's links, being transitive, would put the whole vocabulary into one subtree.
        """
        home = neighbourhoods(prose, topics)
        uses = (prose.by_fragment @ prose.counts).tocoo()
        lowest, highest = np.full(len(prose.columns), len(home)), np.zeros(len(prose.columns), np.intp)
        np.minimum.at(lowest, uses.col, home[uses.row])
        np.maximum.at(highest, uses.col, home[uses.row])
        alone = len(home) + np.arange(len(prose.columns))
        return np.unique(np.where(lowest == highest, lowest, alone), return_inverse=True)[1]


def neighbourhoods(prose: Prose, topics: int) -> Ints:
    """Joins fragments along edges, the most cohesive first, up to one topic's share of the words."""
    stems = prose.stem_weights.grouped(prose.fragment, len(prose.graph.fragments))
    vectors, edges = stems.unit_rows().sparse(), prose.answers.tocoo()
    stem_count = np.diff(vectors.indptr)
    # The stems of the shorter fragment are looked up in the longer.
    shorter = np.where(stem_count[edges.row] < stem_count[edges.col], edges.row, edges.col)
    longer = edges.row + edges.col - shorter
    cohesion = np.zeros(edges.nnz)
    for start in range(0, edges.nnz, EDGES_AT_ONCE):
        part = slice(start, start + EDGES_AT_ONCE)
        cohesion[part] = weighted_sums(vectors[shorter[part]], vectors, longer[part])
    words = (prose.by_fragment @ prose.counts.sum(axis=1)).tolist()
    share = sum(words) / topics
    joined = DisjointSet(range(len(words)))
    for source, target in np.transpose(edges.coords)[best_first(cohesion)].tolist():
        one, other = joined[source], joined[target]
        if one != other and (size := words[one] + words[other]) <= share:
            joined.merge(one, other)
            words[joined[one]] = size
    return np.array([joined[fragment] for fragment in range(len(words))], np.intp)
