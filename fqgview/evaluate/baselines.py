"""Simple methods that the real ones have to beat, and the literal reading of LDA+FQG."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from fqgview.analysis.arrays import Floats, Ints
from fqgview.analysis.prose import Prose
from fqgview.graph.model import Edge, Graph
from fqgview.summarize.cws import clue_scores
from fqgview.topics.lda_fqg import LdaFqg

DRAWS = 10

# The random ones give several lists of scores, whose figures are averaged.
SUMMARY_BASELINES: dict[str, Callable[[Prose], list[ArrayLike]]] = {
    "longest": lambda prose: [[len(words) for words in prose.words]],
    "lead": lambda prose: [-np.arange(len(prose))],
    "random graph": lambda prose: [_clue_scores_by_chance(prose, seed) for seed in range(DRAWS)],
    "random sentences": lambda prose: list(np.random.RandomState(len(prose)).rand(DRAWS, len(prose))),
}

TOPIC_BASELINES: dict[str, Callable[[Prose], ArrayLike]] = {
    "all same": lambda prose: np.zeros(len(prose)),
    "all different": lambda prose: np.arange(len(prose)),
    "speaker": lambda prose: prose.speaker,
    "blocks of 5": lambda prose: np.arange(len(prose)) // 5,
    "blocks of 10": lambda prose: np.arange(len(prose)) // 10,
    "blocks of 15": lambda prose: np.arange(len(prose)) // 15,
}


class LiteralLdaFqg(LdaFqg):
    def groups(self, prose: Prose, topics: int) -> Ints:
        """The connected parts of the paper's network, which links all words of adjacent fragments."""
        uses = prose.by_fragment @ prose.counts
        part = connected_components(
            sparse.block_array([[prose.answers, uses], [uses.T, None]]), directed=False
        )[1]
        return np.unique(part[uses.shape[0] :], return_inverse=True)[1]


def with_random_edges(graph: Graph, seed: int) -> Graph:
    """The same fragments with as many edges, drawn at random, none of them redundant."""
    pairs = list(combinations(range(len(graph.fragments)), 2))
    drawn = nx.DiGraph()
    for place in np.random.RandomState(seed).permutation(len(pairs)):
        if drawn.number_of_edges() == len(graph.edges):
            break
        drawn.add_edge(*pairs[place])
        if nx.transitive_reduction(drawn).number_of_edges() < drawn.number_of_edges():
            drawn.remove_edge(*pairs[place])
    return replace(graph, edges=tuple(Edge(later, earlier, "above") for earlier, later in drawn.edges))


def _clue_scores_by_chance(prose: Prose, seed: int) -> Floats:
    return clue_scores(Prose(with_random_edges(prose.graph, seed)))
