"""Scores conversations for the words of a query, by BM25.

A conversation is one document. A word counts once for each message that holds it, so that a log which repeats
it gains nothing, and a conversation's length is likewise its number of messages. Its best single message
adds to that, or a long thread that has each word somewhere would beat a short one that has them together.
"""

import sqlite3
from collections.abc import Sequence
from math import log

import numpy as np
from numpy.typing import NDArray

from fqgview.library.search.expressions import Expressions
from fqgview.library.search.query import Term

_SATURATION = 1.2  # BM25's k1.
_LENGTH_PENALTY = 0.3  # BM25's b.
_IN_SUBJECT = 2.0  # Against 1 for a message's own prose.
_ELSEWHERE = 0.3  # In quotes, logs, diffs, signatures, addresses and attachments.
# What a word adds to its message, against 1 for a word that the whole conversation is full of.
_TOGETHER_IN_PROSE, _TOGETHER_ELSEWHERE = 0.5, 0.25

# Numbers come out of SQLite ten times as fast in one string as in rows.
_MEMBERS = """SELECT group_concat(mail), group_concat(conversation), max(mail) FROM members
    WHERE rootset = ? AND mail = shown"""
_HOLDERS = "SELECT group_concat(rowid) FROM terms(?) WHERE rowid <= ?"


def relevance(
    connection: sqlite3.Connection, rootset: int, terms: Sequence[Term], expressions: Expressions
) -> dict[int, float]:
    """By number, the score of each conversation that holds any of the words."""
    mails, conversations, last = connection.execute(_MEMBERS, [rootset]).fetchone()
    if not mails:
        return {}
    numbers, places, sizes = np.unique(_array(conversations), return_inverse=True, return_counts=True)
    place_of_mail = np.full(last + 1, -1)
    place_of_mail[_array(mails)] = places

    def holders(term: Term, column: str = "") -> NDArray[np.intp]:
        """The rootset's messages that have the term in this column, or in any."""
        (found,) = connection.execute(_HOLDERS, [expressions.term(term, column), last]).fetchone()
        held = _array(found)
        return held[place_of_mail[held] >= 0]

    def by_conversation(held: NDArray[np.intp]) -> NDArray[np.intp]:
        return np.bincount(place_of_mail[held], minlength=len(numbers))

    lengths = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * sizes / sizes.mean()
    scores, mail_scores = np.zeros(len(numbers)), np.zeros(last + 1)
    for term in terms:
        anywhere, in_prose, in_subject = holders(term), holders(term, "prose"), holders(term, "subject")
        all_counts, prose_counts = by_conversation(anywhere), by_conversation(in_prose)
        counts = (prose_counts + _ELSEWHERE * (all_counts - prose_counts)) / lengths
        counts += _IN_SUBJECT * (by_conversation(in_subject) > 0)
        having = np.count_nonzero(all_counts)
        rarity = log(1 + (len(numbers) - having + 0.5) / (having + 0.5))
        scores += rarity * counts / (counts + _SATURATION)
        shares = np.zeros(last + 1)
        shares[anywhere] = _TOGETHER_ELSEWHERE
        shares[in_prose] = shares[in_subject] = _TOGETHER_IN_PROSE
        mail_scores += rarity * shares
    best_mails = np.zeros(len(numbers))
    np.maximum.at(best_mails, places, mail_scores[_array(mails)])
    scores += best_mails
    return dict(zip(numbers[scores > 0].tolist(), scores[scores > 0].tolist(), strict=True))


def _array(numbers: str | None) -> NDArray[np.intp]:
    return np.fromstring(numbers or "", dtype=np.intp, sep=",")
