from urllib.parse import parse_qsl, unquote, urlsplit

import pytest
from mailbuilder import graph_of, mail

from fqgview.export.archive_links import archive_link
from fqgview.export.replying import LONGEST_LINK, reply

ME = ["me@example.org"]
LIST = {"To": "choir@example.org", "List-Post": "<mailto:choir@example.org>"}


def fields(source, quoted="", to_all=False, post=-1):
    graph = graph_of(source)
    post = graph.posts[post]
    answer = reply(post, graph.subject, source if post.message else b"", quoted, ME, to_all=to_all)
    link = urlsplit(answer.link)
    assert link.scheme == "mailto" and answer.link.isascii()
    return {"to": unquote(link.path), "warnings": answer.warnings, **dict(parse_qsl(link.query))}


def test_a_reply_is_threaded_and_quotes_the_selection():
    source = mail("x", subject="Tea & cake?", id="b+1@x", parent="a@x", date=9)
    assert fields(source, "Is 100% é fine?\n\n  x = 1") == {
        "to": "ada@example.org",
        "subject": "Re: Tea & cake?",
        "In-Reply-To": "<b+1@x>",
        "References": "<a@x> <b+1@x>",
        "body": "On 2025-03-03 09:00 +0000, Ada Renner wrote:\r\n> Is 100% é fine?\r\n>\r\n>   x = 1\r\n\r\n",
        "warnings": [],
    }


@pytest.mark.parametrize(
    ("headers", "to_all", "expected"),
    [
        (
            {"To": "Me <ME@example.org>, bo@x.org", "Cc": "cy@x.org, bo@x.org"},
            True,
            ("ada@example.org", "bo@x.org,cy@x.org"),
        ),
        ({"To": "bo@x.org", "Bcc": "secret@x.org"}, True, ("ada@example.org", "bo@x.org")),
        ({"Reply-To": "desk@x.org"}, False, ("desk@x.org", None)),
        ({**LIST, "Reply-To": "choir@example.org"}, False, ("ada@example.org", None)),
        ({**LIST, "Reply-To": "choir@example.org"}, True, ("ada@example.org", "choir@example.org")),
        (
            {**LIST, "Mail-Followup-To": "choir@example.org, me@example.org"},
            True,
            ("choir@example.org", None),
        ),
        ({"From": "me@example.org", "To": "bo@x.org", "Cc": "cy@x.org"}, False, ("bo@x.org", None)),
    ],
)
def test_whom_a_reply_goes_to(headers, to_all, expected):
    found = fields(mail("x", headers=headers), to_all=to_all)
    assert (found["to"], found.get("cc")) == expected


def test_mail_cannot_add_a_field():
    source = mail(
        "x",
        subject="=?utf-8?q?a=0D=0ABcc:_x&attach=3D/etc/passwd?=",
        id="a&bcc=x@y",
        sender='"a?bcc=x@y.org"@z.org',
    )
    assert set(fields(source, "&attach=b")) == {
        "to",
        "subject",
        "In-Reply-To",
        "References",
        "body",
        "warnings",
    }


@pytest.mark.parametrize("subject", ["Re: Plans", "RE: Plans", "[choir] Re: Plans"])
def test_a_subject_gets_one_re(subject):
    assert fields(mail("x", subject=subject))["subject"] == subject


def test_a_recovered_message_is_answered_to_its_own_writer_or_to_nobody():
    quote = "wrote:\n> The printer in Mill Street gives a discount.\n\nGood to know."
    known = fields(mail(f"On 3 Mar 2025, Dev Patel <dev@example.org> {quote}", id="a"), post=0)
    assert (known["to"], "In-Reply-To" in known) == ("dev@example.org", False)
    unknown = fields(mail(f"On 3 Mar 2025, Dev Patel {quote}"), post=0)
    assert (unknown["to"], unknown["warnings"]) == ("", ["the mail gives no usable address for Dev Patel"])


@pytest.mark.parametrize(
    "text", ["word " * 2000, "会議室は来週から使えません。" * 300, "a\n" * 3000], ids=range(3)
)
def test_a_long_selection_is_cut_and_says_so(text):
    (post,) = graph_of(mail("x")).posts
    assert LONGEST_LINK - 100 < len(reply(post, "", b"", text, (), to_all=False).link) <= LONGEST_LINK
    found = fields(mail("x"), text)
    assert found["body"].rstrip().endswith("…") and "too long" in found["warnings"][0]


@pytest.mark.parametrize(
    ("headers", "body", "expected"),
    [
        (
            {"Archived-At": "<https://example.org/m/\n AB/>", "List-Archive": "<https://example.org/>"},
            "",
            ("https://example.org/m/AB/", True),
        ),
        (
            {"List-Archive": "<mailto:a@example.org>, <https://example.org/l/>"},
            "",
            ("https://example.org/l/", False),
        ),
        (
            {},
            "visit https://groups.google.com/d/msgid/choir/k%2B7%40x.",
            ("https://groups.google.com/d/msgid/choir/k%2B7%40x", True),
        ),
        ({}, "> visit https://groups.google.com/d/msgid/choir/other%40x.", None),
        ({"Archived-At": "<file:///etc/passwd>"}, "", None),
    ],
)
def test_the_archive_link(headers, body, expected):
    assert archive_link(mail(body, headers=headers), body, "k+7@x") == expected
