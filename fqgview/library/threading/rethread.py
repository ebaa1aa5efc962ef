"""Threads what has changed in a rootset. The result is what threading all of it afresh would give."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from itertools import count

from fqgview.library.index.pool import WorkerPool
from fqgview.library.index.records import load_message
from fqgview.library.index.rootsets import mark_changed
from fqgview.library.index.storage import checkpointing, listed, set_state, state, transaction
from fqgview.library.index.versions import link_versions
from fqgview.library.threading.conversations import write_conversations
from fqgview.library.threading.copies import merge_copies
from fqgview.library.threading.fingerprints import citing, copy_fingerprints, kinship_fingerprints
from fqgview.library.threading.links import MOST_WITH_OPENING, link
from fqgview.library.threading.members import KEPT, READ, STARRED, Member, Neighbourhood
from fqgview.library.threading.quotes import QuoteFinder
from fqgview.library.threading.regrouping import STATE_NAME, Regrouping, named_mails, stored_regroupings

MAILS_AT_ONCE = 20_000  # Bounds the memory, and how long others wait to write.


def rethread(connection: sqlite3.Connection, rootset: int, workers: WorkerPool, removes: bool = True) -> bool:
    """Work through the rootset's pending mails, and say whether there were any."""
    with transaction(connection):
        _list_new_fingerprints(connection)
    with checkpointing(connection):
        batches = _sweep(connection, rootset, workers, removes)
    if batches > 1:
        _sweep(connection, rootset, workers, removes, may_defer=False)
    link_versions(connection, rootset)
    return batches > 0


def _sweep(
    connection: sqlite3.Connection, rootset: int, workers: WorkerPool, removes: bool, may_defer: bool = True
) -> int:
    """Returns how many batches it took.

    Of several batches, each may bear on the same mails. Those are marked stale, and left to a second sweep.
    """
    last = 0
    for batches in count():
        with transaction(connection):
            rows = connection.execute(
                f"""SELECT pending.mail, flags, (
                    SELECT max(read) * {READ} + max(starred) * {STARRED} + max(NOT discarded) * {KEPT}
                    FROM copies CROSS JOIN covered USING (file) CROSS JOIN folders ON folders.id = folder
                    WHERE mail = pending.mail AND rootset = ?1
                ), facts_crc IS NOT NULL, is_stale
                FROM pending LEFT JOIN members USING (rootset, mail) LEFT JOIN mails ON id = pending.mail
                WHERE rootset = ?1 AND pending.mail > ?2 ORDER BY pending.mail LIMIT ?3""",
                [rootset, last, MAILS_AT_ONCE + 1],
            ).fetchall()
            if not rows:
                break
            defers = may_defer and (batches > 0 or len(rows) > MAILS_AT_ONCE)
            del rows[MAILS_AT_ONCE:]
            last, rows = rows[-1][0], [row for row in rows if removes or row[2] is not None]
            connection.execute(
                "DELETE FROM pending WHERE rootset = ? AND mail IN (SELECT value FROM json_each(?))",
                [rootset, listed(row[0] for row in rows)],
            )
            changes = {mail: new for mail, old, new, is_readable, _ in rows if is_readable and new != old}
            stale = {mail for mail, _, new, _, is_stale in rows if is_stale and new is not None}
            if changes or stale:
                _apply(
                    connection, rootset, Neighbourhood(connection, rootset, changes), stale, defers, workers
                )
            mark_changed(connection, rootset)
    return batches


def regroup(connection: sqlite3.Connection, regroupings: Sequence[Regrouping]) -> bool:
    """Make all rootsets obey these joins and splits, oldest first, and say whether they are new."""
    if stored_regroupings(connection) == list(regroupings):
        return False
    with transaction(connection):
        concerned = [*stored_regroupings(connection), *regroupings]
        set_state(connection, STATE_NAME, json.dumps(regroupings))
        rootsets = [rootset for (rootset,) in connection.execute("SELECT id FROM rootsets")]
        for rootset in rootsets:
            if mails := named_mails(connection, rootset, concerned):
                around = Neighbourhood(connection, rootset, {})
                around.load(mails)
                named = [around.members[mail] for mail in mails]
                around.load(mail for member in named for mail in (member.shown, *member.links))
                write_conversations(connection, rootset, named, around)
                mark_changed(connection, rootset)
    for rootset in rootsets:
        link_versions(connection, rootset)
    return True


def _list_new_fingerprints(connection: sqlite3.Connection) -> None:
    """All at once and in order. Batch by batch, each would rewrite most pages of the table."""
    connection.execute(
        """INSERT OR IGNORE INTO fingerprints SELECT value, mails.id FROM mails, json_each(mails.fingerprints)
        WHERE mails.id > ? ORDER BY 1, 2""",
        [state(connection, "last listed mail", 0)],
    )
    set_state(connection, "last listed mail", state(connection, "last mail", 0))


def _apply(
    connection: sqlite3.Connection,
    rootset: int,
    around: Neighbourhood,
    stale: set[int],
    defers: bool,
    workers: WorkerPool,
) -> None:
    copies = _possible_copies(around)
    merge_copies(copies, lambda mail: load_message(connection, mail).body)
    touched = {*around.changed, *copies}
    for member in copies:
        member.links = []
    mails = stale.union(member.mail for member in copies)
    others = set() if around.was_empty else _affected(touched, around) - mails
    if defers:
        connection.executemany(
            "INSERT INTO pending VALUES (?, ?, 1) ON CONFLICT (rootset, mail) DO UPDATE SET is_stale = 1",
            ((rootset, mail) for mail in sorted(others)),
        )
    else:
        mails |= others
    around.load(mails)
    around.load(shown := {around.members[mail].shown for mail in mails})
    affected = [around.members[mail] for mail in sorted(shown)]
    for member, links in link(affected, around, QuoteFinder(connection, workers)).items():
        if links != member.links:
            member.links = links
            touched.add(member)
    write_conversations(connection, rootset, touched, around)


def _possible_copies(around: Neighbourhood) -> list[Member]:
    """The changed mails that are still there, their copies, and the copies of those."""
    if around.was_empty:
        return around.changed
    found: set[int] = set()
    fresh = [member.mail for member in around.changed]
    while fresh:
        reached = around.gather(
            fingerprint for mail in fresh for fingerprint in copy_fingerprints(around.members[mail].facts)
        )
        fresh = [mail for mail in reached - found if around.members[mail].conversation is not None]
        found |= reached
    return [around.members[mail] for mail in found]


def _affected(touched: Iterable[Member], around: Neighbourhood) -> set[int]:
    """The mails whose links may be different now."""
    fingerprints: set[int] = set()
    openings: set[int] = set()
    for member in touched:
        facts = member.facts
        fingerprints.update(
            kinship_fingerprints(facts), [facts.copy_hash], [citing(facts.id_hash)] if facts.id_hash else []
        )
        openings.update(facts.openings)
    around.fetch(fingerprints | openings)
    counts = (
        (fingerprint, min(around.count_before(fingerprint), len(around.mails_with(fingerprint))))
        for fingerprint in openings
    )
    fingerprints.update(fingerprint for fingerprint, holders in counts if holders <= MOST_WITH_OPENING)
    return {mail for fingerprint in fingerprints for mail in around.mails_with(fingerprint)}
