"""mbox in its variants, split as a stream."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from fqgview.errors import Problem
from fqgview.mail.oversize import MessageBuffer
from fqgview.mail.source import HEAD_BYTES, RawMail
from fqgview.mail.stores.flags import with_header_flags
from fqgview.mail.stores.folders import is_maildir_file
from fqgview.mail.stores.streams import (
    file_chunks,
    is_transcoded,
    regular_chunks,
    regular_head,
    starts_with_field,
    starts_with_headers,
)

# Some exports repeat the separator on the next line, escaped or not.
_FROM_LINE = re.compile(rb"\n(From(?: [^\n]{0,1000})?)\r?(?=\n)(?:\n(?:>++From [^\n]{0,200}|\1\r?)(?=\n))?")
_STAMPED = re.compile(rb" \d\d?:\d\d(?::\d\d)? (?:\S{1,8} )?\d{4}(?: \S{1,8})?\s*$")
# Exports spell the date in their own ways: "From - ada@example.org Mon Mar 10 2025 11:00:00 GMT+0100".
_ODDLY_STAMPED = re.compile(rb"From (?:- |\S+@\S+ .*\d{4}|(?=.*\d:\d\d).*\d{4})(?!.*:\s*$)")
_GIT_PATCH = b" Mon Sep 17 00:00:00 2001"
_ESCAPED = re.compile(rb"\n(>+)From ")
_LOOKAHEAD = 4096  # Two of the longest separators, and half of this for the header below them.


class MboxSource:
    """mbox in all its variants, also Thunderbird and Google Takeout."""

    def recognises(self, path: Path, head: bytes) -> bool:
        head = b"\n" + regular_head(head)
        line = _FROM_LINE.match(head)
        return bool(line and not is_maildir_file(path) and _separates(head, line, True, is_first=True))

    def read(self, path: Path, start: int = 0) -> Iterator[RawMail | Problem]:
        """`start` is the offset of a "From " line, as `RawMail.start` gave it."""
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
        if is_transcoded(head):
            yield from self.read_chunks(path, file_chunks(path))
            return
        yield from read_from(start, file_chunks(path, start), _holds_patches(head))

    def read_chunks(self, path: Path, chunks: Iterable[bytes]) -> Iterator[RawMail | Problem]:
        for data in split_mbox(regular_chunks(chunks)):
            yield from with_header_flags(_unescape(data))


def read_from(start: int, chunks: Iterable[bytes], splits_patches: bool | None = None) -> Iterator[RawMail]:
    """The messages in the bytes of an mbox from the offset `start` on."""
    for offset, data in _split(chunks, splits_patches):
        yield from with_header_flags(_unescape(data), start + offset)


def split_mbox(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Each message, without its "From " line."""
    return (data for _, data in _split(chunks))


def _split(chunks: Iterable[bytes], splits_patches: bool | None = None) -> Iterator[tuple[int, bytes]]:
    """Each message, after the offset of its "From " line."""
    message, message_offset = MessageBuffer(), 0
    window, window_offset = b"\n", -1
    for chunk in chain(chunks, [None]):
        window += chunk or b""
        # What follows a "From " line decides whether it separates, so the tail waits for more.
        settled = len(window) if chunk is None else max(0, len(window) - _LOOKAHEAD)
        start = 0
        for line in _FROM_LINE.finditer(window):
            if line.start() >= settled:
                break
            if splits_patches is None:
                splits_patches = _GIT_PATCH in line[0]
            if _separates(window, line, splits_patches, is_first=window_offset + line.start() < 0):
                message.add(window[start : line.start()])
                yield from _finish(message, message_offset)
                message, message_offset = MessageBuffer(), window_offset + line.start() + 1
                start = line.end() + 1
        settled = max(start, settled)
        message.add(window[start:settled])
        window, window_offset = window[settled:], window_offset + settled
    yield from _finish(message, message_offset)


def _finish(message: MessageBuffer, offset: int) -> Iterator[tuple[int, bytes]]:
    if data := message.message().rstrip(b"\r\n"):
        yield offset, data + b"\n"


def _holds_patches(head: bytes) -> bool:
    """Whether the file is a series from `git format-patch`."""
    return _GIT_PATCH in head.partition(b"\n")[0]


def _separates(window: bytes, line: re.Match[bytes], splits_patches: bool, is_first: bool) -> bool:
    """Whether a line that begins with "From " begins a message, and is not just prose."""
    envelope = line[1]
    following = window[line.end() + 1 : line.end() + _LOOKAHEAD // 2]
    if _GIT_PATCH in line[0] and not splits_patches:  # A patch pasted into a message.
        return False
    if _STAMPED.search(envelope) and following.startswith((b"From:", b"Return-Path:", b"Received:", b"X-")):
        return True
    # A sentence can begin with "From " and stand above quoted headers; an envelope sender is one word.
    is_envelope = _STAMPED.search(envelope) or _ODDLY_STAMPED.match(envelope) or len(envelope.split()) <= 2
    return bool(is_first or is_envelope) and starts_with_field(following) and starts_with_headers(following)


def _unescape(data: bytes) -> bytes:
    """Take away the ">" that mbox puts before a line of the body that begins with "From "."""

    def unescaped(match: re.Match[bytes]) -> bytes:
        # Among lines that are quoted as tightly as ">text", the mark is a real one.
        before = data.rfind(b"\n", 0, match.start())
        after = data.find(b"\n", match.end())
        tight = re.compile(rb"\n" + match[1] + rb"(?!From )[^>\s]")
        if any(place >= 0 and tight.match(data, place) for place in (before, after)):
            return match[0]
        return b"\n" + match[0][2:]

    return _ESCAPED.sub(unescaped, data) if b">From " in data else data
