"""Decodes the bytes of one message."""

import base64
import email.errors
import email.header
import email.message
import email.parser
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import fast_mail_parser
import webencodings
from fast_mail_parser import PyLazyMimePart

from fqgview import limits
from fqgview.errors import UnreadableError
from fqgview.mail.dates import header_date
from fqgview.mail.flowed import unflow
from fqgview.mail.message import Attachment, Message, Person
from fqgview.mail.people import parse_people, parse_person

_USED_HEADERS = frozenset([
    "cc", "date", "from", "in-reply-to", "message-id", "references", "sender", "subject",
    "thread-index", "to", "x-apple-content-length", "x-from", "x-gm-thrid",
])  # fmt: skip
_BRACKETED_ID = re.compile(r"<([^<>]{1,500})>")
_HEADER_LINE = re.compile(rb"^(?:[^:\n]{0,998}:|[ \t]).*", re.MULTILINE)
_BLANK_LINE = re.compile(rb"\n\r?\n")
_ENCRYPTED_TYPES = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_SIGNATURE_TYPES = (
    "application/pgp-signature",
    "application/pkcs7-signature",
    "application/x-pkcs7-signature",
)
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u00ad\x00]")
_WIDE_SPACES = re.compile("[\xa0\u202f\u2009]")
_LEAST_BYTES_A_PART = 40
_CONVERSATION_INDEX_BYTES = 22


def decode(data: bytes) -> Message:
    root = _parse(data)
    headers = _headers(root)
    if "\ufffd" in headers.get("subject", "") + headers.get("from", ""):
        headers |= _rejoined_headers(data)
    content = _Content()
    if root.content is None and not root.children:  # A multipart whose boundary never appears.
        content.texts.append(_to_text(_BLANK_LINE.split(data, 1)[-1], None))
    content.add(root, 0)
    body = _tidy("\n\n".join(content.texts))
    own_id = _ids(headers.get("message-id", "")) or headers.get("message-id", "").split()
    ancestors = [*_ids(headers.get("references", "")), *_ids(headers.get("in-reply-to", ""))[:1]]
    return Message(
        subject=headers.get("subject", ""),
        sender=_sender(headers),
        to=parse_people(headers.get("to", "")),
        cc=parse_people(headers.get("cc", "")),
        date=header_date(headers.get("date", "")),
        body=body,
        unseen=" ".join(content.unseen),
        message_id=own_id[0] if own_id and own_id[0] != "<>" else None,
        references=tuple(reversed(dict.fromkeys(reversed(ancestors)))),
        thread_keys=tuple(_thread_keys(headers)),
        attachments=tuple(map(_describe, content.attachments)),
        encrypted=content.encrypted or body.startswith("-----BEGIN PGP MESSAGE-----"),
    )


def attachment_content(data: bytes, number: int) -> bytes:
    """The bytes of `decode(data).attachments[number]`."""
    content = _Content()
    content.add(_parse(data), 0)
    part = content.attachments[number]
    if _size_kept_apart(part):
        raise UnreadableError("Apple Mail keeps this attachment apart from the message; save it from there")
    return _bytes_of(part)


def _parse(data: bytes) -> PyLazyMimePart:
    limits.require(len(data), limits.MESSAGE_BYTES, "bytes in a message")
    # The parser recurses before it counts, and thousands of levels overflow its stack.
    if len(data) > _LEAST_BYTES_A_PART * limits.MIME_CONTAINERS:
        limits.require(data.lower().count(b"multipart/"), limits.MIME_CONTAINERS, "multipart containers")
    # Its time is cubic in the malformed ones.
    if data.count(b"=?") > limits.ENCODED_WORDS:
        most = max((line[0].count(b"=?") for line in _HEADER_LINE.finditer(data)), default=0)
        limits.require(most, limits.ENCODED_WORDS, "encoded words in a header line")
    try:
        return fast_mail_parser.parse_email_tree(data, mode="lazy")
    except fast_mail_parser.MimeStructureError as error:
        raise UnreadableError(f"over the limit of {limits.MIME_DEPTH} nested MIME parts") from error
    except fast_mail_parser.ParseError as error:
        raise UnreadableError(str(error)) from error


def _bytes_of(part: PyLazyMimePart) -> bytes:
    try:
        return part.content or b""
    except fast_mail_parser.ParseError as error:
        raise UnreadableError(str(error)) from error


def _headers(part: PyLazyMimePart) -> dict[str, str]:
    fields = ((name.lower(), values) for name, values in part.headers.items())
    return {name: " ".join(values[0].split()) for name, values in fields if name in _USED_HEADERS}


def _content_type(part: PyLazyMimePart) -> str:
    return next((values[0] for name, values in part.headers.items() if name.lower() == "content-type"), "")


@lru_cache(maxsize=256)
def _text_parameters(content_type: str) -> tuple[str | None, bool, bool]:
    """The charset, and whether format=flowed and delsp=yes are given."""
    declared = email.message.Message()
    declared["content-type"] = content_type
    layout, delsp = (str(declared.get_param(name)).lower() for name in ("format", "delsp"))
    return declared.get_content_charset(), layout == "flowed", delsp == "yes"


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


