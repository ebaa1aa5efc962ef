"""Keeps what analysis has found out about a conversation: its recovered messages, ending and requests."""

import sqlite3
from collections.abc import Collection, Iterable
from datetime import date

from fqgview.graph.model import Graph, Post
from fqgview.library.index import fulltext
from fqgview.library.index.storage import listed
from fqgview.library.index.terms import make_terms
from fqgview.library.model import Findings, RequestRow


def remember(connection: sqlite3.Connection, graph: Graph, revision: str, findings: Findings | None) -> None:
    if not connection.execute("SELECT 1 FROM conversations WHERE revision = ?", [revision]).fetchone():
        return  # Its mail has changed meanwhile, and may have been erased.
    recovered = [post for post in graph.posts if post.recovered]
    row = revision, len(recovered)
    if connection.execute("INSERT OR IGNORE INTO learned (revision, recovered) VALUES (?, ?)", row).rowcount:
        for post in recovered:
            _add_recovered(connection, graph, revision, post)
    if findings:
        connection.execute(
            "UPDATE learned SET headline = ?, status = ? WHERE revision = ?",
            (findings.headline, findings.status, revision),
        )
        connection.executemany(
            "INSERT OR REPLACE INTO requests VALUES (?, ?, ?, ?, ?, ?, ?)",
            (
                (revision, r.is_own, r.person, r.text, r.sentence, r.deadline, r.due and r.due.isoformat())
                for r in findings.requests
            ),
        )


def requests(
    connection: sqlite3.Connection, revisions: Iterable[str], people: Collection[str], is_own: bool
) -> dict[str, RequestRow]:
    """For each revision that has one, the last request that these people made, or were made."""
    rows = connection.execute(
        """SELECT revision, person, text, sentence, deadline, due FROM requests
        WHERE revision IN (SELECT value FROM json_each(?)) AND is_own = ?
        AND person IN (SELECT value FROM json_each(?)) ORDER BY deadline != '', sentence""",
        [listed(revisions), is_own, listed(people)],
    )
    return {
        revision: RequestRow(person, is_own, text, sentence, deadline, due and date.fromisoformat(due))
        for revision, person, text, sentence, deadline, due in rows
    }


def _add_recovered(connection: sqlite3.Connection, graph: Graph, revision: str, post: Post) -> None:
    # A quote's date with no time zone is taken as local time, which `timestamp` cannot do before 1970.
    date = post.date.timestamp() if post.date and post.date.year > 1970 else None
    id = connection.execute("INSERT INTO recovered VALUES (NULL, ?, ?)", (revision, date)).lastrowid
    assert id
    text = "\n".join(graph.text_of(graph.fragments[fragment]) for fragment in post.fragments)
    terms, language = make_terms(post.subject or graph.subject, post.author, post.to + post.cc, [], text, "")
    fulltext.insert(connection, fulltext.RECOVERED, [(id, terms)])
    fulltext.add_languages(connection, [language])
