"""What the user's marks need to know of the index. They name a message by its key up to the dash."""

import os
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from fqgview.library.connection import IndexConnection, repairing
from fqgview.library.index.opened import earlier_names
from fqgview.library.index.records import Facts, load_facts, load_json
from fqgview.library.index.scanning import holds
from fqgview.library.index.schema import LASTING_NAME
from fqgview.library.index.storage import listed
from fqgview.library.model import Flag

_IS_NAMED = f"{LASTING_NAME} IN (SELECT value FROM json_each(?2))"
_MOST_SHARERS = 50  # A fingerprint that more mails have says little of any.


class MarkedThread(NamedTuple):
    """A conversation that holds a marked message."""

    id: str
    revision: str
    links: dict[str, set[str]]  # By name, each message's neighbours in threading. A join adds none.


class ClientFlag(NamedTuple):
    """What the mail client says of one message."""

    is_set: bool  # In any copy.
    by_folder: dict[str, bool]


class MarkedMail(IndexConnection):
    """Looks messages up by name."""

    @repairing
    def message_keys(self) -> list[str]:
        connection, rootset = self._rootset()
        return [key for (key,) in connection.execute("SELECT key FROM members WHERE rootset = ?", [rootset])]

    @repairing
    def facts_by_key(self) -> dict[str, Facts]:
        connection, rootset = self._rootset()
        query = """SELECT key, facts, facts_crc FROM members JOIN mails ON id = mail
            WHERE rootset = ? AND mail = shown"""
        return {key: load_facts(facts, crc) for key, facts, crc in connection.execute(query, [rootset])}

    @repairing
    def any_flagged(self, flag: Flag) -> bool:
        connection, rootset = self._rootset()
        return bool(
            connection.execute(f"SELECT 1 FROM members WHERE rootset = ? AND {flag}", [rootset]).fetchone()
        )

    @repairing
    def flags_in(self, flag: Flag, ids: Iterable[str], before: datetime | None = None) -> dict[str, bool]:
        """By key, the client's flag on each message of these conversations, or on each that is so old."""
        connection, rootset = self._rootset()
        rows = connection.execute(
            f"""SELECT members.key, {flag} FROM json_each(?1)
            CROSS JOIN conversations AS c INDEXED BY conversations_by_id ON c.id = value AND c.rootset = ?2
            CROSS JOIN members INDEXED BY members_by_conversation
            ON conversation = number AND members.rootset = ?2
            WHERE ?3 IS NULL OR members.date < ?3""",
            [listed(ids), rootset, before and before.timestamp()],
        )
        return {key: bool(is_set) for key, is_set in rows}

    @repairing
    def client_flags(self, flag: Flag, names: Iterable[str]) -> dict[str, ClientFlag]:
        """Variants of one message share a name, and then the flag is set only if it is on all of them."""
        connection, rootset = self._rootset()
        merged: dict[str, bool] = {}
        folders: dict[str, dict[str, bool]] = defaultdict(dict)
        for name, is_set, path, in_copy in connection.execute(
            f"""SELECT {LASTING_NAME}, members.{flag}, path, copies.{flag}
            FROM members CROSS JOIN copies USING (mail) CROSS JOIN covered USING (file, rootset)
            WHERE members.rootset = ?1 AND {_IS_NAMED}""",
            [rootset, listed(names)],
        ):
            folder = _mail_folder(os.fsdecode(path))
            merged[name] = bool(is_set) and merged.get(name, True)
            folders[name][folder] = bool(in_copy) or folders[name].get(folder, False)
        return {name: ClientFlag(is_set, folders[name]) for name, is_set in merged.items()}

    @repairing
    def threads_with(self, names: Iterable[str]) -> dict[str, MarkedThread]:
        """By the name of each of their messages, the conversations that hold any of these."""
        connection, rootset = self._rootset()
        rows = connection.execute(
            f"""SELECT c.id, revision, mail, {LASTING_NAME}, links FROM conversations AS c
            CROSS JOIN members INDEXED BY members_by_conversation
            ON conversation = number AND members.rootset = ?1 WHERE c.rootset = ?1
            AND number IN (SELECT conversation FROM members WHERE rootset = ?1 AND {_IS_NAMED})""",
            [rootset, listed(names)],
        ).fetchall()
        threads = {id: MarkedThread(id, revision, {}) for id, revision, *_ in rows}
        name_of = {(id, mail): name for id, _, mail, name, _ in rows}
        for id, _, _, name, links in rows:
            neighbours = threads[id].links
            neighbours.setdefault(name, set())
            for other in filter(None, (name_of.get((id, mail)) for mail in load_json(links))):
                neighbours[name].add(other)
                neighbours.setdefault(other, set()).add(name)
        return {name: thread for thread in threads.values() for name in thread.links}

    @repairing
    def fingerprints_of(self, names: Iterable[str]) -> dict[str, list[int]]:
        """The hashes by which threading finds each message's kin: of its id, ancestors and subject."""
        connection, rootset = self._rootset()
        rows = connection.execute(
            f"""SELECT {LASTING_NAME}, fingerprints FROM members CROSS JOIN mails ON id = mail
            WHERE rootset = ?1 AND mail = shown AND {_IS_NAMED}""",
            [rootset, listed(names)],
        )
        return {name: load_json(own) for name, own in rows}

    @repairing
    def sharing(self, fingerprints: Iterable[int]) -> dict[int, set[str]]:
        """For each fingerprint that is not common, the names of the messages that have it."""
        connection, rootset = self._rootset()
        found = defaultdict(set)
        for fingerprint, name in connection.execute(
            f"""SELECT fingerprint, {LASTING_NAME} FROM json_each(?2)
            CROSS JOIN fingerprints ON fingerprint = value
            CROSS JOIN members ON rootset = ?1 AND members.mail = fingerprints.mail""",
            [rootset, listed(set(fingerprints))],
        ):
            found[fingerprint].add(name)
        is_citation = 1  # The lowest bit. All the replies to a message count, however many.
        return {f: names for f, names in found.items() if f & is_citation or len(names) <= _MOST_SHARERS}

    @repairing
    def files_with(self, names: Iterable[str]) -> dict[str, set[Path]]:
        """For each name, the indexed files that hold the message, whichever paths are open."""
        files: dict[str, set[Path]] = defaultdict(set)
        for name, path in self._db.execute(
            f"""SELECT {LASTING_NAME}, path FROM members CROSS JOIN copies USING (mail)
            CROSS JOIN files ON id = file WHERE {_IS_NAMED}""",
            [None, listed(names)],
        ):
            files[name].add(Path(os.fsdecode(path)))
        return files

    @repairing
    def former_paths(self) -> list[Path]:
        """Where this mail was indexed before its folder was renamed."""
        return [place for root in self.roots for place in earlier_names(self._db, root)]

    @repairing
    def is_indexed(self, path: Path) -> bool:
        """Whichever paths are open."""
        return holds(self._db, path)


def _mail_folder(file: str) -> str:
    """A Maildir's message moves between `new` and `cur`, and changes its name, with its flags."""
    above, folder = os.path.split(os.path.dirname(file))  # noqa: PTH120 - a Path for each copy is slow
    return above if folder in ("cur", "new") else file
