"""Diffs and trailers keep their zones, whatever their words look like."""

import pytest
from mailbuilder import graph_of, mail, quoted, said
from zoned import zones

POINT = "The hall is free on the second Saturday in May."
SIGNED = "Signed-off-by: Ada Renner <ada@example.org>"


def test_a_hunk_runs_as_far_as_its_head_says():
    hunk = (
        "@@ -1,4 +1,6 @@\n int seats;\n\n /**\n+ * We count the seats in the hall before I book it.\n"
        "+ * [snip]\n */"
    )
    assert zones(f"{POINT}\n\n{hunk}\n\n- Is that all right with you?") == ["prose", *["code"] * 6, "prose"]


def test_a_commits_trailers_are_neither_prose_nor_a_signature():
    trailers = (
        f'Fixes: 0123456789ab ("hall: book it")\n{SIGNED}\nLink: https://example.org/1\n---\n hall.c | 2 +-'
    )
    assert zones(f"{POINT}\n\n{trailers}\n\n-- \n2.50.1") == ["prose", *["code"] * 5, *["signature"] * 2]


def test_each_trailer_of_a_review_is_one_sentence():
    trailers = [
        "Reviewed-by: A. J. Renner <ada@example.org>",
        "Tested-by: A. J. Renner <ada@example.org> # arm",
    ]
    graph = graph_of(mail("\n".join(["Looks fine,", *trailers])))
    assert (said(graph), {s.kind for s in graph.sentences}) == (["Looks fine,", *trailers], {"prose"})


def test_a_listing_below_the_writers_name_is_no_signature():
    listing = "#include <hall.h>\n#include <seats.h>\n#include <piano.h>"
    assert zones(f"{POINT}\n\nAda\n---\n{listing}")[-3:] == ["code"] * 3


@pytest.mark.parametrize(
    ("text", "zone"),
    [
        ("ld: error: the image is bigger than the space that it has", "code"),
        ("hall.c: In function 'book':", "code"),
        ("NOTE: The caretaker is away, so the keys are with the vicar.", "prose"),
        ("- SEATS_FRONT,\n- SEATS_BACK,\n- SEATS_GALLERY.", "prose"),
        ("[1]: example.org: https://example.org/a\n[2]: example.net: https://example.net/b", "prose"),
        ("-Dave.", "sign-off"),
        ("Mary G. Stone", "sign-off"),
    ],
)
def test_lines_that_pass_for_something_else(text, zone):
    assert set(zones(f"{POINT}\n\n{text}")[1:]) == {zone}


@pytest.mark.parametrize(
    "block",
    [
        "    @@ -1,1 +1,2 @@\n    -  book();\n    +  /* We have to ask if it is free. */",
        "+.I seats\n+is the number of the seats that are in the hall.",
        "/*\n * The seats that are not in the hall\n * are of no use to me.\n */",
        "    10\t/*\n    11\t * We have to count all of the seats in the hall.\n    12\t */",
        "grep: hall/seats.c: No such file or directory\ngrep: hall/rows.c: No such file or directory",
        "Ada Renner (2):\n      hall: count the seats that are in\nthe hall\n      hall: ask if it is free",
    ],
)
def test_code_that_holds_whole_sentences_is_still_code(block):
    assert zones(f"{POINT}\n\n{block}\n\n{POINT}") == ["prose", *["code"] * len(block.splitlines()), "prose"]


@pytest.mark.parametrize(
    "block", ["+1 from me as well\n+1 from Bo", "* I want the hall.\n* Bo wants the library."]
)
def test_votes_and_lists_are_no_code(block):
    assert set(zones(f"{POINT}\n\n{block}")) == {"prose"}


def test_lines_that_a_diff_adds_name_no_writer():
    hunk = '@@ -3,3 +3,9 @@\n+Date: Apr 2019\n+Contact: "Cy Moss" <cy@example.org>\n+What:\n+ Seats.'
    body = f"On 3 March 2025 09:00, Bo Ek wrote:\n{quoted(hunk)}\n\nWhy is this needed?"
    assert [post.author.name for post in graph_of(mail(body)).posts if post.recovered] == ["Bo Ek"]
