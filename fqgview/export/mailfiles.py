"""Messages as an mbox, and the patches among them that `git am` should get."""

import re
import time
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from fqgview.analysis.model import Analysis
from fqgview.mail.message import Attachment, Message
from fqgview.mail.people import is_address

_FROM_LINE = re.compile(rb"^(?=>*From )", re.MULTILINE)
# `git am` takes away no ">", so only a line that it would take for a separator gets one.
# That is one whose last colon is in a time with seconds, before a year.
_STAMPED_FROM_LINE = re.compile(
    rb"^(?=From .*\d.\d\d:\d\d[ \t]*\+?0*(?:9[1-9]|[1-9]\d\d)[^:\n]*$)", re.MULTILINE
)
_DIFF = re.compile(r"^(?:diff --git |--- .*\n\+\+\+ )", re.MULTILINE)


class MailFile(Enum):
    """What a file of saved mail holds."""

    MESSAGE = auto()
    MAILBOX = auto()
    PATCHES = auto()


class PatchMail(NamedTuple):
    """The patches to apply, in order, and the numbers of those that are not in the mail."""

    messages: list[Message]
    missing: list[int]


def mbox_entry(message: Message, source: bytes, *, for_git: bool) -> bytes:
    """In the mboxrd variant."""
    if source.partition(b"\n")[0].endswith(b"\r"):
        source = source.replace(b"\r\n", b"\n")
    address = message.sender.address if message.sender else ""
    sender = address if address.isascii() and is_address(address) else "MAILER-DAEMON"
    stamp = time.asctime(message.date.utctimetuple() if message.date else time.gmtime(0))
    escaped = (_STAMPED_FROM_LINE if for_git else _FROM_LINE).sub(b">", source)
    return f"From {sender} {stamp}\n".encode() + escaped.removesuffix(b"\n") + b"\n\n"


def latest_series(analysis: Analysis) -> PatchMail:
    """The newest version of each patch, without the cover letter and the reviews, at which git would stop."""
    if analysis.series is None:
        return PatchMail([], [])
    version, posts = analysis.series.latest, analysis.graph.posts
    messages = ((patch.number, posts[patch.post].message) for patch in version.patches)
    found = {number: message for number, message in messages if message and _has_diff(message)}
    return PatchMail(
        list(found.values()), [n for n in range(1, version.total + 1) if n not in found] if found else []
    )


def incomplete(messages: Sequence[Message]) -> list[Message]:
    """Those whose source lacks an attachment's content, because it is too large or lies in another file."""
    return [m for m in messages if any(file.size and not file.checksum for file in m.attachments)]


def _has_diff(message: Message) -> bool:
    return bool(_DIFF.search(message.body)) or any(map(_is_diff, message.attachments))


def _is_diff(file: Attachment) -> bool:
    return file.name.lower().endswith((".patch", ".diff")) or file.media_type.endswith(("patch", "diff"))
