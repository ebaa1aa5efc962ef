"""Undoes base64, quoted-printable, uuencode and S/MIME's signing. A flaw costs only what it touches."""

import binascii
import re
from collections import Counter
from contextlib import suppress

from fqgview.errors import UnreadableError

_PADDED_BREAK = re.compile(rb"=[ \t]++\r?\n")
_NOT_BASE64 = re.compile(rb"[^A-Za-z0-9+/=]+")
# Lines of one word, which may be damaged; and across blank or foreign lines, more that are plainly base64.
_BASE64_LINES = re.compile(
    rb"\s*+(?>(?:\s*+(?:.*+\n)??[ \t]*+[A-Za-z0-9+/]{40}.*+"
    rb"|[ \t]*+[A-Za-z0-9+/=][^\s:@]*+[ \t\r]*+)(?:\n|\Z))*+"
)
_SIGNED_DATA = bytes.fromhex("06092a864886f70d010702")  # The object identifier, as DER writes it.


def undo_transfer_encoding(data: bytes, encoding: str) -> tuple[bytes, bytes]:
    """The content, and any plain text that follows it, such as the footer of a list."""
    match encoding:
        case "base64":
            return _split_base64(data)
        case "quoted-printable":
            return binascii.a2b_qp(_PADDED_BREAK.sub(b"", data)), b""
        case "x-uuencode" | "uuencode" | "x-uue":
            return _from_uuencode(data), b""
    return data, b""


def from_base64(data: bytes) -> bytes:
    """Ignores foreign characters, and padding that is missing or stands in the middle."""
    pieces = _NOT_BASE64.sub(b"", data).split(b"=")
    whole = (piece[:-1] if len(piece) % 4 == 1 else piece for piece in pieces if piece)
    return b"".join(binascii.a2b_base64(piece + b"==") for piece in whole)


def _split_base64(data: bytes) -> tuple[bytes, bytes]:
    with suppress(binascii.Error):
        return binascii.a2b_base64(data.translate(None, b"\r\n"), strict_mode=True), b""
    end = match.end() if (match := _BASE64_LINES.match(data)) else 0
    lines = data[:end].split()
    widths = Counter(map(len, lines[:-1]))
    # Where each line holds whole groups of four, a lost character need not garble the lines after it.
    if widths and max(widths, key=lambda width: (widths[width], width % 4 == 0)) % 4 == 0:
        return b"".join(map(from_base64, lines)), data[end:]
    return from_base64(data[:end]), data[end:]


def _from_uuencode(data: bytes) -> bytes:
    pieces = []
    for line in data.splitlines():
        if line and not line.startswith((b"begin ", b"end")):
            with suppress(binascii.Error):
                pieces.append(binascii.a2b_uu(line))
    return b"".join(pieces)


def is_signed_data(data: bytes) -> bool:
    return _SIGNED_DATA in data[:32]


def signed_content(data: bytes) -> bytes:
    """The MIME part inside a CMS SignedData; empty if it holds only certificates. No signature is checked."""
    from asn1crypto import cms

    try:
        content = cms.ContentInfo.load(data)["content"]["encap_content_info"]["content"].native
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise UnreadableError("its S/MIME wrapping is damaged") from error
    return content if isinstance(content, bytes) else b""
