"""How a brief is arranged and worded, whatever the models chose for it."""

import pytest
from mailbuilder import graph_of, mail
from springfair import BEN, CLEO

from fqgview.analysis.brief import Brief, Excerpt
from fqgview.analysis.model import Analysis, Discourse, Patch, Status, Verdict
from fqgview.export.formats import render
from fqgview.export.html.printable import printable
from fqgview.present import brief as wording
from fqgview.present.focus import Focus
from fqgview.present.pages.brief import brief_card
from fqgview.present.pages.digest import DigestEntry
from fqgview.present.pages.rows import Command, CommandKind
from fqgview.present.selection import Selection
from fqgview.present.summary import LONGEST
from fqgview.userdata.annotations import UNMARKED

LOG = "\n".join(f"    pump.c:{line}: error: pressure({line}) < 0;" for line in range(9))
GRAPH = graph_of(
    mail("Why does the pump stop at night? It is new.", id="a", date=1),
    mail("The timer may be wrong. Mine was. Reset the timer.", sender=BEN, id="b", parent="a", date=2),
    mail(f"Here is what I found:\n\n{LOG}\n\nWho has the manual?", sender=CLEO, parent="a", date=3),
    mail("That fixed it.", parent="b", date=4),
)
ASK, NEW, TIMER, MINE, RESET, FOUND, CODE, MANUAL, FIXED = range(9)


def alone(*sentences):
    return tuple(Excerpt(sentence, (sentence,)) for sentence in sentences)


@pytest.fixture
def given(monkeypatch):
    def analysis(*, positions=(), outcome=(), latest=(), still_open=(), patches=(), status=None):
        status = status or (Status.SETTLED if outcome else Status.UNSETTLED)
        brief = Brief(status, alone(ASK), positions, outcome, latest, still_open, patches)
        monkeypatch.setattr(wording, "needs_brief", lambda _: True)
        monkeypatch.setattr(wording, "make_brief", lambda *_: brief)
        nothing = ((),) * 9
        return Analysis(
            GRAPH,
            tuple(range(9)),
            (),
            (None,) * 9,
            nothing,
            nothing,
            discourse=Discourse(status, has_clear_outcome=status is Status.SETTLED),
        )

    return analysis


def lines(analysis, focus=None):
    return [
        (row.label, row.text.strip()) for row in brief_card(GRAPH, wording.outline(analysis, focus))[1:-1]
    ]


def test_positions_stand_by_person_and_a_gap_is_marked(given):
    assert lines(given(positions=alone(TIMER, MANUAL, RESET)))[:3] == [
        ("Asked", "Ada Renner: Why does the pump stop at night?"),
        ("Said", "Ben Okafor: The timer may be wrong. […] Reset the timer."),
        ("", "Cleo Marsh: Who has the manual?"),
    ]


def test_context_from_an_earlier_post_keeps_its_own_writer_and_is_not_said_twice(given):
    analysis = given(positions=alone(RESET), outcome=(Excerpt(FIXED, (ASK, RESET, FIXED)),))
    assert lines(analysis)[1:] == [
        ("Ended", "Ben Okafor: Reset the timer."),
        ("", "Ada Renner, in reply: That fixed it."),
    ]


def test_the_preview_names_each_writer(given):
    analysis = given(outcome=(Excerpt(FIXED, (RESET, FIXED)),))
    assert wording.preview(analysis) == "Ben Okafor: Reset the timer. Ada Renner, in reply: That fixed it."


def test_with_no_outcome_it_says_so_and_gives_the_latest_word(given):
    assert lines(given(latest=alone(FIXED), still_open=alone(MANUAL)))[1:] == [
        ("Ended", "No clear outcome."),
        ("Latest", "Ada Renner: That fixed it."),
        ("Open", "Cleo Marsh: Who has the manual?"),
    ]


def test_an_outcome_outside_the_focus_is_not_denied(given):
    focus = Focus("Ben", frozenset({TIMER}), frozenset({1}))
    assert ("Ended", "Not in this part of the thread.") in lines(given(status=Status.SETTLED), focus)


