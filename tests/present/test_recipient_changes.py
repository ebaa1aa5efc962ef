"""Who was added or dropped is told of people, not of spellings, and only where it is sure."""

import pytest
from mailbuilder import graph_of, mail

from fqgview.present.formatted.recipients import recipients_text


def changes(before, now):
    """The first list is known from a quoted header, and the second from the reply's own."""
    history = "-----Original Message-----\nFrom: Ben Okafor\nSent: Monday, March 3, 2025 8:00 AM"
    body = f"Agreed.\n\n{history}\nTo: Ada Renner; {before}\nSubject: Plans\n\nShall we meet on Friday?"
    graph = graph_of(
        mail(body, subject="RE: Plans", date=9, headers={"To": f"ben.okafor@example.org, {now}"})
    )
    return recipients_text(graph, graph.posts[-1]).text.split(" · ")[1:]


@pytest.mark.parametrize(
    ("before", "now"),
    [
        ("Stoffel, James D.", "d..stoffel@example.org"),
        ("Stoffel, James D.", "jstoffel@example.org"),
        ("Stoffel, James", "Jim Stoffel <jim@example.org>"),
        ("james.stoffel@example.org", "d..stoffel@example.org"),
        ("Stoffel, James", "u4711@example.org"),
    ],
)
def test_another_spelling_is_no_change(before, now):
    assert changes(before, now) == []


@pytest.mark.parametrize(
    ("before", "now", "expected"),
    [
        (
            "Stoffel, James",
            "mary.hain@example.org",
            ["Added mary.hain@example.org", "Dropped Stoffel, James"],
        ),
        (
            "James Stoffel <js@example.org>",
            "James Hain <jh@example.org>",
            ["Added James Hain", "Dropped James Stoffel"],
        ),
    ],
)
def test_another_person_is(before, now, expected):
    assert changes(before, now) == expected


def test_nobody_is_dropped_from_a_group_that_the_replier_was_reached_through():
    to_the_choir = {"headers": {"To": "choir@example.org"}}
    graph = graph_of(
        mail("Shall we meet on Friday?", id="1@x", date=8, **to_the_choir),
        mail("Yes.", sender="Cy Moss <cy@example.org>", parent="1@x", date=9, **to_the_choir),
    )
    assert recipients_text(graph, graph.posts[1]).text == "To choir@example.org"
