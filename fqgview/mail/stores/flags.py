"""Reads the state that mail clients write into a message's own header."""

import email.header
import re
from collections.abc import Iterator

from fqgview.mail.source import RawMail

_HEADER_END = re.compile(rb"\n\r?\n")
_STATE = re.compile(rb"\n(x-mozilla-status2?|status|x-gmail-labels):[ \t]*(.*(?:\n[ \t].*)*)", re.I)
_MOZILLA_READ, _MOZILLA_EXPUNGED, _MOZILLA_IMAP_DELETED = 0x1, 0x8, 0x200000
_GMAIL_STATES = ("Opened", "Unread", "Archived")


def flagged(data: bytes) -> Iterator[RawMail]:
    """The message once for each Gmail label that it has, and not at all if it was deleted."""
    end = _HEADER_END.search(data)
    header = b"\n" + data[: end.start() if end else None]
    state = {name.lower(): value.decode(errors="replace").strip() for name, value in _STATE.findall(header)}
    mozilla = _hexadecimal(state.get(b"x-mozilla-status", ""))
    if (
        mozilla & _MOZILLA_EXPUNGED
        or _hexadecimal(state.get(b"x-mozilla-status2", "")) & _MOZILLA_IMAP_DELETED
    ):
        return
    labels = _labels(state[b"x-gmail-labels"]) if b"x-gmail-labels" in state else []
    read = (
        bool(mozilla & _MOZILLA_READ)
        or "R" in state.get(b"status", "")
        or bool(labels and "Unread" not in labels)
    )
    for folder in [label for label in labels if label not in _GMAIL_STATES] or [""]:
        yield RawMail(data, read, folder)


def _hexadecimal(text: str) -> int:
    return int(text, 16) if re.fullmatch("[0-9a-fA-F]{1,8}", text) else 0


def _labels(value: str) -> list[str]:
    text = "".join(
        piece if isinstance(piece, str) else piece.decode(errors="replace")
        for piece, _ in email.header.decode_header(re.sub(r"\r?\n", "", value))
    )
    return [label.strip(' "') for label in re.findall(r'"[^"]*"|[^,]+', text)]
