"""Decodes the bytes of one message."""

import base64
import re
from collections.abc import Iterator
from zlib import crc32

from fqgview import limits
from fqgview.errors import UnreadableError
from fqgview.mail.dates import header_date
from fqgview.mail.decode.content import MESSAGE_TYPES, MessageContent
from fqgview.mail.decode.headers import message_ids
from fqgview.mail.decode.origin import header_people, is_automatic_reply, is_bulk, list_id, sender_of
from fqgview.mail.decode.parts import Part
from fqgview.mail.message import Attachment, Message

_THREAD_INDEX = re.compile(r"[A-Za-z0-9+/]{30}")
_CONVERSATION_INDEX_BYTES = 22
_DEFAULT_NAMES = dict.fromkeys(MESSAGE_TYPES, "message.eml") | {
    "text/calendar": "invite.ics",
    "text/html": "message.html",
    "text/plain": "message.txt",
}


def decode(data: bytes) -> Message:
    """Any bytes give a message. What could not be shown is among its attachments, and named in its flaws."""
    root = Part(data)
    content = MessageContent(root)
    subject = root.header("subject")
    own_id = message_ids(root.raw_header("message-id")) or root.header("message-id").split()
    ancestors = message_ids(root.raw_header("references")) + message_ids(root.raw_header("in-reply-to"))[:1]
    return Message(
        subject=subject,
        sender=sender_of(root),
        to=header_people(root.raw_header("to")),
        cc=header_people(root.raw_header("cc")),
        bcc=header_people(root.raw_header("bcc")),
        date=header_date(root.header("date")),
        body=content.body.text,
        spans=content.body.spans,
        unseen=" ".join(content.unseen),
        message_id=own_id[0] if own_id and own_id[0] != "<>" else None,
        references=tuple(reversed(dict.fromkeys(reversed(ancestors or content.reported_ids)))),
        thread_keys=tuple(_thread_keys(root)),
        attachments=tuple(map(_describe, content.attachments)),
        encrypted=content.encrypted or content.body.text.startswith("-----BEGIN PGP MESSAGE-----"),
        automatic=is_automatic_reply(root, subject),
        bulk=is_bulk(root),
        list_id=list_id(root),
        flaws=(*content.flaws, *_header_flaws(root)),
    )


def attachment_content(data: bytes, number: int) -> bytes:
    """The bytes of `decode(data).attachments[number]`."""
    part = MessageContent(Part(data)).attachments[number]
    if part.uncut_size:
        limit = limits.describe(limits.MESSAGE_BYTES, "bytes in a message")
        raise UnreadableError(f"this attachment is {limit}; save it from your mail client")
    if _absent_size(part):
        raise UnreadableError("Apple Mail keeps this attachment apart from the message; save it from there")
    return part.content()


def _header_flaws(root: Part) -> Iterator[str]:
    if root.header_size > limits.ADDRESS_CHARACTERS:
        limit = limits.describe(limits.ADDRESS_CHARACTERS, "characters in a list of recipients")
        for name in ("to", "cc", "bcc"):
            if len(root.raw_header(name)) > limits.ADDRESS_CHARACTERS:
                yield f"{name.title()} is shown only in part: {limit}"


def _thread_keys(root: Part) -> Iterator[str]:
    if gmail_thread := root.raw_header("x-gm-thrid"):
        yield f"gmail:{gmail_thread}"
    if match := _THREAD_INDEX.match(root.header("thread-index")):
        yield f"outlook:{base64.b64decode(match[0] + '==')[:_CONVERSATION_INDEX_BYTES].hex()}"


def _absent_size(part: Part) -> int:
    """About how large a part is whose content is not there, because it was cut or lies in another file."""
    # A .partial.emlx holds only the headers of an attachment, with its length in base64.
    length = part.raw_header("x-apple-content-length")[:12]
    if length.isdecimal() and len(part.content()) < 8:
        return int(length) * 57 // 77
    return part.uncut_size * 57 // 77 if part.transfer_encoding == "base64" else part.uncut_size


def _describe(part: Part) -> Attachment:
    name = part.filename or _DEFAULT_NAMES.get(part.media_type, "")
    if size := _absent_size(part):
        return Attachment(name, part.media_type, size)
    content = part.content()
    return Attachment(name, part.media_type, len(content), crc32(content))
