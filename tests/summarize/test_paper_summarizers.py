"""The summarizers of the 2007 paper, against values worked by hand."""

import subprocess
import sys
from math import log, sqrt

import numpy as np
import pytest
from sketch import prose_of

from fqgview.analysis.clues import clue_scores
from fqgview.analysis.repeats import overlap_with_better
from fqgview.summarize.cws import Cws
from fqgview.summarize.hybrid import Hybrid
from fqgview.summarize.mead import Mead
from fqgview.summarize.ripper import Ripper, rambow_features


@pytest.mark.parametrize("cells", [3, 1_000])
def test_clue_score_counts_stems_in_parents_and_children_only(monkeypatch, cells):
    monkeypatch.setattr("fqgview.analysis.clues.CELLS_AT_ONCE", cells)
    prose = prose_of(
        "The hall has a piano. | Tickets and more tickets.",
        "Halls with pianos cost money. | Which hall?",
        "The money is for the ticket.",
        "One ticket.",
        edges=[(1, 0), (2, 1), (3, 0)],
    )
    # hall 2 + piano 1; ticket 1, twice; hall 1 + piano 1 + money 1; hall 1; money 1; ticket 2.
    assert Cws().score(prose).values == [3, 2, 3, 1, 1, 2]


def test_clue_words_of_the_papers_second_figure():
    prose = prose_of(
        "Ken Lay called about settlement. | He would settle for liquidity. | Rick will discuss it.",
        "We discussed discounts with Ken Lay. | Is the settlement fine for liquidity?",
        edges=[(1, 0)],
    )
    # The stemmer keeps "settle" and "settlement" apart, so the last is 2 where the paper's text has 3.
    assert Cws().score(prose).values == [3, 1, 1, 3, 2]


@pytest.fixture
def fruit():
    return prose_of("apple pear | plum", "apple apple", edges=[(1, 0)])


def fruit_by_mead():
    apple, pear = 3 * log(4 / 2) / 2, log(4 / 1) / 2  # Uses × idf, over two messages. Plum is as pear.
    most = apple + pear
    first, second, third = most + most, pear + most / 2, apple + most
    return np.array([first, second, third - first * 2 * 1 / (2 + 1)]), np.std([apple, pear, pear])


def test_mead_adds_centroid_and_position_and_takes_off_redundancy(fruit):
    assert Mead().score(fruit).values == pytest.approx(fruit_by_mead()[0])


@pytest.mark.parametrize(("hybrid", "weight"), [(Hybrid(), 0.8), (Hybrid(0), 0), (Hybrid(1), 1)])
def test_hybrid_weighs_standardised_scores(fruit, hybrid, weight):
    mead, centroid_deviation = fruit_by_mead()
    clue = np.array([2, 0, 2]) / 0.5  # Apple scores 2 in one fragment and 1 in the other.
    assert hybrid.score(fruit).values == pytest.approx(
        weight * clue + (1 - weight) * mead / centroid_deviation
    )


def test_only_the_worse_of_two_like_sentences_is_a_repeat():
    prose = prose_of("red green blue | red green black white | pink")
    assert overlap_with_better(prose, np.array([1, 2, 0])) == pytest.approx([4 / 7, 0, 0])


def test_rambow_features():
    prose = prose_of("apple pear | the plum?", "apple apple", edges=[(1, 0)], subject="Pears")
    low, high = log(2), log(4)
    expected = {
        "position in thread": [0, 1, 2],
        "relative position in thread": [0, 1 / 3, 2 / 3],
        "position in message": [0, 1, 0],
        "relative position in message": [0, 1 / 2, 0],
        "similarity to thread": [7 / sqrt(5 * 17), 2 / sqrt(17), 3 / sqrt(17)],  # The thread is (3, 2, 2).
        "similarity to message": [sqrt(5) / 3, 2 / 3, 1],
        "length": [2, 2, 2],
        "tf-idf sum": [low + high, high, 2 * low],
        "tf-idf mean": [(low + high) / 2, high, low],
        "question": [0, 1, 0],
        "message number": [0, 0, 1],
        "subject overlap": [1, 0, 0],
        "responses": [1, 1, 0],
        "recipients": [0, 0, 0],
        "follows a quote": [0, 0, 1],
    }
    assert rambow_features(prose) == {name: pytest.approx(v, abs=1e-4) for name, v in expected.items()}


def test_ripper_ranks_by_the_surest_rule_that_applies(fruit):
    rules = [
        {"conditions": [("position in message", "<=", 0)], "confidence": 0.6},
        {"conditions": [("position in message", "<=", 0), ("message number", ">=", 1)], "confidence": 0.9},
    ]
    assert Ripper(rules).score(fruit).values == [0.6, 0, 0.9]


def test_the_papers_methods_stem_with_porter_and_only_they_load_nltk():
    prose = prose_of("The generous news.", "A general knew.", edges=[(1, 0)])
    assert Cws().score(prose).values == [1, 1]  # Porter's algorithm makes "gener" of both.
    assert not clue_scores(prose).any()
    program = "import sys, fqgview.analysis.analyse as a; a.warm_up(); sys.exit('nltk' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)