def _sender(headers: dict[str, str]) -> Person | None:
    sender = parse_person(headers.get("from") or headers.get("sender", ""))
    # Mail exported from Exchange may keep the name only here.
    is_from_exchange = "</o=" in headers.get("x-from", "").lower()
    if (is_from_exchange or not (sender and sender.name)) and (
        exported := parse_person(headers.get("x-from", ""))
    ):
        return Person(exported.name, (sender or exported).address)
    return sender


def _thread_keys(headers: dict[str, str]) -> Iterator[str]:
    if headers.get("x-gm-thrid"):
        yield f"gmail:{headers['x-gm-thrid']}"
    if match := re.match(r"[A-Za-z0-9+/]{30}", headers.get("thread-index", "")):
        yield f"outlook:{base64.b64decode(match[0] + '==')[:_CONVERSATION_INDEX_BYTES].hex()}"


def _size_kept_apart(part: PyLazyMimePart) -> int:
    """A .partial.emlx holds only the headers of an attachment, with its length in base64."""
    length = _headers(part).get("x-apple-content-length", "")[:12]
    return int(length) * 57 // 77 if length.isdecimal() and (part.encoded_size or 0) < 8 else 0


def _describe(part: PyLazyMimePart) -> Attachment:
    try:
        size = _size_kept_apart(part) or len(_bytes_of(part))
    except UnreadableError:  # That is reported when somebody saves it; the text can still be read.
        size = part.encoded_size or 0
    return Attachment(part.filename or ("message.eml" if part.is_message else ""), part.content_type, size)


def _to_text(content: bytes, charset: str | None) -> str:
    if charset or content.isascii():
        text: str = webencodings.decode(content, webencodings.lookup(charset or "") or webencodings.UTF8)[0]
        return text
    # List archives drop the declaration. Imported here because little mail needs it.
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""


def _tidy(text: str) -> str:
    limits.require(len(text), limits.TEXT_CHARACTERS, "characters of text in a message")
    if not text.isascii() or "\x00" in text:
        text = _WIDE_SPACES.sub(" ", _INVISIBLE.sub("", text))
    if len(text) > limits.LINE_CHARACTERS:
        limits.require(max(map(len, text.split("\n"))), limits.LINE_CHARACTERS, "characters in a line")
    return text.strip("\n").rstrip()


@dataclass
class _Content:
    """Gathers the text and the attachments of a MIME tree."""

    texts: list[str] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)
    attachments: list[PyLazyMimePart] = field(default_factory=list)
    encrypted: bool = False

    def add(self, part: PyLazyMimePart, depth: int) -> None:
        limits.require(depth, limits.MIME_DEPTH, "nested MIME parts")
        kind = part.content_type.lower()
        if kind in _ENCRYPTED_TYPES and "signed-data" not in _content_type(part):
            self.encrypted = True
        if kind == "multipart/alternative":
            self._add_best(part.children, depth)
        elif kind.startswith("multipart/"):
            for child in part.children:
                self.add(child, depth + 1)
        elif part.is_message:
            self.attachments.append(part)
            self._add_forwarded(part.children[0], depth)
        elif kind in ("text/plain", "text/html", "text") and (depth == 0 or not self._is_attached(part)):
            self._add_text(part, kind)
        elif kind not in _SIGNATURE_TYPES:
            self.attachments.append(part)

    def _is_attached(self, part: PyLazyMimePart) -> bool:
        disposition = (part.disposition or "").lower()
        return disposition == "attachment" or bool(part.filename and self.texts and disposition != "inline")

    def _add_best(self, alternatives: list[PyLazyMimePart], depth: int) -> None:
        """Take the last one that has text: it is what mail clients show."""
        for alternative in reversed(alternatives):
            count = len(self.texts)
            self.add(alternative, depth + 1)
            if len(self.texts) > count or self.unseen:
                return

    def _add_forwarded(self, root: PyLazyMimePart, depth: int) -> None:
        headers, inner = _headers(root), _Content()
        inner.add(root, depth + 1)
        fields = [f"{name.title()}: {headers.get(name, '')}" for name in ("from", "date", "subject")]
        lines = [
            "---------- Forwarded message ----------",
            *fields,
            "",
            *"\n\n".join(inner.texts).split("\n"),
        ]
        self.texts.append("\n".join(f"> {line}" for line in lines))
        self.unseen += inner.unseen
        self.attachments += inner.attachments

    def _add_text(self, part: PyLazyMimePart, kind: str) -> None:
        charset, is_flowed, deletes_space = _text_parameters(_content_type(part))
        text = _to_text(_bytes_of(part), None if charset == "us-ascii" else charset)
        limits.require(len(text), limits.TEXT_CHARACTERS, "characters of text in a message")
        text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        if kind == "text/html":
            from fqgview.mail.html import html_to_text  # Slow to import, and lists have no HTML.

            text, unseen = html_to_text(text)
            self.unseen += [unseen] if any(map(str.isalnum, unseen)) else []
        elif is_flowed:
            text = unflow(text, deletes_space)
        if text.strip():
            self.texts.append(text)
