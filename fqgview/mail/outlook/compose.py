"""Writes an Outlook item as an RFC 5322 message, in UTF-8 and with the same bytes every time."""

import base64
import hashlib
import re
from collections.abc import Iterator
from email.utils import encode_rfc2231, format_datetime, quote

from fqgview import limits
from fqgview.errors import UnreadableError
from fqgview.mail.outlook.items import Item, Tag
from fqgview.mail.outlook.meetings import calendar_of
from fqgview.mail.outlook.rtf import rtf_to_html, wraps_plain_text
from fqgview.mail.oversize import cut_mark
from fqgview.mail.source import RawMail

UNREAD_RTF_TYPE = "application/x-compressed-rtf"  # Given to a body that could not be unpacked.

_MAIL_CLASS = re.compile(r"(ipm)?$|ipm\.(note|post|schedule\.meeting|taskrequest)\b|report\.", re.IGNORECASE)
_FIELD = re.compile(r"^([!-9;-~]+):.*(?:\n[ \t].*)*", re.MULTILINE)
_MEDIA_TYPE = re.compile(r"(?!multipart/)[a-z0-9.+-]+/[a-z0-9.+-]+")
_READ, _UNSENT = 0x1, 0x8
_FLAGGED = 2
_RECIPIENT_FIELDS = {1: "To", 2: "Cc", 3: "Bcc"}


def is_mail(item: Item) -> bool:
    """False for contacts, appointments, tasks, notes and the like."""
    return bool(_MAIL_CLASS.match(item.text(Tag.CLASS, item.code_page)))


def to_mail(item: Item, folder: str = "") -> RawMail:
    """The item as a message, with its read mark and its flag."""
    read, starred = bool(item.number(Tag.FLAGS) & _READ), item.number(Tag.FOLLOW_UP) == _FLAGGED
    # Converters set the flag on all mail, but only mail that was sent has these.
    is_sent = item.time(Tag.SENT) or item.binary(Tag.TRANSPORT_HEADERS)
    is_draft = bool(item.number(Tag.FLAGS) & _UNSENT) and not is_sent
    return RawMail(b"X-Unsent: 1\n" * is_draft + _message(item), read, folder, starred, draft=is_draft)


def attachment_name(attachment: Item, code_page: int) -> str:
    names = (attachment.text(tag, code_page) for tag in (Tag.FILE_NAME, Tag.SHORT_FILE_NAME, Tag.NAME))
    return next(filter(None, names), "")


def _message(item: Item) -> bytes:
    """Received mail keeps its original header, which knows more: the sender's time zone, for one."""
    header = item.text(Tag.TRANSPORT_HEADERS, item.code_page).replace("\r\n", "\n").strip().split("\n\n")[0]
    received = [
        (field[1].lower(), field[0])
        for field in _FIELD.finditer(header)
        if not field[1].lower().startswith(("content-", "mime-version"))
    ]
    known = {name for name, _ in received}
    lines = [line for _, line in received]
    lines += [
        f"{name}: {' '.join(value.split())}"
        for name, value in _fields(item).items()
        if value.strip() and name.lower() not in known
    ]
    # Without a Message-ID a message is known by its attachments too, so a part more would lose its marks.
    calendar = calendar_of(item) if "message-id" in known or item.binary(Tag.MESSAGE_ID) else None
    return "\n".join([*lines, "MIME-Version: 1.0\n"]).encode() + compose_content(item, calendar)


def _fields(item: Item) -> dict[str, str]:
    code_page = item.code_page
    subject = item.text(Tag.SUBJECT, code_page)
    date = item.time(Tag.SENT) or item.time(Tag.DELIVERED) or item.time(Tag.CREATED)
    recipients = {
        field: ", ".join(
            _person(recipient, code_page, Tag.NAME, Tag.SMTP_ADDRESS, Tag.ADDRESS)
            for recipient in item.recipients
            if recipient.number(Tag.RECIPIENT_TYPE) & 0xF == kind
        )
        for kind, field in _RECIPIENT_FIELDS.items()
    }
    return {
        "From": _person(item, code_page, Tag.AUTHOR_NAME, Tag.AUTHOR_SMTP_ADDRESS, Tag.AUTHOR_ADDRESS)
        or _person(item, code_page, Tag.SENDER_NAME, Tag.SENDER_SMTP_ADDRESS, Tag.SENDER_ADDRESS),
        **recipients,
        # In a .pst, two characters before the subject may give the length of its "Re: ".
        "Subject": subject[2:] if subject.startswith("\x01") else subject,
        "Date": format_datetime(date) if date else "",
        "Message-ID": item.text(Tag.MESSAGE_ID, code_page),
        "In-Reply-To": item.text(Tag.IN_REPLY_TO, code_page),
        "References": item.text(Tag.REFERENCES, code_page),
        "Thread-Index": base64.b64encode(item.binary(Tag.THREAD_INDEX)).decode(),
    }


