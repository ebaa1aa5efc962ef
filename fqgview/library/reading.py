"""Reads conversations, rows, problems and raw mail out of one view of the index."""

import os
import sqlite3
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from itertools import chain, islice
from pathlib import Path

from fqgview.analysis.model import Status
from fqgview.errors import Problem, UnreadableError
from fqgview.library.index.records import checksum, load_json, load_message, storable
from fqgview.library.index.storage import DamagedIndexError, listed, state, transaction
from fqgview.library.model import Conversation, ConversationRow
from fqgview.library.piped import is_piped
from fqgview.library.threading.fingerprints import id_hash
from fqgview.library.threading.members import KEPT
from fqgview.mail.message import Message
from fqgview.mail.source import RawMail

_KEYS_IN_ROW = 3
_ITS_CONVERSATION = "conversations ON conversations.view = members.view AND number = conversation"


def rows(connection: sqlite3.Connection, view: int, ids: Iterable[str]) -> list[ConversationRow]:
    """In the order of the ids, without those that are no longer there."""
    found = []
    for id, revision, text, recovered, headline, status in connection.execute(
        """SELECT c.id, revision, row, recovered, headline, status FROM json_each(?)
        CROSS JOIN conversations AS c INDEXED BY conversations_by_id ON c.id = value AND view = ?
        LEFT JOIN findings USING (revision)""",
        [listed(ids), view],
    ):
        subject, people, date, keys, unread, has_attachment = load_json(text)
        date = datetime.fromisoformat(date) if date else None
        facts = subject, tuple(people), date, tuple(keys), tuple(unread), has_attachment
        found.append(ConversationRow(id, revision, *facts, recovered, headline, status and Status(status)))
    return found


def conversation(connection: sqlite3.Connection, view: int, id: str) -> Conversation:
    with transaction(connection, writes=False):
        row = connection.execute(
            """SELECT number, revision, row FROM conversations INDEXED BY conversations_by_id
            WHERE id = ? AND view = ?""",
            [id, view],
        ).fetchone()
        if row is None:
            raise UnreadableError("this conversation is no longer in the mail")
        shown: dict[str, tuple[int, bool]] = {}
        sources: dict[str, set[str]] = {}
        kept: set[str] = set()
        for mail, key, is_read, flags, path in connection.execute(
            """SELECT shown, key, members.read, flags,
                (SELECT path FROM covered WHERE file = copies.file AND view = ?2)
            FROM members INDEXED BY members_by_conversation LEFT JOIN copies USING (mail)
            WHERE conversation = ?1 AND view = ?2""",
            [row[0], view],
        ):
            shown[key] = mail, bool(is_read)
            if flags & KEPT:
                kept.add(key)
            sources.setdefault(key, set()).update([_shown_path(path)] if path else [])
        keys = load_json(row[2])[_KEYS_IN_ROW]
        if shown.keys() != set(keys):
            raise DamagedIndexError
        messages = []
        for key in keys:
            mail, is_read = shown[key]
            message, files = load_message(connection, mail), tuple(sorted(sources[key]))
            messages.append(replace(message, key=key, read=is_read, sources=files))
        return Conversation(id, row[1], tuple(messages))


def problems(connection: sqlite3.Connection, view: int) -> list[Problem]:
    stored = [text for (text,) in connection.execute("SELECT problems FROM views WHERE id = ?", [view])]
    stored.append(state(connection, "plugin problems", "[]"))
    found = connection.execute(
        """SELECT path, place, reason FROM problems CROSS JOIN covered USING (file) WHERE view = ?1
        UNION SELECT path, iif(
            EXISTS (SELECT 1 FROM copies AS other WHERE file = copies.file AND mail != copies.mail),
            'message ' || (position + 1), ''
        ), reason FROM flaws CROSS JOIN copies USING (mail) CROSS JOIN covered USING (file)
        WHERE view = ?1""",
        [view],
    )
    return [Problem(*pair) for text in stored for pair in load_json(text)] + [
        Problem(f"{_shown_path(path)}, {place}".rstrip(", "), reason) for path, place, reason in found
    ]


def find_message(connection: sqlite3.Connection, view: int, message_id: str) -> str | None:
    wanted = message_id.strip().removeprefix("mid:").removeprefix("id:").strip("<>")
    row = connection.execute(
        f"""SELECT id FROM fingerprints CROSS JOIN members USING (mail) CROSS JOIN {_ITS_CONVERSATION}
        WHERE fingerprint = ? AND members.view = ? ORDER BY members.date DESC, id""",
        [id_hash(wanted), view],
    ).fetchone()
    return row[0] if row else None


def find_keys(connection: sqlite3.Connection, view: int, keys: Iterable[str]) -> str | None:
    row = connection.execute(
        f"""SELECT id FROM members CROSS JOIN {_ITS_CONVERSATION}
        WHERE members.view = ? AND key IN (SELECT value FROM json_each(?))
        ORDER BY conversations.date DESC""",
        [view, listed(keys)],
    ).fetchone()
    return row[0] if row else None


def raw(connection: sqlite3.Connection, view: int, message: Message) -> bytes:
    """Looked for at its offset first, and then in all of its file. It is known by its checksum."""
    from fqgview.mail.stores.reader import StoreReader

    reader = StoreReader()
    for path, start, mark in connection.execute(
        """SELECT path, start, checksum FROM members CROSS JOIN mails ON mails.id = members.mail
        CROSS JOIN copies USING (mail) CROSS JOIN covered USING (file, view)
        WHERE members.view = ? AND key = ? AND shown = members.mail ORDER BY start IS NULL""",
        [view, message.key],
    ).fetchall():
        file = Path(os.fsdecode(path))
        for item in chain(islice(reader.read(file, start=start), 1) if start else (), reader.read(file)):
            if isinstance(item, RawMail) and checksum(item.data) == mark:
                return item.data
    raise UnreadableError("the message has been moved, changed or deleted since it was indexed")


def _shown_path(path: bytes) -> str:
    name = os.fsdecode(path)
    return "-" if name.endswith("standard input") and is_piped(Path(name)) else storable(name)
