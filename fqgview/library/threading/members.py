"""The part of a rootset that one change needs, loaded from the index as it is asked for."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from fqgview.library.index.records import Facts, load_facts, load_json
from fqgview.library.index.storage import DamagedIndexError, listed
from fqgview.library.threading.fingerprints import all_fingerprints

READ, STARRED, KEPT = 1, 2, 4  # KEPT: a copy lies outside junk and trash.


@dataclass(slots=True, eq=False)
class Member:
    """A mail in a rootset. Of the copies of one message the fullest is shown, and only that one has links."""

    mail: int
    checksum: bytes
    facts: Facts
    flags: int
    shown: int = 0
    key: str = ""
    links: list[int] = field(default_factory=list)  # The mails that it joins its conversation with.
    conversation: int | None = None

    @property
    def name(self) -> str:
        """What the user's marks know the message by."""
        return self.key.partition("-")[0]

    @property
    def place(self) -> tuple[bool, float, str]:
        """Sorts oldest first, and the same in any index."""
        return self.facts.date is None, self.facts.date or 0, self.key


class Neighbourhood:
    """A rootset as it will be once some mails have come, gone or changed their flags."""

    def __init__(
        self, connection: sqlite3.Connection, rootset: int, changes: Mapping[int, int | None]
    ) -> None:
        """`changes` holds the new flags of each mail, or None for one that has gone."""
        self._connection, self._rootset = connection, rootset
        self.was_empty = not connection.execute(
            "SELECT 1 FROM members WHERE rootset = ?", [rootset]
        ).fetchone()
        self.members: dict[int, Member] = {}
        self.gone = {mail for mail, flags in changes.items() if flags is None}
        self._stored: dict[int, list[int]] = {}
        self._arrived: dict[int, list[int]] = defaultdict(list)
        self._sorted: dict[int, list[Member]] = {}
        self.load(changes)
        self.changed = [self.members[mail] for mail in changes]
        for member in self.changed:
            member.flags = changes[member.mail] or 0
            if member.conversation is None:
                for fingerprint in all_fingerprints(member.facts):
                    self._arrived[fingerprint].append(member.mail)

    def fetch(self, fingerprints: Iterable[int]) -> None:
        """Look up which mails have these fingerprints, all at once."""
        if not self.was_empty and (wanted := sorted(set(fingerprints) - self._stored.keys())):
            self._stored |= {fingerprint: [] for fingerprint in wanted}
            for fingerprint, mail in self._connection.execute(
                """SELECT fingerprint, fingerprints.mail
                FROM json_each(?) CROSS JOIN fingerprints ON fingerprint = value
                CROSS JOIN members ON rootset = ? AND members.mail = fingerprints.mail""",
                [listed(wanted), self._rootset],
            ):
                self._stored[fingerprint].append(mail)

    def mails_with(self, fingerprint: int) -> list[int]:
        """For a fingerprint that has been fetched."""
        if self.was_empty:
            return self._arrived.get(fingerprint, [])
        return [mail for mail in self._stored[fingerprint] if mail not in self.gone] + self._arrived.get(
            fingerprint, []
        )

    def count_before(self, fingerprint: int) -> int:
        return len(self._stored.get(fingerprint, ()))

    def gather(self, fingerprints: Iterable[int]) -> set[int]:
        """The mails with any of these fingerprints. They are loaded, and so is the shown copy of each."""
        self.fetch(wanted := set(fingerprints))
        found = {mail for fingerprint in wanted for mail in self.mails_with(fingerprint)}
        self.load(found)
        self.load(self.members[mail].shown for mail in found)
        return found

    def messages_with(self, fingerprint: int) -> list[Member]:
        """The shown copies, oldest first. For a gathered fingerprint, once copies are merged."""
        if (found := self._sorted.get(fingerprint)) is None:
            members = self.members
            found = self._sorted[fingerprint] = list(
                {members[members[mail].shown] for mail in self.mails_with(fingerprint)}
            )
            if len(found) > 1:
                found.sort(key=lambda member: member.place)
        return found

    def conversations(self, numbers: Iterable[int]) -> list[Member]:
        """Those that are left of the stored members of these conversations."""
        rows = self._connection.execute(
            "SELECT mail FROM json_each(?) CROSS JOIN members ON conversation = value AND rootset = ?",
            [listed(numbers), self._rootset],
        )
        mails = [mail for (mail,) in rows if mail not in self.gone]
        self.load(mails)
        return [self.members[mail] for mail in mails]

    def load(self, mails: Iterable[int]) -> None:
        if not (wanted := sorted(set(mails) - self.members.keys())):
            return
        for mail, mark, facts, crc, flags, shown, key, links, conversation in self._connection.execute(
            """SELECT mails.id, checksum, facts, facts_crc, flags, shown, members.key, links, conversation
            FROM json_each(?) CROSS JOIN mails ON mails.id = value
            LEFT JOIN members ON rootset = ? AND mail = value""",
            [json.dumps(wanted), self._rootset],
        ):
            member = self.members[mail] = Member(
                mail, mark, load_facts(facts, crc), flags or 0, shown or mail
            )
            if conversation is not None:
                member.key, member.links, member.conversation = key, load_json(links), conversation
        if not self.members.keys() >= set(wanted):
            raise DamagedIndexError
