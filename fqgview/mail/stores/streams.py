"""Reads the text stores with line ends and byte order mark made regular, and tells them from other files."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO

from fqgview.mail.oversize import MessageBuffer

Stream = IO[bytes] | io.BufferedIOBase
_CHUNK_BYTES = 1 << 20
_FIELD = re.compile(rb"([!-9;-~]{1,76})[ \t]?:")
_ONLY_IN_MAIL = re.compile(
    rb"received|return-path|delivered-to|message-id|mime-version|in-reply-to|dkim-signature|arc-seal"
    rb"|authentication-results|x-[\w-]+"
)
_USUAL_IN_MAIL = frozenset([b"from", b"to", b"cc", b"date", b"subject", b"content-type"])


def file_chunks(path: Path, start: int = 0) -> Iterator[bytes]:
    with path.open("rb", buffering=0) as stream:
        stream.seek(start)
        yield from stream_chunks(stream)


def stream_chunks(stream: Stream) -> Iterator[bytes]:
    return iter(partial(stream.read, _CHUNK_BYTES), b"")


def regular_chunks(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Undo what saving in an editor does: a BOM, UTF-16, old Mac line ends, blank lines on top."""
    chunks = iter(chunks)
    first = next(chunks, b"")
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        chunks = map(str.encode, codecs.iterdecode(chain([first], chunks), "utf-16", "replace"))
        first = next(chunks, b"")
    bare_returns = b"\n" not in first
    for chunk in chain([first.removeprefix(codecs.BOM_UTF8).lstrip(b"\r\n")], chunks):
        yield chunk.replace(b"\r", b"\n") if bare_returns else chunk


def regular_head(head: bytes) -> bytes:
    """The first bytes of a file, as `regular_chunks` would give them."""
    return head if head[:1].isalnum() and b"\n" in head else next(regular_chunks([head]))


def is_transcoded(head: bytes) -> bool:
    """Whether `regular_chunks` moves the bytes of a file that begins so, which makes offsets useless."""
    return bool(head) and regular_head(head) != head


def whole_message(chunks: Iterable[bytes]) -> bytes:
    """The chunks joined; past the size limit, with their large parts cut."""
    buffer = MessageBuffer()
    for chunk in chunks:
        buffer.add(chunk)
    return buffer.message()


def starts_with_headers(head: bytes) -> bool:
    """Whether the bytes begin with the header of a message, and not just with "Note: ..." lines."""
    technical, usual, has_fields = 0, set(), False
    for line in io.BytesIO(head.lstrip(b"\r\n")):
        if field := _FIELD.match(line):
            name, has_fields = field[1].lower(), True
            if name in _USUAL_IN_MAIL:
                usual.add(name)
            elif _ONLY_IN_MAIL.fullmatch(name):
                technical += 1
            if technical + len(usual) >= 2 and (technical or b"from" in usual or len(usual) > 2):
                return True
        elif not (has_fields and line[:1] in (b" ", b"\t")):
            break
    return False


def starts_with_field(head: bytes) -> bool:
    return bool(_FIELD.match(head))
