"""Messages as an mbox, and the patches among them that `git am` should get."""

import re
import time
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from fqgview.analysis.model import Analysis, Patch
from fqgview.mail.message import Attachment, Message
from fqgview.mail.people import is_address

_FROM_LINE = re.compile(rb"^(?=>*From )", re.MULTILINE)
# `git am` takes away no ">", so only a line that it would take for a separator gets one.
# That is one whose last colon is in a time with seconds, before a year.
_STAMPED_FROM_LINE = re.compile(
    rb"^(?=From .*\d.\d\d:\d\d[ \t]*\+?0*(?:9[1-9]|[1-9]\d\d)[^:\n]*$)", re.MULTILINE
)
_VERSION = re.compile(r"\[[^\[\]]*?(?:\b|PATCH)v(\d{1,3})\b", re.IGNORECASE)
_DIFF = re.compile(r"^(?:diff --git |--- .*\n\+\+\+ )", re.MULTILINE)


class MailFile(Enum):
    """What a file of saved mail holds."""

    MESSAGE = auto()
    MAILBOX = auto()
    PATCHES = auto()


class Series(NamedTuple):
    """The patches to apply, in order, and the numbers of those that are not in the mail."""

    messages: list[Message]
    missing: list[int]


class _Posting(NamedTuple):
    """One version of one patch. They sort in the order in which they supersede each other."""

    version: int
    seconds: float
    post: int
    number: int
    total: int  # 0 for a patch that has no number.
    title: str
    message: Message


def mbox(messages: Iterable[tuple[Message, bytes]], *, for_git: bool = False) -> bytes:
    """In the mboxrd variant, from each message and its source."""
    escaped, parts = _STAMPED_FROM_LINE if for_git else _FROM_LINE, []
    for message, source in messages:
        if source.partition(b"\n")[0].endswith(b"\r"):
            source = source.replace(b"\r\n", b"\n")
        address = message.sender.address if message.sender else ""
        sender = address if address.isascii() and is_address(address) else "MAILER-DAEMON"
        stamp = time.asctime(message.date.utctimetuple() if message.date else time.gmtime(0))
        parts += [f"From {sender} {stamp}\n".encode(), escaped.sub(b">", source).removesuffix(b"\n"), b"\n\n"]
    return b"".join(parts)


def latest_series(analysis: Analysis) -> Series:
    """The newest version of each patch, without the cover letter and the reviews, at which git would stop."""
    candidates = (_posting(analysis, patch) for patch in analysis.discourse.patches)
    postings = sorted(filter(None, candidates))
    if not postings:
        return Series([], [])
    totals = {posting.title: posting for posting in postings if posting.total}
    # A patch that is sent again alone, under its old title, takes its old place.
    postings = [_in_place_of(posting, totals.get(posting.title)) for posting in postings]
    newest = max(postings, key=lambda posting: (posting.version, bool(posting.total), posting))
    if not newest.total:
        alone = {posting.title: posting.message for posting in postings if posting.version == newest.version}
        return Series(list(alone.values()), [])
    numbered = {posting.number: posting.message for posting in postings if posting.total == newest.total}
    missing = [number for number in range(1, newest.total + 1) if number not in numbered]
    return Series([numbered[number] for number in sorted(numbered)], missing)


def incomplete(messages: Sequence[Message]) -> list[Message]:
    """Those whose source lacks an attachment's content, because it is too large or lies in another file."""
    return [m for m in messages if any(file.size and not file.checksum for file in m.attachments)]


def _posting(analysis: Analysis, patch: Patch) -> _Posting | None:
    message = analysis.graph.posts[patch.post].message
    if not message or not (_DIFF.search(message.body) or any(map(_is_diff, message.attachments))):
        return None
    version = _VERSION.search(message.subject.removesuffix(patch.title))
    number, _, total = (patch.number or "0/0").partition("/")
    seconds = message.date.timestamp() if message.date else 0
    return _Posting(
        int(version[1]) if version else 1, seconds, patch.post, int(number), int(total), patch.title, message
    )


def _is_diff(file: Attachment) -> bool:
    return file.name.lower().endswith((".patch", ".diff")) or file.media_type.endswith(("patch", "diff"))


def _in_place_of(posting: _Posting, earlier: _Posting | None) -> _Posting:
    if posting.total or earlier is None or posting < earlier:
        return posting
    return posting._replace(number=earlier.number, total=earlier.total)
