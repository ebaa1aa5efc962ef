from itertools import pairwise
from math import log, sqrt

import numpy as np
import pytest
from sketch import prose_of

from fqgview.topics.chains import boundaries, chains, cohesion, depths
from fqgview.topics.lcseg import Lcseg
from fqgview.topics.lcseg_fqg import LcsegFqg, path_segments
from fqgview.topics.paths import sentence_paths


def run(word, times=4):
    return "|".join([word] * times)


def one_text(prose):
    return np.zeros(len(prose), int)


def test_chains_break_at_gaps_over_eleven_sentences():
    prose = prose_of("|".join(["apple pear", *["the"] * 10, "apple apple", "pear plum"]))
    first, last, score = chains(prose.counts, one_text(prose))
    assert (first.tolist(), last.tolist()) == ([0], [11])
    assert score == pytest.approx([3 * log(13 / 12)])


def test_cohesion_and_depth():
    prose = prose_of(run("apple"), run("river"))
    level = cohesion(prose.counts, one_text(prose))
    assert level == pytest.approx([0, 1, 1, sqrt(0.5), 0, sqrt(0.5), 1, 1])
    assert depths(level, one_text(prose)) == pytest.approx([0, 0, 0, 0, 1 - 2 * sqrt(0.5) / 3, 0, 0, 0])


def test_texts_that_stand_end_to_end_do_not_affect_each_other():
    words = np.random.RandomState(0).choice(["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen"], 90)
    counts, sizes = prose_of("|".join(words)).counts, [30, 1, 2, 57]
    apart = [boundaries(counts[a:b], np.zeros(b - a, int), 3) for a, b in pairwise(np.cumsum([0, *sizes]))]
    together = boundaries(counts, np.repeat(range(4), sizes), 3)
    assert together.tolist() == np.concatenate(apart).tolist()
    assert together.sum() > len(sizes)


def test_lcseg_cuts_at_the_deepest_minima():
    prose = prose_of(run("apple", 14), run("river", 14), run("piano", 14))
    assert Lcseg().segment(prose, None) == Lcseg().segment(prose, 3) == [0] * 14 + [1] * 14 + [2] * 14
    assert len(set(Lcseg().segment(prose, 5))) == 5


DIAMOND = [(1, 0), (2, 0), (3, 1), (3, 2)]


def test_every_path_of_a_small_graph_is_listed():
    prose = prose_of("a|a", "b", "c", "$code", "e", edges=[*DIAMOND, (4, 3)])
    assert list(sentence_paths(prose)) == [[0, 1, 2, 4], [0, 1, 3, 4]]


def test_stacked_diamonds_get_few_paths_that_cover_every_edge():
    edges = [(source + top, target + top) for top in range(0, 300, 3) for source, target in DIAMOND]
    paths = list(sentence_paths(prose_of(*["word"] * 301, edges=edges)))
    assert {(later, earlier) for path in paths for earlier, later in pairwise(path)} == set(edges)
    assert sum(map(len, paths)) <= 2 * len(edges)


def test_weights_count_the_segments_that_two_sentences_share():
    segments = path_segments(prose_of(run("apple"), run("apple"), run("river"), edges=[(1, 0), (2, 0)]), 2)
    weights = (segments @ segments.T).toarray()
    assert weights[::4, ::4].tolist() == [[2, 1, 0], [1, 1, 0], [0, 0, 1]]


@pytest.mark.parametrize("count", [2, None])
def test_the_graph_untangles_topics_that_take_turns(count):
    prose = prose_of(*map(run, ["apple", "river", "apple", "river"]), edges=[(2, 0), (3, 1)])
    one, other, *rest = LcsegFqg().segment(prose, count)[::4]
    assert one != other
    assert rest == [one, other]