def _person(item: Item, code_page: int, name_tag: Tag, smtp_tag: Tag, address_tag: Tag) -> str:
    name = item.text(name_tag, code_page).strip("'")
    address = item.text(smtp_tag, code_page) or item.text(address_tag, code_page)
    if address.startswith("/"):  # A path in an Exchange directory, which ends in an account name.
        name, address = name or address.rpartition("=")[2], ""
    if "@" in name and not address:
        return name
    return f'"{quote(name)}" <{address}>' if name or address else ""


def compose_content(item: Item, calendar: bytes | None = None) -> bytes:
    """The body and the attachments, as one MIME part."""
    body = _body(item)
    kind = item.text(Tag.CLASS, item.code_page).lower()
    if ".smime" in kind and len(item.attachments) == 1:
        data = item.attachments[0].binary(Tag.ATTACHMENT_DATA)
        if kind.endswith(".multipartsigned"):
            return data  # The MIME entity as it arrived.
        if not body:
            return _file("application/pkcs7-mime", "smime.p7m", data)
    parts = [body or _text("plain", ""), *_attachments(item)]
    names = (attachment_name(attachment, item.code_page).lower() for attachment in item.attachments)
    if calendar and not any(name.endswith(".ics") for name in names):
        parts.append(_file("text/calendar", "invite.ics", calendar))
    if len(parts) == 1:
        return parts[0]
    boundary = hashlib.sha256(b"".join(parts)).hexdigest()[:40].encode()
    pieces = [
        b'Content-Type: multipart/mixed; boundary="%s"\n' % boundary,
        *(b"\n" + p for p in parts),
        b"--\n",
    ]
    return (b"\n--" + boundary).join(pieces)


def _body(item: Item) -> bytes | None:
    """HTML or rich text where there is any, since Outlook's plain version loses quotes and strike-outs."""
    if html := item.text(Tag.HTML, item.number(Tag.INTERNET_CODE_PAGE) or item.code_page):
        return _text("html", html)
    plain = item.text(Tag.BODY, item.code_page)
    try:
        rtf = _unpack(item.binary(Tag.RTF))
    except UnreadableError:
        if not plain:
            return _file(UNREAD_RTF_TYPE, "body.rtf", item.binary(Tag.RTF))
        rtf = b""
    if rtf and not (plain and wraps_plain_text(rtf)) and (html := rtf_to_html(rtf)):
        return _text("html", html)
    return _text("plain", plain) if plain else None


def _unpack(compressed: bytes) -> bytes:
    from compressed_rtf import decompress

    limits.require(len(compressed), limits.RTF_BYTES, "bytes of compressed RTF")
    try:
        return bytes(decompress(compressed)) if compressed else b""
    except Exception as error:  # The library raises nothing more specific.
        raise UnreadableError(f"damaged RTF body: {error}") from error


def _attachments(item: Item) -> Iterator[bytes]:
    for attachment in item.attachments:
        name = attachment_name(attachment, item.code_page)
        if attachment.embedded:
            head = f"Content-Type: message/rfc822\n{_disposition((name or 'message') + '.eml')}\n\n"
            yield head.encode() + _message(attachment.embedded)
        elif attachment.unread_size:
            head = f"Content-Type: application/octet-stream\n{_disposition(name)}\n\n"
            yield head.encode() + cut_mark(attachment.unread_size)
        elif data := attachment.binary(Tag.ATTACHMENT_DATA):
            declared = attachment.text(Tag.MEDIA_TYPE, item.code_page).lower()
            media_type = declared if _MEDIA_TYPE.fullmatch(declared) else "application/octet-stream"
            content_id = "".join(attachment.text(Tag.CONTENT_ID, item.code_page).split())
            yield f"Content-ID: <{content_id}>\n".encode() * bool(content_id) + _file(media_type, name, data)


def _text(subtype: str, text: str) -> bytes:
    return f"Content-Type: text/{subtype}; charset=utf-8\nContent-Transfer-Encoding: 8bit\n\n{text}".encode()


def _file(media_type: str, name: str, data: bytes) -> bytes:
    head = f"Content-Type: {media_type}\n{_disposition(name)}\n"
    if media_type == "message/rfc822":  # MIME allows it no transfer encoding.
        return f"{head}\n".encode() + data
    return f"{head}Content-Transfer-Encoding: base64\n\n".encode() + base64.encodebytes(data)


def _disposition(name: str) -> str:
    return f"Content-Disposition: attachment; filename*={encode_rfc2231(name, 'utf-8')}"
