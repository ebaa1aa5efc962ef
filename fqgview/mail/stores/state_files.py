"""Reads the flags that Thunderbird, MH and Proton's export keep in files beside the mail."""

import json
import os
import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

from fqgview.mail.source import RawMail, header_of
from fqgview.mail.stores import mork
from fqgview.mail.stores.flags import (
    MOZILLA_DELETED,
    MOZILLA_READ,
    MOZILLA_STARRED,
    hexadecimal,
    under_labels,
)
from fqgview.mail.stores.folders import MH_SEQUENCES, PROTON_METADATA, state_file_of

_MESSAGE_ID = re.compile(rb"\nmessage-id:\s*+<?([^\s<>]++)", re.IGNORECASE)
_SUMMARY_COLUMNS = ("flags", "message-id", "storeToken", "msgOffset", "expungedBytes", "onlineName")
_PROTON_STARRED = "10"
_PROTON_FOLDERS = {
    "0": "Inbox", "1": "Drafts", "3": "Trash", "4": "Spam", "6": "Archive", "7": "Sent", "8": "Drafts",
}  # fmt: skip


class StateFile(Protocol):
    """What a program keeps beside the mail in one file."""

    def apply(self, mail: RawMail) -> Iterator[RawMail]:
        """The message with its true flags, once for each of its folders, and not at all if it was deleted."""


def read_state(path: Path) -> StateFile | None:
    """None if the mail in this file has no state file, or only one that cannot be read."""
    file = state_file_of(str(path))
    if not os.access(file, os.F_OK):
        return None
    try:
        if file.endswith(PROTON_METADATA):
            return _ProtonMetadata(Path(file))
        if file.endswith(MH_SEQUENCES):
            return _Sequences(file, int(path.name))
        return _Summary(file, is_behind=_version(file)[0] < _version(path)[0])
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None


def _version(file: str | Path) -> tuple[int, int]:
    """Tells the caches below that a file has changed."""
    status = Path(file).stat()
    return status.st_mtime_ns, status.st_size


class _Summary:
    """Thunderbird's .msf. The mbox of an IMAP folder calls every message read, and keeps deleted ones."""

    def __init__(self, file: str, is_behind: bool) -> None:
        self._flags, self._last_start, folder = _summary_rows(file, _version(file))
        self._is_imap = bool(folder.get("onlineName")) or "ImapMail" in Path(file).parts
        self._may_lack_deleted = not is_behind and bool(hexadecimal(folder.get("expungedBytes", "")[-8:]))

    def apply(self, mail: RawMail) -> Iterator[RawMail]:
        id = found[1].decode("latin-1") if (found := _MESSAGE_ID.search(header_of(mail.data))) else ""
        # Offsets are wrong while a folder is compacted, so the Message-ID comes first.
        names = ((id, mail.start), id, mail.start) if self._is_imap else (id,)
        flags = next((self._flags[name] for name in names if name in self._flags), None)
        if flags is not None:
            if not flags & MOZILLA_DELETED:
                yield replace(mail, read=bool(flags & MOZILLA_READ), starred=bool(flags & MOZILLA_STARRED))
        elif not self._is_imap:
            yield mail
        elif not self._is_deleted(mail.start):
            yield replace(mail, read=False)

    def _is_deleted(self, start: int | None) -> bool:
        """Of a message that is not listed. It may also be new: Thunderbird writes the summary later."""
        return start is not None and (start < self._last_start or self._may_lack_deleted)


@lru_cache(maxsize=1)
def _summary_rows(file: str, _version: object) -> tuple[dict[object, int], int, mork.Row]:
    """The flags by Message-ID, by offset and by both; the last offset; and what it says of the folder."""
    tables = mork.read_tables(Path(file).read_text("latin-1"), _SUMMARY_COLUMNS)
    flags: dict[object, int] = {}
    last_start = 0
    for row in tables["ns:msg:db:table:kind:msgs"]:
        id, start = row.get("message-id", ""), _start(row)
        id = "" if id.startswith("md5:") else id  # Thunderbird's stand-in for a missing one.
        if mork.CUT in row:
            flags.setdefault((id, start), MOZILLA_DELETED)
        else:
            names = (name for name in ((id, start), id, start) if name not in ("", None, ("", None)))
            flags |= dict.fromkeys(names, hexadecimal(row.get("flags", "")))
            last_start = max(last_start, start or 0)
    return flags, last_start, next(iter(tables.get("ns:msg:db:table:kind:dbfolderinfo", ())), {})


def _start(row: mork.Row) -> int | None:
    if (token := row.get("storeToken", "")).isdecimal():
        return int(token)
    return int(row["msgOffset"], 16) if row.get("msgOffset") else None  # In older versions.


class _Sequences:
    """MH's lists of message numbers, such as "unseen: 2 5-9"."""

    def __init__(self, file: str, number: int) -> None:
        edges = _sequence_edges(file, _version(file))
        self._is_unseen, self._is_flagged = (
            bisect(edges.get(name, ()), number) % 2 for name in ("unseen", "flagged")
        )

    def apply(self, mail: RawMail) -> Iterator[RawMail]:
        yield replace(mail, read=not self._is_unseen, starred=bool(mail.starred or self._is_flagged))


@lru_cache(maxsize=1)
def _sequence_edges(file: str, _version: object) -> dict[str, list[int]]:
    """The numbers at which each sequence begins and ends in turn: [2, 3, 5, 10] for "2 5-9"."""
    return {
        name.lower(): sorted(
            edge
            for first, last in re.findall(r"(\d+)(?:-(\d+))?", numbers)
            for edge in (int(first), int(last or first) + 1)
        )
        for name, numbers in re.findall(r"(?m)^(\S+):(.*(?:\n[ \t].*)*)", Path(file).read_text("latin-1"))
    }


class _ProtonMetadata:
    """Proton's export has all mail in one folder, with a JSON file beside each message."""

    def __init__(self, file: Path) -> None:
        metadata = _payload(file)
        self._is_read, labels = not metadata["Unread"], list(map(str, metadata["LabelIDs"]))
        self._is_starred = _PROTON_STARRED in labels
        listing = file.with_name("labels.json")
        names = _PROTON_FOLDERS | (_proton_labels(listing, _version(listing)) if listing.exists() else {})
        self._folders = list(dict.fromkeys(names[label] for label in labels if label in names))

    def apply(self, mail: RawMail) -> Iterator[RawMail]:
        return under_labels(replace(mail, read=self._is_read, starred=self._is_starred), self._folders)


@lru_cache(maxsize=1)
def _proton_labels(file: Path, _version: object) -> dict[str, str]:
    """The user's own folders and labels, by id. Proton's own have short numbers."""
    labels = _payload(file) or ()
    return {label["ID"]: str(label.get("Path") or label["Name"]) for label in labels if len(label["ID"]) > 4}


def _payload(file: Path) -> Any:
    """Early versions of the export tool wrote it without a wrapper."""
    content = json.loads(file.read_bytes())
    return content.get("Payload", content) if isinstance(content, dict) else content
