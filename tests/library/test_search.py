import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mailbuilder import mail, mbox, write

from fqgview.graph.build import build_graph
from fqgview.library.library import Library
from fqgview.library.model import Sort
from fqgview.library.search.hits import locate
from fqgview.library.search.query import parse
from fqgview.services.learning import find_recovered

BO = "Bo Ek <bo@example.org>"
TUNER = "Somebody has to find a tuner for the piano."
ATTACHED = {"Content-Type": "multipart/mixed; boundary=b"}
MAILS = [
    mail(f"The hall is free. {TUNER}", subject="Hall", id="1@x", date=9, headers={"To": "Cy <cy@x.org>"}),
    mail(f"> {TUNER}\n\nI know one.", subject="Re: Hall", sender=BO, parent="1@x", date=10),
    mail("--b\n\nCafé menu, 礼堂排练.\n--b\nContent-Type: image/png\n\nx\n--b--", subject="Food",
         date="Tue, 15 Apr 2025 12:00 +0000", headers=ATTACHED),
    mail("Dee Holt wrote:\n> The coach leaves from the harbour.\n\nA free piano at last!", subject="Re: Trip",
         sender=BO, date="Thu, 15 May 2025 12:00 +0000"),
]  # fmt: skip


@pytest.fixture
def library(tmp_path):
    with Library([write(tmp_path, {"box": mbox(*MAILS)})]) as library:
        library.refresh()
        find_recovered(library, library.uncounted())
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
        ('before:"1 April 2025"', "Hall"),
        ("has:attachment", "Food"),
        ("has:recovered", "Trip"),
        ("has:recovered from:dee", "Trip"),
        ('piano OR "NEAR( *', ""),
    ],
)
def test_queries(library, query, found):
    assert subjects(library, query) == found


def test_sorting_and_paging(library):
    assert subjects(library, sort=Sort.SIZE, limit=2) == "Hall Trip"
    assert subjects(library, sort=Sort.PEOPLE, descending=False) == "Food Trip Hall"


def test_an_ambiguous_date_is_left_out_with_its_cause():
    query = parse("after:03/04/2025")
    assert query.after is None and "either of two days" in query.notes[0]


@pytest.mark.parametrize(("query", "hidden"), [("tuner", False), ("harbour", True)])
def test_a_hit_is_the_place_where_the_words_were_written(library, query, hidden):
    graph = build_graph(library.conversation(*library.search(query)).messages)
    (hit,) = locate(parse(query), graph)
    post = graph.post_of(graph.sentences[hit])
    assert (post.index, post.recovered) == (0, hidden) and query in graph.sentences[hit].text


def test_any_text_is_a_query(library):
    pieces = st.sampled_from(
        ["from:", "after:", "before:", "has:", '"', "*", " ", "9999-12-31", "1971", "AND"]
    )

    @settings(derandomize=True, database=None, deadline=None, max_examples=300)
    @given(st.lists(pieces | st.text(max_size=5), max_size=8).map("".join))
    def check(text):
        assert set(library.search(text)) <= set(library.search())

    check()
