"""The mail at some paths, as conversations."""

import os
import sqlite3
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

from fqgview.errors import FqgviewError, Problem
from fqgview.graph.model import Graph
from fqgview.library import flags, reading
from fqgview.library.index import damage, fulltext, storage
from fqgview.library.index.folders import folder_labels
from fqgview.library.index.refreshing import refresh
from fqgview.library.index.scanning import holds, outermost
from fqgview.library.index.storage import DamagedIndexError, IndexFolder, transaction
from fqgview.library.index.views import find_view
from fqgview.library.model import (
    Conversation,
    ConversationRow,
    Correspondent,
    Findings,
    Flag,
    Progress,
    RequestRow,
    Sort,
)
from fqgview.library.piped import is_piped
from fqgview.library.search.correspondents import correspondents, own_addresses
from fqgview.library.search.execute import Search
from fqgview.library.search.overlay import NO_MARKS, Overlay
from fqgview.library.search.query import AllOf, AnyOf, Query, Term, parse
from fqgview.mail.message import Message
from fqgview.text.words import words

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_NO_VIEW = 0  # Of paths that have not been indexed. It holds nothing.


def _repairing(
    method: Callable[Concatenate["Library", Arguments], Result],
) -> Callable[Concatenate["Library", Arguments], Result]:
    """Rebuild a damaged index and try again; explain any other failure of it."""

    @wraps(method)
    def repairing(self: "Library", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        try:
            try:
                return method(self, *args, **kwargs)
            except (DamagedIndexError, sqlite3.DatabaseError, UnicodeDecodeError) as error:
                if not damage.is_damage(error, self._connection):
                    raise
                self.close()
                self._folder.replace(self._file)
                self._file, self._is_refreshed = self._folder.current(), False
                if method.__name__ != "refresh":
                    self._refresh(None, lambda _: None, 1, False)
                return method(self, *args, **kwargs)
        except BrokenPipeError:
            raise
        except (sqlite3.Error, OSError) as error:
            raise FqgviewError(f"the index cannot be stored: {error}") from error

    return repairing


class Library:
    """A view of the index. Use an instance from one thread; any number may have the same paths open."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.roots = outermost(path.expanduser().resolve() for path in paths)
        self._folder = IndexFolder(self.roots)
        self._file = self._folder.current()
        self._connection: sqlite3.Connection | None = None
        self._is_refreshed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    @property
    def _db(self) -> sqlite3.Connection:
        # Another process may have replaced the index.
        if (file := self._folder.current()) != self._file or not self._connection:
            self.close()
            self._file, self._connection = file, storage.connect(file)
        return self._connection

    def _view(self) -> tuple[sqlite3.Connection, int]:
        file, connection = self._file, self._db
        view = find_view(connection, self.roots)
        if self._is_refreshed and (view is None or file != self._file):
            self._refresh(None, lambda _: None, 1, False)  # Or its conversations would vanish in mid-export.
            return self._view()
        return connection, view or _NO_VIEW

    @_repairing
    def refresh(
        self,
        progress: Callable[[Progress], None] | None = None,
        *,
        workers: int = 1,
        list_early: bool = False,
        places: Sequence[Path] | None = None,
    ) -> bool:
        """Bring the index up to date, and say whether anything changed. `progress` may raise to cancel.

        `places` names the only files and folders that can have changed. Without it all are looked at, and the
        index is checked for damage.
        """
        self._is_refreshed = False
        before = self.version()
        for root in self.roots:
            if not os.path.lexists(root) and not (before or holds(self._db, root)):
                raise FqgviewError(f"{root}: no such file or folder")
        self._refresh(places, progress or (lambda _: None), workers, list_early)
        if not self.search(limit=1):
            names = ", ".join(root.name if is_piped(root) else str(root) for root in self.roots)
            raise FqgviewError("; ".join([f"no mail found in {names}", *map(str, self.problems()[:5])]))
        return self.version() != before

    def _refresh(
        self, places: Sequence[Path] | None, progress: Callable[[Progress], None], workers: int, early: bool
    ) -> None:
        lock = self._folder.lock()
        while not lock.acquire(seconds=0.2):
            progress(Progress(0, 0, 0))
        try:
            if places is None or find_view(self._db, self.roots) is None:
                places = None
                self._folder.remove_outdated()
                damage.check(self._db)
            refresh(self._db, self.roots, places, progress, workers, early)
            self._is_refreshed = True
        finally:
            lock.release()

    @_repairing
    def regroup(self, regroupings: Iterable[tuple[bool, tuple[str, ...]]]) -> None:
        """Obey these joins and splits, oldest first: each says whether it joins, and names its messages."""
        from fqgview.library.threading.regrouping import Regrouping, stored_regroupings

        if (wanted := list(map(Regrouping._make, regroupings))) != stored_regroupings(self._db):
            from fqgview.library.threading.rethread import regroup  # Slow to import, and seldom needed.

            regroup(self._db, wanted)

    @_repairing
    def version(self) -> int:
        """Changes when the conversations, folders or problems may have, whichever process indexed them."""
        connection, view = self._view()
        row = connection.execute("SELECT changed FROM views WHERE id = ?", [view]).fetchone()
        return row[0] if row else 0

    @_repairing
    def problems(self) -> list[Problem]:
        """Everything that could not be read."""
        return reading.problems(*self._view())

    @_repairing
    def folders(self) -> list[str]:
        return sorted(set(folder_labels(*self._view()).values()))

    @_repairing
    def counts(self) -> tuple[int, int]:
        """How many messages and conversations there are."""
        connection, view = self._view()
        row = connection.execute("SELECT total(size), count(*) FROM conversations WHERE view = ?", [view])
        messages, conversations = row.fetchone()
        return int(messages), conversations

    @_repairing
    def search(
        self,
        query: str = "",
        *,
        folder: str | None = None,
        sort: Sort = Sort.DATE,
        descending: bool = True,
        limit: int | None = None,
        overlay: Overlay = NO_MARKS,
    ) -> list[str]:
        """The ids of the conversations that match. Recovered messages count once they are remembered."""
        connection, view = self._view()
        if view == _NO_VIEW:
            return []
        folders = None
        if folder is not None:
            labels = folder_labels(connection, view)
            folders = [id for id, label in labels.items() if f"{label}/".startswith(f"{folder}/")]
        return Search(connection, view, parse(query), overlay).ids(folders, sort, descending, limit)

    @_repairing
    def undecided(self, query: str, overlay: Overlay = NO_MARKS) -> list[str]:
        """The conversations, newest first, of which more must be learned to decide whether they match."""
        connection, view = self._view()
        return [] if view == _NO_VIEW else Search(connection, view, parse(query), overlay).undecided()

    @_repairing
    def unlearned(self, limit: int) -> tuple[list[str], int]:
        """The newest conversations whose recovered messages are not known, and how many there are in all."""
        connection, view = self._view()
        rest = "FROM conversations WHERE view = ? AND revision NOT IN (SELECT revision FROM learned)"
        ids = [
            id for (id,) in connection.execute(f"SELECT id {rest} ORDER BY date DESC LIMIT ?", [view, limit])
        ]
        return ids, connection.execute(f"SELECT count(*) {rest}", [view]).fetchone()[0]

    @_repairing
    def own_addresses(self) -> list[str]:
        """Those that the mail suggests are its owner's."""
        return own_addresses(*self._view())

    @_repairing
    def correspondents(self, senders: Collection[str] | None = None) -> list[Correspondent]:
        """Everybody, or only those in the newest mail from these addresses or names, in any word order."""
        connection, view = self._view()
        if senders is None or view == _NO_VIEW:
            return correspondents(connection, view)
        each = (AllOf(tuple(Term((word,), "from") for word in words(sender))) for sender in senders)
        return correspondents(
            connection, view, Search(connection, view, Query(AnyOf(tuple(each))), NO_MARKS).mails()
        )

    @_repairing
    def requests(
        self, revisions: Iterable[str], people: Collection[str], is_own: bool
    ) -> dict[str, RequestRow]:
        from fqgview.library.index.learned import requests

        return requests(self._db, revisions, people, is_own)

    @_repairing
    def flags_in(self, flag: Flag, ids: Sequence[str], before: datetime | None = None) -> dict[str, bool]:
        return flags.flags_in(*self._view(), flag, ids, before)

    @_repairing
    def flags_of(self, flag: Flag, names: Iterable[str]) -> dict[str, bool]:
        return flags.flags_of(*self._view(), flag, names)

    @_repairing
    def has_flag(self, flag: Flag) -> bool:
        return flags.has_flag(*self._view(), flag)

    @_repairing
    def files_of(self, names: Iterable[str]) -> dict[str, set[Path]]:
        return flags.files_of(self._db, names)

    @_repairing
    def earlier_names(self) -> list[Path]:
        """Where this mail was indexed before it was moved."""
        from fqgview.library.forgetting import earlier_names

        return [place for root in self.roots for place in earlier_names(self._db, root)]

    @_repairing
    def rows(self, ids: Sequence[str]) -> list[ConversationRow]:
        return reading.rows(*self._view(), ids)

    @_repairing
    def conversation(self, id: str) -> Conversation:
        return reading.conversation(*self._view(), id)

    @_repairing
    def find_message(self, message_id: str) -> str | None:
        """The id of the conversation that holds the message."""
        return reading.find_message(*self._view(), message_id)

    @_repairing
    def find_keys(self, keys: Iterable[str]) -> str | None:
        """The id of the newest conversation that holds any of these messages."""
        return reading.find_keys(*self._view(), keys)

    @_repairing
    def raw(self, message: Message) -> bytes:
        """The message's bytes, from its file."""
        return reading.raw(*self._view(), message)

    @_repairing
    def remember(self, graph: Graph, revision: str, findings: Findings | None = None) -> None:
        """Keep what was found out about a conversation, for as long as it has these messages."""
        from fqgview.library.index.learned import remember

        connection = self._db
        with transaction(connection):
            remember(connection, graph, revision, findings)

    @_repairing
    def finish_learning(self) -> None:
        """Call after remembering many, so that damage to what was added can be noticed."""
        connection, view = self._view()
        if view != _NO_VIEW:
            with transaction(connection):
                fulltext.record_checksums(connection)
