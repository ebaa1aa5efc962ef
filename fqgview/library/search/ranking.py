"""Scores conversations for the words of a query, by BM25.

A conversation is one document. A word counts once for each message that holds it, so that a log which repeats
it gains nothing, and a conversation's length is likewise its number of messages.
"""

import sqlite3
from collections import defaultdict
from math import log

from fqgview.library.search.expressions import Expressions
from fqgview.library.search.query import Query

_SATURATION = 1.2  # BM25's k1.
_LENGTH_PENALTY = 0.3  # BM25's b.
_IN_SUBJECT = 2.0  # Against 1 for a message's own prose.
_ELSEWHERE = 0.3  # In quotes, logs, diffs, signatures, addresses and attachments.
# A word that is in more mails than this, and this share of all, is slow to count and says little.
_MANY_MAILS, _COMMON_SHARE = 5_000, 0.2

_COUNTS = """SELECT conversation, size, count(*), sum(mail IN (SELECT rowid FROM terms(:prose))),
        max(mail IN (SELECT rowid FROM terms(:subject)))
    FROM terms(:anywhere) CROSS JOIN members ON members.view = :view AND mail = terms.rowid
    CROSS JOIN conversations ON conversations.view = :view AND number = conversation
    WHERE mail = shown GROUP BY conversation"""


def relevance(
    connection: sqlite3.Connection, view: int, query: Query, expressions: Expressions
) -> dict[int, float]:
    """By number, the score of each conversation that holds any of the words."""
    conversations, messages = connection.execute(
        "SELECT count(*), total(size) FROM conversations WHERE view = ?", [view]
    ).fetchone()
    terms, many = query.terms("", "subject", "filename"), max(_MANY_MAILS, int(_COMMON_SHARE * messages))
    rare = [term for term in terms if not _has_more(connection, expressions.term(term), many)]
    scores: dict[int, float] = defaultdict(float)
    for term in rare or terms:
        places = {column: expressions.term(term, column) for column in ("prose", "subject")}
        rows = connection.execute(
            _COUNTS, {"view": view, "anywhere": expressions.term(term), **places}
        ).fetchall()
        rarity = log(1 + (conversations - len(rows) + 0.5) / (len(rows) + 0.5))
        for number, size, holders, in_prose, in_subject in rows:
            length = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * size * conversations / messages
            count = (in_prose + _ELSEWHERE * (holders - in_prose)) / length + _IN_SUBJECT * in_subject
            scores[number] += rarity * count / (count + _SATURATION)
    return scores


def _has_more(connection: sqlite3.Connection, expression: str, mails: int) -> bool:
    return bool(connection.execute("SELECT 1 FROM terms(?) LIMIT 1 OFFSET ?", [expression, mails]).fetchone())
