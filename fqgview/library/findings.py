"""Keeps what analysis has found out about each revision of a conversation.

The tables `findings`, `requests` and `recovered` hold what the list shows and a search asks about. `analyses`
holds whole results, such as a graph, so that nothing is worked out twice.
"""

import sqlite3
from collections.abc import Collection, Iterable, Mapping
from datetime import date
from zlib import crc32

from fqgview.library.connection import IndexConnection, repairing
from fqgview.library.index import graph_facts
from fqgview.library.index.findings import (
    PENDING_REQUESTS,
    drop,
    drop_outdated,
    drop_stale,
    has_many_outdated,
    is_stale,
)
from fqgview.library.index.storage import listed, transaction
from fqgview.library.model import RequestRow
from fqgview.library.results import CLOSE_READING, NewResults

_READ_CLOSELY = f"revision IN (SELECT revision FROM analyses WHERE kind = '{CLOSE_READING}')"
_REQUEST_COLUMNS = "person, is_own, text, sentence, deadline, due, message"


class FindingsStore(IndexConnection):
    """Results last as long as their conversation has the same messages, whichever paths are open."""

    @repairing
    def remember(self, results: Iterable[NewResults]) -> None:
        if results := [new for new in results if new.analyses or new.findings]:
            with transaction(connection := self._db):
                drop_stale(connection)
                for new in results:
                    _remember(connection, new)

    @repairing
    def analyses(self, revision: str) -> Mapping[str, bytes]:
        """By kind. One that is damaged is left out, and so is worked out again."""
        if is_stale(connection := self._db):
            return {}
        rows = connection.execute("SELECT kind, crc, data FROM analyses WHERE revision = ?", [revision])
        return {kind: data for kind, crc, data in rows if isinstance(data, bytes) and crc32(data) == crc}

    @repairing
    def requests(
        self, revisions: Iterable[str], me: Collection[str], done: Collection[str], is_own: bool
    ) -> dict[str, RequestRow]:
        """For each revision that has one, the pending request: the last with a deadline, or else the last."""
        rows = self._db.execute(
            f"""SELECT revision, {_REQUEST_COLUMNS} FROM {PENDING_REQUESTS}
            AND revision IN (SELECT value FROM json_each(:revisions)) AND is_own = :is_own
            ORDER BY deadline != '', sentence""",
            {"revisions": listed(revisions), "is_own": is_own, "me": listed(me), "done": listed(done)},
        )
        return {
            revision: RequestRow(
                person, is_own, text, sentence, deadline, due and date.fromisoformat(due), name
            )
            for revision, person, _, text, sentence, deadline, due, name in rows
        }

    @repairing
    def without_findings(self) -> list[str]:
        """The conversations, newest first, whose recovered messages are not known."""
        connection, rootset = self._rootset()
        rows = connection.execute(
            """SELECT id FROM conversations
            WHERE rootset = ? AND revision NOT IN (SELECT revision FROM findings)
            ORDER BY date DESC""",
            [rootset],
        )
        return [id for (id,) in rows]

    @repairing
    def drop_close_readings(self) -> None:
        """All of them, with what was worked out from them."""
        with transaction(connection := self._db):
            drop(connection, _READ_CLOSELY)

    @repairing
    def drop_stale_results(self) -> None:
        if is_stale(connection := self._db) or has_many_outdated(connection):
            with transaction(connection):
                drop_stale(connection)
                drop_outdated(connection)


def _remember(connection: sqlite3.Connection, new: NewResults) -> None:
    revision = new.revision
    if not connection.execute("SELECT 1 FROM conversations WHERE revision = ?", [revision]).fetchone():
        return  # Its mail has changed meanwhile, and may have been erased.
    close_reading = "SELECT 1 FROM analyses WHERE revision = ? AND kind = ?"
    if not new.is_read_closely and connection.execute(close_reading, [revision, CLOSE_READING]).fetchone():
        return  # It has been read closely meanwhile, and that counts for more.
    connection.executemany(
        "INSERT OR REPLACE INTO analyses VALUES (?, ?, ?, ?)",
        ((revision, kind, crc32(data), data) for kind, data in new.analyses.items()),
    )
    if new.graph:
        recovered = sum(post.recovered for post in new.graph.posts)
        adding = "INSERT OR IGNORE INTO findings (revision, recovered) VALUES (?, ?)"
        if connection.execute(adding, (revision, recovered)).rowcount:
            graph_facts.add(connection, new.graph, revision)
    if new.findings:
        connection.execute(
            "UPDATE findings SET headline = ?, status = ? WHERE revision = ?",
            (new.findings.headline, new.findings.status, revision),
        )
        connection.execute("DELETE FROM requests WHERE revision = ?", [revision])
        connection.executemany(
            f"INSERT OR IGNORE INTO requests (revision, {_REQUEST_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            ((revision, *_columns(request)) for request in new.findings.requests),
        )


def _columns(row: RequestRow) -> tuple[object, ...]:
    due = row.due and row.due.isoformat()
    return row.person, row.is_own, row.text, row.sentence, row.deadline, due, row.message
