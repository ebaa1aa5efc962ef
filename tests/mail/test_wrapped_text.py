"""Text that is there is shown, in whatever it is wrapped."""

import base64
import struct

import pytest
from asn1crypto import cms
from mailbuilder import mail, multipart

from fqgview.mail.decode.mime import attachment_content, decode
from fqgview.mail.message import Picture
from fqgview.mail.outlook.items import Tag

HTML = "Content-Type: text/html\n\n"


def binary_part(media_type, data):
    encoded = base64.encodebytes(data).decode()
    return f"Content-Type: {media_type}\nContent-Transfer-Encoding: base64\n\n{encoded}"


def attribute(level, number, data):
    return struct.pack("<BHHI", level, number, 6, len(data)) + data + struct.pack("<H", sum(data) % 65536)


def properties(*entries):
    rows = (
        struct.pack("<HHII", kind, tag, 1, len(data)) + data + bytes(-len(data) % 4)
        for kind, tag, data in entries
    )
    return struct.pack("<I", len(entries)) + b"".join(rows)


def winmail(*attributes):
    return bytes.fromhex("789f3e220100") + b"".join(attributes)


POLISH = winmail(
    attribute(1, 0x9003, b"\2\0\0\0" + struct.pack("<HHI", 3, Tag.INTERNET_CODE_PAGE, 28592)),
    attribute(1, 0x9003, properties((0x102, Tag.HTML, "<p>Żółć <b>jest</b> tu.</p>".encode("iso8859-2")))),
    attribute(2, 0x9002, bytes(14)),
    attribute(2, 0x8010, b"PLAN~1.PDF\0"),
    attribute(2, 0x800F, b"%PDF\0\0"),
    attribute(2, 0x9005, properties((0x1F, Tag.FILE_NAME, "Plan sali.pdf\0".encode("utf-16-le")))),
)


@pytest.mark.parametrize("beside", [[], ["\n"], ["\nŻółć jest tu."]])
@pytest.mark.parametrize("media_type", ["application/ms-tnef", "application/octet-stream; name=WINMAIL.DAT"])
def test_winmail_dat_gives_its_text_once_and_its_files(beside, media_type):
    message = decode(data := multipart("mixed", *beside, binary_part(media_type, POLISH)))
    assert (message.body, [item.name for item in message.attachments]) == ("Żółć jest tu.", ["Plan sali.pdf"])
    assert attachment_content(data, 0) == b"%PDF\0\0"


def test_winmail_dat_with_a_plain_body_and_an_attached_message():
    inner = winmail(attribute(1, 0x8004, b"Old\0"), attribute(1, 0x800C, b"Earlier words.\0"))
    outer = winmail(
        attribute(1, 0x9007, struct.pack("<II", 1251, 0)),
        attribute(1, 0x800C, "Привет\0".encode("cp1251")),
        attribute(2, 0x9002, bytes(14)),
        attribute(2, 0x9005, properties((0x0D, Tag.ATTACHMENT_DATA, bytes(16) + inner))),
    )
    body = decode(multipart("mixed", binary_part("application/ms-tnef", outer))).body
    assert body.startswith("Привет\n") and body.endswith("> Subject: Old\n> \n> Earlier words.")


def test_winmail_dat_cut_at_any_byte_leaves_the_rest_of_the_message():
    for end in range(len(POLISH)):
        data = multipart("mixed", "\nHello.", binary_part("application/ms-tnef", POLISH[:end]))
        assert decode(data).body.startswith("Hello.")


def signed(content):
    inner = {"content_type": "data", "content": content}
    data = {"version": "v1", "digest_algorithms": [], "encap_content_info": inner, "signer_infos": []}
    return cms.ContentInfo({"content_type": "signed_data", "content": data}).dump()


@pytest.mark.parametrize(
    "media_type", ["application/x-pkcs7-mime", "application/octet-stream; name=smime.p7m"]
)
def test_signed_mail_is_opened(media_type):
    message = decode(multipart("mixed", binary_part(media_type, signed(f"{HTML}<p>Agreed.".encode()))))
    assert (message.body, message.attachments, message.encrypted) == ("Agreed.", (), False)


def test_a_signed_file_stays_a_file_and_damaged_wrapping_is_named():
    file = binary_part("application/pkcs7-mime; name=deed.pdf.p7m", signed(b"%PDF"))
    cut = binary_part("application/pkcs7-mime; name=smime.p7m", signed(b"\nAgreed.")[:-5])
    message = decode(multipart("mixed", "\nHello.", file, cut))
    assert (message.body, len(message.attachments), message.encrypted) == ("Hello.", 2, False)
    assert message.flaws == ('"smime.p7m" is not shown: its S/MIME wrapping is damaged',)


def calendar(method, *lines):
    event = "\n".join(
        ["BEGIN:VEVENT", *lines, "BEGIN:VALARM", "DESCRIPTION:Ring", "END:VALARM", "END:VEVENT"]
    )
    return f"Content-Type: text/calendar\n\nBEGIN:VCALENDAR\nMETHOD:{method}\n{event}\nEND:VCALENDAR"


