"""Reads conversations, rows, problems and raw mail out of one rootset of the index."""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from fqgview.analysis.model import Status
from fqgview.errors import Problem, UnreadableError
from fqgview.library.connection import IndexConnection, repairing
from fqgview.library.index.folders import folder_labels, folder_names
from fqgview.library.index.records import checksum, load_json, load_message, storable
from fqgview.library.index.storage import DamagedIndexError, listed, state, transaction
from fqgview.library.model import Conversation, ConversationRow, Extras
from fqgview.library.piped import is_piped
from fqgview.library.threading.fingerprints import id_hash
from fqgview.mail.message import Message
from fqgview.mail.source import RawMail

_KEYS_IN_ROW = 3
_ITS_CONVERSATION = "conversations ON conversations.rootset = members.rootset AND number = conversation"


class _Copy(NamedTuple):
    """One of the places where a message lies."""

    shown: int  # The mail that stands for the message.
    is_read: int
    path: bytes | None  # None if the rootset does not hold it.
    folder: str
    is_discarded: int


class StoredMail(IndexConnection):
    """Looks conversations and messages up in the rootset."""

    @repairing
    def rows(self, ids: Iterable[str]) -> list[ConversationRow]:
        """In the order of the ids, without those that are no longer there."""
        connection, rootset = self._rootset()
        found = []
        for id, revision, text, recovered, headline, status in connection.execute(
            """SELECT c.id, revision, row, recovered, headline, status FROM json_each(?)
            CROSS JOIN conversations AS c INDEXED BY conversations_by_id ON c.id = value AND rootset = ?
            LEFT JOIN findings USING (revision)""",
            [listed(ids), rootset],
        ):
            subject, people, date, keys, unread, has_attachment = load_json(text)
            date = datetime.fromisoformat(date) if date else None
            facts = subject, tuple(people), date, tuple(keys), tuple(unread), has_attachment
            found.append(
                ConversationRow(id, revision, *facts, recovered, headline, status and Status(status))
            )
        return found

    @repairing
    def conversation(self, id: str) -> Conversation:
        connection, rootset = self._rootset()
        with transaction(connection, writes=False):
            row = connection.execute(
                """SELECT number, revision, row FROM conversations INDEXED BY conversations_by_id
                WHERE id = ? AND rootset = ?""",
                [id, rootset],
            ).fetchone()
            if row is None:
                raise UnreadableError("this conversation is no longer in the mail")
            copies: dict[str, list[_Copy]] = defaultdict(list)
            for key, *copy in connection.execute(
                """SELECT key, shown, members.read,
                    (SELECT path FROM covered WHERE file = copies.file AND rootset = ?2),
                    name, discarded
                FROM members INDEXED BY members_by_conversation LEFT JOIN copies USING (mail)
                LEFT JOIN folders ON folders.id = folder
                WHERE conversation = ?1 AND rootset = ?2""",
                [row[0], rootset],
            ):
                copies[key].append(_Copy(*copy))
            keys = load_json(row[2])[_KEYS_IN_ROW]
            if copies.keys() != set(keys):
                raise DamagedIndexError
            messages = tuple(_message(connection, key, copies[key]) for key in keys)
            extras = {message.key: _extras(connection, message, copies[message.key]) for message in messages}
            return Conversation(id, row[1], messages, extras)

    @repairing
    def find_message(self, message_id: str) -> str | None:
        """The id of the conversation that holds the message."""
        connection, rootset = self._rootset()
        wanted = message_id.strip().removeprefix("mid:").removeprefix("id:").strip("<>")
        row = connection.execute(
            f"""SELECT id FROM fingerprints CROSS JOIN members USING (mail) CROSS JOIN {_ITS_CONVERSATION}
            WHERE fingerprint = ? AND members.rootset = ? ORDER BY members.date DESC, id""",
            [id_hash(wanted), rootset],
        ).fetchone()
        return row[0] if row else None

    @repairing
    def find_keys(self, keys: Iterable[str]) -> str | None:
        """The id of the newest conversation that holds any of these messages."""
        connection, rootset = self._rootset()
        row = connection.execute(
            f"""SELECT id FROM members INDEXED BY members_by_key CROSS JOIN {_ITS_CONVERSATION}
            WHERE members.rootset = ? AND key IN (SELECT value FROM json_each(?))
            ORDER BY conversations.date DESC""",
            [rootset, listed(keys)],
        ).fetchone()
        return row[0] if row else None

    @repairing
    def raw(self, message: Message) -> bytes:
        """The message's bytes, known by their checksum: at their offset, or else anywhere in their file."""
        from fqgview.mail.stores.reader import StoreReader

        connection, rootset = self._rootset()
        reader = StoreReader()
        for path, start, mark in connection.execute(
            """SELECT path, start, checksum FROM members INDEXED BY members_by_key
            CROSS JOIN mails ON mails.id = members.mail
            CROSS JOIN copies USING (mail) CROSS JOIN covered USING (file, rootset)
            WHERE members.rootset = ? AND key = ? AND shown = members.mail ORDER BY start IS NULL""",
            [rootset, message.key],
        ).fetchall():
            file = Path(os.fsdecode(path))
            for item in chain(islice(reader.read(file, start=start), 1) if start else (), reader.read(file)):
                if isinstance(item, RawMail) and checksum(item.data) == mark:
                    return item.data
        raise UnreadableError("the message has been moved, changed or deleted since it was indexed")

    @repairing
    def unread_files(self) -> tuple[int, int]:
        """How many attachments are still to be read for search, and how many could not be read whole."""
        connection, rootset = self._rootset()
        counting = "SELECT count(*) FROM attached CROSS JOIN members USING (mail) WHERE rootset = ? AND"
        (waiting,) = connection.execute(f"{counting} text IS NULL", [rootset]).fetchone()
        (flawed,) = connection.execute(f"{counting} flaw != ''", [rootset]).fetchone()
        return waiting, flawed

    @repairing
    def problems(self) -> list[Problem]:
        """Everything that could not be read."""
        connection, rootset = self._rootset()
        stored = [
            text for (text,) in connection.execute("SELECT problems FROM rootsets WHERE id = ?", [rootset])
        ]
        stored.append(state(connection, "plugin problems", "[]"))
        found = connection.execute(
            """SELECT path, place, reason FROM problems CROSS JOIN covered USING (file) WHERE rootset = ?1
            UNION SELECT path, iif(
                EXISTS (SELECT 1 FROM copies AS other WHERE file = copies.file AND mail != copies.mail),
                'message ' || (position + 1), ''
            ), reason FROM flaws CROSS JOIN copies USING (mail) CROSS JOIN covered USING (file)
            WHERE rootset = ?1""",
            [rootset],
        )
        return [Problem(*pair) for text in stored for pair in load_json(text)] + [
            Problem(f"{_shown_path(path)}, {place}".rstrip(", "), reason) for path, place, reason in found
        ]

    @repairing
    def folders(self) -> list[str]:
        return sorted(set(folder_labels(*self._rootset()).values()))

    @repairing
    def folder_names(self) -> list[str]:
        """With their whole paths."""
        return list(folder_names(*self._rootset()).values())

    @repairing
    def counts(self) -> tuple[int, int]:
        """How many messages and conversations there are."""
        connection, rootset = self._rootset()
        row = connection.execute(
            "SELECT total(size), count(*) FROM conversations WHERE rootset = ?", [rootset]
        )
        messages, conversations = row.fetchone()
        return int(messages), conversations


def _message(connection: sqlite3.Connection, key: str, copies: list[_Copy]) -> Message:
    return replace(
        load_message(connection, copies[0].shown),
        key=key,
        read=bool(copies[0].is_read),
        sources=tuple(sorted({_shown_path(copy.path) for copy in copies if copy.path})),
        discarded=all(copy.is_discarded for copy in copies if copy.path),
    )


def _extras(connection: sqlite3.Connection, message: Message, copies: list[_Copy]) -> Extras:
    reading = "SELECT name, text FROM attached WHERE mail = ? AND text != '' ORDER BY number"
    texts = connection.execute(reading, [copies[0].shown]).fetchall() if message.attachments else []
    return Extras(frozenset(copy.folder for copy in copies if copy.path), tuple(texts))


def _shown_path(path: bytes) -> str:
    name = os.fsdecode(path)
    return "-" if name.endswith("standard input") and is_piped(Path(name)) else storable(name)
