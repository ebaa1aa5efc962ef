"""The migration from format 2, which waits until its mail is opened.

Its release read some time zones, such as "CET" and "+01:00", as UTC, and decoded some bodies differently.
Those messages have other names today.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import blake2b, sha256
from pathlib import Path
from typing import TYPE_CHECKING

from fqgview.mail.subjects import subject_key
from fqgview.userdata import tables
from fqgview.userdata.anchors import HEADER_NAME, lasting_name
from fqgview.userdata.model import Change, MarkKind, UserMark

if TYPE_CHECKING:
    from fqgview.library.index.records import Facts

UPGRADED = "upgraded"  # In the table `searched` of a store that began in an earlier format.


def is_due(database: sqlite3.Connection, roots: Sequence[Path]) -> bool:
    """Once for each set of open paths."""
    rows = database.execute("SELECT hash FROM searched WHERE hash IN (?, ?)", [UPGRADED, _hash(roots)])
    return [hash for (hash,) in rows] == [UPGRADED]


def rename_messages(database: sqlite3.Connection, roots: Sequence[Path], mail: Mapping[str, "Facts"]) -> None:
    """Gives today's names to the marks on the open `mail`, which comes by key."""
    marks = tables.select_marks(database, "1")
    flags = dict(map(tables.flag_of, database.execute(tables.FLAG_ROWS)))
    stored = {name for mark in marks for name in mark.messages} | {name for _, name in flags}
    names = _new_names(stored, mail)
    changed = {mark: new for mark in marks if (new := _renamed(mark, names)) != mark}
    copied = {(flag, names[name]): mark for (flag, name), mark in flags.items() if name in names}
    new_flags = {key: mark for key, mark in copied.items() if key not in flags}
    tables.write(database, Change(tuple(changed.values()), tuple(changed), new_flags))
    database.execute("REPLACE INTO searched VALUES (?)", [_hash(roots)])


def _new_names(stored: Iterable[str], mail: Mapping[str, "Facts"]) -> dict[str, str]:
    """For each stored name that no message has now, that of the one message with its headers."""
    present = set(map(lasting_name, mail))
    pairs = {
        (header, lasting_name(key))
        for key, facts in mail.items()
        for header in (key[:HEADER_NAME], _header_name_in_utc(facts))
    }
    bearers = Counter(header for header, _ in pairs)
    by_header = {header: name for header, name in pairs if bearers[header] == 1}
    return {old: new for old in set(stored) - present if (new := by_header.get(old[:HEADER_NAME]))}


def _header_name_in_utc(facts: "Facts") -> str:
    date = datetime.fromisoformat(facts.iso_date).replace(tzinfo=UTC).timestamp() if facts.iso_date else None
    label = (facts.message_id, date) if facts.message_id else (facts.sender, date, subject_key(facts.title))
    return sha256(repr((label,)).encode()).hexdigest()[:HEADER_NAME]


def _renamed(mark: UserMark, names: Mapping[str, str]) -> UserMark:
    def renamed(anchor: str) -> str:
        key, slash, rest = anchor.partition("/")
        return names.get(lasting_name(key), key) + slash + rest

    messages = {names.get(name, name) for name in mark.messages}
    if mark.kind is not MarkKind.POSITION:  # In another folder a message may still have the old name.
        messages.update(mark.messages)
    return replace(mark, messages=tuple(sorted(messages)), anchors=tuple(sorted(map(renamed, mark.anchors))))


def _hash(roots: Sequence[Path]) -> str:
    return blake2b(b"\0".join(map(bytes, roots)), digest_size=8).hexdigest()
