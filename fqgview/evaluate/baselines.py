"""Simple summarizers that the real ones have to beat."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike

from fqgview.analysis.arrays import Floats
from fqgview.analysis.clues import clue_scores
from fqgview.analysis.prose import Prose
from fqgview.graph.model import Edge, Graph

DRAWS = 10

# The random ones give several lists of scores, whose figures are averaged.
SUMMARY_BASELINES: dict[str, Callable[[Prose], list[ArrayLike]]] = {
    "longest": lambda prose: [[len(words) for words in prose.words]],
    "lead": lambda prose: [-np.arange(len(prose))],
    "random graph": lambda prose: [_clue_scores_by_chance(prose, seed) for seed in range(DRAWS)],
    "random sentences": lambda prose: list(np.random.RandomState(len(prose)).rand(DRAWS, len(prose))),
}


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
    return clue_scores(Prose(with_random_edges(prose.graph, seed), porter=True))
