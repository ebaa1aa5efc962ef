import base64
import codecs
import quopri
import unicodedata
from datetime import UTC, datetime

import pytest
from mailbuilder import mail, multipart, write

from fqgview.errors import UnreadableError
from fqgview.mail.dates import header_date, written_dates
from fqgview.mail.decode.mime import attachment_content, decode
from fqgview.mail.message import Person
from fqgview.mail.people import parse_people, parse_person, same_person
from fqgview.mail.subjects import has_reply_prefix, subject_key, title

TEXT = "Grüße aus Köln.\n\n> Wie spät ist es?\n\nEs ist fünf Uhr."


def in_charset(charset, declared=None):
    head = mail("", id="1@x", date=9, headers={"Content-Type": f"text/plain; charset={declared or charset}"})
    return head.removesuffix(b"\n") + f"{TEXT}\n".encode(charset)


def in_encoding(encoding, body):
    return (
        mail("", id="1@x", date=9, headers={"Content-Transfer-Encoding": encoding}).removesuffix(b"\n") + body
    )


CLEAN = in_charset("utf-8")
AS_SAVED = {
    "CRLF": CLEAN.replace(b"\n", b"\r\n"),
    "CR": CLEAN.replace(b"\n", b"\r"),
    "BOM": codecs.BOM_UTF8 + CLEAN,
    "UTF-16": CLEAN.decode().encode("utf-16"),
    "blank lines": b"\n\n" + CLEAN + b"\n\n\n",
    "no last line end": CLEAN.rstrip(),
    "upper case": CLEAN.replace(b"Subject", b"SUBJECT").replace(b"text/plain", b"TEXT/PLAIN"),
    "Latin-1": in_charset("iso-8859-1"),
    "Windows": in_charset("windows-1252"),
    "Latin-9": in_charset("iso-8859-15", "Latin-9"),
    "Mac": in_charset("mac-roman", "macintosh"),
    "wrongly ASCII": in_charset("windows-1252", "us-ascii"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN.decode()).encode(),
    "quoted-printable": in_encoding("quoted-printable", quopri.encodestring(TEXT.encode())),
    "quoted-printable, unescaped": in_encoding("Quoted-Printable", TEXT.encode().replace(b"Wie", b"W=\nie")),
    "quoted-printable, padded": in_encoding("quoted-printable ", TEXT.encode().replace(b"Wie", b"W= \nie")),
    "base64, padded": in_encoding("base64 ", base64.encodebytes(TEXT.encode())),
    "colour codes": CLEAN.replace(b"Wie", b"\x1b[1;32mWie\x1b[0m"),
    "mbox": b"From ada@example.org Mon Mar  3 09:00:00 2025\n" + CLEAN,
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_message_gives_the_same_export_however_it_is_saved(form, tmp_path, export):
    clean = export(write(tmp_path, {"one": CLEAN}))
    assert clean[0]["sentences"][-1]["text"] == "Es ist fünf Uhr."
    assert export(write(tmp_path, {"one": AS_SAVED[form]})) == clean


@pytest.mark.parametrize(
    ("charset", "text"),
    [
        ("koi8-r", "Привет"),
        ("iso-2022-jp", "会議です"),
        ("gb2312", "开会"),
        ("big5", "開會"),
        ("cp1250", "Żółć"),
        ("latin-1", "Grüße"),
        ("iso8859_15", "Œuvre à 5 €"),
        ("utf-7", "Schlüssel"),
        ("cp932", "会議①"),
        ("cp949", "똠방"),
        ("iso-2022-kr", "회의"),
        ("hz-gb-2312", "开会"),
        ("cp850", "Grüße"),
        ("ibm852", "Żółć"),
        ("cp037", "Grüße"),
        ("utf-32", "Grüße"),
    ],
)
def test_legacy_charsets(charset, text):
    word = f"=?{charset}?b?{base64.b64encode(text.encode(charset)).decode()}?="
    head = mail("", subject=word, headers={"Content-Type": f"text/plain; charset={charset}"})
    message = decode(head.removesuffix(b"\n") + text.encode(charset))
    assert (message.subject, message.body) == (text, text)


def test_of_alternatives_the_one_that_clients_show_is_read():
    data = multipart("alternative", "\nPlain words.", "Content-Type: text/html\n\n<p>Rich words.</p>")
    assert decode(data).body == "Rich words."


def test_attachments_are_listed_and_are_not_text():
    attached = "Content-Disposition: attachment; filename=notes.txt\n\nNot said."
    message = decode(data := multipart("mixed", "\nSee this.", attached))
    assert (message.body, [item.name for item in message.attachments]) == ("See this.", ["notes.txt"])
    assert attachment_content(data, 0).strip() == b"Not said."


def test_an_attachment_that_apple_mail_keeps_apart_is_not_saved_empty():
    data = multipart("mixed", "\nSee this.", "Content-Type: image/png\nX-Apple-Content-Length: 7700\n\n")
    assert decode(data).attachments[0].size == 5700
    with pytest.raises(UnreadableError, match="has not downloaded this attachment"):
        attachment_content(data, 0)


def test_the_text_of_a_multipart_whose_boundary_never_appears_is_kept():
    assert decode(mail("Hello.", headers={"Content-Type": "multipart/mixed; boundary=b"})).body == "Hello."


def test_encrypted_mail_is_known_as_such():
    assert decode(multipart("encrypted", "Content-Type: application/pgp-encrypted\n\nVersion: 1")).encrypted
    assert decode(mail("-----BEGIN PGP MESSAGE-----\n\nAAAA\n-----END PGP MESSAGE-----")).encrypted
    assert not decode(CLEAN).encrypted


def test_flowed_lines_are_rejoined_within_one_depth():
    headers = {"Content-Type": "text/plain; format=flowed; delsp=yes"}
    assert decode(mail("> One lo \n> ng  \n> line \nMine.", headers=headers)).body == "> One long line\nMine."


@pytest.mark.parametrize(
    "text",
    [
        "Thu, 13 Mar 2025 10:00:00 +0100",
        "13 mar 25 09:00 GMT",
        "Thu Mar 13 09:00:00 2025",
        "2025-03-13T09:00:00Z",
        "13.03.2025 09:00",
        "Thursday, March 13, 2025 9:00 AM",
        "Thu, 13 Mar 125 09:00:00 +0000",
    ],
)
def test_date_spellings(text):
    assert header_date(text) == datetime(2025, 3, 13, 9, tzinfo=UTC)


def test_an_afternoon_is_not_read_as_a_morning():
    assert header_date("Thu, 13 Mar 2025 3:00 PM -0100") == datetime(2025, 3, 13, 16, tzinfo=UTC)


@pytest.mark.parametrize(
    "text", ["", "soon", "1 Jan 1970 00:00 +0000", "31 Feb 2025 09:00", "04/03/2025 09:00"]
)
def test_absurd_and_ambiguous_dates_are_unknown(text):
    assert header_date(text) is None


def test_a_written_date_may_have_two_readings():
    assert written_dates("04/03/2025 2:30 PM") == [datetime(2025, 4, 3, 14, 30), datetime(2025, 3, 4, 14, 30)]


@pytest.mark.parametrize(
    "text",
    [
        '"Ada Renner" <ada@example.org>',
        "ada at example.org (Ada Renner)",
        "Ada Renner [mailto:ada@example.org]",
        "Ada Renner [<mailto:ada@example.org>]",
        "Ada Renner <ada@example.org<mailto:ada@example.org>>",
        "list-bounces@example.org on behalf of Ada Renner <ada@example.org>",
    ],
)
def test_spellings_of_a_person(text):
    assert parse_person(text) == Person("Ada Renner", "ada@example.org")


def test_a_comma_inside_a_name_parts_no_recipients():
    assert [p.name for p in parse_people("Renner, Ada <a@x.org>, Bo <b@x.org>")] == ["Renner, Ada", "Bo"]


@pytest.mark.parametrize(("name", "same"), [("Z?e M?ller", True), ("Zoe Muller", True), ("Bo Ek", False)])
def test_a_name_that_lost_its_accents_is_the_same_person(name, same):
    assert same_person(Person("Zöe Müller", "z@x.org"), Person(name, "z@x.org")) == same


@pytest.mark.parametrize(
    "prefix", ["Re:", "AW:", "RE :", "SV:", "Odp:", "R:", "Antw:", "回复：", "返信:", "Re[2]:"]
)
def test_reply_prefixes(prefix):
    subject = f"{prefix} [crew] Fwd: Plans"
    assert (has_reply_prefix(f"{prefix} x"), title(subject), subject_key(subject)) == (
        True,
        "[crew] Plans",
        "plans",
    )


def test_the_mailbox_that_received_it():
    headers = {"Delivered-To": "mailing list choir@example.org", "X-Original-To": "<Bo@Example.org>"}
    assert decode(mail("Hello.", headers=headers)).delivered_to == "bo@example.org"


def test_a_plain_bounce_answers_the_message_whose_header_it_pastes():
    body = "It could not be delivered.\n\nMessage-ID: <lost@example.org>\nSubject: Plans"
    assert decode(mail(body, headers={"Auto-Submitted": "auto-replied"})).references == ("lost@example.org",)
    assert decode(mail(body)).references == ()


def test_a_misspelled_type_of_text_is_still_text():
    assert decode(mail("Hello.", headers={"Content-Type": "plain/text"})).body == "Hello."


@pytest.mark.parametrize(
    ("field", "references"),
    [
        (b"In-Reply-To: a1@example.org", ("a1@example.org",)),
        (b"References: a1@example.org\n b2@example.org", ("a1@example.org", "b2@example.org")),
        (b"In-Reply-To: Message from ada@example.org of Monday", ()),
        (b"In-Reply-To: ada@example.org <a1@example.org>", ("a1@example.org",)),
    ],
)
def test_ids_without_brackets_count_where_the_field_holds_nothing_else(field, references):
    assert decode(b"From: bo@example.org\n" + field + b"\n\nYes.").references == references
