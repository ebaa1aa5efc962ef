from collections import Counter
from itertools import product
from math import exp, lgamma

import numpy as np
import pytest
from sketch import prose_of

from fqgview.topics.gibbs import Prior, Sampler
from fqgview.topics.lda import Lda, sentence_topics
from fqgview.topics.lda_fqg import LdaFqg

STEM, DOCUMENT, GROUP = np.array([0, 1, 1, 2]), np.array([0, 0, 1, 1]), np.array([0, 0, 1])


def sampler(strength):
    return Sampler(STEM, DOCUMENT, Prior(topics=2, alpha=1, beta=0.5, group=GROUP, strength=strength))


@pytest.mark.parametrize(
    ("strength", "weights"),
    [
        (1, [2 * 0.5 / 3.5, 1 * 0.5 / 2.5]),  # (in document + α)(of stem + β) / (in topic + 3β)
        (20, [2 * (3 / 3.5) * (10 / 22), 1 * (1 / 2.5) * (10 / 20)]),  # The same, through the subtree.
    ],
)
def test_the_conditional_of_one_word(strength, weights):
    chain = sampler(strength)
    chain.count(slice(None), -1)
    chain.topic[1:] = 0, 0, 1
    chain.count(slice(1, None), 1)
    assert chain.conditional(slice(0, 1))[0] == pytest.approx(np.divide(weights, sum(weights)))


def test_the_sampler_converges_on_the_exact_posterior():
    def evidence(counts, prior):
        total = lgamma(prior * len(counts)) - lgamma(prior * len(counts) + sum(counts))
        return total + sum(lgamma(prior + count) - lgamma(prior) for count in counts)

    def joint(topics):
        logarithm = 0
        for one in 0, 1:
            stems = np.bincount(STEM[topics == one], minlength=3)
            linked, free = stems[0] + stems[1], stems[2]
            root = lgamma(1 + linked) + lgamma(0.5 + free) - lgamma(1.5 + linked + free)
            document = np.bincount(topics[one == DOCUMENT], minlength=2)
            logarithm += root + evidence(stems[:2], 20 * 0.5) + evidence(document, 1)
        return exp(logarithm)

    states = list(product((0, 1), repeat=4))
    exact = np.array([joint(np.array(state)) for state in states])
    chain, seen = sampler(20), Counter()
    for _ in range(3_000):
        chain.sweep()
        seen[tuple(chain.topic)] += 1 / 3_000
    assert [seen[state] for state in states] == pytest.approx(exact / exact.sum(), abs=0.025)


def test_a_sentence_takes_the_greatest_product_of_its_words():
    chances = np.array([[0.7, 0.3], [0.7, 0.3], [0.15, 0.85], [0.6, 0.4]])
    assert sentence_topics(chances, np.array([1, 1, 1, 3]), 4).tolist() == [1, 1, 1, 0]


def test_subtrees_hold_the_words_of_one_neighbourhood():
    prose = prose_of(
        "apple pear", "apple plum week", "river boat", "river oar week", edges=[(1, 0), (2, 1), (3, 2)]
    )
    group = LdaFqg().groups(prose, 2)
    subtrees = {
        frozenset(stem for stem, column in prose.columns.items() if group[column] == g) for g in group
    }
    assert sorted(map(sorted, subtrees)) == [["appl", "pear", "plum"], ["boat", "oar", "river"], ["week"]]


@pytest.mark.parametrize("method", [Lda, LdaFqg])
def test_separates_two_vocabularies(method):
    fruit, water = "apple pear plum | pear plum apple", "river boat oar | boat oar river"
    topics = method().segment(prose_of(fruit, water, fruit, water, edges=[(2, 0), (3, 1)]), 2)
    assert topics in ([0, 0, 1, 1] * 2, [1, 1, 0, 0] * 2)


def test_the_graph_joins_fragments_that_share_no_word():
    fragments = [" ".join(f"w{fragment}x{word % 10}" for word in range(30)) for fragment in range(6)]
    prose = prose_of(*fragments, edges=[(2, 0), (4, 2), (3, 1), (5, 3)])
    assert LdaFqg().segment(prose, 2) in ([0, 1] * 3, [1, 0] * 3)
