"""The names that mail programs give their own folders, in many languages."""

import re
from enum import StrEnum, auto
from functools import lru_cache

from fqgview.mail.phrases import mail_words


class FolderRole(StrEnum):
    """What a mail program keeps in a folder of its own."""

    DRAFTS = auto()
    SENT = auto()
    JUNK = auto()
    TRASH = auto()


@lru_cache(maxsize=256)
def folder_role(folder: str) -> FolderRole | None:
    """JUNK for "Mail/Spam" or "INBOX.Junk". A folder that lies in the trash is trash."""
    parent, name = ["", *folder.lower().replace("_", " ").split("/")][-2:]
    if parent in mail_words("folders", FolderRole.TRASH):
        return FolderRole.TRASH
    name = re.sub(r"^(?:inbox|\[gmail\]|\[google mail\])?\.|-\d$", "", name)  # Thunderbird writes "Sent-1".
    return next((role for role in FolderRole if name in mail_words("folders", role)), None)


def is_discarded(folder: str) -> bool:
    """Whether it holds junk or trash."""
    return folder_role(folder) in (FolderRole.JUNK, FolderRole.TRASH)
