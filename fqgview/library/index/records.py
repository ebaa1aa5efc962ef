"""How a message is kept in the index. Conversations open from there, so changing mail cannot mix them up."""

import hashlib
import io
import json
import pickle
import re
import sqlite3
from collections.abc import Callable, Iterable
from datetime import timezone
from operator import attrgetter
from typing import Any, NamedTuple
from zlib import crc32

from fqgview.errors import Problem
from fqgview.library.index.schema import STORED_CLASSES
from fqgview.library.index.storage import DamagedIndexError
from fqgview.mail.message import Message
from fqgview.mail.source import header_of

# What clients write into a message as it is read, starred or filed.
_STATE_HEADER = re.compile(rb"\n(?:Status|X-(?:Status|Mozilla-(?:Status2?|Keys)|Keywords|Gmail-Labels)):.*")


class Facts(NamedTuple):
    """What threading and the list need to know of a mail. The numbers are fingerprints."""

    key: str
    message_id: str | None
    date: float | None
    iso_date: str | None
    sender: str  # The address, or failing that the name.
    sender_label: str
    recipients: list[str]
    list_name: str  # Its List-Id or, in an archive that has none, the tag in its subject.
    title: str
    subject: str  # Its words, without prefixes and tags. Empty for "(no subject)".
    is_reply: bool  # By its subject.
    is_patch: bool
    is_automatic: bool
    is_bulk: bool
    may_quote: bool
    attachments: list[tuple[str, int]]  # Names with checksums.
    size: int
    content_hash: str  # Of the recipients, the attachments and the text.
    id_hash: int | None
    copy_hash: int
    subject_hash: int | None
    references: list[int]  # The id fingerprints of its ancestors, the parent last.
    malformed_references: list[int]
    sure_threads: list[int]  # Gmail's thread, and the event of an invitation.
    outlook_threads: list[int]
    openings: list[int]  # Of its paragraphs.


def checksum(data: bytes) -> bytes:
    """Tells a mail by its bytes. Its flags are left out, so that changing one does not make it new mail."""
    header = header_of(data)
    hashed = hashlib.sha1(_STATE_HEADER.sub(b"", header), usedforsecurity=False)
    hashed.update(memoryview(data)[len(header) - 1 :])
    return hashed.digest()[:16]


def _by_fields(kind: Any) -> Callable[[Any], Any]:
    """Pickles a dataclass as a call of its constructor, several times as fast as it would pickle itself."""
    fields = attrgetter(*kind.__slots__)
    return lambda value: (kind, fields(value))


_REDUCERS: dict[type, Any] = {kind: _by_fields(kind) for kind in STORED_CLASSES}
_REDUCERS[timezone] = lambda zone: (timezone, (zone.utcoffset(None),))


def packed(value: object, also: Iterable[type] = ()) -> tuple[bytes, int]:
    """The value as bytes, and their CRC. `also` names more dataclasses with slots that it holds."""
    pickler = pickle.Pickler(stream := io.BytesIO(), 5)
    pickler.dispatch_table = _REDUCERS | {kind: _by_fields(kind) for kind in also}
    pickler.dump(value)
    return (data := stream.getvalue()), crc32(data)


def _unpacked(data: object, crc: int) -> Any:
    if not isinstance(data, bytes) or crc32(data) != crc:
        raise DamagedIndexError
    return pickle.loads(data)


def load_facts(data: bytes, crc: int) -> Facts:
    return Facts._make(_unpacked(data, crc))


def load_message(connection: sqlite3.Connection, mail: int) -> Message:
    row = connection.execute("SELECT message, crc FROM messages WHERE mail = ?", [mail]).fetchone()
    message: Message = _unpacked(*(row or (None, 0)))
    return message


def storable(text: str) -> str:
    """File names need not be valid UTF-8."""
    return text.encode(errors="replace").decode()


def encode_problems(problems: list[Problem]) -> str:
    return json.dumps([(storable(problem.where), problem.reason) for problem in problems])


def load_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (TypeError, ValueError) as error:
        raise DamagedIndexError from error
