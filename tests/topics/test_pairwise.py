import random
from dataclasses import replace

import numpy as np
import pytest
from sketch import prose_of, sketch

from fqgview.analysis.prose import Prose
from fqgview.mail.message import Message
from fqgview.topics.count import HANDFUL
from fqgview.topics.cut import LANDMARKS
from fqgview.topics.distance import FARTHEST, distances
from fqgview.topics.pairs import PairEvidence
from fqgview.topics.pairwise import Pairwise


def test_the_evidence_on_pairs():
    graph = sketch(
        "piano",
        "piano",
        "Anna mentioned a ferry",
        edges=[(1, 0)],
        authors=["Anna", "Anna", "Boris"],
        subject="Hall",
    )
    subjects = ["Hall", "AW: [club] Re: hall", "Re: Ferry"]
    posts = (
        replace(post, message=Message(subject)) for post, subject in zip(graph.posts, subjects, strict=True)
    )
    everyone = np.arange(3)
    found = PairEvidence(Prose(replace(graph, posts=tuple(posts))), everyone).of(everyone)
    assert all(np.allclose(values, values.T) for values in found.values())
    assert {name: values[0, 1:].tolist() for name, values in found.items()} == {
        "cohesion": pytest.approx([1, 0]),
        "distinctive cohesion": pytest.approx([1, -1], abs=1e-4),
        "cohesion of messages": pytest.approx([1, 0]),
        "distance": pytest.approx(np.log1p([3 / 4, 4 / 4])),
        "reply": [1, 0],
        "same message": [0, 0],
        "same speaker": [1, 0],
        "name mentioned": [0, 1],
        "subject changed": [0, 1],
    }


def test_a_cue_word_parts_a_sentence_from_its_context():
    def cohesion(second):
        return PairEvidence(prose_of(f"The piano is flat. | {second}"), np.arange(2)).of(np.arange(2))[
            "cohesion"
        ][0, 1]

    assert cohesion("Also the ferry is late.") < cohesion("And the ferry is late.")


def test_in_a_long_thread_replies_are_nearer_than_neighbours_in_time():
    graph = sketch(*["word"] * 60, edges=[(post, max(0, post - 2)) for post in range(1, 60)])
    assert distances(graph, np.array([40]))[[38, 36, 39], 0].tolist() == [4, 8, FARTHEST]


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


def test_in_a_long_thread_the_parts_of_a_message_lie_apart():
    def within_one_message(messages):
        graph = sketch(*["word"] * messages)
        fragments = (graph.fragments[0], replace(graph.fragments[1], post=0), *graph.fragments[2:])
        return distances(replace(graph, fragments=fragments), np.array([0]))[1, 0]

    assert [within_one_message(messages) for messages in (4, 12, 60)] == [2, 6, 12]


def interleaved(branches, messages):
    """Each message answers the last one of its branch, with words of that branch and of all."""
    draw = random.Random(0).randrange

    def sentence(branch):
        return " ".join(f"own{branch}x{draw(40)} common{draw(40)}" for _ in range(4))

    fragments = ["|".join(sentence(post % branches) for _ in range(5)) for post in range(messages)]
    return prose_of(*fragments, edges=[(post, max(0, post - branches)) for post in range(1, messages)])


@pytest.mark.parametrize("messages", [24, LANDMARKS // 2])
def test_follows_branches_that_take_turns(messages):
    prose = interleaved(3, messages)
    assert len(set(zip(Pairwise().segment(prose, 3), prose.post % 3, strict=True))) == 3


def test_a_long_thread_gets_a_handful_of_topics():
    assert 3 <= len(set(Pairwise().segment(interleaved(20, 200), None))) <= HANDFUL
