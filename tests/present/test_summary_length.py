from dataclasses import replace
from itertools import pairwise

import pytest
from selectionbuilder import shaped

from fqgview.analysis.model import Analysis, Understanding
from fqgview.present.summary import LONGEST, USUAL, Summary


def summary_of(count, first=20, **found):
    """Of sentences with twenty words each, but for the first."""
    graph, sizes = shaped(count, []), (first, *[20] * (count - 1))
    sentences = tuple(replace(s, text="word " * sizes[s.index]) for s in graph.sentences)
    analysis = Analysis(replace(graph, sentences=sentences), tuple(range(count)), (), (), (), (), **found)
    return Summary(analysis, sizes)


@pytest.mark.parametrize(("sentences", "expected"), [(1, 1), (2, 1), (20, 7), (100, 12), (5_000, 12)])
def test_the_usual_summary_takes_a_minute_or_is_shorter_than_the_thread(sentences, expected):
    assert summary_of(sentences).count_at(USUAL) == expected


def test_the_slider_runs_from_one_sentence_to_all_and_misses_none_at_its_short_end():
    summary = summary_of(800)
    counts = [summary.count_at(position) for position in range(0, LONGEST + 1, 3)]  # A pixel or two apart.
    assert (counts[0], counts[-1]) == (1, 800)
    assert all(shorter <= longer for shorter, longer in pairwise(counts))
    assert set(range(1, 30)) <= set(counts)


def test_one_endless_sentence_does_not_use_up_the_minute():
    assert summary_of(100, first=900).count_at(USUAL) == 10


def test_the_minute_includes_all_that_the_brief_adds():
    assert summary_of(100, context={0: (50, 51), 1: (51,)}).count_at(USUAL) == 10
    assert summary_of(100, understanding=Understanding(asks=(0,), outcomes=(70, 80, 90))).count_at(USUAL) == 9
