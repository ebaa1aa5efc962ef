"""Keeps what analysis has found out about a conversation: its recovered messages, headline and status."""

import sqlite3

from fqgview.analysis.model import Status
from fqgview.graph.model import Graph, Post
from fqgview.library.index import fulltext
from fqgview.library.index.terms import make_terms


def remember(
    connection: sqlite3.Connection, graph: Graph, revision: str, headline: str | None, status: Status | None
) -> None:
    if not connection.execute("SELECT 1 FROM conversations WHERE revision = ?", [revision]).fetchone():
        return  # Its mail has changed meanwhile, and may have been erased.
    recovered = [post for post in graph.posts if post.recovered]
    row = revision, len(recovered)
    if connection.execute("INSERT OR IGNORE INTO learned (revision, recovered) VALUES (?, ?)", row).rowcount:
        for post in recovered:
            _add_recovered(connection, graph, revision, post)
    connection.execute(
        """UPDATE learned SET headline = coalesce(?, headline), status = coalesce(?, status)
        WHERE revision = ?""",
        (headline, status, revision),
    )


def _add_recovered(connection: sqlite3.Connection, graph: Graph, revision: str, post: Post) -> None:
    # A quote's date with no time zone is taken as local time, which `timestamp` cannot do before 1970.
    date = post.date.timestamp() if post.date and post.date.year > 1970 else None
    id = connection.execute("INSERT INTO recovered VALUES (NULL, ?, ?)", (revision, date)).lastrowid
    assert id
    text = "\n".join(graph.text_of(graph.fragments[fragment]) for fragment in post.fragments)
    terms, language = make_terms(post.subject or graph.subject, post.author, post.to + post.cc, [], text, "")
    fulltext.insert(connection, fulltext.RECOVERED, [(id, terms)])
    fulltext.add_languages(connection, [language])
