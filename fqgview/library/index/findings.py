"""Keeps what analysis has found out about each revision of a conversation.

The tables `findings`, `requests` and `recovered` hold what the list shows and a search asks about. `analyses`
holds whole results, such as a graph, so that nothing is worked out twice.
"""

import sqlite3
from collections.abc import Collection, Iterable, Mapping
from datetime import date
from functools import cache
from pathlib import Path
from zlib import crc32

import fqgview
from fqgview.library.index import graph_facts
from fqgview.library.index.storage import listed, set_state, state
from fqgview.library.model import RequestRow
from fqgview.library.results import CLOSE_READING, NewResults
from fqgview.paths import resource

# The requests of the people in :me, and to them, but for those in the messages that :done names.
PENDING_REQUESTS = """requests WHERE person IN (SELECT value FROM json_each(:me))
    AND message NOT IN (SELECT value FROM json_each(:done))"""

_READ_CLOSELY = f"revision IN (SELECT revision FROM analyses WHERE kind = '{CLOSE_READING}')"
_TABLES = "findings", "requests", "analyses"
_REQUEST_COLUMNS = "person, is_own, text, sentence, deadline, due, message"
_MOST_OUTDATED_SHARE = 0.1
_ENGINE_PACKAGES = "text", "quoting", "graph", "analysis", "summarize", "topics"
_ENGINE_RESOURCES = "weights", "cues", "phrases", "stopwords", "wordclasses"


def remember(connection: sqlite3.Connection, new: NewResults) -> None:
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


def analyses(connection: sqlite3.Connection, revision: str) -> Mapping[str, bytes]:
    """By kind. One that is damaged is left out, and so is worked out again."""
    if is_stale(connection):
        return {}
    rows = connection.execute("SELECT kind, crc, data FROM analyses WHERE revision = ?", [revision])
    return {kind: data for kind, crc, data in rows if isinstance(data, bytes) and crc32(data) == crc}


def requests(
    connection: sqlite3.Connection,
    revisions: Iterable[str],
    me: Collection[str],
    done: Collection[str],
    is_own: bool,
) -> dict[str, RequestRow]:
    """For each revision that has one, the pending request: the last with a deadline, or else the last."""
    rows = connection.execute(
        f"""SELECT revision, {_REQUEST_COLUMNS} FROM {PENDING_REQUESTS}
        AND revision IN (SELECT value FROM json_each(:revisions)) AND is_own = :is_own
        ORDER BY deadline != '', sentence""",
        {"revisions": listed(revisions), "is_own": is_own, "me": listed(me), "done": listed(done)},
    )
    return {
        revision: RequestRow(person, is_own, text, sentence, deadline, due and date.fromisoformat(due), name)
        for revision, person, _, text, sentence, deadline, due, name in rows
    }


def is_stale(connection: sqlite3.Connection) -> bool:
    """Whether the results come from other weights, word lists or rules than those in use."""
    return bool(state(connection, "engine") != engine_version())


def drop_stale(connection: sqlite3.Connection) -> None:
    if is_stale(connection):
        _drop(connection, "1")
        set_state(connection, "engine", engine_version())


def has_many_outdated(connection: sqlite3.Connection) -> bool:
    """Each delivery leaves the results for its conversation's last revision behind."""
    counting = "SELECT (SELECT count(*) FROM findings), (SELECT count(*) FROM conversations)"
    results, conversations = connection.execute(counting).fetchone()
    return bool(results > (1 + _MOST_OUTDATED_SHARE) * conversations)


def drop_outdated(connection: sqlite3.Connection) -> None:
    """Drop the results for conversations that have since changed or gone."""
    _drop(connection, "revision NOT IN (SELECT revision FROM conversations)")


def drop_close_readings(connection: sqlite3.Connection) -> None:
    _drop(connection, _READ_CLOSELY)


@cache
def engine_version() -> int:
    """A checksum of the code and the resources that turn messages into an analysis."""
    code = Path(fqgview.__file__).parent
    files = [file for package in _ENGINE_PACKAGES for file in (code / package).rglob("*.py")]
    files += [file for folder in _ENGINE_RESOURCES for file in resource(folder).glob("*.*")]
    files += resource().glob("*.toml")
    checksum = 0
    for file in sorted(files):
        checksum = crc32(file.read_bytes(), checksum)
    return checksum


def _drop(connection: sqlite3.Connection, condition: str) -> None:
    graph_facts.drop(connection, condition)
    for table in _TABLES:
        connection.execute(f"DELETE FROM {table} WHERE {condition}")


def _columns(row: RequestRow) -> tuple[object, ...]:
    due = row.due and row.due.isoformat()
    return row.person, row.is_own, row.text, row.sentence, row.deadline, due, row.message
