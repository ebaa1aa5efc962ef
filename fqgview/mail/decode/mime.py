"""Decodes the bytes of one message."""

import base64
import email.errors
import email.header
import email.parser
import re
import unicodedata
from collections.abc import Iterator

from fqgview import limits
from fqgview.errors import UnreadableError
from fqgview.mail.dates import header_date
from fqgview.mail.decode.body import Body, join_bodies, normalise
from fqgview.mail.decode.content import Content, to_text
from fqgview.mail.decode.parts import Part, parse
from fqgview.mail.message import Attachment, Message, Person
from fqgview.mail.people import parse_people, parse_person

_BRACKETED_ID = re.compile(r"<([^<>]{1,500})>")
_BLANK_LINE = re.compile(rb"\n\r?\n")
_CONVERSATION_INDEX_BYTES = 22


def decode(data: bytes) -> Message:
    root = parse(data)
    names = {name: root.header(name) for name in ("subject", "from")}
    if "\ufffd" in "".join(names.values()):
        names |= _rejoined_headers(data)
    subject, sender = (unicodedata.normalize("NFC", text) for text in names.values())
    content = Content()
    if (
        root.media_type.startswith("multipart/") and not root.children
    ):  # A multipart whose boundary never appears.
        content.texts.append(Body(normalise(to_text(_BLANK_LINE.split(data, 1)[-1], None))))
    content.add(root, 0)
    body = join_bodies(content.texts).stripped()
    limits.require(len(body.text), limits.TEXT_CHARACTERS, "characters of text in a message")
    own_id = _ids(root.header("message-id")) or root.header("message-id").split()
    ancestors = [*_ids(root.header("references")), *_ids(root.header("in-reply-to"))[:1]]
    return Message(
        subject=subject,
        sender=_sender(sender, root),
        to=parse_people(root.header("to")),
        cc=parse_people(root.header("cc")),
        date=header_date(root.header("date")),
        body=body.text,
        spans=body.spans,
        unseen=" ".join(content.unseen),
        message_id=own_id[0] if own_id and own_id[0] != "<>" else None,
        references=tuple(reversed(dict.fromkeys(reversed(ancestors)))),
        thread_keys=tuple(_thread_keys(root)),
        attachments=tuple(map(_describe, content.attachments)),
        encrypted=content.encrypted or body.text.startswith("-----BEGIN PGP MESSAGE-----"),
    )


def attachment_content(data: bytes, number: int) -> bytes:
    """The bytes of `decode(data).attachments[number]`."""
    content = Content()
    content.add(parse(data), 0)
    part = content.attachments[number]
    if _size_kept_apart(part):
        raise UnreadableError("Apple Mail keeps this attachment apart from the message; save it from there")
    return part.content()


def _rejoined_headers(data: bytes) -> dict[str, str]:
    """Some clients split a character between two encoded words, which the parser decodes apart."""
    raw = email.parser.BytesHeaderParser().parsebytes(data)
    try:
        return {
            name: " ".join(str(email.header.make_header(email.header.decode_header(raw[name]))).split())
            for name in ("subject", "from")
            if isinstance(raw[name], str)
        }
    except (UnicodeError, LookupError, email.errors.MessageError):
        return {}


def _ids(text: str) -> list[str]:
    return ["".join(found.split()) for found in _BRACKETED_ID.findall(text)]


def _sender(text: str, root: Part) -> Person | None:
    sender = parse_person(text or root.header("sender"))
    # Mail exported from Exchange may keep the name only here.
    is_from_exchange = "</o=" in root.header("x-from").lower()
    if (is_from_exchange or not (sender and sender.name)) and (
        exported := parse_person(root.header("x-from"))
    ):
        return Person(exported.name, (sender or exported).address)
    return sender


def _thread_keys(root: Part) -> Iterator[str]:
    if root.header("x-gm-thrid"):
        yield f"gmail:{root.header('x-gm-thrid')}"
    if match := re.match(r"[A-Za-z0-9+/]{30}", root.header("thread-index")):
        yield f"outlook:{base64.b64decode(match[0] + '==')[:_CONVERSATION_INDEX_BYTES].hex()}"


def _size_kept_apart(part: Part) -> int:
    """A .partial.emlx holds only the headers of an attachment, with its length in base64."""
    length = part.header("x-apple-content-length")[:12]
    return int(length) * 57 // 77 if length.isdecimal() and part.encoded_size < 8 else 0


def _describe(part: Part) -> Attachment:
    try:
        size = _size_kept_apart(part) or len(part.content())
    except UnreadableError:  # That is reported when somebody saves it; the text can still be read.
        size = part.encoded_size
    return Attachment(part.filename or ("message.eml" if part.is_message else ""), part.media_type, size)
