"""Walks folders for files that may hold mail, and names the mail folder of each."""

import os
import re
import stat
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path, PurePath

from fqgview.errors import Problem

OLM_NOT_READ = "Outlook for Mac archives (.olm) are not read; drag the mail from Outlook to a folder instead"
THUNDERBIRD_SUMMARY, MH_SEQUENCES, PROTON_METADATA = ".msf", ".mh_sequences", ".metadata.json"

_MAIL_SUFFIXES = frozenset([".eml", ".emlx", ".mbox", ".mbx", ".msg", ".pst", ".ost"])
_OTHER_ARCHIVES = frozenset(
    [".tar", ".txz", ".tbz", ".tbz2", ".xz", ".bz2", ".zst", ".7z", ".rar", ".dbx", ".nsf"]
)
_NEVER_MAIL = frozenset([".git", ".notmuch", "__MACOSX"])
_APPLE_INTERNALS = re.compile(r"\.mbox/(?:[0-9A-F-]{36}/.*|Messages|mbox)$")
_APPLE_MAIL = re.compile(r"/Library/(?:Mail|Containers/com\.apple\.mail)(?:/|$)")
_MAILDIR_NAME = re.compile(r"^\d{9,}[._]|[:;!\uf022]2,[A-Za-z]*$")
_CONTAINER_SUFFIX = re.compile(r"(?:\.(?:sbd|mbox|mbx|txt|gz|tgz|tar|zip|pst))+(?=/|$)", re.IGNORECASE)


def walk(root: Path) -> Iterator[tuple[str, os.stat_result] | Problem]:
    """Each regular file at or below the root, in a fixed order."""
    pending, visited = [str(root)], set()
    while pending:
        path = pending.pop()
        try:
            status = os.stat(path)  # noqa: PTH116 - a Path for each file would double the time of a rescan
            if stat.S_ISREG(status.st_mode):
                yield path, status
            # Links can form a loop. Inode numbers would not tell, since some file systems give all the same.
            elif stat.S_ISDIR(status.st_mode) and (real := os.path.realpath(path)) not in visited:
                visited.add(real)
                pending += _entries(path)
        except FileNotFoundError:
            continue  # A client has just moved it.
        except OSError as error:
            yield Problem(path, explain_os_error(error, path))


def _entries(folder: str) -> list[str]:
    with os.scandir(folder) as listing:
        entries = {entry.name: entry.path for entry in listing if not is_never_mail(entry.name)}
    if {"cur", "new"} <= entries.keys():
        entries.pop("tmp", None)  # Deliveries that are not finished.
    return sorted(entries.values(), reverse=True)


def is_never_mail(name: str) -> bool:
    """Whether a file or folder of that name belongs to another program."""
    return name in _NEVER_MAIL or name.startswith("._")


def is_skipped(path: Path) -> bool:
    """Whether `walk` passes over this entry of its parent folder."""
    if path.name == "tmp":
        return path.with_name("cur").exists() and path.with_name("new").exists()
    return is_never_mail(path.name)


def explain_os_error(error: OSError, path: str | Path) -> str:
    """Why a file or folder could not be opened, and on macOS what to do about it."""
    if sys.platform == "darwin" and isinstance(error, PermissionError) and _APPLE_MAIL.search(str(path)):
        return (
            "macOS keeps Apple Mail private: give fqgview, or the terminal that starts it, Full Disk Access "
            "in System Settings > Privacy & Security, and start it again"
        )
    return error.strerror or str(error)


def is_maildir_file(path: PurePath) -> bool:
    """Whether it lies and is named as a Maildir's files are, and so is one message whatever its lines say."""
    return bool(_MAILDIR_NAME.search(path.name)) and path.parent.name in ("cur", "new")


def may_be_message_file(path: PurePath) -> bool:
    """Whether its name is that of one message, and not that of a folder of them."""
    return path.suffix.lower() == ".eml" or path.name.isdecimal() or path.parent.name in ("cur", "new")


def state_file_of(path: str) -> str:
    """Where a program would keep the flags of the mail in this file. Mostly there is no such file."""
    folder, _, name = path.rpartition(os.sep)
    if name.isdecimal() and os.access(sequences := f"{folder}{os.sep}{MH_SEQUENCES}", os.F_OK):
        return sequences
    if folder.endswith(f"{os.sep}cur"):  # Thunderbird's variant of Maildir.
        return folder.rpartition(os.sep)[0] + THUNDERBIRD_SUMMARY
    return (
        path.removesuffix(".eml") + PROTON_METADATA if name.endswith(".eml") else path + THUNDERBIRD_SUMMARY
    )


def mail_of_state_file(path: str) -> str:
    """The file or folder whose flags this file holds; for any other file, itself."""
    if path.endswith(PROTON_METADATA):
        return path.removesuffix(PROTON_METADATA) + ".eml"
    return path.removesuffix(os.sep + MH_SEQUENCES).removesuffix(THUNDERBIRD_SUMMARY)


def why_not_read(path: PurePath, head: bytes, packed: bool = False) -> str | None:
    """A reason to report for a file that no source recognises; None if it was never meant as mail."""
    suffix = path.suffix.lower()
    if suffix in _OTHER_ARCHIVES:
        return f"{suffix} files are not read; unpack or convert it first"
    if suffix == ".olm":
        return OLM_NOT_READ
    if packed and suffix in (".msg", ".pst", ".ost", ".zip", ".gz", ".tgz"):
        return f"{suffix} files are not read inside an archive; unpack it first"
    if not head.strip():
        return "the file is empty" if suffix in (".eml", ".emlx", ".msg") else None
    if suffix == ".tgz":
        return "not a gzip file"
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
