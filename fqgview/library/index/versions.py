"""Keeps which patch series of a rootset is a version of which."""

import json
import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from fqgview.analysis.patches.mails import SentPatch, read_patch
from fqgview.analysis.patches.model import VersionPlace
from fqgview.analysis.patches.versions import find_versions
from fqgview.library.index.records import load_json
from fqgview.library.index.rootsets import mark_changed
from fqgview.library.index.storage import transaction
from fqgview.mail.message import Message

_SHOWN = """patches CROSS JOIN members ON rootset = :rootset AND members.mail = patches.mail
    WHERE shown = patches.mail"""
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def patch_record(message: Message) -> str | None:
    """What the table `patches` holds of a message, if it is a patch or a cover letter."""
    mail = read_patch(message)
    return json.dumps(mail) if mail else None


def link_versions(connection: sqlite3.Connection, rootset: int) -> None:
    """Bring the table `versions` up to date with the rootset's conversations."""
    values = {"rootset": rootset}
    with transaction(connection, writes=False):
        homes = dict(connection.execute(f"SELECT patches.mail, conversation FROM {_SHOWN}", values))
        stored = set(connection.execute("SELECT * FROM versions WHERE rootset = :rootset", values))
        if homes == {mail: conversation for _, mail, conversation, *_ in stored}:
            return
        records = connection.execute(f"SELECT patches.mail, record FROM {_SHOWN}", values)
        mails = {mail: SentPatch(*load_json(record)) for mail, record in records}
    rows = {(rootset, *row) for row in _rows(mails, homes)}  # Others may write meanwhile.
    with transaction(connection):
        connection.executemany(
            "DELETE FROM versions WHERE rootset = ? AND mail = ?", (row[:2] for row in stored - rows)
        )
        connection.executemany("REPLACE INTO versions VALUES (?, ?, ?, ?, ?, ?)", sorted(rows - stored))
        mark_changed(connection, rootset)


def _rows(mails: dict[int, SentPatch], homes: dict[int, int]) -> Iterator[tuple[int, int, int, int, bool]]:
    """A conversation is superseded if it opens with a version, and has no part of the latest."""
    for series in find_versions(mails):
        current = {homes[mail] for mail in series[-1].mails}
        for sending in series:
            for mail in sending.mails:
                opens = homes[mail] == mail  # A conversation has the number of its first mail.
                yield mail, homes[mail], sending.first, series[0].first, opens and mail not in current


def versions_of(connection: sqlite3.Connection, rootset: int, id: str, key: str) -> list[VersionPlace]:
    """All versions of the series to which this message of this conversation belongs, oldest first.

    One that is spread over several conversations is placed in this one, if it can be.
    """
    rows = connection.execute(
        """SELECT sending, record, id, key FROM versions
        CROSS JOIN patches USING (mail) CROSS JOIN members USING (rootset, mail)
        CROSS JOIN conversations ON conversations.rootset = :rootset AND number = members.conversation
        WHERE versions.rootset = :rootset AND series = (
            SELECT series FROM conversations INDEXED BY conversations_by_id
            CROSS JOIN members INDEXED BY members_by_conversation
            ON members.conversation = number AND members.rootset = :rootset CROSS JOIN versions
            ON versions.rootset = :rootset AND versions.mail = members.mail
            WHERE id = :id AND conversations.rootset = :rootset AND key = :key
        ) AND (mail = sending OR (id, key) = (:id, :key))
        ORDER BY mail != sending, members.date, key""",
        {"rootset": rootset, "id": id, "key": key},
    )
    places = {sending: _place(SentPatch(*load_json(record)), *place) for sending, record, *place in rows}
    return list(places.values())


def _place(mail: SentPatch, conversation: str, key: str) -> VersionPlace:
    date = _EPOCH + timedelta(seconds=mail.seconds) if mail.seconds else None
    name = "RFC" if mail.is_rfc and mail.version == 1 else f"v{mail.version}"
    return VersionPlace(name, date, mail.title, conversation, key)
