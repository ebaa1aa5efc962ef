"""A question is ranked, not filtered."""

import pytest
from mailbuilder import graph_of, mail, mbox, write

from fqgview.library.library import Library
from fqgview.library.model import Sort
from fqgview.library.search.query import parse
from fqgview.present import matches
from fqgview.services import searching

BO = "Bo Ek <bo@example.org>"
ASKED = "Why are we giving up the hall?"
HALL = [
    mail(f"Rehearsals are on Tuesdays. {ASKED}", subject="Our room", id="1@x", date=1),
    mail(f"> {ASKED}\n\nThanks for asking. Its rent doubles in May, sadly.", subject="Re: Our room",
         sender=BO, parent="1@x", date=2),
]  # fmt: skip
OTHERS = [
    mail("The hall has new chairs.", subject="Chairs", sender=BO, date=3),
    mail("See:\n\n" + "10:00:01 [hall] giving=0x1f t=0x2\n" * 30, subject="Log", date=4),
    mail("Why was the cake so dry?", subject="Cake", date=5),
    mail("礼堂的租金五月翻倍。", subject="Rent", date=6),
]


@pytest.fixture
def library(tmp_path):
    with Library([write(tmp_path, {"box": mbox(*HALL, *OTHERS)})]) as library:
        library.refresh()
        yield library


def subjects(library, ids):
    return [row.subject for row in library.rows(ids)]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("why did we give the hall away?", ["Our room", "Log", "Chairs"]),
        ("why did we give the hall away? -chairs", ["Our room", "Log"]),
        ("from:bo who paid for the chairs in the hall?", ["Chairs", "Our room"]),
        ("(subject:cake OR subject:log) is the cake in the hall?", ["Cake", "Log"]),
        ("Error: the problem is: NOT a dry cake (or is it)?", ["Cake"]),
        ("为什么租金这么贵？", ["Rent"]),
        ("what about radon?", []),
    ],
)
def test_no_word_is_required_and_the_best_comes_first(library, query, found):
    assert subjects(library, searching.every_match(library, query)) == found


@pytest.mark.parametrize("text", ['"why not?"', "example.org/?page", "?lm", "colo?r", "???"])
def test_not_every_question_mark_asks(text):
    assert not parse(text).is_question


def test_a_hyphen_inside_a_question_is_a_sign_and_rules_nothing_out():
    query = parse("why does -Wall warn?")
    assert not query.leaves(negated=True) and query.terms("")[0].signed == ("-wall",)


def test_export_gives_the_best_matches_best_first(library, export, tmp_path):
    best = export(tmp_path, "--query=why did we give the hall away?", "--best=2")
    assert [conversation["subject"] for conversation in best] == ["Our room", "Log"]
    assert [each["subject"] for each in export(tmp_path, "--query=giving hall", "--best=1")] == ["Our room"]


def test_plain_words_that_find_nothing_give_the_nearest_matches_and_say_so(library):
    listing = searching.find(library, "hall rent asbestos -subject:log", None, Sort.DATE, True)
    assert subjects(library, listing.ids)[0] == "Our room" and "Log" not in subjects(library, listing.ids)
    assert listing.notes == [searching.NEAREST]
    assert searching.every_match(library, "hall rent asbestos") == []
    assert searching.find(library, "radon asbestos", None, Sort.DATE, True).notes == []


def test_a_result_is_the_passage_with_its_best_answer():
    graph, query = graph_of(*HALL), parse("why did we give the hall away?")
    ranking = range(len(graph.sentences))
    assert matches.snippet(query, graph, ranking) == f"{ASKED}\n↳ Bo Ek: Its rent doubles in May, sadly."
    assert graph.sentences[matches.hits(query, graph).landing].text == ASKED


def test_a_sentence_with_a_stray_word_of_a_question_is_no_hit():
    graph = graph_of(mail("The hall is cold. The rent of the hall doubles in May. Rent is dear."))
    assert matches.hits(parse("why did the hall's rent double?"), graph).sentences == (1,)


def test_prose_is_shown_before_a_log_that_has_more_of_the_words():
    log = "".join(f"10:00:0{n} [kiln] glaze=0x1f crack=0x{n}\n" for n in range(6))
    graph = graph_of(mail(f"The glaze came out badly.\n\n{log}"))
    assert (
        matches.snippet(parse("why does the glaze crack in the kiln?"), graph) == "The glaze came out badly."
    )
    assert "[kiln]" in matches.snippet(parse("glaze crack kiln "), graph)


@pytest.mark.parametrize(
    ("query", "lit"),
    [
        ("why is the hall cold?", ["hall", "cold"]),
        ("the hall ", ["hall"]),
        ('"the hall"', ["The hall"]),
        ("the ", ["The"]),
    ],
)
def test_words_such_as_the_are_not_lit(query, lit):
    assert matches.pattern(parse(query)).findall("The hall is cold, but why?") == lit
