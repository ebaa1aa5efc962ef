"""Mail whose words, people or times are easily misread. The files in faults/ are invented."""

import time
from datetime import UTC, datetime
from pathlib import Path

import pytest
from compressed_rtf import compress
from htmlbuilder import html_mail, invitation, png
from mailbuilder import graph_of, mail, said, write
from outlookbuilder import item

from fqgview.mail.dates import header_date
from fqgview.mail.decode.mime import decode
from fqgview.mail.message import Person, SpanKind
from fqgview.mail.outlook.compose import to_mail
from fqgview.mail.people import ADDRESS, parse_people, untagged
from fqgview.mail.stores.reader import StoreReader
from fqgview.present.formatted.invitations import invitation_table

FAULTS = Path(__file__).with_name("faults")


def fault(name):
    return [raw.data for file in sorted((FAULTS / name).iterdir()) for raw in StoreReader().read(file)]


def spanned(message, kind):
    return [(message.body[span.start : span.end], span.value) for span in message.spans if span.kind is kind]


@pytest.fixture
def table_in(monkeypatch):
    """The table of an invitation, for a reader so many hours east of UTC in winter."""

    def table(hours, mails, post=0):
        patch.setenv("TZ", f"WIN{-hours}SUM,M3.5.0,M10.5.0")
        time.tzset()
        graph = graph_of(*mails)
        title, *cells = (cell.text.text for cell in invitation_table(graph, graph.posts[post]).cells)
        return {"": title, **dict(zip(cells[::2], cells[1::2], strict=True))}

    with monkeypatch.context() as patch:
        yield table
    time.tzset()


@pytest.mark.parametrize(
    ("name", "hours", "label", "text"),
    [
        ("ics-weekday-shift", 1, "When", "Tue 12 Jan 2027, 01:00–02:00 your time"),
        ("ics-weekday-shift", 1, "Repeats", "every week on Tuesday until Tue 2 Mar 2027"),
        ("ics-weekday-shift", -8, "Repeats", "every week on Monday until Mon 1 Mar 2027"),
        ("ics-exchange-allday", 0, "When", "Mon 15 Mar 2027, all day"),
        ("ics-notes-gmt", 0, "When", "Thu 15 Jul 2027, 09:00–10:00 your time"),
        ("ics-notes-byhour", 1, "When", "Thu 15 Jul 2027, 10:00–11:00 your time"),
        ("ics-thisandfuture", 0, "Applies to", "this date and later ones"),
        ("ics-fold-utf8", 0, "", "Invitation: Совещание по крыше и водостокам главного корпуса"),
        ("msg-allday-nz", 0, "When", "Fri 15 Jan 2027, all day"),
    ],
)
def test_an_invitation(table_in, name, hours, label, text):
    assert table_in(hours, fault(name))[label] == text


def test_outlook_cancels_one_date_and_not_the_series(table_in):
    mails = fault("msg-cancel-one")
    assert table_in(0, mails)[""] == "Invitation: Weekly call"
    assert table_in(0, mails, post=1)["Applies to"] == "this date only"


def test_a_monthly_event_on_the_other_side_of_midnight(table_in):
    monthly = invitation("DTSTART;TZID=Asia/Tokyo:20270104T080000", "RRULE:FREQ=MONTHLY;BYDAY=MO;BYSETPOS=1")
    assert table_in(0, [monthly])["Repeats"] == "every month on the Sunday before the first Monday"


@pytest.mark.parametrize("name", ["msg-richtext", "tnef-richtext"])
def test_rich_text_keeps_its_strike_outs_and_links(name):
    (data,) = fault(name)
    assert said(graph_of(data))[0] == "The price is 700 euros."
    assert spanned(decode(data), SpanKind.LINK) == [("the plan", "https://example.org/plan")]


def test_rich_text_replaces_its_plain_version_but_not_what_a_gateway_added():
    (data,) = fault("tnef-richtext")
    header, _, rest = data.replace(b"\r\n", b"\n").partition(b"text/plain")
    plain = b"\n\nThe price is 900 700 euros.\nPlease read the plan before Monday.\n\nScanned for viruses.\n"
    message = decode(header + b"text/plain" + rest.replace(b"\n\n", plain, 1))
    assert (message.body.count("price"), message.body.endswith("Scanned for viruses.")) == (1, True)
    assert spanned(message, SpanKind.STRUCK) == [("900", "")]


