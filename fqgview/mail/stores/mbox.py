"""mbox in its variants, split as a stream."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from fqgview import limits
from fqgview.errors import Problem
from fqgview.mail.source import RawMail
from fqgview.mail.stores.flags import flagged
from fqgview.mail.stores.recognise import starts_with_field, starts_with_headers
from fqgview.mail.stores.streams import file_chunks, regular_chunks, regular_head

_FROM_LINE = re.compile(rb"\nFrom(?: [^\n]{0,1000})?\r?(?=\n)")
_STAMPED = re.compile(rb" \d\d?:\d\d(?::\d\d)? (?:\S{1,8} )?\d{4}(?: \S{1,8})?\s*$")
_GIT_PATCH = b" Mon Sep 17 00:00:00 2001"
_ESCAPED = re.compile(rb"\n(>+)From ")
_LOOKAHEAD = 4096


class MboxSource:
    """mbox in all its variants, also Thunderbird and Google Takeout."""

    def recognises(self, path: Path, head: bytes) -> bool:
        head = b"\n" + regular_head(head)
        return bool((line := _FROM_LINE.match(head)) and _separates(head, line, splits_patches=True))

    def read(self, path: Path) -> Iterator[RawMail | Problem]:
        return self.read_chunks(path, file_chunks(path))

    def read_chunks(self, path: Path, chunks: Iterable[bytes]) -> Iterator[RawMail | Problem]:
        for number, data in enumerate(split_mbox(regular_chunks(chunks)), 1):
            if data is None:
                reason = f"over the limit of {limits.MESSAGE_BYTES:,} bytes in a message"
                yield Problem(f"message {number}", reason)
            else:
                yield from flagged(_unescape(data))


def split_mbox(chunks: Iterable[bytes]) -> Iterator[bytes | None]:
    """Each message, or None in place of one that is too large."""
    pieces: list[bytes] = []
    window, size = b"\n", 0
    splits_patches = None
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
            if _separates(window, line, splits_patches):
                yield from _finish([*pieces, window[start : line.start()]], size + line.start() - start)
                pieces, size, start = [], 0, line.end() + 1
        settled = max(start, settled)
        size += settled - start
        if size <= limits.MESSAGE_BYTES:
            pieces.append(window[start:settled])
        window = window[settled:]
    yield from _finish(pieces, size)


def _finish(pieces: list[bytes], size: int) -> Iterator[bytes | None]:
    if size > limits.MESSAGE_BYTES:
        yield None
    elif data := b"".join(pieces).rstrip(b"\r\n"):
        yield data + b"\n"


def _separates(window: bytes, line: re.Match[bytes], splits_patches: bool) -> bool:
    following = window[line.end() + 1 : line.end() + _LOOKAHEAD // 2]
    if _GIT_PATCH in line[0] and not splits_patches:  # A patch pasted into a message.
        return False
    if _STAMPED.search(line[0]) and following.startswith((b"From:", b"Return-Path:", b"Received:", b"X-")):
        return True
    # A sentence can begin with "From " and stand above quoted headers; an envelope sender is one word.
    is_envelope = _STAMPED.search(line[0]) or len(line[0].split()) <= 2
    return bool(is_envelope) and starts_with_field(following) and starts_with_headers(following)


def _unescape(data: bytes) -> bytes:
    def unescaped(match: re.Match[bytes]) -> bytes:
        # Among lines that are quoted as tightly as ">text", the mark is a real one.
        before = data.rfind(b"\n", 0, match.start())
        after = data.find(b"\n", match.end())
        tight = re.compile(rb"\n" + match[1] + rb"(?!From )[^>\s]")
        if any(place >= 0 and tight.match(data, place) for place in (before, after)):
            return match[0]
        return b"\n" + match[0][2:]

    return _ESCAPED.sub(unescaped, data) if b">From " in data else data
