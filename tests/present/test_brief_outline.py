"""How a brief is arranged and worded, whatever the models chose for it."""

from dataclasses import replace

import pytest
from mailbuilder import graph_of, mail
from springfair import BEN, CLEO

from fqgview.analysis.length import word_counts
from fqgview.analysis.model import Analysis, Understanding
from fqgview.export.formats import render
from fqgview.export.html.printable import printable
from fqgview.present import brief as wording
from fqgview.present.focus import Focus
from fqgview.present.pages.brief import brief_card
from fqgview.present.pages.summary import SummaryPage
from fqgview.present.selection import Selection
from fqgview.present.summary import LONGEST, Summary

LOG = "\n".join(f"    pump.c:{line}: error: pressure({line}) < 0;" for line in range(9))
GRAPH = graph_of(
    mail("Why does the pump stop at night? It is new.", id="a", date=1),
    mail("The timer may be wrong. Mine was. Reset the timer.", sender=BEN, id="b", parent="a", date=2),
    mail(f"Here is what I found:\n\n{LOG}\n\nWho has the manual?", sender=CLEO, parent="a", date=3),
    mail("That fixed it.", parent="b", date=4),
)
ASK, NEW, TIMER, MINE, RESET, FOUND, CODE, MANUAL, FIXED = range(9)


def given(*key, **found):
    """An analysis whose usual summary is the ask and the `key` sentences."""
    nothing, found = ((),) * 9, Understanding(asks=(ASK,), **found)
    ranking = (ASK, *key, *(s for s in (found.ending, *found.open_questions) if s))
    return Analysis(GRAPH, ranking, (), (None,) * 9, nothing, nothing, understanding=found)


@pytest.fixture(autouse=True)
def _all_in_brief(monkeypatch):
    monkeypatch.setattr(wording, "needs_brief", lambda _: True)
    monkeypatch.setattr("fqgview.analysis.brief.usual_summary", lambda _, ranking: ranking)


def lines(analysis, focus=None):
    return [
        (row.label, row.text.strip()) for row in brief_card(GRAPH, wording.outline(analysis, focus))[1:-1]
    ]


def test_sentences_of_one_message_stand_together_and_a_gap_is_marked():
    assert lines(given(TIMER, RESET, MANUAL, FIXED)) == [
        ("Asked", "Ada Renner: Why does the pump stop at night?"),
        ("Said", "Ben Okafor: The timer may be wrong. […] Reset the timer."),
        ("", "Cleo Marsh: Who has the manual?"),
        ("Latest", "Ada Renner: That fixed it."),
    ]


def test_context_from_an_earlier_post_keeps_its_own_writer_and_is_not_said_twice():
    analysis = replace(given(RESET, ending=FIXED, open_questions=(MANUAL,)), context={FIXED: (ASK, RESET)})
    assert lines(analysis)[1:] == [
        ("Ended", "Ben Okafor: Reset the timer."),
        ("", "Ada Renner: That fixed it."),
        ("Open", "Cleo Marsh: Who has the manual?"),
    ]
    assert [row.depth for row in brief_card(GRAPH, wording.outline(analysis))[2:4]] == [0, 1]


def test_the_preview_is_the_ending_or_the_last_word_or_the_ask():
    assert wording.preview(given(MANUAL, ending=RESET)) == "Ben Okafor: Reset the timer."
    assert wording.preview(given(MINE, RESET, last_word=MINE)) == "Ben Okafor: Mine was."
    assert wording.preview(given()) == "Ada Renner: Why does the pump stop at night?"


def test_an_ending_outside_the_focus_is_neither_shown_nor_denied():
    focus = Focus("Ben", frozenset({TIMER}), frozenset({1}))
    assert lines(given(TIMER, ending=FIXED), focus) == [("Latest", "Ben Okafor: The timer may be wrong.")]


def test_code_is_cut_short_and_says_so():
    _, lead_in, code, _ = lines(replace(given(FOUND, ending=FIXED), context={FOUND: (CODE,)}))
    assert lead_in == ("Said", "Cleo Marsh: Here is what I found:")
    assert code[1].count("\n") == 1 and code[1].endswith("… 8 more lines")


def test_each_sentence_leads_to_its_own_place():
    row = brief_card(GRAPH, wording.outline(given(TIMER, RESET)))[2]
    assert [(row.text[spot.start : spot.end], spot.command.target) for spot in row.hotspots] == [
        ("Ben Okafor: The timer may be wrong.", TIMER),
        ("Reset the timer.", RESET),
    ]


def test_the_summary_view_is_the_same_outline_and_keeps_its_rows_as_it_grows():
    analysis, page = given(TIMER, MANUAL, ending=FIXED), SummaryPage(GRAPH)
    summary = Summary(analysis, word_counts(GRAPH))
    summary.count = 2
    short = page.rows(analysis, summary, None)
    summary.cut(LONGEST)
    whole = page.rows(analysis, summary, None)
    assert [(row.label, row.text) for row in whole[1:-1]] == lines(analysis)
    assert len(short) == len(whole) - 1 and set(short) < set(whole)
    assert [row.spans[0].sentence for row in whole[1:-1]] == [ASK, TIMER, MANUAL, FIXED]


def test_the_heading_names_any_reader_but_the_built_in_one():
    assert wording.outline(given()).title == "In brief"
    assert wording.outline(given(read_by="owl-7b")).title == "In brief · read by owl-7b"


@pytest.mark.parametrize("format", ["text", "markdown", "html", "pdf"])
def test_the_brief_leads_an_export(format):
    selections = [Selection(given(ending=FIXED), frozenset({NEW}))]
    text = (
        "".join(map(str, printable(selections).parts))
        if format == "pdf"
        else "".join(render(format, selections))
    )
    expected = "Asked", "pump stop", "It is new.", "Ended", "That fixed it."
    assert (places := [text.index(words) for words in expected]) == sorted(places)
