import random
from datetime import UTC, datetime, timedelta

import pytest
from compressed_rtf import compress
from outlookbuilder import compound_file, item, msg_file

from fqgview import limits
from fqgview.errors import UnreadableError
from fqgview.mail.decode.mime import attachment_content, decode
from fqgview.mail.message import Person
from fqgview.mail.stores.msg import MsgSource

NOON = datetime(2024, 3, 5, 12, tzinfo=UTC)
DIRECTORY_PATH = "/O=EXAMPLE/OU=FIRST GROUP/CN=RECIPIENTS/CN=AROWAN"


@pytest.fixture
def raw(tmp_path):
    def read(**properties):
        path = tmp_path / "no extension"
        path.write_bytes(msg_file(item(**properties)))
        assert MsgSource().recognises(path, path.read_bytes())
        (mail,) = MsgSource().read(path)
        return mail

    return read


@pytest.fixture
def opened(raw):
    return lambda **properties: decode(raw(**properties).data)


def test_headers_come_from_properties(opened):
    message = opened(
        subject="Re: Grüße\r\nX-Forged: yes",
        author_name='Rowan, Ada "Addy"',
        author_address=DIRECTORY_PATH,
        author_smtp_address="ada@example.org",
        sent=NOON,
        message_id="<two@example.org>",
        in_reply_to="<one@example.org>",
        thread_index=bytes(range(27)),
        body="Hello.\r\nAgain.",
        recipients=[
            item(name="Bo Ek", address="bo@example.org", recipient_type=1),
            item(name="'cy@example.org'", address="cy@example.org", recipient_type=2),
        ],
    )
    assert message.subject == "Re: Grüße X-Forged: yes"
    assert message.sender.address == "ada@example.org"
    assert message.sender.name.startswith("Rowan, Ada")
    assert (message.to, message.cc) == ((Person("Bo Ek", "bo@example.org"),), (Person("", "cy@example.org"),))
    assert (message.date, message.message_id) == (NOON, "two@example.org")
    assert message.references == ("one@example.org",)
    assert message.thread_keys == ("outlook:" + bytes(range(22)).hex(),)
    assert message.body == "Hello.\nAgain."


@pytest.mark.parametrize(("name", "expected"), [("Ada Rowan", "Ada Rowan"), ("", "AROWAN")])
def test_a_directory_path_is_no_address(opened, name, expected):
    assert opened(sender_name=name, sender_address=DIRECTORY_PATH).sender == Person(expected, "")


def test_the_original_header_gives_the_time_zone_but_not_the_encoding(opened):
    header = (
        "Microsoft Mail Internet Headers Version 2.0\r\nDate: Tue, 5 Mar 2024 14:00:00 +0200\r\n"
        "Content-Type: multipart/mixed;\r\n boundary=gone\r\nContent-Transfer-Encoding: base64\r\n\r\n"
    )
    message = opened(transport_headers=header, sent=NOON, subject="Lunch", body="Soup.")
    assert message.date.utcoffset() == timedelta(hours=2)
    assert (message.subject, message.body) == ("Lunch", "Soup.")


def test_the_read_flag_is_kept_and_the_bytes_never_vary(raw):
    properties = {"body": "Hi.", "attachments": [item(file_name="a.bin", attachment_data=b"1")]}
    read, unread = raw(flags=0x11, **properties), raw(flags=0x10, **properties)
    assert (read.read, unread.read) == (True, False)
    assert read.data == unread.data


@pytest.mark.parametrize(
    ("text", "encoding", "code_pages"),
    [
        ("Привет", "cp1251", {"code_page": 1251}),
        ("Привет", "cp1251", {"internet_code_page": 20866}),
        ("こんにちは", "cp932", {"internet_code_page": 50220}),
        ("Grüße", "cp1252", {}),
        ("Grüße", "cp1252", {"code_page": 424242}),
    ],
)
def test_legacy_text_follows_the_code_page(opened, text, encoding, code_pages):
    stored = (0x1E, text.encode(encoding) + b"\0")
    message = opened(subject=stored, body=stored, **code_pages)
    assert (message.subject, message.body) == (text, text)


def test_html_wins_over_its_plain_version_and_its_own_charset_declaration(opened):
    html = '<meta charset="koi8-r"><p>Да.</p><blockquote>Ready?</blockquote>'.encode("koi8-r")
    body = opened(html=html, internet_code_page=20866, body="Да.\r\n\tReady?").body
    assert body.split() == ["Да.", ">", "Ready?"]


def test_html_inside_rtf_keeps_quotes_and_hides_what_is_invisible(opened):
    rtf = (
        rb"{\rtf1\ansi\ansicpg1252\fromhtml1{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset134 SimSun;}}"
        rb"{\*\htmltag64 <p>}\htmlrtf {\f1\par filler\htmlrtf0 \'c4\'e3\'ba\'c3\htmlrtf }\htmlrtf0  caf\'e9"
        rb'{\*\htmltag84 <span style="display:none">}Pick me.{\*\htmltag92 </span></p><blockquote>}'
        rb"{\pntext *\tab}Ready \{now\}?{\*\htmltag92 </blockquote>}}"
    )
    message = opened(rtf=compress(rtf), body="Pick me.")
    assert message.body.split() == ["你好", "café", ">", "Ready", "{now}?"]
    assert message.unseen == "Pick me."


