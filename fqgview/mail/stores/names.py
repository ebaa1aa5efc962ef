"""The names that mail programs give their own folders, in many languages."""

import re
from enum import StrEnum, auto
from functools import cache, lru_cache

from fqgview.mail.phrases import mail_words

# As in "INBOX.Junk", "Sent.mbox", "sent-mail-2019" and Thunderbird's "Sent-1".
_ADDITIONS = re.compile(r"^(?:inbox|\[gmail\]|\[google mail\])?\.|\.mbox$|-\d$|[-_ .](?:19|20)\d\d$")


class FolderRole(StrEnum):
    """What a mail program keeps in a folder of its own."""

    DRAFTS = auto()
    SENT = auto()
    JUNK = auto()
    TRASH = auto()


@lru_cache(maxsize=256)
def folder_role(folder: str) -> FolderRole | None:
    """JUNK for "Mail/Spam" or "INBOX.Junk". A folder that lies in the trash is trash."""
    parent, name = ["", *folder.lower().split("/")][-2:]
    if _plain(parent) in _names(FolderRole.TRASH):
        return FolderRole.TRASH
    return next((role for role in FolderRole if _plain(name) in _names(role)), None)


def is_discarded(folder: str) -> bool:
    """Whether it holds junk or trash."""
    return folder_role(folder) in (FolderRole.JUNK, FolderRole.TRASH)


@cache
def _names(role: FolderRole) -> frozenset[str]:
    return frozenset(map(_plain, mail_words("folders", role)))


def _plain(name: str) -> str:
    return re.sub(r"[-_ ]", "", _ADDITIONS.sub("", name))
