"""How a message is kept in the index. Conversations open from there, so changing mail cannot mix them up."""

import hashlib
import json
import pickle
import re
import sqlite3
from dataclasses import replace
from typing import Any, NamedTuple
from zlib import crc32

from fqgview.errors import Problem
from fqgview.library.index.storage import DamagedIndexError
from fqgview.mail.message import Message
from fqgview.text.words import CJK

_CJK_CHARACTER = re.compile(f"[{CJK}]")
_SEPARATOR = "\u200b"  # Splits words for SQLite, and decoding has removed it from every body.


class Facts(NamedTuple):
    """What threading and the list need to know."""

    message_id: str | None
    references: list[str]
    thread_keys: list[str]
    date: float | None
    iso_date: str | None
    sender: str  # The address, or failing that the name.
    sender_label: str
    recipients: list[str]
    title: str
    subject_key: str
    is_reply: bool
    has_attachment: bool
    size: int
    digest: str  # Of the recipients and the text.


class Record(NamedTuple):
    facts: str
    details: str
    seal: int
    texts: tuple[str, str, str, str]
    own_sketch: bytes
    quoted_sketch: bytes | None  # None until threading needs it.


def checksum(data: bytes) -> bytes:
    return hashlib.sha1(data, usedforsecurity=False).digest()


def searchable(text: str) -> str:
    """Chinese and Japanese have no spaces, so each character is made a word."""
    return text if text.isascii() else _CJK_CHARACTER.sub(rf"{_SEPARATOR}\g<0>{_SEPARATOR}", text)


def seal(details: str, body: str) -> int:
    return crc32(body.encode(), crc32(details.encode()))


def details_of(message: Message) -> str:
    return pickle.dumps(replace(message, body="")).hex()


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


def load_message(connection: sqlite3.Connection, mail: int) -> Message:
    row = connection.execute(
        "SELECT facts, details, seal, body FROM mails JOIN texts ON texts.rowid = id WHERE id = ?", (mail,)
    ).fetchone()
    if (
        row is None
        or not all(isinstance(row[i], str) for i in (0, 1, 3))
        or seal(row[0] + row[1], row[3]) != row[2]
    ):
        raise DamagedIndexError
    message: Message = pickle.loads(bytes.fromhex(row[1]))
    return replace(message, body=row[3].replace(_SEPARATOR, ""))