def test_rich_text_keeps_emphasis_colours_and_symbols():
    rtf = (
        rb"{\rtf1\ansi{\fonttbl{\f0 Arial;}{\f1\fcharset2 Symbol;}}"
        rb"{\colortbl;\red255\green0\blue0;\red255\green255\blue255;}"
        rb"\f0 {\b Stop} at 5 {\f1 m}m, \cf1 not 50\cf0 . {\cf2 Shaded.}}"
    )
    message = decode(to_mail(item(rtf=compress(rtf), body="Stop at 5 mm, not 50. Shaded.")).data)
    assert message.body == "Stop at 5 µm, not 50. Shaded."
    assert spanned(message, SpanKind.BOLD) + spanned(message, SpanKind.COLOUR) == [
        ("Stop", ""),
        ("not 50", "#ff0000"),
    ]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ('5 <font face="Symbol">m</font>m at 50 <span style="font: 9pt Symbol">W</span>', "5 µm at 50 Ω"),
        ('<span style="font-family:Wingdings">J &#xF0E0; è</span>', "☺ → ⇒"),
        ('<span style="font-family:Symbol">·<span style="font-family:Arial"> a</span></span>', "• a"),
        ('<span style="font-family:Symbol">Plain words</span>', "Plain words"),
        ("<span style=\"font-family:'Segoe UI Symbol'\">m</span>", "m"),
    ],
)
def test_a_symbol_font(html, text):
    assert decode(html_mail(html)).body == text


def test_an_empty_signature_does_not_begin_one():
    assert (
        decode(html_mail('<div id="ms-outlook-mobile-signature"></div>The log says no.')).body
        == "The log says no."
    )


def test_a_button_that_only_outlook_hides():
    message = decode(*fault("mso-hide-button"))
    assert spanned(message, SpanKind.LINK) == [("Confirm delivery", "https://shop.example.org/confirm")]


def test_rules_for_a_phone_or_for_a_pseudo_element_hide_nothing():
    assert decode(*fault("css-pseudo")).body.count("is seen.") == 6


@pytest.mark.parametrize(
    "html",
    [
        '<p style="text-indent:-1em;margin-top:-0.5em;margin-left:-50%">{}</p>',
        '<p style="left:-9999px">{}</p>',
        '<p style="visibility:inherit">{}</p>',
        '<div style="font-size:0"><p style="font:bold 14px/2 serif">{}</p></div>',
        '<div style="font-size:0"><p style="font-size:var(--size)">{}</p></div>',
        '<div style="font-size:0"><font size=2>{}</font></div>',
        '<p style="background:var(--dark);color:white">{}</p>',
        '<p style="background:rgba(0,0,0,.4);color:white">{}</p>',
        '<p style="background:black;color:oklch(1 0 0)">{}</p>',
        '<table bgcolor=white style="background:navy;color:white"><td>{}</table>',
        '<p style="color:white"><a href="#top">{}</a></p>',
        '<p style="height:0;min-height:20px;overflow:hidden">{}</p>',
        "<style>p.a {{ display:block }} .a {{ display:none }}</style><p class=a>{}</p>",
        "<style>@media (hover:none) {{ .a {{ display:none }} }}</style><p class=a>{}</p>",
        "<style>.a {{ display:none }} @supports (gap:0) {{ .a {{ display:flex }} }}</style><p class=a>{}</p>",
    ],
)
def test_a_style_that_hides_nothing_or_is_not_understood(html):
    message = decode(html_mail("<div>We meet.</div>" + html.format("Bring a coat.")))
    assert (message.body.split("\n")[-1], message.unseen) == ("Bring a coat.", "")


@pytest.mark.parametrize("media", ["screen", "print, only screen and (min-width:30em)", "(width >= 600px)"])
def test_a_rule_for_a_desktop_hides(media):
    html = f'<style media="{media}">.a {{ display:none }}</style>We meet.<p class=a>Pay.</p>'
    assert decode(html_mail(html)).unseen == "Pay."


def test_a_sign_that_the_charset_lacks_costs_only_itself():
    assert decode(*fault("iso2022jp-nec")).body == "\ufffd 会議は明日です。\ufffd山田商事の\ufffd橋です。"


