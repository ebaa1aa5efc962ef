"""A flaw costs the flawed part, never the message."""

import base64
import email
import email.policy
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mailbuilder import mail, multipart

from fqgview.mail.decode.mime import attachment_content, decode

TEXT = "The kiln will be fired on Friday morning, so please label your glazes before you leave. " * 3 + "Ada"
ENCODED = base64.encodebytes(TEXT.encode()).decode()


def from_base64(body):
    return decode(mail(body, headers={"Content-Transfer-Encoding": "BASE64"})).body


@pytest.mark.parametrize(
    "body",
    [
        ENCODED.replace("=", ""),
        ENCODED.replace("\n", " \r\n"),
        ENCODED.replace("\n", "\n\n"),
        ENCODED.replace("\n", "")[:30] + "!\n " + ENCODED.replace("\n", "")[30:],
        ENCODED[:10] + "*" + ENCODED[10:],
        "\n".join(base64.b64encode(piece.encode()).decode() for piece in (TEXT[:10], TEXT[10:])),
        TEXT,
    ],
    ids=["no padding", "spaces", "blank lines", "broken by a relay", "stray", "in pieces", "not encoded"],
)
def test_untidy_base64_is_read_whole(body):
    assert from_base64(body) == TEXT


@pytest.mark.parametrize(
    "footer", ["\n____\nChoir list", "-- \nListe für Chöre", "\nUnsubscribe\nat any time"]
)
@pytest.mark.parametrize("text", [TEXT, TEXT + "!", "Yes"])
def test_a_footer_after_base64_stays_a_footer(text, footer):
    assert from_base64(base64.encodebytes(text.encode()).decode() + footer) == f"{text}\n{footer}"


def test_a_lost_base64_character_garbles_only_its_line():
    body = from_base64(ENCODED[:100] + ENCODED[101:])
    assert body.startswith(TEXT[:57]) and body.endswith(TEXT[114:])


def test_a_message_that_is_cut_off_keeps_all_that_arrived():
    data = multipart("mixed", "\nSee this.", f"Content-Transfer-Encoding: base64\n\n{ENCODED}")
    assert decode(data[: data.index(ENCODED.encode()) + 41]).body == f"See this.\n\n{TEXT[:30]}"


@pytest.mark.parametrize(
    ("declared", "used"),
    [
        ('; boundary="a;b"', "a;b"),
        ("; boundary=a;b", "a;b"),
        (' boundary="a"', "a"),
        (';\nboundary="a"\nDate: 3 Mar 2025 09:00 +0000', "a"),
        ('; boundary*0="a"; boundary*1="b"', "ab"),
        ('; boundary="other"', "a"),
        ("", "a"),
    ],
)
def test_boundaries_however_they_are_declared(declared, used):
    body = f"--{used}\nContent-Type: text/plain\n\nOne.\n--{used}x\n--{used} \n\nTwo.\n--{used}--"
    message = decode(mail(body, headers={"Content-Type": f"multipart/mixed{declared}"}))
    assert message.body == f"One.\n--{used}x\n\nTwo."


def test_a_body_with_no_blank_line_above_it():
    assert decode(b"From: ada@example.org\nSubject: Hi\nHello there.\n\nBye.").body == "Hello there.\n\nBye."
    assert decode(multipart("mixed", "Hello there.")).body == "Hello there."


def test_a_long_subject_that_was_folded_without_an_indent_does_not_end_the_header():
    message = decode(mail("Hello.", subject="Plans\nfor May", id="1@x"))
    assert (message.message_id, message.body) == ("1@x", "Hello.")


def test_a_log_of_sql_and_many_accented_recipients_are_ordinary():
    recipients = ", ".join(f"=?utf-8?q?M=C3=BCller=2C_{n}?= <p{n}@example.org>" for n in range(120))
    message = decode(mail(log := "sql: SET " + "c=?, " * 200 + "d=?", headers={"To": recipients}))
    assert (message.body, [p.name for p in message.to]) == (log, [f"Müller, {n}" for n in range(120)])


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("=?utf-8?b?S8O2bG4?=", "Köln"),
        ("=?utf-8?q?K=C3?=\n =?UTF-8?Q?=B6ln?= und Bonn", "Köln und Bonn"),
        ("=?x-unknown?q?K=F6ln am Rhein?=", "Köln am Rhein"),
        ("=?utf-8*de?q?K=C3=B6ln?= =?latin1?q?_=FCberall?=", "Köln überall"),
        ("=?zlib?q?abc?= =?utf-8?x?abc?=", "abc =?utf-8?x?abc?="),
    ],
)
def test_encoded_words(subject, text):
    assert decode(mail("", subject=subject)).subject == text


def test_an_unencoded_header_is_in_the_charset_of_the_body():
    data = "Subject: Привет\nContent-Type: text/plain; charset=koi8-r\n\nДа".encode("koi8-r")
    assert decode(data).subject == "Привет"


@pytest.mark.parametrize(
    ("parameters", "name"),
    [
        ('filename="Q1; final.pdf"', "Q1; final.pdf"),
        ("filename*0*=utf-8''K%C3;\n filename*1*=%B6ln.pdf", "Köln.pdf"),
        ("filename=\"plain.pdf\"; filename*=koi8-r'ru'%E4%C1.pdf", "Да.pdf"),
        ('filename="=?utf-8?q?K=C3=B6ln.pdf?="', "Köln.pdf"),
        ("FILENAME=Köln am Rhein.pdf", "Köln am Rhein.pdf"),
        ('filename="a \\"b\\" name=c.pdf"', 'a "b" name=c.pdf'),
    ],
)
def test_attachment_names(parameters, name):
    data = multipart("mixed", f"Content-Disposition: attachment; {parameters}\n\nx")
    assert decode(data).attachments[0].name == name


@settings(deadline=None, max_examples=50)
@given(st.lists(st.binary(), max_size=3), st.sampled_from([email.policy.default, email.policy.SMTP]))
def test_what_the_standard_library_writes_is_read_back(files, policy):
    written = EmailMessage()
    written.set_content("Grüße.")
    written.add_alternative("<p>Grüße.</p>", subtype="html", cte="quoted-printable")
    for content in files:
        written.add_attachment(content, "application", "pdf", filename="Köln " * 20 + ".pdf")
    message = decode(data := written.as_bytes(policy=policy))
    assert (message.body, message.flaws) == ("Grüße.", ())
    assert [item.name for item in message.attachments] == ["Köln " * 20 + ".pdf"] * len(files)
    assert [attachment_content(data, number) for number in range(len(files))] == files
