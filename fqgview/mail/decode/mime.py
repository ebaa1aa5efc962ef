"""Decodes the bytes of one message."""

import base64
import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from zlib import crc32

from fqgview import limits
from fqgview.errors import UnreadableError
from fqgview.mail.dates import header_date
from fqgview.mail.decode.content import MESSAGE_TYPES, MessageContent
from fqgview.mail.decode.headers import message_ids
from fqgview.mail.decode.origin import header_people, is_automatic_reply, is_bulk, list_id, sender_of
from fqgview.mail.decode.parts import Part
from fqgview.mail.decode.pictures import is_inline_picture
from fqgview.mail.images import LOGO_PIXELS, image_header, shown_size
from fqgview.mail.message import Attachment, Invitation, InvitationKind, Message, Picture, SpanKind
from fqgview.mail.stores.emlx import separate_attachment

_THREAD_INDEX = re.compile(r"[A-Za-z0-9+/]{30}")
_CONVERSATION_INDEX_BYTES = 22
_PASTED_ID = re.compile(r"^Message-ID:\s{0,9}(<.{1,300}>)", re.IGNORECASE | re.MULTILINE)
_DELIVERY_FIELDS = ("delivered-to", "x-original-to", "envelope-to", "x-delivered-to")
_BINARY = re.compile(rb"[\x00-\x06\x0e-\x19]")
_SHORTEST_UID = 12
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
    automatic, event = is_automatic_reply(root, subject), content.invitation
    if (
        automatic
        and not (ancestors or content.reported_ids)
        and (pasted := _PASTED_ID.search(content.body.text))
    ):
        ancestors = message_ids(pasted[1])  # A plain bounce pastes the header of the mail that failed.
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
        thread_keys=(*_thread_keys(root), *_event_keys(event)),
        attachments=_attachments(content),
        encrypted=content.encrypted or content.body.text.startswith("-----BEGIN PGP MESSAGE-----"),
        automatic=automatic,
        bulk=is_bulk(root),
        list_id=list_id(root),
        flaws=(*content.flaws, *_header_flaws(root)),
        delivered_to=_delivered_to(root),
        invitation=event,
    )


def attachment_content(data: bytes, number: int, files: Iterable[Path] = ()) -> bytes:
    """The bytes of `decode(data).attachments[number]`. `files` hold the message, and may have them nearby."""
    root = Part(data)
    part = MessageContent(root).attachments[number]
    if part.uncut_size:
        limit = limits.describe(limits.MESSAGE_BYTES, "bytes in a message")
        raise UnreadableError(f"this attachment is {limit}; save it from your mail client")
    if _absent_size(part):
        section = root.section_of(part)
        for file in files if section else ():
            if (content := separate_attachment(file, section)) is not None:
                return content
        raise UnreadableError(
            "Apple Mail has not downloaded this attachment, or its Attachments folder is missing"
        )
    return part.content()


def _header_flaws(root: Part) -> Iterator[str]:
    is_composed = root.raw_header("x-unsent") == "1" or root.raw_header("x-mozilla-draft-info")
    if is_composed and not root.raw_header("received"):
        yield "this is a draft, which was not sent"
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


def _event_keys(event: Invitation | None) -> list[str]:
    """Booking sites publish events under numbers such as "1", which unrelated mail shares."""
    if event and event.uid and (len(event.uid) >= _SHORTEST_UID or event.kind is not InvitationKind.PUBLISH):
        return [f"event:{event.uid}"]
    return []


def _delivered_to(root: Part) -> str:
    fields = filter(None, map(root.raw_header, _DELIVERY_FIELDS))
    addresses = (field.partition(",")[0].strip("<> ").lower() for field in fields)
    return next((address for address in addresses if "@" in address and " " not in address), "")


def _absent_size(part: Part) -> int:
    """About how large a part is whose content is not there, because it was cut or lies in another file."""
    # A .partial.emlx holds only the headers of an attachment, with its length in base64.
    length = part.raw_header("x-apple-content-length")[:12]
    if length.isdecimal() and len(part.content()) < 8:
        return int(length) * 57 // 77
    return part.uncut_size * 57 // 77 if part.transfer_encoding == "base64" else part.uncut_size


def _attachments(content: MessageContent) -> tuple[Attachment, ...]:
    if not content.attachments:
        return ()
    pictures = (Picture.parse(span.value) for span in content.body.spans if span.kind is SpanKind.PICTURE)
    placed = {picture.attachment: picture for picture in pictures}
    return tuple(_describe(part, placed.get(number)) for number, part in enumerate(content.attachments))


def _describe(part: Part, placed: Picture | None) -> Attachment:
    name = part.filename or _DEFAULT_NAMES.get(part.media_type, "")
    if size := _absent_size(part):
        return Attachment(name, part.media_type, size)
    content = part.content()
    header = image_header(content)
    pixels = (header.width, header.height) if header else (0, 0)
    is_text = bool(content) and not _BINARY.search(content, 0, 2000)
    # Only HTML names a picture by an id. A reply may pass on the picture without that HTML.
    has_id = bool(part.raw_header("content-id"))
    is_embedded = not is_inline_picture(part) if placed else has_id and part.disposition != "attachment"
    is_logo = is_embedded and 0 < math.prod(shown_size(placed or Picture(None), pixels)) <= LOGO_PIXELS
    return Attachment(name, part.media_type, len(content), crc32(content), pixels, is_text, is_logo)
