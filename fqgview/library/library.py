"""The mail at some paths, as conversations."""

import os
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

from fqgview.analysis.model import Status
from fqgview.errors import FqgviewError, Problem, UnreadableError
from fqgview.graph.model import Graph
from fqgview.library.index import storage
from fqgview.library.index.locks import Lock
from fqgview.library.index.records import checksum, encode_problems, load_json, load_message, storable
from fqgview.library.index.scanning import scan
from fqgview.library.index.storage import DamagedIndexError, transaction
from fqgview.library.model import Conversation, ConversationRow, Progress, Sort
from fqgview.library.piped import is_piped
from fqgview.library.search.execute import search
from fqgview.library.search.query import parse
from fqgview.mail.message import Message
from fqgview.mail.source import RawMail
from fqgview.text.words import words

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_KEYS_IN_ROW = 3
_NOT_DAMAGE = (
    sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_READONLY, sqlite3.SQLITE_NOMEM, sqlite3.SQLITE_PERM,
)  # fmt: skip


def _guarded(
    method: Callable[Concatenate["Library", Arguments], Result],
) -> Callable[Concatenate["Library", Arguments], Result]:
    """Rebuild a damaged index and try again; explain any other failure of the disk."""

    @wraps(method)
    def guarded(self: "Library", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        try:
            try:
                return method(self, *args, **kwargs)
            except (DamagedIndexError, sqlite3.DatabaseError) as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF in _NOT_DAMAGE:
                    raise
                self._discard()
                if method.__name__ != "refresh":
                    self._refresh(lambda _: None, 1, False)
                return method(self, *args, **kwargs)
        except BrokenPipeError:
            raise
        except (sqlite3.Error, OSError) as error:
            raise FqgviewError(f"the index cannot be stored: {error}") from error

    return guarded


class Library:
    """Use an instance from one thread. Any number of them may have the same paths open."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.roots = _roots(paths)
        self._file: Path | None = None
        self._connection: sqlite3.Connection | None = None
        self._inode = 0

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
        # Another process may have rebuilt or forgotten the index.
        if self._file and not (self._file.exists() and self._file.stat().st_ino == self._inode):
            self.close()
        if self._connection is None:
            self._file = storage.index_file(self.roots)
            self._connection = storage.connect(self._file)
            self._inode = self._file.stat().st_ino
        return self._connection

    def _discard(self) -> None:
        self.close()
        storage.discard(storage.index_file(self.roots))

    @_guarded
    def refresh(
        self,
        progress: Callable[[Progress], None] | None = None,
        *,
        workers: int = 1,
        list_early: bool = False,
    ) -> bool:
        """Bring the index up to date, and say whether anything changed. `progress` may raise to cancel."""
        changed = self._refresh(progress or (lambda _: None), workers, list_early)
        if not self._db.execute("SELECT 1 FROM conversations LIMIT 1").fetchone():
            places = ", ".join(root.name if is_piped(root) else str(root) for root in self.roots)
            raise FqgviewError("; ".join([f"no mail found in {places}", *map(str, self.problems()[:5])]))
        return changed

    def _refresh(self, progress: Callable[[Progress], None], workers: int, list_early: bool) -> bool:
        lock = Lock(storage.index_folder(self.roots) / "indexing.lock")
        has_waited = False
        while not lock.acquire(seconds=0.2):
            has_waited = True
            progress(Progress(0, 0, 0))
        try:
            if self._db.execute("PRAGMA integrity_check(conversations)").fetchone() != ("ok",):
                raise DamagedIndexError
            found = scan(self._db, self.roots)
            state = dict(self._db.execute("SELECT name, value FROM state"))
            same_problems = state.get("folder_problems") == encode_problems(found.problems)
            if state.get("is_listed") and same_problems and not (found.changed or found.gone):
                return has_waited
            from fqgview.library.index.indexing import Indexer  # Not needed when nothing changed.

            Indexer(self._db, storage.index_file(self.roots), found, progress).run(workers, list_early)
            return True
        finally:
            lock.release()

    @_guarded
    def problems(self) -> list[Problem]:
        """Everything that could not be read."""
        stored = self._db.execute("SELECT value FROM state WHERE name LIKE '%problems' ORDER BY name")
        found = [Problem(*pair) for (text,) in stored for pair in load_json(text)]
        rows = self._db.execute(
            """SELECT path, place, reason FROM problems JOIN files ON files.id = file
            UNION SELECT path, iif((SELECT count(*) FROM copies WHERE file = files.id) > 1,
                'message ' || (position + 1), ''), error
            FROM mails JOIN copies ON mail = mails.id JOIN files ON files.id = file WHERE error IS NOT NULL"""
        )
        return found + [
            Problem(f"{_shown(path)}, {place}".rstrip(", "), reason) for path, place, reason in rows
        ]

    @_guarded
    def folders(self) -> list[str]:
        return [name for (name,) in self._db.execute("SELECT DISTINCT folder FROM copies ORDER BY folder")]

    @_guarded
    def counts(self) -> tuple[int, int]:
        """How many messages and conversations there are."""
        messages, conversations = self._db.execute(
            "SELECT total(size), count(*) FROM conversations"
        ).fetchone()
        return int(messages), conversations

    @_guarded
    def search(
        self,
        query: str = "",
        *,
        folder: str | None = None,
        sort: Sort = Sort.DATE,
        descending: bool = True,
        limit: int | None = None,
    ) -> list[str]:
        """The ids of the conversations that match. `has:recovered` sees only those that are counted."""
        return search(self._db, parse(query), folder, sort, descending, limit)

    @_guarded
    def rows(self, ids: Sequence[str]) -> list[ConversationRow]:
        connection, found = self._db, []
        for id in ids:
            for revision, text, recovered, best, status in connection.execute(
                """SELECT revision, row, recovered, best_sentence, status
                FROM conversations LEFT JOIN learned USING (revision) WHERE id = ?""",
                (id,),
            ):
                subject, people, date, keys, unread, has_attachment = load_json(text)
                date = datetime.fromisoformat(date) if date else None
                facts = subject, tuple(people), date, tuple(keys), tuple(unread), has_attachment
                found.append(
                    ConversationRow(id, revision, *facts, recovered, best, status and Status(status))
                )
        return found

    @_guarded
    def conversation(self, id: str) -> Conversation:
        connection = self._db
        with transaction(connection, writes=False):
            row = connection.execute(
                "SELECT number, revision, row FROM conversations WHERE id = ?", (id,)
            ).fetchone()
            if row is None:
                raise UnreadableError("this conversation is no longer in the mail")
            shown: dict[str, int] = {}
            sources: dict[str, dict[str, None]] = {}
            read = set()
            for mail, key, is_shown, path, is_read in connection.execute(
                """SELECT members.mail, key, is_shown, path, read FROM members
                LEFT JOIN copies USING (mail) LEFT JOIN files ON files.id = file
                WHERE conversation = ? ORDER BY date, key, path""",
                (row[0],),
            ):
                shown |= {key: mail} if is_shown else {}
                sources.setdefault(key, {}).update({_shown(path): None} if path else {})
                read |= {key} if is_read else set()
            if shown.keys() != set(load_json(row[2])[_KEYS_IN_ROW]):
                raise DamagedIndexError
            messages = [
                replace(
                    load_message(connection, mail), key=key, read=key in read, sources=tuple(sources[key])
                )
                for key, mail in shown.items()
            ]
        return Conversation(id, row[1], tuple(messages))

    @_guarded
    def find_message(self, message_id: str) -> str | None:
        """The id of the conversation that holds the message."""
        wanted = message_id.strip().removeprefix("mid:").removeprefix("id:").strip("<>")
        row = self._db.execute(
            """SELECT id FROM members JOIN conversations ON number = conversation
            WHERE message_id = ?1 COLLATE NOCASE ORDER BY message_id = ?1 DESC, members.date DESC""",
            (wanted,),
        ).fetchone()
        return row[0] if row else None

    @_guarded
    def raw(self, message: Message) -> bytes:
        """The message's bytes, found by their checksum wherever in their file they now lie."""
        from fqgview.mail.stores.reader import StoreReader

        for path, mark in self._db.execute(
            """SELECT DISTINCT path, checksum FROM members JOIN mails ON mails.id = members.mail
            JOIN copies USING (mail) JOIN files ON files.id = file WHERE key = ? AND is_shown""",
            (message.key,),
        ).fetchall():
            file = Path(os.fsdecode(path))
            for item in StoreReader().read(file):
                if isinstance(item, RawMail) and checksum(item.data) == mark:
                    return item.data
        raise UnreadableError("the message has been moved, changed or deleted since it was indexed")

    @_guarded
    def remember(
        self, graph: Graph, revision: str, headline: str | None = None, status: Status | None = None
    ) -> None:
        """Keep what was found out about a conversation, for as long as it has these messages."""
        recovered = [post for post in graph.posts if post.recovered]
        authors = "".join(f" {' '.join(words(str(post.author)))} |" for post in recovered if post.author)
        self._db.execute(
            """INSERT INTO learned SELECT ?1, ?2, ?3, ?4, ?5
            WHERE EXISTS (SELECT 1 FROM conversations WHERE revision = ?1)
            ON CONFLICT (revision) DO UPDATE
            SET best_sentence = coalesce(?4, best_sentence), status = coalesce(?5, status)""",
            (revision, len(recovered), authors, headline, status),
        )

    @_guarded
    def uncounted(self) -> list[str]:
        """The conversations, newest first, whose number of recovered messages is not yet known."""
        rows = self._db.execute(
            """SELECT id FROM conversations WHERE revision NOT IN (SELECT revision FROM learned)
            ORDER BY date DESC"""
        )
        return [id for (id,) in rows]


def _roots(paths: Sequence[Path]) -> list[Path]:
    for path in paths:
        try:
            path.expanduser().stat()
        except OSError as error:
            raise FqgviewError(f"{path}: {error.strerror}") from error
    found = sorted({path.expanduser().resolve() for path in paths})
    return [path for path in found if not set(path.parents).intersection(found)]


def _shown(path: bytes) -> str:
    name = os.fsdecode(path)
    return "-" if name.endswith("standard input") and is_piped(Path(name)) else storable(name)
