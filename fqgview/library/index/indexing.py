"""Reads the files that changed into the index, in transactions that may be cut off at any moment."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fqgview.errors import Problem
from fqgview.library.index import fulltext
from fqgview.library.index.extraction import Record, extract_all
from fqgview.library.index.pool import WorkerPool
from fqgview.library.index.records import checksum, encode_problems, storable
from fqgview.library.index.resuming import resume_point
from fqgview.library.index.scanning import ChangedFile
from fqgview.library.index.storage import set_state, state, transaction
from fqgview.library.model import Progress
from fqgview.mail.source import RawMail
from fqgview.mail.stores.names import is_discarded
from fqgview.mail.stores.reader import StoreReader

_BATCH_BYTES = 1_500_000
_BATCH_ITEMS = 750
_SHARE_WORTH_MERGING = 0.125  # New mail, of what the index held before.


@dataclass
class _Batch:
    started: list[tuple[int, bytes]] = field(default_factory=list)
    new: list[tuple[int, bytes]] = field(default_factory=list)
    found: list[tuple[int, int, RawMail]] = field(default_factory=list)  # With file and position.
    copies: list[tuple[int, int, int, int | None, int, bool, bool, str]] = field(default_factory=list)
    problems: list[tuple[int, int, str, str]] = field(default_factory=list)
    # For a file that has been read before: the first and last position that this batch replaces.
    replaced: dict[int, list[int]] = field(default_factory=dict)
    finished: list[tuple[int, int, int, int]] = field(default_factory=list)
    size: int = 0
    done: int = 0


class Indexer:
    """Stores the mail of some files. Only mail whose bytes are new to the index is decoded."""

    def __init__(self, connection: sqlite3.Connection, files: Sequence[ChangedFile]) -> None:
        self._connection, self._files, self._reader = connection, files, StoreReader()
        self._unwritten: dict[bytes, int] = {}
        self._last_mail: int = state(connection, "last mail", 0)
        self._last_file: int = connection.execute("SELECT coalesce(max(id), 0) FROM files").fetchone()[0]

    def run(self, workers: WorkerPool) -> Iterator[Progress]:
        total, messages, before = sum(file.size for file in self._files), 0, self._last_mail
        for batch, records in workers.map(extract_all, map(self._identify, self._batches())):
            with transaction(self._connection):
                self._store_mails(batch, records)
                self._store_copies(batch)
                set_state(self._connection, "plugin problems", encode_problems(self._reader.problems))
            messages += len(batch.copies)
            yield Progress(batch.done, total, messages)
        if added := self._last_mail - before:
            with transaction(self._connection):
                if added > _SHARE_WORTH_MERGING * before:
                    fulltext.merge(self._connection, fulltext.PRESENT)
                else:
                    fulltext.merge_small_segments(self._connection, added)

    def _batches(self) -> Iterator[_Batch]:
        batch, done = _Batch(), 0
        for file in self._files:
            lookup = "SELECT id FROM files WHERE path = ?"
            known = self._connection.execute(lookup, [file.path]).fetchone() if file.is_known else None
            self._last_file += not known
            number, read = known[0] if known else self._last_file, 0
            batch.started.append((number, file.path))
            name = os.fsdecode(file.path)
            path = Path(name)
            first, start = resume_point(self._connection, number, path, file.size) if known else (0, 0)
            end = first
            for end, item in enumerate(self._reader.read(path, name, start), first + 1):
                if known:
                    batch.replaced.setdefault(number, [end - 1, 0])[1] = end - 1
                if isinstance(item, Problem):
                    batch.problems.append((number, end - 1, storable(item.where), storable(item.reason)))
                    continue
                batch.found.append((number, end - 1, item))
                batch.size, read = batch.size + len(item.data), read + len(item.data)
                if batch.size >= _BATCH_BYTES or len(batch.found) >= _BATCH_ITEMS:
                    batch.done = done + min(read, file.size)
                    yield batch
                    batch = _Batch()
            if known:
                batch.replaced.setdefault(number, [end, 0])[1] = 1 << 62
            batch.finished.append((number, file.stamp, file.size, file.device))
            batch.done = done = done + file.size
            if len(batch.finished) >= _BATCH_ITEMS:
                yield batch
                batch = _Batch(done=done)
        yield batch

    def _identify(self, batch: _Batch) -> tuple[_Batch, list[bytes]]:
        """Give each mail of the batch its id, and return the bytes of those that are new."""
        marks, mails = [checksum(item.data) for *_, item in batch.found], []
        lookup = f"SELECT checksum, id FROM mails WHERE checksum IN ({', '.join('?' * len(marks))})"
        stored = dict(self._connection.execute(lookup, marks))
        for mark, (file, position, item) in zip(marks, batch.found, strict=True):
            if not (mail := stored.get(mark) or self._unwritten.get(mark)):
                self._unwritten[mark] = mail = self._last_mail = self._last_mail + 1
                batch.new.append((mail, mark))
                mails.append(item.data)
            place = file, position, mail, item.start, len(item.data)
            batch.copies.append((*place, item.read, item.starred, item.folder))
        batch.found.clear()
        return batch, mails

    def _store_mails(self, batch: _Batch, results: Sequence[Record | str]) -> None:
        run, records = self._connection.executemany, []
        for (mail, mark), result in zip(batch.new, results, strict=True):
            del self._unwritten[mark]
            if isinstance(result, str):
                run("INSERT INTO mails (id, checksum) VALUES (?, ?)", [(mail, mark)])
                run("INSERT INTO flaws VALUES (?, ?)", [(mail, storable(result))])
            else:
                records.append((mail, mark, result))
        run(
            "INSERT INTO mails VALUES (?, ?, ?, ?, ?)",
            ((m, c, *r.facts, r.fingerprints) for m, c, r in records),
        )
        run(
            "INSERT INTO messages (mail, message, crc, terms_crc) VALUES (?, ?, ?, ?)",
            ((mail, *record.message, record.terms_crc) for mail, _, record in records),
        )
        run(
            "INSERT INTO attached (mail, number) VALUES (?, ?)",
            ((mail, number) for mail, _, record in records for number in record.files),
        )
        run("INSERT INTO patches VALUES (?, ?)", ((mail, r.patch) for mail, _, r in records if r.patch))
        terms = [(mail, record.terms) for mail, _, record in records]
        fulltext.insert(self._connection, fulltext.PRESENT, terms)
        fulltext.add_languages(self._connection, (each for *_, r in records for each in r.languages))
        if batch.new:
            set_state(self._connection, "last mail", batch.new[-1][0])

    def _store_copies(self, batch: _Batch) -> None:
        run = self._connection.executemany
        run(
            """INSERT INTO files (id, path) VALUES (?, ?)
            ON CONFLICT (id) DO UPDATE SET stamp = NULL, size = NULL""",
            batch.started,
        )
        for table in "copies", "problems":
            spans = ((file, *span) for file, span in batch.replaced.items())
            run(f"DELETE FROM {table} WHERE file = ? AND position BETWEEN ? AND ?", spans)
        folders = {name: self._folder_id(storable(name)) for name in {copy[-1] for copy in batch.copies}}
        # A failure undoes the transaction anyway, so OR FAIL spares SQLite a journal for each row.
        run(
            "INSERT OR FAIL INTO copies VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            ((*c[:-1], folders[c[-1]]) for c in batch.copies),
        )
        run("INSERT INTO problems VALUES (?, ?, ?, ?)", batch.problems)
        run("UPDATE files SET stamp = ?2, size = ?3, device = ?4 WHERE id = ?1", batch.finished)

    def _folder_id(self, name: str) -> int:
        self._connection.execute(
            "INSERT OR IGNORE INTO folders VALUES (NULL, ?, ?)", [name, is_discarded(name)]
        )
        return int(self._connection.execute("SELECT id FROM folders WHERE name = ?", [name]).fetchone()[0])
