"""The user's joins and splits, laid over what threading has found.

Messages that are linked, or that one regrouping names, are a family. A family is always threaded as a whole,
and is one conversation unless the user has split it.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from fqgview.library.index.records import load_json
from fqgview.library.index.schema import LASTING_NAME
from fqgview.library.index.storage import listed, state
from fqgview.library.threading.members import Member

STATE_NAME = "regroupings"


class Regrouping(NamedTuple):
    """One join or split. Of several, the later one wins."""

    joins: bool  # Their conversations become one. Otherwise they leave theirs, with later replies to them.
    messages: tuple[str, ...]  # Their keys up to the dash. Any may be absent.


def stored_regroupings(connection: sqlite3.Connection) -> list[Regrouping]:
    return [
        Regrouping(joins, tuple(names)) for joins, names in load_json(state(connection, STATE_NAME, "[]"))
    ]


def named_mails(connection: sqlite3.Connection, rootset: int, regroupings: Sequence[Regrouping]) -> list[int]:
    if not regroupings:
        return []
    rows = connection.execute(
        f"SELECT mail FROM members WHERE rootset = ? AND {LASTING_NAME} IN (SELECT value FROM json_each(?))",
        [rootset, listed(name for regrouping in regroupings for name in regrouping.messages)],
    )
    return [mail for (mail,) in rows]


def naming(regroupings: Sequence[Regrouping], members: Iterable[Member]) -> list[Regrouping]:
    """Those that name any of the members."""
    names = {member.name for member in members} if regroupings else set()
    return [regrouping for regrouping in regroupings if not names.isdisjoint(regrouping.messages)]


def families(members: Collection[Member], regroupings: Sequence[Regrouping]) -> Iterator[list[list[Member]]]:
    """Each family, as its conversations."""
    relevant = naming(regroupings, members)
    for family in _connected(members, [_named(regrouping, members) for regrouping in relevant]):
        own = naming(relevant, family)
        yield _regrouped(family, own) if own else [family]


def _regrouped(family: list[Member], regroupings: Sequence[Regrouping]) -> list[list[Member]]:
    messages = sorted((m for m in family if m.shown == m.mail), key=lambda member: member.place)
    labels = {member.mail: -label for label, group in enumerate(_connected(family)) for member in group}
    for label, regrouping in enumerate(regroupings, 1):
        named = _named(regrouping, messages)
        if regrouping.joins:
            joined = {labels[member.mail] for member in named}
            moved = {member.mail for member in messages if labels[member.mail] in joined}
        else:
            moved = _with_replies(named, messages, labels)
        labels |= dict.fromkeys(moved, label)
    groups = defaultdict(list)
    for member in family:
        groups[labels[member.shown]].append(member)
    return list(groups.values())


def _with_replies(named: list[Member], messages: list[Member], labels: dict[int, int]) -> set[int]:
    """A reply goes with its parent, unless an earlier split has parted them. All come oldest first."""
    moved = {member.mail for member in named}
    by_id: dict[int | None, Member] = {}
    earlier: dict[int, Member] = {}
    for member in messages:
        parent = next((by_id[id] for id in reversed(member.facts.references) if id in by_id), None)
        # A link by quote or subject is a guess, and the user has judged the messages that were there.
        if parent is None and member.place > named[-1].place:
            guesses = [earlier[mail] for mail in member.links if mail in earlier]
            parent = max(guesses, key=lambda guess: guess.place, default=None)
        if parent and parent.mail in moved and labels[parent.mail] == labels[member.mail]:
            moved.add(member.mail)
        by_id[member.facts.id_hash] = earlier[member.mail] = member
    return moved


def _named(regrouping: Regrouping, members: Iterable[Member]) -> list[Member]:
    names = set(regrouping.messages)
    return [member for member in members if member.name in names]


def _connected(members: Collection[Member], ties: Iterable[list[Member]] = ()) -> Iterable[list[Member]]:
    """By union-find. Importing networkx would take longer than all the rest of a delivery."""
    above = {member.mail: member.mail for member in members}

    def top(mail: int) -> int:
        while above[mail] != mail:
            above[mail] = above[above[mail]]
            mail = above[mail]
        return mail

    for member in members:
        for other in (member.shown, *member.links):
            above[top(member.mail)] = top(other)
    for first, *others in ties:
        for member in others:
            above[top(member.mail)] = top(first.mail)
    groups = defaultdict(list)
    for member in members:
        groups[top(member.mail)].append(member)
    return groups.values()
