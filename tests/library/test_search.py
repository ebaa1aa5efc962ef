import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mailbuilder import mail, mbox, write

from fqgview import api
from fqgview.graph.build import build_graph
from fqgview.library.library import Library
from fqgview.library.model import Sort
from fqgview.library.search.hits import locate
from fqgview.library.search.patterns import literal_pattern
from fqgview.library.search.query import parse
from fqgview.present.matches import pattern
from fqgview.services.findings import find_out
from fqgview.services.marking import set_read

BO = "Bo Ek <bo@example.org>"
TUNER = "Somebody has to find a tuner for the piano."
ATTACHED = {
    "Content-Type": "multipart/mixed; boundary=b",
    "Precedence": "bulk",
    "Status": "R",
    "X-Status": "F",
}
MAILS = [
    mail(f"The hall is free. {TUNER}", subject="Hall", id="1@x", date=9,
         headers={"To": "Cy <cy@x.org>", "Bcc": "eve@x.org"}),
    mail(f"> {TUNER}\n\nI know one.", subject="Re: Hall", sender=BO, parent="1@x", date=10),
    mail("--b\n\nCafé menu, 礼堂排练.\n--b\nContent-Type: image/png; name=menu.pdf\n\nx\n--b--",
         subject="Food", date="Tue, 15 Apr 2025 12:00 +0000", headers=ATTACHED),
    mail("On 2 May 2024, Dee Holt wrote:\n> The coach leaves from the harbour.\n\nA free piano at last!",
         subject="Re: Trip", sender=BO, date="Thu, 15 May 2025 12:00 +0000"),
]  # fmt: skip


@pytest.fixture
def library(tmp_path):
    with Library([write(tmp_path, {"box": mbox(*MAILS)})]) as library:
        library.refresh()
        find_out(library, library.search())
        yield library


def subjects(library, *query, **options):
    return " ".join(row.subject for row in library.rows(library.search(*query, **options)))


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("", "Trip Food Hall"),
        ("PIANO free", "Trip Hall"),
        ('"free piano"', "Trip"),
        ("pia", "Trip Hall"),
        ("pia ", ""),
        ("cafe", "Food"),
        ("排练", "Food"),
        ("harbour", "Trip"),
        ("from:bo", "Trip Hall"),
        ("From: bo@example.org hall", "Hall"),
        ("to:cy", "Hall"),
        ("subject:hall", "Hall"),
        ("after:2025-04-01", "Trip Food"),
        ("after:2025-04 before:1.5.2025", "Food"),
        ('before:"1 April 2025"', "Trip Hall"),
        ("has:attachment", "Food"),
        ("has:recovered", "Trip"),
        ("has:recovered from:dee", "Trip"),
        ("cafe OR harbour", "Trip Food"),
        ("free tuner OR harbour", "Trip Hall"),
        ("(cafe OR free) -from:bo", "Food Hall"),
        ("(cafe OR free) -harbour", "Food Hall"),
        ("NOT piano", "Food"),
        ("NOT (piano OR menu)", ""),
        ("piano AND NOT subject:(trip OR food)", "Hall"),
        ("menu OR after:2025-05", "Trip Food"),
        ("pianos ", "Trip Hall"),
        ("leaving ", "Trip"),
        ('"leaving"', ""),
        ("filename:menu", "Food"),
        ("pdf", "Food"),
        ("to:eve", "Hall"),
        ("from:dee", "Trip"),
        ("from:dee harbour", "Trip"),
        ("from:dee piano", ""),
        ("before:2025-01", "Trip"),
        ("is:bulk", "Food"),
        ("is:unread", "Trip Hall"),
        ("is:starred", "Food"),
        ("-has:recovered", "Food Hall"),
        ("is:unanswered", ""),
    ],
)
def test_queries(library, query, found):
    assert subjects(library, query) == found


def test_sorting_and_paging(library):
    assert subjects(library, sort=Sort.SIZE, limit=2) == "Hall Trip"
    assert subjects(library, sort=Sort.PEOPLE, descending=False) == "Food Trip Hall"


def test_a_star_alone_is_all_mail(library):
    assert not parse("* ").notes and library.search("* ") == library.search()


def test_an_ambiguous_date_is_left_out_with_its_cause():
    query = parse("after:03/04/2025")
    assert query.condition is None and "either of two days" in query.notes[0]


@pytest.mark.parametrize(("query", "hidden"), [("tuner", False), ("harbour", True)])
def test_a_hit_is_the_place_where_the_words_were_written(library, query, hidden):
    graph = build_graph(library.conversation(*library.search(query)).messages)
    (hit,) = locate(parse(query), graph)
    post = graph.post_of(graph.sentences[hit])
    assert (post.index, post.recovered) == (0, hidden) and query in graph.sentences[hit].text


