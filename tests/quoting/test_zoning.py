"""The zones of a body's lines, with no conversation to correct them."""

from datetime import datetime

import pytest
from zoned import prose_by_author, zoned, zones

POINT = "The hall is free on the second Saturday in May."
RULE = "-" * 40


def test_a_letter_from_top_to_bottom():
    text = f"Dear all,\n\n{POINT}\n\nbook(hall);\n\nBest,\nAda\n\nOn 3 March 2025, Bo Ek wrote:\n> When?"
    assert zones(text) == ["greeting", "prose", "code", "sign-off", "sign-off", "attribution", "prose"]


@pytest.mark.parametrize(
    ("below", "zone"),
    [
        ("Ada Renner", "signature"),
        ("Tel. +44 1632 960 001", "signature"),
        ("Harbour Choir Ltd", "signature"),
        (RULE, "signature"),
        ("I forgot to say that the piano is being tuned that day.", "prose"),
        ("The keys are here:", "prose"),
        ("PS: Harbour Choir Ltd", "prose"),
    ],
)
def test_the_paragraph_below_a_sign_off(below, zone):
    assert zones(f"{POINT}\n\nKind regards,\n\n{below}") == ["prose", "sign-off", zone]


@pytest.mark.parametrize(
    ("below", "zone"),
    [
        ("A choir that eats together sings together.", "signature"),
        ('"I sing because I can." -- Somebody', "signature"),
        ("Please tell me if you cannot come.", "prose"),
    ],
)
def test_a_motto_belongs_to_a_delimited_signature(below, zone):
    assert zones(f"{POINT}\n\n-- \nAda Renner\n\n{below}")[-1] == zone


@pytest.mark.parametrize(
    "section",
    [
        "Archives and subscription options are at https://example.org/choir",
        "Cheap sheet music, delivered overnight!\nhttps://example.com/offers",
    ],
)
def test_a_ruled_off_section_about_the_list_or_a_product_is_a_footer(section):
    assert set(zones(f"{POINT}\n\n{RULE}\n{section}")[1:]) == {"footer"}


@pytest.mark.parametrize(
    "text",
    [
        f"{POINT}\n\n{RULE}\nI put the seating plan at https://example.org/plan",
        f"{POINT}\n\n{RULE}\n[1] The plan is at https://example.org/plan",
        f"The caretaker answered:\n{RULE}\nBookings are made at https://example.org/hall",
        f"{POINT}\n\n{RULE}\nThe piano is tuned on Fridays.",
        f"{POINT}\n\nWhere to book the hall\n{'-' * 22}\nUse the form at https://example.org/hall",
    ],
)
def test_other_ruled_off_sections_are_prose(text):
    assert set(zones(text)) == {"prose"}


def test_a_notes_header_in_two_columns():
    rows = [
        ("Bo Ek", ""),
        ("<bo.ek@examp", "To:     Ada Renner/HQ/Club@Club"),
        ("le.org>", "cc:"),
        ("Sent by: Cy", "Subject:     Plans"),
        ("03/13/2025", ""),
        ("02:05 PM", ""),
    ]
    block = "\n".join(f"{' ' * 20}{left:20}{right}".rstrip() for left, right in rows)
    text = f"Yes, we should.\n\n{block}\n\n{POINT}"
    origin = zoned(text).voices[1].origin
    assert (str(origin.author), origin.dates) == (
        "Bo Ek <bo.ek@example.org>",
        (datetime(2025, 3, 13, 14, 5),),
    )
    assert prose_by_author(text) == [("own", "Yes, we should."), ("Bo Ek", POINT)]


def test_a_table_with_to_in_its_second_column_is_no_header():
    assert len(zoned(f"{POINT}\n\nFrom      To\nLeeds     York").voices) == 1