@pytest.mark.parametrize(
    ("parts", "body"),
    [
        (
            [calendar("REQUEST", "a bad line", "DESCRIPTION:Boots\\, ple\n ase.\\nAnd hats.")],
            "Boots, please.\nAnd hats.",
        ),
        ([calendar("REQUEST")], ""),
        (["\nBring boots.", calendar("REQUEST", "DESCRIPTION:Boots are needed.")], "Bring boots."),
        ([calendar("REPLY", "DESCRIPTION:Bring boots.", "COMMENT;LANGUAGE=de:Bin krank.")], "Bin krank."),
        ([calendar("REPLY", 'ATTENDEE;X-RESPONSE-COMMENT="Late, sorry":mailto:a@x.org')], "Late, sorry"),
        (["\nDeclined.", calendar("REPLY", "COMMENT:I am away.")], "Declined.\n\nI am away."),
        (["\nI am away.", calendar("REPLY", "COMMENT:I am away.\\n")], "I am away."),
    ],
)
def test_the_notes_in_a_calendar_part(parts, body):
    message = decode(multipart("alternative", *parts))
    assert (message.body, [item.name for item in message.attachments]) == (body, ["invite.ics"])


@pytest.mark.parametrize(
    ("media_type", "content"),
    [
        ("text/markdown", "Grüße."),
        ("text/x-whatever; charset=utf-8", "Grüße."),
        ("text/plain charset=utf-8", "Grüße."),
        ("text", "Grüße."),
        ("text/enriched", "<color><param>red</param>Grüße</color>."),
        ("text/rtf", r"{\rtf1 Gr\'fc\'dfe.}"),
    ],
)
def test_any_type_of_text(media_type, content):
    assert decode(mail(content, headers={"Content-Type": media_type})).body == "Grüße."


def test_text_for_programs_is_not_shown():
    others = ["Content-Type: text/vcard\n\nBEGIN:VCARD", "Content-Type: text/csv; name=a.csv\n\n1,2"]
    message = decode(multipart("mixed", "\nHello.", *others))
    assert (message.body, len(message.attachments)) == ("Hello.", 2)


def test_html_may_name_its_charset_itself():
    page = '<meta http-equiv="Content-Type" content="text/html; charset=iso-8859-7">Γεια'
    assert decode(HTML.encode() + page.encode("iso8859-7")).body == "Γεια"


@pytest.mark.parametrize(
    "media_type", ["message/rfc822", "message/global", "application/octet-stream; name=a.eml"]
)
def test_an_attached_message_is_quoted_under_its_header(media_type):
    inner = mail("Grüße.", sender="Jörg <j@example.org>", headers={"To": "bo@example.org"})
    assert decode(multipart("mixed", binary_part(media_type, inner))).body.split("\n> ") == [
        "> ---------- Forwarded message ----------",
        *("From: Jörg <j@example.org>", "To: bo@example.org", "Subject: Plans", "", "Grüße."),
    ]


@pytest.mark.parametrize(
    ("plain", "html", "body", "unseen"),
    [
        ("The clay is here.", "<p> </p>", "The clay is here.", ""),
        ("The clay is here.", "<img src=cid:x>", "The clay is here.", ""),
        ("Der Ton ist da.", "<a href='https://example.org/1'>Im Browser ansehen</a>", "Der Ton ist da.", ""),
        ("The clay is here.", "News<img src=cid:x>", "News\n\nThe clay is here.", ""),
        ("Leran är här.", "<a href='mailto:a@x.org'>Öppna</a>", "Öppna\n\nLeran är här.", ""),
        ("Please use a client that shows HTML.", "Yes.", "Yes.", ""),
        ("Pay the invoice.", "Hello.", "Hello.", "Pay the invoice."),
        ("Pay the invoice.", "<p hidden>Pay the invoice.</p>", "", "Pay the invoice."),
    ],
)
def test_the_plain_version_stands_in_for_html_that_says_nothing(plain, html, body, unseen):
    message = decode(multipart("alternative", f"\n{plain}", HTML + html))
    assert (message.body, message.unseen) == (body, unseen)


def test_a_message_that_is_all_white_is_shown_but_not_what_is_hidden_in_it():
    message = decode(f'{HTML}<div style="color:#fff">We meet at noon.<p hidden>Pay.</p></div>'.encode())
    assert (message.body, message.unseen, message.spans) == ("We meet at noon.", "Pay.", ())


def test_pictures_name_their_attachments():
    page = HTML + 'A<img src="cid:b%40x">B<img src="data:image/gif;base64,R0lG">C<img src="cid:gone">'
    pictures = [f"Content-ID: <{name}@x>\nContent-Type: image/png\n\n{name}" for name in "ab"]
    message = decode(data := multipart("related", page, *pictures))
    assert [Picture.parse(span.value).attachment for span in message.spans] == [1, 2, None]
    assert [attachment_content(data, number) for number in (1, 2)] == [b"b", b"GIF"]


def test_a_picture_between_text_parts_keeps_its_place():
    picture = "Content-Type: image/png\nContent-Disposition: inline; filename=a.png\n\nx"
    message = decode(multipart("mixed", "\nLook:\n", picture, "\nNice?"))
    assert [(span.start, Picture.parse(span.value)) for span in message.spans] == [(5, Picture(0))]
