"""Walks folders for files that may hold mail, and names the mail folder of each."""

import os
import re
import stat
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path, PurePath

from fqgview.errors import Problem

_MAIL_SUFFIXES = frozenset([".eml", ".emlx", ".mbox", ".mbx", ".msg", ".pst", ".ost"])
_OTHER_ARCHIVES = frozenset([".tar", ".tgz", ".xz", ".bz2", ".zst", ".7z", ".rar", ".olm", ".dbx", ".nsf"])
_NEVER_MAIL = frozenset([".git", ".notmuch", "__MACOSX"])
_APPLE_INTERNALS = re.compile(r"\.mbox/(?:[0-9A-F-]{36}/.*|Messages|mbox)$")
_CONTAINER_SUFFIX = re.compile(r"(?:\.(?:sbd|mbox|mbx|txt|gz|zip|pst))+(?=/|$)", re.IGNORECASE)


def walk(root: Path) -> Iterator[tuple[str, os.stat_result] | Problem]:
    """Each regular file at or below the root, in a fixed order."""
    pending, visited = [str(root)], set()
    while pending:
        path = pending.pop()
        try:
            status = os.stat(path)  # noqa: PTH116 - a Path for each file would double the time of a rescan
            if stat.S_ISREG(status.st_mode):
                yield path, status
            elif stat.S_ISDIR(status.st_mode) and (status.st_dev, status.st_ino) not in visited:
                visited.add((status.st_dev, status.st_ino))
                pending += _entries(path)
        except FileNotFoundError:
            continue  # A client has just moved it.
        except OSError as error:
            yield Problem(path, error.strerror or str(error))


def _entries(folder: str) -> list[str]:
    with os.scandir(folder) as listing:
        entries = {entry.name: entry.path for entry in listing if entry.name not in _NEVER_MAIL}
    if {"cur", "new"} <= entries.keys():
        entries.pop("tmp", None)  # Deliveries that are not finished.
    return sorted((path for name, path in entries.items() if not name.startswith("._")), reverse=True)


def why_not_read(path: PurePath, head: bytes, packed: bool = False) -> str | None:
    """A reason to report for a file that no source recognises; None if it was never meant as mail."""
    suffix = path.suffix.lower()
    if suffix in _OTHER_ARCHIVES:
        return f"{suffix} files are not read; unpack or convert it first"
    if packed and suffix in (".msg", ".pst", ".ost", ".zip", ".gz"):
        return f"{suffix} files are not read inside an archive; unpack it first"
    if not head.strip():
        return "the file is empty" if suffix in (".eml", ".emlx", ".msg") else None
    if suffix in _MAIL_SUFFIXES or path.parent.name in ("cur", "new"):
        return "not mail: it does not begin with mail headers"
    return None


@lru_cache(maxsize=64)
def folder_name(path: str) -> str:
    """The name that a mail client would show for a folder of messages, or a file of them."""
    folder = PurePath(path)
    if folder.name in ("cur", "new"):
        folder = folder.parent
        if folder.name.startswith("."):  # Maildir++ nests by dots.
            folder = folder.parent.joinpath(*folder.name.split("."))
    return _CONTAINER_SUFFIX.sub("", _APPLE_INTERNALS.sub("", folder.as_posix())).removeprefix(".")
