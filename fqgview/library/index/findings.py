"""Tells which results of analysis in the index are stale or outdated, and drops them."""

import sqlite3
from functools import cache
from pathlib import Path
from zlib import crc32

import fqgview
from fqgview.library.index import fulltext
from fqgview.library.index.storage import set_state, state
from fqgview.paths import resource

# The requests of the people in :me, and to them, but for those in the messages that :done names.
PENDING_REQUESTS = """requests WHERE person IN (SELECT value FROM json_each(:me))
    AND message NOT IN (SELECT value FROM json_each(:done))"""

_TABLES = "findings", "requests", "analyses", "recovered", "inclusive"
_MOST_OUTDATED_SHARE = 0.1
_ENGINE_PACKAGES = "text", "quoting", "graph", "analysis", "summarize", "topics"
_ENGINE_RESOURCES = "weights", "cues", "phrases", "stopwords", "wordclasses"


def is_stale(connection: sqlite3.Connection) -> bool:
    """Whether the results come from other weights, word lists or rules than those in use."""
    return bool(state(connection, "engine") != engine_version())


def drop_stale(connection: sqlite3.Connection) -> None:
    if is_stale(connection):
        drop(connection, "1")
        set_state(connection, "engine", engine_version())


def has_many_outdated(connection: sqlite3.Connection) -> bool:
    """Each delivery leaves the results for its conversation's last revision behind."""
    counting = "SELECT (SELECT count(*) FROM findings), (SELECT count(*) FROM conversations)"
    results, conversations = connection.execute(counting).fetchone()
    return bool(results > (1 + _MOST_OUTDATED_SHARE) * conversations)


def drop_outdated(connection: sqlite3.Connection) -> None:
    """Drop the results for conversations that have since changed or gone."""
    drop(connection, "revision NOT IN (SELECT revision FROM conversations)")


def drop(connection: sqlite3.Connection, condition: str) -> None:
    """The condition is SQL about `revision`."""
    unwanted = f"SELECT id FROM recovered WHERE {condition}"
    connection.execute(f"DELETE FROM {fulltext.RECOVERED} WHERE rowid IN ({unwanted})")
    for table in _TABLES:
        connection.execute(f"DELETE FROM {table} WHERE {condition}")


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
