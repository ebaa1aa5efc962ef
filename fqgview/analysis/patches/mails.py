"""Reads what one message says of itself as a patch or a cover letter."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from fqgview.mail.message import Message, Person
from fqgview.mail.subjects import has_reply_prefix

_TAG = re.compile(r"\[[^\[\]]*\]")
_LEADING_TAGS = re.compile(rf"(?:\s*{_TAG.pattern})+\s*")
_PATCH = re.compile(r"(?<![a-z])PATCH(?:v\d|\b)", re.IGNORECASE)
_RFC = re.compile(r"\bRFC", re.IGNORECASE)
_NUMBER = re.compile(r"(?<![\d.])(\d{1,4})/(\d{1,4})\b")
_VERSION = re.compile(r"(?:\b|PATCH|RFC)v(\d{1,3})\b(?!\.\d)", re.IGNORECASE)
_VERSION_AT_THE_END = re.compile(r"\s[(\[]?(?:v|ver #)(\d{1,3})[)\]]?$", re.IGNORECASE)
_RELEASE = re.compile(r"(?<!for[- ])(?<!for[- ]v)\b\d+\.\d+", re.IGNORECASE)
_CHANGED_FILE = re.compile(r"\n\+\+\+ (?:[^/\s]*/)?(\S+)")
_FILE_STATISTIC = re.compile(r"\n (\S+) +\| +\d")
_CHANGE_ID = re.compile(r"\n[Cc]hange-[Ii]d: *(\S+)")
_LINKED_ID = re.compile(r"/([^\s/@]{4,200}(?:@|%40)[\w.-]*\w)")
_QUOTED_LINE = re.compile(r"^[ \t]*>.*\n?", re.MULTILINE)
_MOST_LISTED = 50


class SentPatch(NamedTuple):
    """A patch or a cover letter. It is stored as JSON."""

    message_id: str
    parent_id: str
    cited_ids: list[str]  # Of the messages that it stands under, or whose archived copies it links to.
    name: str  # The sender's.
    address: str
    seconds: float
    version: int
    is_rfc: bool
    number: int  # 0 for a cover letter.
    total: int
    title: str
    release: str  # "6.12" for a backport, which is no version of the patch for another release.
    files: list[str]  # Each with its nearest folder only, since diffstats cut paths short.
    change_id: str

    @property
    def sender(self) -> Person:
        return Person(self.name, self.address)


def has_patch_tag(subject: str) -> bool:
    """Whether it is the subject of a patch, or of a reply to one."""
    return any(map(_PATCH.search, _TAG.findall(subject)))


def read_patch(message: Message) -> SentPatch | None:
    """None for any other message, such as a reply."""
    subject, body = message.subject, message.body
    found = _LEADING_TAGS.match(subject)
    tags = found[0] if found else ""
    counted, version = _NUMBER.search(tags), _VERSION.search(tags)
    number, total = (int(counted[1]), int(counted[2])) if counted else (1, 1)
    is_cover = number == 0
    # Without the usual tag it takes a diff, and some sign that this is more than an illustration.
    is_offered = counted or version or _RFC.search(tags) or (not message.references and "-off-by:" in body)
    if not (_PATCH.search(tags) or is_cover or (is_offered and "\n+++ " in body)):
        return None
    if has_reply_prefix(subject):
        return None
    if not counted and "\n+++ " not in body and _FILE_STATISTIC.search(body):
        number, is_cover = 0, True
    title, description = subject.removeprefix(tags), body.partition("\n+++ ")[0]
    if not version and (version := _VERSION_AT_THE_END.search(title)):
        title = title[: version.start()]
    paths = (_FILE_STATISTIC if is_cover else _CHANGED_FILE).findall(body)
    release, change_id = _RELEASE.search(tags), _CHANGE_ID.search(body)
    sender, references = message.sender or Person("", ""), message.references
    cited = [*references[:1], *references[-1:], *map(unquote, _LINKED_ID.findall(description))]
    return SentPatch(
        message_id=message.message_id or "",
        parent_id=references[-1] if references else "",
        cited_ids=list(dict.fromkeys(cited))[:_MOST_LISTED],
        name=sender.name,
        address=sender.address.lower(),
        seconds=message.date.timestamp() if message.date else 0,
        version=int(version[1]) if version else 1,
        is_rfc=bool(_RFC.search(tags)),
        number=number,
        total=total,
        title=title,
        release=release[0] if release else "",
        files=list(dict.fromkeys("/".join(path.split("/")[-2:]) for path in paths))[:_MOST_LISTED],
        change_id=change_id[1] if change_id else "",
    )


def own_text(reply: Message) -> str:
    """The body without its quoted lines and its signature."""
    return _QUOTED_LINE.sub("", reply.body).partition("\n-- \n")[0]
