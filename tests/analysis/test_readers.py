import pickle

import pytest
from pumpthread import PUMP, place_of

from fqgview.analysis.analyse import analyse
from fqgview.analysis.model import FoundTopic, Options, Role, Status, Understanding

HERONS, LUCK = place_of("two herons"), place_of("Good luck")


def test_a_finished_understanding_leads_the_analysis():
    given = Understanding("owl-7b", (HERONS, LUCK), {HERONS: ("is odd",)}, ending=LUCK, asks=(HERONS,))
    analysis, usual = analyse(PUMP, understanding=pickle.loads(pickle.dumps(given))), analyse(PUMP)
    assert analysis.ranking == (HERONS, LUCK, *(s for s in usual.ranking if s not in (HERONS, LUCK)))
    assert (analysis.understanding.read_by, usual.understanding.read_by) == ("owl-7b", "built-in")
    assert (analysis.status, analysis.roles[HERONS]) == (Status.SETTLED, (Role.ASK,))
    assert analysis.reasons[HERONS] == ("is odd",)


def test_an_understanding_without_an_ending_settles_nothing():
    assert analyse(PUMP, understanding=Understanding("owl-7b")).status == Status.UNSETTLED


@pytest.mark.parametrize("fault", [{"ending": 999}, {"key_sentences": (-1,)}, {"requests": ("1",)}])
def test_the_built_in_reader_stands_in_for_wrong_numbers(fault):
    analysis = analyse(PUMP, understanding=Understanding("owl-7b", **fault))
    assert analysis.understanding == analyse(PUMP).understanding
    assert "'owl-7b' returned" in analysis.problems[0]


def test_the_readers_topics_are_spread_over_the_thread_unless_a_count_is_given():
    given = Understanding("owl-7b", topics=(FoundTopic((HERONS,), "herons"), FoundTopic((0,))))
    analysis = analyse(PUMP, understanding=given)
    assert (analysis.topic_of[0], analysis.topic_of[HERONS], analysis.topics[1].label) == (0, 1, "herons")
    assert analysis.topics[0].label
    assert None not in analysis.topic_of
    assert len(analyse(PUMP, Options(topics=1), given).topics) == 1


def test_topics_and_clue_words_can_be_left_out():
    whole, quick = analyse(PUMP), analyse(PUMP, topics=False, clues=False)
    assert (quick.ranking, quick.understanding) == (whole.ranking, whole.understanding)
    assert (quick.topics, set(quick.topic_of), set(quick.clues)) == ((), {None}, {()})
