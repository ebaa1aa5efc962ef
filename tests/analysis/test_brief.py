import subprocess
import sys
from dataclasses import replace

import pytest
from mailbuilder import graph_of, mail
from pumpthread import MESSAGES, PUMP, place_of, thread
from sketch import sketch

from fqgview.analysis.analyse import analyse
from fqgview.analysis.brief import StoryPart, headline, make_brief, needs_brief
from fqgview.analysis.length import Length, LengthUnit, word_counts
from fqgview.analysis.model import FoundTopic, Options, Understanding
from fqgview.errors import FqgviewError
from fqgview.present.summary import USUAL, Summary

ROOM = sketch(
    "Should we leave the hall before the autumn season?",
    "The rent of the hall doubles in May.",
    "The library has a free room on Tuesdays.",
    "Rent only doubles for groups that keep both evenings.",
    "The library room offers no storage for music stands.",
    "We have signed the library lease.",
    edges=[(1, 0), (2, 0), (3, 1), (4, 2), (5, 4)],
)
DEBATE = thread(
    [
        *MESSAGES[:3],
        *((f"P{n % 9}", f"I think option{n} suits us because part{n} outlasts seal{n}.") for n in range(90)),
        *MESSAGES[3:],
    ]
)


def told(brief):
    return [(excerpt.part, excerpt.depth, *excerpt.sentences) for excerpt in brief.excerpts]


def shown(excerpts):
    return [sentence for excerpt in excerpts for sentence in excerpt.sentences]


def read(graph, **found):
    return analyse(graph, understanding=Understanding(**{"asks": (0,)} | found))


def test_an_answer_stands_under_what_it_answers():
    assert told(make_brief(read(ROOM, ending=5), lit=range(6))) == [
        ("asked", 0, 0),
        ("said", 0, 1),
        ("said", 1, 3),
        ("said", 0, 2),
        ("said", 1, 4),
        ("ended", 0, 5),
    ]


def test_an_answer_is_not_put_under_a_passage_that_it_does_not_answer():
    assert told(make_brief(read(ROOM, ending=5), lit=[1, 4]))[1:3] == [("said", 0, 1), ("said", 0, 4)]


def test_without_an_ending_it_gives_the_last_word_and_claims_nothing():
    analysis = read(ROOM, last_word=4)
    assert told(make_brief(analysis, lit=[1])) == [("asked", 0, 0), ("said", 0, 1), ("latest", 0, 4)]
    assert (headline(analysis), headline(read(ROOM, ending=5, last_word=4))) == (4, 5)


def test_the_likeliest_results_are_there_from_the_usual_length_on():
    one_topic = (FoundTopic((20,), "seals"),)
    analysis = read(DEBATE, key_sentences=tuple(range(20, 60)), outcomes=(70, 80, 90), topics=one_topic)
    assert {70, 80, 90} <= set(shown(make_brief(analysis).excerpts))
    assert {70, 80, 90}.isdisjoint(shown(make_brief(analysis, lit=[1]).excerpts))


def test_a_focus_confines_the_brief_and_its_claims():
    assert told(make_brief(read(ROOM, ending=5), among={1})) == [("latest", 0, 1)]


@pytest.mark.parametrize("summarizer", ["cws-plus", "cws", "mead"])
def test_the_brief_is_the_usual_summary_with_what_it_needs_and_says_nothing_twice(summarizer):
    analysis = analyse(DEBATE, Options(summarizer))
    summary = Summary(analysis, word_counts(DEBATE))
    summary.cut(USUAL)
    brief = make_brief(analysis)
    sentences = shown(brief.excerpts)
    assert brief == make_brief(analysis, lit=summary.sentences())
    assert set(summary.sentences()) <= set(sentences)
    assert len(set(sentences)) == len(sentences) <= summary.count + 8


def test_a_confirmation_stands_under_the_fix():
    brief = make_brief(analyse(PUMP))
    fix, confirmation = brief.outcome
    assert place_of("replace the intake filter") in fix.sentences
    assert (confirmation.sentence, confirmation.depth) == (place_of("That fixed it"), 1)


def test_a_very_long_thread_is_told_by_topic_the_main_one_first_each_with_its_last_word():
    small, large = FoundTopic(tuple(range(9)), "hose"), FoundTopic(tuple(range(10, 100)), "seals")
    key = (1, 4, 7, 5, 6, 20, 60, 30, 40, 50)
    analysis = read(DEBATE, key_sentences=key, topics=(small, large), ending=len(DEBATE.sentences) - 1)
    said = make_brief(analysis, lit=[4, 20]).part(StoryPart.SAID)
    assert [(excerpt.topic, excerpt.sentence) for excerpt in said] == [(0, 4), (0, 7), (1, 20), (1, 60)]
    decided = replace(analysis, understanding=replace(analysis.understanding, outcomes=(33,)))
    assert shown(make_brief(decided, lit=[4, 20]).part(StoryPart.SAID))[-2:] == [20, 33]


def test_only_a_thread_that_takes_a_while_to_read_needs_a_brief():
    assert needs_brief(analyse(thread(MESSAGES * 2)))
    assert not needs_brief(analyse(thread(MESSAGES[:3])))
    assert not needs_brief(analyse(thread([("Ada", " | ".join(text for _, text in MESSAGES * 2))])))


def test_the_window_can_make_a_brief_without_numpy():
    program = "import sys, fqgview.analysis.brief; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("typed", ["200w", "200 W", " 200 words"])
def test_a_length_in_words(typed):
    assert Length.parse(typed) == Length(200, LengthUnit.WORDS)


@pytest.mark.parametrize(("budget", "sentences"), [(1, 1), (14, 1), (15, 2), (999, 3)])
def test_the_last_sentence_is_taken_if_half_of_it_fits(budget, sentences):
    assert Length(budget, LengthUnit.WORDS).of([10, 10, 10]) == sentences


@pytest.mark.parametrize("typed", ["0w", "w", "1.5w", "200x"])
def test_a_bad_length_is_explained(typed):
    with pytest.raises(FqgviewError, match="is not a length"):
        Length.parse(typed)


@pytest.mark.parametrize(
    ("first", "second", "chosen", "needed"),
    [
        ("The new hall has a sprung wooden floor.", "This is a good thing for all our dancers.", 1, 0),
        ("I agree with you about the hall.", "However, the rent is far too high for the club.", 0, 1),
    ],
)
def test_a_sentence_keeps_its_neighbour_though_a_reply_quotes_only_one(first, second, chosen, needed):
    reply = mail(f"> {second}\n\nWe can ask the council about it.", sender="Bo <bo@x.org>", parent="a@x")
    graph = graph_of(mail(f"{first} {second}", id="a@x"), reply)
    assert len(graph.posts[0].fragments) == 2
    assert analyse(graph).context[chosen] == (needed,)