def test_a_reply_to_a_meeting_request_has_its_event(opened):
    event = opened(
        **{"class": "IPM.Schedule.Meeting.Resp.Neg"},
        message_id="<1@example.org>",
        topic="Budget, again",
        author_name='Rowan, Ada "Addy"',
        meeting_start=NOON,
        meeting_end=NOON + timedelta(hours=1),
        location="Room 4",
        repeats="every Tuesday",
        meeting_id=bytes(40) + b"vCal-Uid\1\0\0\0budget@example.org\0",
    ).invitation
    assert (event.kind, event.uid, event.title) == ("REPLY", "budget@example.org", "Budget, again")
    assert (event.start, event.place, event.repeats) == (NOON, "Room 4", "every Tuesday")
    assert [(guest.person.name[:10], guest.answer) for guest in event.guests] == [("Rowan, Ada", "DECLINED")]


def test_a_body_of_rtf_alone(opened):
    rtf = (
        rb"{\rtf1\ansi{\colortbl;\red0;}{\*\generator Pen;}1 < 2 \u8364?5 \u-10179?\u-8704?\par "
        rb"{\pict\bin3 }}}}<b>Next{\v secret} line.}"
    )
    message = opened(rtf=compress(rtf))
    assert (message.body, message.unseen) == ("1 < 2 €5 😀\n<b>Next line.", "secret")


def test_damaged_rtf_matters_only_when_it_is_the_only_body(opened):
    assert opened(rtf=b"x" * 40, body="Still here.").body == "Still here."
    message = opened(rtf=b"x" * 40, subject="Plans")
    assert (message.subject, message.flaws) == ("Plans", ('"body.rtf" is not shown: it is damaged',))


def test_an_attachment_over_the_limit_costs_only_itself(opened, monkeypatch):
    monkeypatch.setattr(limits, "MESSAGE_BYTES", 10_000)
    message = opened(body="See this.", attachments=[item(file_name="a.mp4", attachment_data=bytes(20_000))])
    assert (message.body, message.attachments[0].size) == ("See this.", 20_000)
    assert "over the limit" in message.flaws[0]


def test_attachments_and_attached_messages(raw):
    content = bytes(range(256)) * 20
    inner = item(subject="Earlier", author_name="Bo Ek", body="The first word.", sent=NOON)
    data = raw(
        body="See these.",
        attachments=[
            item(file_name='plän "1".pdf', media_type="application/pdf", attachment_data=content),
            item(short_file_name="N.TXT", media_type="text/plain\r\nX: y", attachment_data=b"notes"),
            item(name="Earlier", embedded=inner),
        ],
    ).data
    message = decode(data)
    assert [(file.name, file.media_type) for file in message.attachments] == [
        ('plän "1".pdf', "application/pdf"),
        ("N.TXT", "application/octet-stream"),
        ("Earlier.eml", "message/rfc822"),
    ]
    assert attachment_content(data, 0) == content
    assert "> The first word." in message.body
    assert decode(attachment_content(data, 2)).date == NOON


def test_smime(opened):
    signed = b'Content-Type: multipart/signed; boundary="b"\r\n\r\n--b\r\n\r\nSigned words.\r\n--b--\r\n'
    clear = opened(**{"class": "IPM.Note.SMIME.MultipartSigned"}, attachments=[item(attachment_data=signed)])
    assert (clear.body, clear.encrypted) == ("Signed words.", False)
    assert opened(**{"class": "IPM.Note.SMIME"}, attachments=[item(attachment_data=b"\x30\x80")]).encrypted


def test_other_items_and_other_compound_files_are_not_mail(opened, tmp_path):
    with pytest.raises(UnreadableError, match="not mail"):
        opened(**{"class": "IPM.Contact"})
    document = tmp_path / "letter.msg"
    document.write_bytes(compound_file({"WordDocument": b"text"}))
    assert not MsgSource().recognises(document, document.read_bytes())


def test_a_damaged_file_is_read_or_refused(tmp_path):
    whole = msg_file(item(subject="S", body="B" * 3000, attachments=[item(embedded=item(body="Inner"))]))
    path, chance, refused = tmp_path / "damaged.msg", random.Random(1), 0
    for _ in range(300):
        data = bytearray(whole[: chance.choice([len(whole), chance.randrange(8, len(whole))])])
        for _ in range(20):
            data[chance.randrange(len(data))] = chance.choice([0, 1, 255, chance.randrange(256)])
        path.write_bytes(data)
        try:
            list(MsgSource().read(path))
        except UnreadableError:
            refused += 1
    assert 0 < refused < 300
