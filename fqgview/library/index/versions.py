"""Keeps which patch series of a view is a version of which."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection
from datetime import UTC, datetime

from fqgview.analysis.patches.mails import PatchMail, read_patch
from fqgview.analysis.patches.model import VersionPlace
from fqgview.analysis.patches.versions import Sending, previous_versions, sendings
from fqgview.library.index.records import load_json
from fqgview.mail.message import Message


def patch_record(message: Message) -> str | None:
    """What the table `patches` holds of a message, if it is a patch or a cover letter."""
    mail = read_patch(message)
    return json.dumps(mail) if mail else None


def link_versions(connection: sqlite3.Connection, view: int, changed: Collection[int]) -> None:
    """Bring the table `versions` up to date, after the conversations of these mails were rewritten."""
    if not changed:
        return
    by_conversation: dict[int, dict[int, PatchMail]] = defaultdict(dict)
    for mail, conversation, record in connection.execute(
        """SELECT patches.mail, conversation, record FROM patches CROSS JOIN members
        ON view = ? AND members.mail = patches.mail WHERE shown = patches.mail""",
        [view],
    ):
        by_conversation[conversation][mail] = PatchMail(*load_json(record))
    home: dict[Sending, int] = {
        sending: number for number, mails in by_conversation.items() for sending in sendings(mails)
    }
    previous = previous_versions(list(home))
    replaced = {earlier for later, earlier in previous.items() if home[earlier] != home[later]}
    connection.execute("DELETE FROM versions WHERE view = ?", [view])
    connection.executemany(
        "INSERT INTO versions VALUES (?, ?, ?, ?, ?)",
        (
            (view, each.first, number, previous[each].first if each in previous else None, each in replaced)
            for each, number in home.items()
        ),
    )


def versions_of(connection: sqlite3.Connection, view: int, id: str, key: str) -> list[VersionPlace]:
    """The version that opens with this message of this conversation, and all before and after it."""
    rows = connection.execute(
        """WITH RECURSIVE own AS (
            SELECT mail FROM conversations INDEXED BY conversations_by_id
            CROSS JOIN members INDEXED BY members_by_conversation
            ON conversation = number AND members.view = :view
            WHERE id = :id AND conversations.view = :view AND key = :key AND shown = mail
        ), before (mail) AS (
            SELECT mail FROM own
            UNION SELECT previous FROM before CROSS JOIN versions USING (mail) WHERE view = :view
        ), after (mail) AS (
            SELECT mail FROM own
            UNION SELECT versions.mail FROM after CROSS JOIN versions
            ON view = :view AND previous = after.mail
        )
        SELECT record, id, key FROM (SELECT mail FROM before UNION SELECT mail FROM after)
        CROSS JOIN patches USING (mail) CROSS JOIN members USING (mail)
        CROSS JOIN conversations ON conversations.view = :view AND number = conversation
        WHERE members.view = :view ORDER BY members.date""",
        {"view": view, "id": id, "key": key},
    )
    return [_place(PatchMail(*load_json(record)), *place) for record, *place in rows]


def _place(mail: PatchMail, conversation: str, key: str) -> VersionPlace:
    date = datetime.fromtimestamp(mail.seconds, UTC) if mail.seconds else None
    return VersionPlace(mail.version, date, mail.title, conversation, key)
