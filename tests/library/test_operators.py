"""The index and the test of single posts agree on what a query asks for."""

import pytest
from mailbuilder import mail, write

from fqgview.errors import FqgviewError
from fqgview.graph.build import build_graph
from fqgview.library.library import Library
from fqgview.library.model import Sort
from fqgview.library.search import execute
from fqgview.library.search.hits import Circumstances, PostMatcher
from fqgview.library.search.query import parse, with_defaults
from fqgview.services.searching import every_match

FORWARD = """Noted.

-----Original Message-----
From: Ada Renner <ada@example.org>
Sent: Saturday, March 1, 2025 9:05 AM
To: Dee Holt <dee@example.org>
Subject: FW: Survey

For you too.

-----Original Message-----
From: Eli Stone <eli@example.org>
Sent: Saturday, March 1, 2025 9:00 AM
To: Ada Renner <ada@example.org>
Subject: Survey

The surveyor found asbestos in the ceiling."""
FILES = {
    "Inbox/1.eml": mail(
        "The hall is free.", subject="Hall", id="One@x", date=1, headers={"To": "bo@x.org", "Cc": "cy@x.org"}
    ),
    "Sent Items/2.eml": mail(
        "> The hall is free.\n\nBook it.",
        subject="Re: Hall",
        sender="bo@x.org",
        id="two@x",
        parent="One@x",
        date=2,
    ),
    "Junk E-mail/3.eml": mail("Win a piano.", subject="Prize", date=3, headers={"To": "cy+club@x.org"}),
    "Inbox/Übungen/4.eml": mail(
        FORWARD, subject="RE: FW: Survey", sender="Dee Holt <dee@example.org>", date=4
    ),
}


@pytest.fixture
def library(tmp_path):
    with Library([write(tmp_path, FILES)]) as library:
        library.refresh()
        yield library


def matching_posts(library, id, query):
    conversation = library.conversation(id)
    graph = build_graph(conversation.messages)
    posts = PostMatcher(graph, Circumstances(extras=conversation.extras)).posts(parse(f"{query} "))
    return [(post.message or post).subject for post in posts]


@pytest.mark.parametrize(
    ("query", "subjects"),
    [
        ("cc:cy", ["Hall"]),
        ("cc:bo", []),
        ("to:cy", ["Hall", "Prize"]),
        ("to:cy@x.org", ["Hall", "Prize"]),
        ("id:<one@X>", ["Hall"]),
        ("id:two@x", ["Re: Hall"]),
        ("id:one@x book", []),
        ("in:inbox", ["Hall"]),
        ("in:sent hall", ["Re: Hall"]),
        ("in:spam", ["Prize"]),
        ('in:"junk e-mail"', ["Prize"]),
        ("in:inbox/übungen from:eli", ["Survey"]),
        ("hall -in:inbox", ["Re: Hall"]),
        ("in:anywhere piano", ["Prize"]),
        ("is:inclusive hall", ["Re: Hall"]),
        ("is:inclusive id:one@x", []),
        ("to:dee asbestos", ["FW: Survey"]),
        ("to:dee noted", []),
        ("to:ada too", []),
    ],
)
def test_the_listed_conversations_are_those_with_a_matching_post(library, query, subjects):
    posts = {id: matching_posts(library, id, query) for id in library.search(descending=False)}
    assert [subject for found in posts.values() for subject in found] == subjects
    assert every_match(library, query) == [id for id, found in posts.items() if found]


def test_an_unknown_folder_is_said(library):
    with pytest.raises(FqgviewError, match="no folder with mail in it is named Archive"):
        every_match(library, "in:Archive")


def test_what_is_typed_overrides_what_a_view_rules_out():
    assert with_defaults("hall", "is:unread -tag:done") == "is:unread -tag:done hall"
    assert (
        with_defaults("tag:Done is:muted", "is:unread -tag:done -is:muted") == "is:unread tag:Done is:muted"
    )


def test_a_first_page_is_the_beginning_of_the_whole_list(tmp_path, monkeypatch):
    def note(n):
        text = " ".join(f"by{factor}" for factor in (1, 2, 3, 7, 50) if n % factor == 0)
        parent, date = f"{n % 11}@x" if n % 9 == 0 else None, f"{n * 7 % 28 + 1} Mar 2025 {n % 24}:00 +0000"
        return mail(f"Note {text}.", subject=f"Matter {n}", id=f"{n}@x", parent=parent, date=date)

    monkeypatch.setattr(execute, "_TESTED_FOR_EACH_ROW", 2)
    monkeypatch.setattr(execute, "_MOST_LOOKED_UP", 20)
    with Library([write(tmp_path, {f"{n}.eml": note(n) for n in range(150)})]) as library:
        library.refresh()
        for query in (
            "by1",
            "by3",
            "by7",
            "by50",
            "by2 -by3",
            "-by2",
            "from:ada by7",
            "is:unread",
            "by7 by50?",
        ):
            for sort in Sort:
                for descending in True, False:
                    whole = library.search(f"{query} ", sort=sort, descending=descending)
                    assert (
                        whole
                        and library.search(f"{query} ", sort=sort, descending=descending, limit=5)
                        == whole[:5]
                    )