def test_a_file_in_a_version_that_is_not_shown():
    data = (
        b"Content-Type: multipart/alternative; boundary=a\n\n"
        b"--a\nContent-Type: multipart/mixed; boundary=b\n\n"
        b"--b\n\nSee it.\n--b\nContent-Disposition: attachment; filename=a.pdf\n\n%PDF\n--b--\n"
        b"--a\nContent-Type: text/html\n\nSee it.\n--a--\n"
    )
    message = decode(data)
    assert (message.body, [file.name for file in message.files]) == ("See it.", ["a.pdf"])


def test_a_logo_is_no_attachment_but_a_screenshot_or_a_small_file_is(tmp_path, export):
    signed = 'Hello.<div class="gmail_signature"><img src="cid:a" width=120></div>'
    mails = {
        "logo": {"html": signed, "pictures": {"a": png(1200, 400)}},
        "screenshot": {"html": 'See:<img src="cid:a">', "pictures": {"a": png(800, 600)}},
        "icon": {"html": "Our new icon.", "files": {"icon.png": png(32, 32)}},
    }
    write(tmp_path, {f"{name}.eml": html_mail(subject=name, **parts) for name, parts in mails.items()})
    assert {found["subject"] for found in export(tmp_path, "--query=has:attachment")} == {
        "screenshot",
        "icon",
    }


@pytest.mark.parametrize("address", ["r&d@example.org", "~ada/roof@lists.example.org", "a/b%c@example.org"])
@pytest.mark.parametrize("form", ["{}", "Ada <{}>", "{} (Ada)", "Ada [mailto:{}]", "Renner, Ada <{}>; Bo"])
def test_an_address_is_never_cut(address, form):
    field = form.format(address)
    message = decode(f"From: {field.partition(';')[0]}\nTo: {field}\n\nHello.".encode())
    assert {message.sender.address, message.to[0].address, parse_people(field)[0].address} == {address}


def test_addresses_in_text():
    text = "<mailto:~ada/roof@lists.example.org>, r&d@example.org or https://example.org/r/id@example.org"
    assert ADDRESS.findall(text) == ["~ada/roof@lists.example.org", "r&d@example.org", "id@example.org"]
    assert parse_people("Ada <ada(a)example.org>") == (Person("Ada", "ada@example.org"),)
    assert untagged("ada+club@example.org") == "ada@example.org"


@pytest.mark.parametrize(
    "written",
    [
        "Tue, 11 Mar 2025 13:00:00 +01:00",
        "Tue, 11 Mar 2025 13:00:00 GMT+0100",
        "Tue, 11 Mar 2025 13:00:00 UTC+1",
        "Tue, 11 Mar 2025 17:30 +05:30",
        "Tue, 11 Mar 2025 14:00:00 MET DST",
        "Tue, 11 Mar 2025 21:00:00 (JST)",
        "Tue, 11 Mar 2025 07:00:00 EST",
        "Tue, 11 Mar 2025 13:00:00 +0100 (JST)",
        "Tue Mar 11 13:00:00 CET 2025",
        "Tue Mar 11 2025 13:00:00 GMT+0100 (Central European Time)",
        "March 11, 2025 1:00 PM CET",
        "2025-03-11T13:00:00+01:00",
    ],
)
def test_each_spelling_of_a_zone(written):
    assert header_date(written) == datetime(2025, 3, 11, 12, tzinfo=UTC)


@pytest.mark.parametrize(("to", "is_bulk"), [("roof@lists.example.org", False), ("bo@example.org", True)])
def test_a_list_that_its_writers_address_is_no_newsletter(to, is_bulk):
    headers = {"List-Id": "<roof.lists.example.org>", "Precedence": "bulk", "To": to}
    assert decode(mail("Larch or oak?", headers=headers)).bulk == is_bulk


@pytest.mark.parametrize(("field", "people"), [("undisclosed-recipients:;", 0), ("Ada [mailto:a@x.org]", 1)])
def test_a_list_that_a_strict_parser_refuses_is_no_empty_group(field, people, monkeypatch):
    monkeypatch.setattr("fqgview.mail.people.getaddresses", lambda _: [("", "")])
    assert len(decode(f"From: bo@example.org\nTo: {field}\n\nHello.".encode()).to) == people