def test_any_text_is_a_query(library):
    pieces = st.sampled_from(
        [
            "from:",
            "after:",
            "before:",
            "has:",
            "is:unr",
            "me",
            "?",
            "in:",
            "id:",
            "++",
            "_",
            *"()-*",
            "9999-12-31",
            "1971",
            '"',
            " ",
            " AND ",
            " OR ",
            " NOT ",
        ]
    )

    @settings(derandomize=True, database=None, deadline=None, max_examples=300)
    @given(st.lists(pieces | st.text(max_size=5), max_size=8).map("".join))
    def check(text):
        pattern(parse(text))
        assert {*library.search(text, sort=Sort.RELEVANCE), *library.undecided(text)} <= set(library.search())

    check()


@pytest.mark.parametrize(
    "text",
    [
        "a OR",
        "OR a",
        "NOT",
        "a)",
        "label:bo",
        "is:shiny",
        "tag:",
        "from:",
        "from:@",
        "???",
        "a NEAR b",
        "a | b",
        "{a b}",
        "(" * 20,
    ],
)
def test_what_looks_like_an_operator_and_is_not_understood_is_said(text):
    assert parse(f"{text} ").notes


@pytest.mark.parametrize(
    "text",
    ["https://example.org", "stats::lm", "library(foo)", "--vanilla", "Error: 10:30", "this or that", "ORE"],
)
def test_what_only_resembles_an_operator_is_words(text):
    query = parse(text)
    assert not query.notes and not query.leaves(negated=True)
    assert [word for term in query.terms("") for word in term.words] == re.findall(r"\w+", text.lower())


def found(folder, query):
    with api.open_mail(folder) as opened:
        return [conversation.messages[0].subject for conversation in opened.conversations(query)]


def test_a_script_finds_recovered_messages_that_nobody_has_looked_for_yet(tmp_path):
    assert found(write(tmp_path, {"box": mbox(*MAILS)}), "from:dee") == ["Re: Trip"]


def test_the_users_marks_count_as_read(library, tmp_path):
    set_read((tmp_path,), library.search("subject:hall"))
    assert found(tmp_path, "is:unread") == ["Re: Trip"]


def test_me_is_the_sender_in_the_sent_folder(tmp_path):
    asked = mail("Who sings?", subject="Choir", sender=BO, headers={"To": "ada@example.org"})
    write(tmp_path, {"Inbox": mbox(asked), "Sent": mbox(mail("Who dances?", subject="Ball"))})
    assert [found(tmp_path, query) for query in ("from:me", "to:me is:unanswered")] == [["Ball"], ["Choir"]]
    write(tmp_path, {"Archive": mbox(MAILS[1])})
    with pytest.raises(api.FqgviewError, match="who 'me' is"):
        found(tmp_path / "Archive", "from:me")


def test_stems_are_those_of_the_messages_language(tmp_path):
    german = mail("Bitte beschriftet die Gläser, bevor ihr sie in den Ofen stellt.", subject="Ofen")
    english = mail("We sell the cars and the bits.", subject="Sale")
    write(tmp_path, {"box": mbox(german, english)})
    assert [found(tmp_path, query) for query in ("glas", "bitte", "bit")] == [["Ofen"], ["Ofen"], ["Sale"]]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("Rechnungen", "Die Rechnung der Bank of the West ist da."),
        ("factures", "La facture de Research and Development est arrivée, et nous devons la payer."),
        ("счета", "Этот счет от Bank of the West and Sons уже оплачен."),
        (
            "Rechnungen",
            "Die Rechnung ist noch nicht bezahlt, und wir warten auf eine Antwort. Sie schreiben: "
            "We have not been able to find out what it is that you would like us to do with this, but if "
            "there is anything more that we can do for you, then please let us know about it very soon.",
        ),
    ],
)
def test_english_in_a_message_does_not_turn_its_stems_off(tmp_path, query, text):
    assert found(write(tmp_path, {"1.eml": mail(text)}), query) == ["Plans"]


def test_own_prose_is_more_relevant_than_quotes_logs_and_signatures(tmp_path):
    bodies = {
        "prose": "I think that the kiln is too cold for this.",
        "quote": "> The kiln, the kiln.\n\nYes.",
        "log": "See:\n\n" + "10:00:01 [kiln] t=0x1f\n" * 4,
        "signature": "Yes.\n-- \nKiln keeper, Kiln Lane",
        **{f"other {n}": "Nothing of the kind." for n in range(8)},
    }
    mails = (mail(body, subject=name, date=hour) for hour, (name, body) in enumerate(bodies.items()))
    with Library([write(tmp_path, {"box": mbox(*mails)})]) as library:
        library.refresh()
        first, *others = subjects(library, "kiln", sort=Sort.RELEVANCE).split()
    assert (first, sorted(others)) == ("prose", ["log", "quote", "signature"])


@pytest.mark.parametrize(
    ("query", "marked"),
    [("cafe ", ["Café"]), ("repairing ", ["repaired"]), ('"repair"', []), ("排练", ["排练"]), ("air ", [])],
)
def test_highlights_mark_what_the_search_finds(query, marked):
    assert pattern(parse(query)).findall("Café repaired: 礼堂排练") == marked


def test_find_ignores_accents_too():
    assert literal_pattern("cafe men").findall("CAFÉ\n> menu") == ["CAFÉ\n> men"]
