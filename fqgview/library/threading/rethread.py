"""Threads everything in the index afresh, so that the result never depends on what was there before."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator, Sequence

from fqgview.library.index.pool import DecoderPool
from fqgview.library.index.records import Facts, load_json, load_message
from fqgview.library.index.storage import DamagedIndexError
from fqgview.library.threading.copies import Merged, merge_copies
from fqgview.library.threading.quote_links import quote_links
from fqgview.library.threading.sketches import quoted_sketches
from fqgview.library.threading.threads import thread

_SKETCHED_AT_ONCE = 15


def list_conversations(connection: sqlite3.Connection, workers: DecoderPool, purge: bool) -> None:
    """Until `purge`, mail that no file holds is kept: it may only have moved to a file not yet read."""
    if purge:
        gone = connection.execute("SELECT id FROM mails WHERE id NOT IN (SELECT mail FROM copies)").fetchall()
        for table in "texts", "sketches", "mails":
            connection.executemany(f"DELETE FROM {table} WHERE rowid = ?", gone)
    held = "" if purge else "AND id IN (SELECT mail FROM copies)"
    rows = connection.execute(f"SELECT id, facts FROM mails WHERE error IS NULL {held}")
    try:
        facts = {mail: Facts(*load_json(text)) for mail, text in rows}
    except TypeError as error:
        raise DamagedIndexError from error
    messages = merge_copies(facts, lambda mail: load_message(connection, mail).body)
    conversations = thread(messages, lambda loose: _quote_links(connection, messages, loose, workers))
    read = {mail for (mail,) in connection.execute("SELECT mail FROM copies WHERE read")}
    connection.execute("DELETE FROM members")
    connection.execute("DELETE FROM conversations")
    connection.executemany(
        "INSERT INTO members VALUES (?, ?, ?, ?, ?, ?, ?)", sorted(_members(conversations, facts))
    )
    connection.executemany(
        "INSERT INTO conversations VALUES (?, ?, ?, ?, ?, ?, ?)",
        ((number, *_conversation(members, read)) for number, members in enumerate(conversations)),
    )
    connection.execute("DELETE FROM learned WHERE revision NOT IN (SELECT revision FROM conversations)")


def _quote_links(
    connection: sqlite3.Connection, messages: Sequence[Merged], loose: list[int], workers: DecoderPool
) -> Iterator[tuple[int, int]]:
    own = dict(connection.execute("SELECT mail, own FROM sketches"))
    quoted = dict(connection.execute("SELECT mail, quoted FROM sketches WHERE quoted IS NOT NULL"))
    mails = [message.mails[0] for message in messages]
    if not all(map(own.__contains__, mails)):
        raise DamagedIndexError
    quoted |= _sketch_quotes(connection, [mails[n] for n in loose if mails[n] not in quoted], workers)
    facts = [message.facts for message in messages]
    return quote_links(facts, [own[mail] for mail in mails], {n: quoted[mails[n]] for n in loose})


def _sketch_quotes(
    connection: sqlite3.Connection, mails: list[int], workers: DecoderPool
) -> dict[int, bytes]:
    groups = [mails[start : start + _SKETCHED_AT_ONCE] for start in range(0, len(mails), _SKETCHED_AT_ONCE)]
    batches = ((group, [load_message(connection, mail) for mail in group]) for group in groups)
    sketches = {
        mail: sketch if isinstance(sketch, bytes) else b""
        for group, results in workers.map(quoted_sketches, batches)
        for mail, sketch in zip(group, results, strict=True)
    }
    connection.executemany("UPDATE sketches SET quoted = ?2 WHERE mail = ?1", sketches.items())
    return sketches


def _members(conversations: list[list[Merged]], facts: dict[int, Facts]) -> Iterator[tuple[object, ...]]:
    for number, members in enumerate(conversations):
        for message in members:
            for mail in message.mails:
                own = facts[mail]
                yield (
                    mail,
                    number,
                    message.key,
                    mail == message.mails[0],
                    own.message_id,
                    own.date,
                    own.has_attachment,
                )


def _conversation(members: list[Merged], read: set[int]) -> tuple[object, ...]:
    newest = max(members, key=lambda message: message.facts.date or 0).facts
    labels: dict[str, str] = {}
    for message in members:
        labels.setdefault(message.facts.sender, message.facts.sender_label)
    people = list(dict.fromkeys(filter(None, labels.values())))
    row = [
        next((message.facts.title for message in members if message.facts.title), ""),
        people,
        newest.iso_date,
        [message.key for message in members],
        [message.key for message in members if read.isdisjoint(message.mails)],
        any(message.facts.has_attachment for message in members),
    ]
    revision = hashlib.sha256("".join(m.key + m.facts.digest for m in members).encode()).hexdigest()[:16]
    return f"c{members[0].key}", revision, newest.date, len(members), len(people), json.dumps(row)
