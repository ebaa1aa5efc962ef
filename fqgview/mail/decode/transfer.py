"""Undoes base64, quoted-printable and uuencode. A flaw costs only the bytes that it touches."""

import binascii
import re
from collections import Counter
from contextlib import suppress

_PADDED_BREAK = re.compile(rb"=[ \t]++\r?\n")
_NOT_BASE64 = re.compile(rb"[^A-Za-z0-9+/=]+")
# Lines of one word, which may be damaged; and across blank or foreign lines, more that are plainly base64.
_BASE64_LINES = re.compile(
    rb"\s*+(?:(?:\s*+(?:.*+\n)??[ \t]*+[A-Za-z0-9+/]{40}.*+"
    rb"|[ \t]*+[A-Za-z0-9+/=][^\s:@]*+[ \t\r]*+)(?:\n|\Z))*+"
)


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
