"""Keeps what analysis has found out about each revision of a conversation.

The tables `findings`, `requests` and `recovered` hold what the list shows and a search asks about. `analyses`
holds whole results, such as a graph, so that nothing is worked out twice.
"""

import sqlite3
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from pathlib import Path
from zlib import crc32

import fqgview
from fqgview.graph.model import Graph, Post
from fqgview.library.index import fulltext
from fqgview.library.index.storage import listed, set_state, state, transaction
from fqgview.library.index.terms import make_terms
from fqgview.library.model import Findings, RequestRow
from fqgview.paths import resource

# The requests of the people in :me, and to them, but for those in the messages that :done names.
PENDING_REQUESTS = """requests WHERE person IN (SELECT value FROM json_each(:me))
    AND message NOT IN (SELECT value FROM json_each(:done))"""

_TABLES = "findings", "requests", "analyses", "recovered"
_ENGINE_PACKAGES = "text", "quoting", "graph", "analysis", "summarize", "topics"
_ENGINE_RESOURCES = "weights", "cues", "phrases", "stopwords", "wordclasses"


@dataclass(slots=True)
class NewResults:
    """What has been worked out about one revision of a conversation, and is not in the index yet."""

    revision: str
    analyses: dict[str, bytes] = field(default_factory=dict)  # By kind.
    graph: Graph | None = None  # For its recovered messages.
    findings: Findings | None = None


def remember(connection: sqlite3.Connection, new: NewResults) -> None:
    revision = new.revision
    if not connection.execute("SELECT 1 FROM conversations WHERE revision = ?", [revision]).fetchone():
        return  # Its mail has changed meanwhile, and may have been erased.
    connection.executemany(
        "INSERT OR REPLACE INTO analyses VALUES (?, ?, ?, ?)",
        ((revision, kind, crc32(data), data) for kind, data in new.analyses.items()),
    )
    if new.graph:
        recovered = [post for post in new.graph.posts if post.recovered]
        adding = "INSERT OR IGNORE INTO findings (revision, recovered) VALUES (?, ?)"
        if connection.execute(adding, (revision, len(recovered))).rowcount:
            for post in recovered:
                _add_recovered(connection, new.graph, revision, post)
    if new.findings:
        connection.execute(
            "UPDATE findings SET headline = ?, status = ? WHERE revision = ?",
            (new.findings.headline, new.findings.status, revision),
        )
        connection.execute("DELETE FROM requests WHERE revision = ?", [revision])
        connection.executemany(
            "INSERT OR IGNORE INTO requests VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            ((revision, *_request_columns(request)) for request in new.findings.requests),
        )


def analyses(connection: sqlite3.Connection, revision: str) -> Mapping[str, bytes]:
    """By kind. One that is damaged is left out, and so is worked out again."""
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
        f"""SELECT revision, person, text, sentence, deadline, due, message FROM {PENDING_REQUESTS}
        AND revision IN (SELECT value FROM json_each(:revisions)) AND is_own = :is_own
        ORDER BY deadline != '', sentence""",
        {"revisions": listed(revisions), "is_own": is_own, "me": listed(me), "done": listed(done)},
    )
    return {
        revision: RequestRow(person, is_own, text, sentence, deadline, due and date.fromisoformat(due))
        for revision, person, text, sentence, deadline, due, message in rows
    }


def drop_stale(connection: sqlite3.Connection) -> None:
    """Drop all results if other weights, word lists or rules produced them."""
    if state(connection, "engine") != engine_version():
        with transaction(connection):
            if state(connection, "engine") != engine_version():  # Or another process was quicker.
                _drop(connection, "1")
                set_state(connection, "engine", engine_version())


def drop_outdated(connection: sqlite3.Connection) -> None:
    """Drop the results for conversations that have since changed or gone."""
    _drop(connection, "revision NOT IN (SELECT revision FROM conversations)")


@cache
def engine_version() -> int:
    """A checksum of the code and the resources that turn messages into an analysis."""
    code = Path(fqgview.__file__).parent
    files = [file for package in _ENGINE_PACKAGES for file in (code / package).rglob("*.py")]
    files += [file for folder in _ENGINE_RESOURCES for file in resource(folder).glob("*.*")]
    checksum = 0
    for file in sorted(files):
        checksum = crc32(file.read_bytes(), checksum)
    return checksum


def _drop(connection: sqlite3.Connection, condition: str) -> None:
    unwanted = f"SELECT id FROM recovered WHERE {condition}"
    connection.execute(f"DELETE FROM {fulltext.RECOVERED} WHERE rowid IN ({unwanted})")
    for table in _TABLES:
        connection.execute(f"DELETE FROM {table} WHERE {condition}")


def _request_columns(request: RequestRow) -> tuple[object, ...]:
    due = request.due and request.due.isoformat()
    return request.is_own, request.person, "", request.text, request.sentence, request.deadline, due


def _add_recovered(connection: sqlite3.Connection, graph: Graph, revision: str, post: Post) -> None:
    # A quote's date with no time zone is taken as local time, which `timestamp` cannot do before 1970.
    date = post.date.timestamp() if post.date and post.date.year > 1970 else None
    id = connection.execute("INSERT INTO recovered VALUES (NULL, ?, ?)", (revision, date)).lastrowid
    assert id
    text = "\n".join(graph.text_of(graph.fragments[fragment]) for fragment in post.fragments)
    terms, language = make_terms(post.subject or graph.subject, post.author, post.to + post.cc, [], text, "")
    fulltext.insert(connection, fulltext.RECOVERED, [(id, terms)])
    fulltext.add_languages(connection, [language])
