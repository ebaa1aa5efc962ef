"""Reads what one message says of itself as a patch or a cover letter."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from fqgview.mail.message import Message
from fqgview.mail.subjects import has_reply_prefix

_TAGS = re.compile(r"(?:\s*\[[^\[\]]*\])*\s*")
_PATCH_TAG = re.compile(r"(?<![a-z])PATCH(?:v\d|\b)", re.IGNORECASE)
_NUMBER = re.compile(r"(?<![\d.])(\d{1,4})/(\d{1,4})\b")
_VERSION = re.compile(r"(?:\b|PATCH)v(\d{1,3})\b(?!\.\d+)", re.IGNORECASE)
_RELEASE = re.compile(r"\d+\.\d+")
_FILE = re.compile(r"^(?:diff --git \S+ |--- .*\n\+\+\+ )(?:[^/\s]*/)?(\S+)", re.MULTILINE)
_CHANGE_ID = re.compile(r"^change-id: *(\S+)", re.IGNORECASE | re.MULTILINE)
_LINKED_ID = re.compile(r"https?://\S*/([^\s/]+(?:@|%40)[^\s/>)\]#]*\w)")
_MOST_FILES = 50


class PatchMail(NamedTuple):
    """A patch or a cover letter. It is stored as JSON."""

    message_id: str
    parent_id: str
    address: str  # The sender's, in lower case.
    name: str
    seconds: float
    version: int
    number: int  # 0 for a cover letter.
    total: int
    title: str
    release: str  # "6.12" for a backport, which is no version of the patch for another release.
    files: list[str]
    change_id: str
    linked_ids: list[str]  # Of the messages whose archived copies it links to.


def has_patch_tag(subject: str) -> bool:
    """Whether it is the subject of a patch, or of a reply to one."""
    return any(map(_PATCH_TAG.search, re.findall(r"\[[^\[\]]*\]", subject)))


def read_patch(message: Message) -> PatchMail | None:
    """None for any other message, such as a reply."""
    tags = _TAGS.match(message.subject)[0]  # type: ignore[index]
    is_tagged = bool(_PATCH_TAG.search(tags))
    if not (tags or "\ndiff --git " in message.body) or has_reply_prefix(message.subject):
        return None
    files = list(dict.fromkeys(_FILE.findall(message.body)))
    counted = _NUMBER.search(tags)
    number, total = (int(counted[1]), int(counted[2])) if counted else (1, 1)
    if not (is_tagged or files or number == 0):
        return None
    version, release = _VERSION.search(tags), _RELEASE.search(tags)
    change_id = _CHANGE_ID.search(message.body)
    return PatchMail(
        message_id=message.message_id or "",
        parent_id=message.references[-1] if message.references else "",
        address=message.sender.address.lower() if message.sender else "",
        name=message.sender.name if message.sender else "",
        seconds=message.date.timestamp() if message.date else 0,
        version=int(version[1]) if version else 1,
        number=number,
        total=total,
        title=message.subject.removeprefix(tags),
        release=release[0] if release else "",
        files=files[:_MOST_FILES],
        change_id=change_id[1] if change_id else "",
        linked_ids=[unquote(id) for id in _LINKED_ID.findall(message.body)],
    )
