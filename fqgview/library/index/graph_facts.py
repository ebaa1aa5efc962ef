"""Keeps what only a conversation's graph can tell a search: its recovered and its inclusive messages."""

import sqlite3

from fqgview.graph.inclusive import inclusive_posts
from fqgview.graph.model import Graph, Post
from fqgview.library.index import fulltext
from fqgview.library.index.terms import Paragraphs, message_terms
from fqgview.library.search.hits import own_text, passed_on_text
from fqgview.mail.message import Message


def add(connection: sqlite3.Connection, graph: Graph, revision: str) -> None:
    messages = (graph.posts[index].message for index in inclusive_posts(graph))
    connection.executemany(
        "INSERT OR IGNORE INTO inclusive VALUES (?, ?)", ((revision, m.key) for m in messages if m)
    )
    for post in graph.posts:
        if post.recovered:
            _add_recovered(connection, graph, revision, post)


def _add_recovered(connection: sqlite3.Connection, graph: Graph, revision: str, post: Post) -> None:
    # A quote's date with no time zone is taken as local time, which `timestamp` cannot do before 1970.
    date = post.date.timestamp() if post.date and post.date.year > 1970 else None
    id = connection.execute("INSERT INTO recovered VALUES (NULL, ?, ?)", (revision, date)).lastrowid
    assert id
    header = Message(post.subject or graph.subject, post.author, post.to, post.cc)
    terms, languages = message_terms(
        header, Paragraphs([own_text(graph, post)], [passed_on_text(graph, post)])
    )
    fulltext.insert(connection, fulltext.RECOVERED, [(id, terms)])
    fulltext.add_languages(connection, languages)
