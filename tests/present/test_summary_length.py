from itertools import pairwise

import pytest
from selectionbuilder import shaped

from fqgview.analysis.model import Analysis
from fqgview.present.summary import LONGEST, USUAL, Summary


def summary_of(sentences):
    """Of twenty words each."""
    return Summary(
        Analysis(shaped(sentences, []), tuple(range(sentences)), (), (), (), ()), (20,) * sentences
    )


@pytest.mark.parametrize(("sentences", "expected"), [(1, 1), (2, 1), (10, 3), (100, 11), (5_000, 11)])
def test_the_usual_summary_takes_a_minute_or_is_shorter_than_the_thread(sentences, expected):
    assert summary_of(sentences).count_at(USUAL) == expected


def test_the_slider_runs_from_one_sentence_to_all_and_misses_none_at_its_short_end():
    summary = summary_of(800)
    counts = [summary.count_at(position) for position in range(0, LONGEST + 1, 3)]  # A pixel or two apart.
    assert (counts[0], counts[-1]) == (1, 800)
    assert all(shorter <= longer for shorter, longer in pairwise(counts))
    assert set(range(1, 30)) <= set(counts)


def test_one_endless_sentence_does_not_use_up_the_minute():
    analysis = Analysis(shaped(100, []), tuple(range(100)), (), (), (), ())
    assert Summary(analysis, (900, *[20] * 99)).count_at(USUAL) == 9
