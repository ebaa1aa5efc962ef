import networkx as nx
import numpy as np
import pytest
from sketch import prose_of, sketch

from fqgview.evaluate import metrics
from fqgview.evaluate.baselines import with_random_edges
from fqgview.evaluate.gold import Gold
from fqgview.evaluate.tables import interval
from fqgview.evaluate.train import ridge


@pytest.fixture
def gold():
    """Four sentences of 2, 2, 2 and 3 words, and a fifth unit of one word that the graph lacks."""
    overlap = np.diag([2.0, 2, 2, 3, 0])[:4]
    votes = np.array([1, 2 / 3, 0, 1 / 3, 1])
    return Gold(
        prose_of("a b | c d | e f | g h i"), overlap, np.array([2.0, 2, 2, 3, 1]), votes, np.arange(5), []
    )


def test_precision_recall_and_f(gold):
    assert metrics.precision_recall_f(gold, np.array([1, 2, 0, 3]), 50) == pytest.approx(
        (1 / 2, 1 / 3, 2 / 5)
    )


def test_weighted_recall_counts_part_of_the_last_sentence(gold):
    got, best = 3 * (1 / 3) + 1 * (2 / 3), 2 + 1 + 2 / 3
    assert metrics.weighted_recall(gold, np.array([3, 1, 0, 2]), 40) == pytest.approx(got / best)


def test_the_bootstrap_interval_is_near_the_normal_one():
    assert interval([0, 1] * 50) == pytest.approx((0.5 - 0.098, 0.5 + 0.098), abs=0.015)


def test_ridge_shrinks_by_its_penalty():
    assert ridge(np.array([[1.0], [2]]), np.array([2.0, 4]), np.ones(2), penalty=5) == pytest.approx(
        [10 / (5 + 5)]
    )


def test_a_random_graph_has_as_many_edges_and_none_to_spare():
    graph = sketch(*"abcdefgh", edges=[(n + 1, n) for n in range(7)])
    edges = {(edge.source, edge.target) for edge in with_random_edges(graph, 0).edges}
    assert len(edges) == 7
    assert edges == set(nx.transitive_reduction(nx.DiGraph(edges)).edges)
    assert edges != {(edge.source, edge.target) for edge in graph.edges}
