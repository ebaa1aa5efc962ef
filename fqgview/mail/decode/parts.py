"""The MIME tree of a message, with guards around its parser."""

import binascii
import re
from functools import cached_property

import fast_mail_parser
from fast_mail_parser import PyLazyMimePart

from fqgview import limits
from fqgview.errors import UnreadableError

_HEADER_LINE = re.compile(rb"^(?:[^:\n]{0,998}:|[ \t]).*", re.MULTILINE)
_UNESCAPED = re.compile(rb"[\x1b\x80-\xff]++")
_PADDED_BREAK = re.compile(rb"=[ \t]++\r?\n")
_LEAST_BYTES_A_PART = 40
_MOST_ESCAPES = 2_000_000  # More than the longest text has; the rest is a binary attachment.


class Part:
    def __init__(self, parsed: PyLazyMimePart, escaped: PyLazyMimePart | None) -> None:
        self._parsed, self._escaped = parsed, escaped
        self._headers = {name.lower(): values[0] for name, values in parsed.headers.items()}
        self.media_type = parsed.content_type.lower()
        self.disposition = (parsed.disposition or "").lower()
        self.filename = parsed.filename or ""
        self.is_message = parsed.is_message
        self.encoded_size = parsed.encoded_size or 0

    def header(self, name: str) -> str:
        """By its name in lower case; on one line."""
        return " ".join(self._headers[name].split()) if name in self._headers else ""

    @cached_property
    def children(self) -> list["Part"]:
        twins = iter(self._escaped.children if self._escaped else ())
        return [Part(child, next(twins, None)) for child in self._parsed.children]

    def content(self) -> bytes:
        declared = self._headers.get("content-transfer-encoding", "").lower()
        is_quoted = declared.strip() == "quoted-printable"
        try:
            data = ((is_quoted and self._escaped) or self._parsed).content or b""
            if declared == declared.strip():
                return data
            # The parser knows no encoding with a space after its name.
            if is_quoted:
                return binascii.a2b_qp(_PADDED_BREAK.sub(b"", data))
            return binascii.a2b_base64(data) if declared.strip() == "base64" else data
        except (fast_mail_parser.ParseError, binascii.Error) as error:
            raise UnreadableError(str(error)) from error


def parse(data: bytes) -> Part:
    _check_size(data)
    # The parser drops the bytes that quoted-printable text should have escaped, so it gets them escaped.
    may_drop = (not data.isascii() or b"\x1b" in data) and b"quoted-printable" in data.lower()
    return Part(_tree(data), _tree(_escaped(data)) if may_drop else None)


def _escaped(data: bytes) -> bytes:
    return _UNESCAPED.sub(lambda run: b"=" + binascii.hexlify(run[0], "=").upper(), data, _MOST_ESCAPES)


def _tree(data: bytes) -> PyLazyMimePart:
    try:
        return fast_mail_parser.parse_email_tree(data, mode="lazy")
    except fast_mail_parser.MimeStructureError as error:
        raise UnreadableError(f"over the limit of {limits.MIME_DEPTH} nested MIME parts") from error
    except fast_mail_parser.ParseError as error:
        raise UnreadableError(str(error)) from error


def _check_size(data: bytes) -> None:
    limits.require(len(data), limits.MESSAGE_BYTES, "bytes in a message")
    # The parser recurses before it counts, and thousands of levels overflow its stack.
    if len(data) > _LEAST_BYTES_A_PART * limits.MIME_CONTAINERS:
        limits.require(data.lower().count(b"multipart/"), limits.MIME_CONTAINERS, "multipart containers")
    # Its time is cubic in the malformed ones.
    if data.count(b"=?") > limits.ENCODED_WORDS:
        most = max((line[0].count(b"=?") for line in _HEADER_LINE.finditer(data)), default=0)
        limits.require(most, limits.ENCODED_WORDS, "encoded words in a header line")
