from dataclasses import replace

import numpy as np
import pytest
from pumpthread import PUMP, place_of
from sketch import prose_of, sketch

from fqgview.analysis.analyse import analyse
from fqgview.analysis.discourse.chances import predict
from fqgview.analysis.discourse.ranking import Ranker, vote_features
from fqgview.analysis.length import Length
from fqgview.analysis.linear import linear_models
from fqgview.analysis.weights import load_model
from fqgview.summarize.cws_plus import CwsPlus


def test_the_shipped_votes_are_for_these_features():
    features = vote_features(prose_of("Hall."), linear_models("key-points", "en")["key point"])
    assert load_model("cws-plus").keys() == features.keys()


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
    assert "says what the thread is about" in analysis.reasons[0]


def test_a_long_thread_opens_with_its_ask_and_its_outcome():
    opening = "|".join(f"The concert needs item{n} and the hall needs part{n} for it." for n in range(30))
    answers = [
        f"The item{n} is in shed{n} behind barn{n}. | I saw crate{n} by gate{n} in lane{n}."
        for n in range(58)
    ]
    ending = "Many hands make light work of a chore. | We decided to hire the chapel for the concert."
    graph = sketch(opening, *answers, ending, edges=[(post, 0) for post in range(1, 60)], subject="Concert")
    analysis = analyse(graph)
    assert analysis.ranking[0] < 30
    assert analysis.ranking[1] == len(graph.sentences) - 1
    summary = Length().cut(graph, analysis.ranking)
    assert sum(sentence < 30 for sentence in summary) < len(summary) / 2


def test_the_answer_that_helped_outranks_the_one_that_did_not():
    analysis = analyse(PUMP)
    rank = analysis.ranking.index
    assert (
        rank(place_of("the intake is blocked")) < rank(place_of("shorter hose")) < rank(place_of("Good luck"))
    )


def test_clue_words_lift_a_sentence():
    def order(answered):
        prose = prose_of("Hello all, some notes follow for the week.", *both, reply, edges=[(3, answered)])
        return np.sign(np.subtract(*CwsPlus().score(prose).values[1:3]))

    both = "The ferry timetable lists seven crossings.", "The piano tuner charges forty pounds."
    reply = "Ferry timetable crossings and piano tuner charges matter."
    assert (order(answered=1), order(answered=2)) == (1, -1)


def test_an_automatic_reply_ranks_last():
    graph = sketch(
        "Can we book the hall?", "I propose the hall for the spring concert.", "Fine.", edges=[(1, 0)]
    )
    automatic = replace(graph.posts[1], message=replace(graph.posts[1].message, automatic=True))
    assert analyse(graph).ranking[-1] == 2
    assert analyse(replace(graph, posts=(graph.posts[0], automatic, graph.posts[2]))).ranking[-1] == 1


@pytest.mark.parametrize("claim", [5, 25, 45])
def test_in_a_long_thread_a_sentence_gains_from_its_other_half(claim):
    claims = [f"We should buy item{n} for shed{n} because barn{n} lacks part{n} now." for n in range(1, 51)]
    answers = [f"That plan fails because crate{n} blocks gate{n} in lane{n} all winter." for n in range(50)]
    edges = [(post, 0 if post <= 50 else post - 50) for post in range(1, 101)]
    prose = prose_of("What should we buy for the farm?", *claims, *answers, edges=edges)
    models = {**linear_models("discourse", "en"), **linear_models("key-points", "en")}
    ranker = Ranker(prose, models, load_model("cws-plus"), predict(prose, models))
    with_it, without_it = (ranker.ranking([0, first], []).tolist() for first in (claim + 50, claim + 51))
    assert with_it.index(claim) < without_it.index(claim)
