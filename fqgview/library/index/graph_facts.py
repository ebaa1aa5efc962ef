"""Keeps what only a conversation's graph can tell a search: its recovered and its inclusive messages."""

import sqlite3

from fqgview.graph.model import Graph, Post
from fqgview.library.index import fulltext
from fqgview.library.index.terms import make_terms


def add(connection: sqlite3.Connection, graph: Graph, revision: str) -> None:
    for post in graph.posts:
        if post.recovered:
            _add_recovered(connection, graph, revision, post)


def drop(connection: sqlite3.Connection, condition: str) -> None:
    """The condition is SQL about `revision`."""
    unwanted = f"SELECT id FROM recovered WHERE {condition}"
    connection.execute(f"DELETE FROM {fulltext.RECOVERED} WHERE rowid IN ({unwanted})")
    connection.execute(f"DELETE FROM recovered WHERE {condition}")


def _add_recovered(connection: sqlite3.Connection, graph: Graph, revision: str, post: Post) -> None:
    # A quote's date with no time zone is taken as local time, which `timestamp` cannot do before 1970.
    date = post.date.timestamp() if post.date and post.date.year > 1970 else None
    id = connection.execute("INSERT INTO recovered VALUES (NULL, ?, ?)", (revision, date)).lastrowid
    assert id
    text = "\n".join(graph.text_of(graph.fragments[fragment]) for fragment in post.fragments)
    terms, language = make_terms(post.subject or graph.subject, post.author, post.to + post.cc, [], text, "")
    fulltext.insert(connection, fulltext.RECOVERED, [(id, terms)])
    fulltext.add_languages(connection, [language])
