"""Looks up the mail client's flags on the messages that the user marks."""

import sqlite3
from collections.abc import Iterable
from datetime import datetime

from fqgview.library.index.storage import listed
from fqgview.library.model import Flag

# The part of a member's key under which marks are stored.
LASTING_NAME = "substr(key, 1, instr(key || '-', '-') - 1)"


def flags_in(
    connection: sqlite3.Connection, rootset: int, flag: Flag, ids: Iterable[str], before: datetime | None
) -> dict[str, bool]:
    """By key, the mail client's flag on each message of these conversations, or on each that is so old."""
    rows = connection.execute(
        f"""SELECT members.key, {flag} FROM json_each(?1)
        CROSS JOIN conversations AS c INDEXED BY conversations_by_id ON c.id = value AND c.rootset = ?2
        CROSS JOIN members INDEXED BY members_by_conversation
        ON conversation = number AND members.rootset = ?2
        WHERE ?3 IS NULL OR members.date < ?3""",
        [listed(ids), rootset, before and before.timestamp()],
    )
    return {key: bool(is_set) for key, is_set in rows}
