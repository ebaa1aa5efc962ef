"""Reads the state that mail clients keep in a message's own header, or in the name of its file."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fqgview.mail.decode.charsets import to_text
from fqgview.mail.decode.headers import decode_words
from fqgview.mail.phrases import mail_words
from fqgview.mail.source import RawMail, header_of
from fqgview.mail.stores.names import FolderRole, folder_role, is_discarded

MOZILLA_READ, MOZILLA_STARRED = 0x1, 0x4
MOZILLA_DELETED = 0x8 | 0x200000  # Expunged here, or marked as deleted on the server.

_STATE = re.compile(
    rb"\n(status|x-(?:mozilla-status2?|status|evolution|gmail-labels|unsent|mozilla-draft-info)):"
    rb"[ \t]*(.*(?:\n[ \t].*)*)",
    re.IGNORECASE,
)
_EVOLUTION_DELETED, _EVOLUTION_DRAFT, _EVOLUTION_STARRED, _EVOLUTION_READ = 0x2, 0x4, 0x8, 0x10
_MAILDIR_FLAGS = re.compile(r"[:;!\uf022]2,([A-Za-z]*)(?:\.eml|\.gz)?$")  # Windows allows no colon.
_REPLY = re.compile(rb"\n(?:in-reply-to:|references:|subject: ?\w{2,3}:)", re.IGNORECASE)
_DELETED_IN_MH = re.compile(r"[,#]\d+")
_DELIVERED = re.compile(rb"\n(?:received:\s++from\b|delivered-to:)", re.IGNORECASE)


def with_header_flags(data: bytes, start: int | None = None) -> Iterator[RawMail]:
    """The message once for each Gmail label that it has, and not at all if it was deleted."""
    header = header_of(data)
    state = {name.lower().decode(): to_text(value).strip() for name, value in _STATE.findall(header)}
    if not state:
        yield RawMail(data, start=start)
        return
    mozilla = hexadecimal(state.get("x-mozilla-status", "")) | hexadecimal(state.get("x-mozilla-status2", ""))
    evolution = hexadecimal(state.get("x-evolution", "").partition("-")[2][:4])
    letters = _letters(state.get("status", "")) + _letters(state.get("x-status", ""))
    if mozilla & MOZILLA_DELETED or evolution & _EVOLUTION_DELETED or "D" in letters:
        return
    labels = _labels(state.get("x-gmail-labels", ""))
    unread, starred, handled = (
        {label for label in labels if label.lower() in mail_words("labels", key)}
        for key in ("unread", "starred", "handled")
    )
    is_read = (
        mozilla & MOZILLA_READ or evolution & _EVOLUTION_READ or "R" in letters or (labels and not unread)
    )
    is_starred = mozilla & MOZILLA_STARRED or evolution & _EVOLUTION_STARRED or "F" in letters or starred
    is_composed = state.get("x-unsent") == "1" or "x-mozilla-draft-info" in state
    # A program that sends such a message as it stands leaves those fields in it.
    is_draft = (
        evolution & _EVOLUTION_DRAFT or "T" in letters or (is_composed and not _DELIVERED.search(header))
    )
    mail = RawMail(data, bool(is_read), "", bool(is_starred), start, bool(is_draft) or None)
    yield from under_labels(mail, [label for label in labels if label not in unread | handled])


def under_labels(mail: RawMail, labels: Sequence[str]) -> Iterator[RawMail]:
    """The message once for each label. As in Gmail, a draft, junk or trash is under no other."""
    drafts = [label for label in labels if folder_role(label) is FolderRole.DRAFTS]
    for label in drafts or [*filter(is_discarded, labels)] or labels:
        yield replace(mail, folder=label)
    if not labels:
        yield mail


def with_name_flags(mail: RawMail, file_name: str) -> Iterator[RawMail]:
    """The message with the flags in the name of its file, and not at all if that marks it as deleted."""
    flags = found[1] if (found := _MAILDIR_FLAGS.search(file_name)) else ""
    if "T" not in flags and not _DELETED_IN_MH.fullmatch(file_name):
        is_read, is_starred = mail.read or "S" in flags, mail.starred or "F" in flags
        is_draft = "D" in flags or mail.draft
        yield RawMail(mail.data, is_read, mail.folder, is_starred, mail.start, is_draft) if flags else mail


def is_draft(mail: RawMail, folder: str) -> bool:
    """By its flag, or else by its folder. Some programs leave the flag on the copy that they file as sent."""
    role = folder_role(folder)
    if mail.draft is None:
        return role is FolderRole.DRAFTS and not _DELIVERED.search(header_of(mail.data))
    return mail.draft and role is not FolderRole.SENT


def is_lone_draft(mail: RawMail, folder: str) -> bool:
    """Whether a draft answers nothing, and lies outside the folder for drafts."""
    return folder_role(folder) is not FolderRole.DRAFTS and not _REPLY.search(header_of(mail.data))


def hexadecimal(text: str) -> int:
    return int(text, 16) if re.fullmatch("[0-9a-fA-F]{1,8}", text) else 0


def _letters(text: str) -> str:
    """Senders use these header names too, and "X-Status: Delivered" must not delete a message."""
    return text if re.fullmatch(r"[ADFNORTU$ ]{1,6}", text) else ""


def _labels(value: str) -> list[str]:
    text = decode_words(" ".join(value.split()))
    return list(filter(None, (label.strip(' "') for label in re.findall(r' ?"[^"]*"|[^,]+', text))))