def test_code_is_cut_short_and_says_so(given):
    _, lead_in, code, _ = lines(given(positions=(Excerpt(FOUND, (FOUND, CODE)),)))
    assert lead_in == ("Said", "Cleo Marsh: Here is what I found:")
    assert code[1].count("\n") == 3 and code[1].endswith("… 6 more lines")


def test_each_sentence_leads_to_its_own_place(given):
    row = brief_card(GRAPH, wording.outline(given(positions=alone(TIMER, RESET))))[2]
    assert [(row.text[spot.start : spot.end], spot.command.target) for spot in row.hotspots] == [
        ("Ben Okafor: The timer may be wrong.", TIMER),
        ("Reset the timer.", RESET),
    ]


def test_a_long_series_is_told_by_number_and_a_short_one_by_title(given):
    verdicts = {2: Verdict.APPLIED, 3: Verdict.ACKED, 7: Verdict.ACKED, 9: Verdict.QUESTIONED}
    patches = tuple(
        Patch(
            1,
            f"{n:02}/10",
            f"pump: part {n}",
            verdicts.get(n, Verdict.UNANSWERED),
            MANUAL if n == 9 else None,
        )
        for n in range(1, 11)
    )
    assert lines(given(patches=patches))[1:5] == [
        ("Patches", "1 applied: 02"),
        ("", "2 acked: 03, 07"),
        ("", "1 questioned: 09"),
        ("", "6 unanswered: 01, 04–06, 08, 10"),
    ]
    rows = brief_card(GRAPH, wording.outline(given(patches=patches[-2:])))
    assert rows[2].text == "1 questioned: 09/10 pump: part 9"
    assert [row.hotspots[0].command for row in rows[2:4]] == [
        Command(CommandKind.GO_TO_SENTENCE, MANUAL),
        Command(CommandKind.GO_TO_POST, 1),
    ]


@pytest.mark.parametrize("format", ["text", "markdown", "html", "pdf"])
def test_the_brief_leads_an_export(given, format):
    patches = (Patch(1, "1/1", "oil the pump", Verdict.ACKED),)
    selections = [Selection(given(outcome=alone(FIXED), patches=patches), frozenset({NEW}))]
    text = printable(selections).html if format == "pdf" else "".join(render(format, selections))
    expected = (
        "In brief",
        "Asked",
        "pump stop",
        "1 acked",
        "Ended",
        "That fixed it.",
        "Summary",
        "It is new.",
    )
    assert (places := [text.index(words) for words in expected]) == sorted(places)


def test_the_digest_adds_to_the_brief_without_repeating_it(given):
    entry = DigestEntry(given(outcome=alone(FIXED)), frozenset({NEW}), UNMARKED, None)
    for summary in (entry.summary, entry.of_matches):
        summary.cut(LONGEST)
    whole, matches = ("\n".join(row.text for row in entry.rows(s)) for s in (entry.summary, entry.of_matches))
    assert whole.count("That fixed it.") == 1 and whole.index("That fixed it.") < whole.index("It is new.")
    assert "It is new." in matches and "That fixed it." not in matches


def test_words_of_two_messages_are_not_run_together(given):
    assert lines(given(positions=alone(NEW, FIXED)))[1:3] == [
        ("Said", "Ada Renner: It is new."),
        ("", "That fixed it."),
    ]


def test_the_tallest_position_gives_way_so_that_the_ending_stays_in_view(given, monkeypatch):
    analysis = given(positions=(*alone(TIMER, NEW), Excerpt(FOUND, (FOUND, CODE))), outcome=alone(FIXED))
    assert {TIMER, NEW, FOUND, CODE} < wording.outline(analysis).sentences
    monkeypatch.setattr(wording, "_MOST_LINES", 8)
    assert wording.outline(analysis).sentences == {ASK, TIMER, NEW, FIXED}


def test_two_sentences_of_an_outcome_stand_in_the_order_in_which_they_were_written(given):
    assert lines(given(outcome=alone(RESET, MINE)))[1] == ("Ended", "Ben Okafor: Mine was. Reset the timer.")


def test_an_applied_patch_is_not_called_no_outcome(given):
    patches = (Patch(1, "1/1", "oil the pump", Verdict.APPLIED),)
    assert [label for label, _ in lines(given(patches=patches))] == ["Asked", "Patches"]
