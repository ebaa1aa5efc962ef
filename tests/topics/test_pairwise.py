import random
from dataclasses import replace

import numpy as np
import pytest
from sketch import prose_of, sketch

from fqgview.analysis.prose import Prose
from fqgview.evaluate.topics.metrics import one_to_one
from fqgview.mail.message import Message
from fqgview.topics.count import MOST_TOPICS
from fqgview.topics.links import LinkKind
from fqgview.topics.pairs import PairEvidence
from fqgview.topics.pairwise import Pairwise
from fqgview.topics.units import MOST_UNITS, TopicUnits


def with_subjects(graph, *subjects):
    posts = (replace(post, message=Message(one)) for post, one in zip(graph.posts, subjects, strict=True))
    return Prose(replace(graph, posts=tuple(posts)))


def links_of(prose):
    links = PairEvidence(TopicUnits(prose)).links
    return dict(zip(zip(links.later, links.earlier, strict=True), links.kind, strict=True))


def test_the_evidence_on_pairs():
    graph = sketch("piano", "piano", "ferry", edges=[(1, 0)])
    evidence = PairEvidence(TopicUnits(with_subjects(graph, "Hall", "AW: [club] Re: hall", "Re: Ferry")))
    found = evidence.of_pairs(np.array([0.8, 0.5]))
    assert all(np.allclose(values, values.T) for values in found.values())
    assert found["likeliest path"][0] == pytest.approx([1, 0.8, 0.4])
    assert found["cohesion of messages"][0, 1:] == pytest.approx([1, 0])
    assert found["subject changed"][0].tolist() == [False, False, True]
    assert found["distinctive cohesion"][0, 1] > 0 > found["distinctive cohesion"][0, 2]


def test_links_follow_replies_and_time_but_not_into_another_subject():
    graph = sketch(*"abcde", edges=[(1, 0), (2, 0), (3, 0)])
    assert links_of(with_subjects(graph, "Hall", "Re: Hall", "Re: Hall", "Ferry", "Hall")) == {
        (1, 0): LinkKind.REPLY,
        (2, 0): LinkKind.REPLY,
        (3, 0): LinkKind.REPLY,
        (2, 1): LinkKind.NEXT_MESSAGE,
        (4, 3): LinkKind.GUESSED_REPLY,
    }


def test_an_answer_to_code_is_linked_to_the_prose_above_it():
    prose = prose_of("Two patches follow.", "$ diff", "Nice.", "Applied.", edges=[(1, 0), (2, 0), (3, 1)])
    assert links_of(prose)[2, 0] == LinkKind.REPLY


def test_a_fragment_is_divided_only_for_a_count_that_needs_it():
    prose = prose_of("The piano is flat. | The ferry is late.", "Tune the piano.", edges=[(1, 0)])
    assert Pairwise().segment(prose, 2) == [0, 0, 1]
    assert len(set(Pairwise().segment(prose, 3))) == 3


def test_one_topic_is_a_valid_answer():
    prose = prose_of(
        "Is the hall free on Friday? | We need the hall.", "The hall is free on Friday.", edges=[(1, 0)]
    )
    assert set(Pairwise().segment(prose, None)) == {0}


@pytest.mark.parametrize(("aside", "topics"), [(2, 1), (6, 2)])
def test_a_few_stray_sentences_are_no_topic(aside, topics):
    hall, ferry = "|".join(["The hall roof leaks."] * 5), "|".join(["Ferry tickets cost more."] * aside)
    prose = prose_of(hall, hall, ferry, edges=[(1, 0)])
    assert len(set(Pairwise().segment(prose, None))) == topics
    assert len(set(Pairwise().segment(prose, 2))) == 2


def interleaved(branches, messages):
    """Each message answers the last one of its branch, with words of that branch and of all."""
    draw = random.Random(0).randrange

    def sentence(branch):
        return " ".join(f"own{branch}x{draw(40)} common{draw(40)}" for _ in range(4))

    fragments = ["|".join(sentence(post % branches) for _ in range(5)) for post in range(messages)]
    return prose_of(*fragments, edges=[(post, max(0, post - branches)) for post in range(1, messages)])


@pytest.mark.parametrize("messages", [24, 100, 3 * MOST_UNITS])
def test_follows_branches_that_take_turns(messages):
    prose = interleaved(3, messages)
    # In the largest, a run of messages may reach from the end of one branch into the next.
    assert one_to_one(prose.post % 3, np.array(Pairwise().segment(prose, 3))) > 0.99


def test_a_long_thread_gets_a_handful_of_topics():
    assert 3 <= len(set(Pairwise().segment(interleaved(20, 200), None))) <= MOST_TOPICS


def test_the_units_of_a_huge_thread_are_bounded_and_keep_to_branches():
    prose = interleaved(3, 3 * MOST_UNITS + 1)
    units = TopicUnits(prose)
    assert len(units) == MOST_UNITS
    assert len(set(zip(units.of_sentence, prose.post % 3, strict=True))) <= MOST_UNITS + 2


def test_messages_that_all_say_the_same_are_one_topic():
    assert set(Pairwise().segment(prose_of(*["Count me in for the outing."] * 80), None)) == {0}
