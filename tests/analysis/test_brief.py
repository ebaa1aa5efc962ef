import subprocess
import sys
from dataclasses import replace

import pytest
from pumpthread import MESSAGES, PUMP, place_of, thread

from fqgview.analysis.analyse import analyse
from fqgview.analysis.brief import make_brief, needs_brief
from fqgview.analysis.length import Length, LengthUnit, word_counts
from fqgview.analysis.model import Options, Status
from fqgview.errors import FqgviewError


def shown(*parts):
    return {sentence for part in parts for excerpt in part for sentence in excerpt.sentences}


@pytest.mark.parametrize("summarizer", ["cws-plus", "cws"])
def test_a_settled_thread(summarizer):
    brief = make_brief(analyse(PUMP, Options(summarizer)))
    assert shown(brief.asked) == {place_of("stalls after ten minutes"), place_of("How can I keep")}
    assert place_of("replace the intake filter") in shown(brief.outcome)
    assert shown(brief.open_questions) == {place_of("spare basin brushes")}
    assert brief.positions
    assert (brief.status, brief.latest, brief.headline) == (Status.SETTLED, (), brief.outcome[0])


def test_without_an_outcome_the_latest_word_stands_in():
    graph = thread(MESSAGES[:3])
    brief = make_brief(analyse(graph))
    assert (brief.status, brief.outcome) == (Status.UNSETTLED, ())
    assert [excerpt.sentence for excerpt in brief.latest] == [place_of("still stalls", graph)]


def test_a_lead_in_never_comes_without_its_code():
    lead_in = place_of("Here is what I found")
    brief = make_brief(analyse(PUMP), among={lead_in})
    assert shown(brief.latest) == {lead_in, lead_in + 1}


def test_a_focus_gives_a_brief_of_that_part():
    news = set(PUMP.fragments[5].sentences)
    brief = make_brief(analyse(PUMP), news)
    assert (brief.asked, brief.outcome) == ((), ())
    assert shown(brief.latest, brief.open_questions) == news


def test_a_long_thread_takes_about_a_minute_and_hears_different_people():
    debate = [
        (
            f"P{n % 9}",
            f"I think that option{n} suits the fountain because part{n} outlasts seal{n} in winter.",
        )
        for n in range(90)
    ]
    graph = thread([*MESSAGES[:3], *debate, *MESSAGES[3:]])
    brief = make_brief(analyse(graph))
    counts = word_counts(graph)
    whole = shown(brief.asked, brief.positions, brief.outcome, brief.latest, brief.open_questions)
    assert 100 < sum(counts[sentence] for sentence in whole) <= 220
    writers = [graph.post_of(graph.sentences[excerpt.sentence]).author for excerpt in brief.positions]
    assert len(set(writers)) == len(writers) == 5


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


def test_an_outcome_that_is_not_clear_is_not_claimed():
    analysis = analyse(PUMP)
    brief = make_brief(replace(analysis, discourse=replace(analysis.discourse, has_clear_outcome=False)))
    assert (brief.status, brief.outcome, len(brief.latest)) == (Status.SETTLED, (), 1)
    assert place_of("replace the intake filter") in shown(brief.positions)


def test_a_debate_does_not_end_with_whatever_sounds_most_final():
    claims = [
        (f"P{n}", f"It turned out that valve{n} works now with the hose{n} in my pond.") for n in range(40)
    ]
    assert make_brief(analyse(thread([MESSAGES[0], *claims]))).outcome == ()


def test_a_later_result_follows_the_ending():
    graph = thread(
        [*MESSAGES[:5], ("Dee", "The council has now decided to replace the whole fountain in May.")]
    )
    analysis = analyse(graph)
    fix, sequel = place_of("replace the intake filter", graph), place_of("whole fountain", graph)
    discourse = replace(analysis.discourse, has_clear_outcome=True, outcomes=(fix, sequel))
    brief = make_brief(replace(analysis, discourse=discourse))
    assert (shown(brief.outcome), shown(brief.latest)) == ({fix}, {sequel})
    news = make_brief(replace(analysis, discourse=discourse), among={sequel})
    assert (news.outcome, shown(news.latest)) == ((), {sequel})
