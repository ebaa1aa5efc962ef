"""The names that mail programs give their own folders and labels, from resources/folders.toml."""

import re
import tomllib
from enum import StrEnum, auto
from functools import cache, lru_cache

from fqgview.paths import resource


class FolderRole(StrEnum):
    """What a mail program keeps in a folder of its own."""

    DRAFTS = auto()
    SENT = auto()
    JUNK = auto()
    TRASH = auto()


@cache
def known_names(key: str) -> frozenset[str]:
    """The names under a key of the file, in lower case."""
    return frozenset(" ".join(_lists()[key].split()).split(", "))


@cache
def _lists() -> dict[str, str]:
    return tomllib.loads(resource("folders.toml").read_text("utf-8"))


@lru_cache(maxsize=256)
def folder_role(folder: str) -> FolderRole | None:
    """JUNK for "Mail/Spam" or "INBOX.Junk". A folder that lies in the trash is trash."""
    parent, name = ["", *folder.lower().replace("_", " ").split("/")][-2:]
    if parent in known_names(FolderRole.TRASH):
        return FolderRole.TRASH
    name = re.sub(r"^(?:inbox|\[gmail\]|\[google mail\])?\.|-\d$", "", name)  # Thunderbird writes "Sent-1".
    return next((role for role in FolderRole if name in known_names(role)), None)


def is_discarded(folder: str) -> bool:
    """Whether it holds junk or trash."""
    return folder_role(folder) in (FolderRole.JUNK, FolderRole.TRASH)
