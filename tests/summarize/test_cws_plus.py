from math import log

import numpy as np
import pytest
from mailbuilder import graph_of, mail
from sketch import prose_of, sketch

from fqgview.analysis.analyse import analyse
from fqgview.analysis.length import Length
from fqgview.analysis.prose import Prose
from fqgview.summarize import coverage
from fqgview.summarize.coverage import incompleteness
from fqgview.summarize.cws_plus import CwsPlus
from fqgview.summarize.evidence import evidence


def test_evidence():
    prose = prose_of(
        "We should book the town hall! | (Ring 555-0100.)",
        "We should book the ferry:",
        edges=[(1, 0)],
        subject="Hall",
    )
    spread = log(2) / log(3)  # Of "book", the one stem that both messages use.
    expected = {
        "clue words in answers": [1 / 4, 0, 0],
        "clue words in parents": [0, 0, 1 / 3],
        "shared words": [spread / 4, 0, spread / 3],
        "brings up shared words": [log(1 + spread), 0, 0],
        "subject": [1, 0, 0],
        "echo": [0, 0, 1 / 2],
        "position": [0, log(1 + 6 / 20), 0],
        "length": [log(7), log(4), log(6)],
        "running text": [0.3, 0, 0.3],
        "proposal": [1, 0, 1],
        "introduces something": [0, 0, 1],
        "aside": [0, 1, 0],
        "exclaims": [1, 0, 0],
        "contact details": [0, 1, 0],
    }
    found = evidence(prose)
    assert {name: found[name].tolist() for name in expected} == {
        k: pytest.approx(v) for k, v in expected.items()
    }


def test_the_shipped_weights_are_for_these_features():
    assert CwsPlus().weights.keys() == evidence(prose_of("Hall.")).keys()


def test_a_near_repeat_ranks_last():
    analysis = analyse(
        sketch(
            "We should book the town hall for the spring concert.",
            "So we should book the town hall for that spring concert.",
            "Tickets cost five pounds each.",
            "Parking is behind the old station.",
            edges=[(1, 0), (2, 0), (3, 0)],
        )
    )
    assert (analysis.ranking[0], analysis.ranking[-1]) == (0, 1)
    assert {"is the main point of the opening message", "raises something that others return to"} <= set(
        analysis.reasons[0]
    )


def test_a_long_thread_keeps_its_later_answers_and_its_outcome():
    opening = "|".join(f"The concert needs item{n} and the hall needs part{n} for it." for n in range(30))
    answers = [
        f"The item{n} is in shed{n} behind barn{n}. | I saw crate{n} by gate{n} in lane{n}."
        for n in range(48)
    ]
    ending = "Many hands make light work of a chore. | We decided to hire the chapel for Easter."
    graph = sketch(opening, *answers, ending, edges=[(post, 0) for post in range(1, 50)], subject="Concert")
    analysis = analyse(graph)
    summary = Length().cut(graph, analysis.ranking)
    assert len(graph.sentences) - 1 in summary
    assert "is part of a decision or result" in analysis.reasons[-1]
    assert 0 < sum(sentence < 30 for sentence in summary) < len(summary) / 2


def test_a_weak_topic_gets_the_place_that_its_size_earns():
    scores, topics = np.linspace(9, 0, 10), np.array([0] * 5 + [1] * 5)
    assert (scores + coverage.best_of_topic(topics, scores))[[0, 5, 6]].tolist() == [9.1, 7, 3]


def test_sentences_that_say_little_alone_are_marked_down():
    prose = prose_of(
        "Old pianos sound warm. | Broken scripts print errors like | $ oops",
        "whenever old pianos sound flat. | Ferry.",
    )
    assert coverage.incompleteness(prose) == pytest.approx([0, -0.15, -0.3, -0.24])


def test_the_best_sentence_of_the_opening_message_leads():
    prose = prose_of("Hall? | The town hall roof leaks. | The old piano needs tuning.", "Fine.")
    scores = np.array([0.5, 0.1, 0.2, 0.9])
    assert scores + coverage.opening(prose, scores) == pytest.approx([0.5, 0.1, 1.0, 0.9])


def test_the_opening_is_the_sentence_that_names_the_subject():
    prose = prose_of("The town hall roof leaks. | The old piano needs tuning.", "Fine.", subject="Hall roof")
    assert coverage.opening(prose, np.array([0.1, 0.2, 0.9])).nonzero()[0].tolist() == [0]


def test_an_opening_that_says_nothing_does_not_lead():
    assert not coverage.opening(prose_of("See below.", "The hall roof leaks."), np.array([0, 1.0])).any()


def test_an_outcome_is_stated_without_doubt_and_counts_most_from_whoever_asked():
    prose = prose_of(
        "The pump stalls.",
        "If you oil it, it is fixed. | Is it solved?",
        "Mine is fixed.",
        "That worked. | It hums.",
        authors=["Ada", "Ben", "Cy", "Ada"],
    )
    assert coverage.outcome(prose) == pytest.approx([0, 0, 0, 0.3 * 2 / 15, 0.3, 0.3 * 0.7])


def test_the_halves_of_an_interrupted_sentence_are_marked_down():
    whole = "The choir needs chairs, lamps and tables for Saturday."
    rest = "which the caretaker keeps behind the old stage curtain."
    body = f"{whole}\n\nWe booked the hall with\n\n    book(hall);\n\nand Bo confirmed our June date."
    graph = graph_of(
        mail(body), mail(f"{whole[:-1]} too.\n\nBring boxes, ropes and ladders quickly.\n\n{rest}", date=9)
    )
    assert incompleteness(Prose(graph)) == pytest.approx([0, -0.15 - 2 * 0.08, -0.3, 0, 0, -0.3])
