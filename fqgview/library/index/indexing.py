"""Reads the files that changed into the index, in transactions that may be cut off at any moment."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fqgview.errors import Problem
from fqgview.library.index.extraction import digest_all
from fqgview.library.index.pool import DecoderPool
from fqgview.library.index.records import Record, checksum, encode_problems, storable
from fqgview.library.index.scanning import File, Scan
from fqgview.library.index.storage import checkpointing, transaction
from fqgview.library.model import Progress
from fqgview.library.threading.rethread import list_conversations
from fqgview.mail.source import RawMail
from fqgview.mail.stores.reader import StoreReader

_BATCH_BYTES = 1_500_000
_BATCH_ITEMS = 750
_LEAST_BYTES_FOR_WORKERS = 1_000_000
_FIRST_LISTING = 200  # Messages. Each later one comes at four times as many, which bounds their total cost.


@dataclass
class _Batch:
    started: list[tuple[int, bytes]] = field(default_factory=list)
    new: list[tuple[int, bytes]] = field(default_factory=list)
    copies: list[tuple[int, int, int, bool, str]] = field(default_factory=list)
    problems: list[tuple[int, str, str]] = field(default_factory=list)
    finished: list[tuple[int, bytes, str]] = field(default_factory=list)
    mails: list[bytes] = field(default_factory=list)
    size: int = 0
    done: int = 0


class Indexer:
    def __init__(
        self, connection: sqlite3.Connection, file: Path, scan: Scan, progress: Callable[[Progress], None]
    ) -> None:
        self._connection, self._scan, self._progress = connection, scan, progress
        self._file, self._reader = file, StoreReader()
        self._total = sum(file.size for file in scan.changed)
        self._messages = 0

    def run(self, processes: int, list_early: bool) -> None:
        connection = self._connection
        with transaction(connection):
            self._set_state("is_listed", False)
            connection.executemany("DELETE FROM files WHERE path = ?", ([path] for path in self._scan.gone))
        is_worth_it = processes > 1 and self._total >= _LEAST_BYTES_FOR_WORKERS
        with DecoderPool(processes if is_worth_it else 0) as workers:
            self._read_all(workers, list_early)
            with checkpointing(self._file):
                self._list(workers, is_final=True)
        self._progress(Progress(self._total, self._total, self._messages, listed=True))

    def _read_all(self, workers: DecoderPool, list_early: bool) -> None:
        is_first_time = not self._connection.execute("SELECT 1 FROM conversations LIMIT 1").fetchone()
        next_listing = _FIRST_LISTING
        for batch, records in workers.map(digest_all, ((batch, batch.mails) for batch in self._batches())):
            with transaction(self._connection):
                self._store(batch, records)
            self._messages += len(batch.copies)
            is_due = list_early and self._messages >= next_listing and (is_first_time or bool(records))
            if is_due and batch.done < self._total:
                self._list(workers, is_final=False)
                next_listing = 4 * self._messages
            self._progress(Progress(batch.done, self._total, self._messages, listed=is_due))

    def _batches(self) -> Iterator[_Batch]:
        known = dict(self._connection.execute("SELECT checksum, id FROM mails"))
        last_mail = max(known.values(), default=0)
        last_file = self._connection.execute("SELECT coalesce(max(id), 0) FROM files").fetchone()[0]
        batch, done = _Batch(), 0
        for number, file in enumerate(self._scan.changed, last_file + 1):
            path, read = os.fsencode(file.path), 0
            batch.started.append((number, path))
            for position, item in enumerate(self._read(file)):
                if isinstance(item, Problem):
                    batch.problems.append((number, storable(item.where), storable(item.reason)))
                    continue
                if (mark := checksum(item.data)) not in known:
                    known[mark] = last_mail = last_mail + 1
                    batch.new.append((last_mail, mark))
                    batch.mails.append(item.data)
                batch.copies.append((number, position, known[mark], item.read, storable(item.folder)))
                batch.size, read = batch.size + len(item.data), read + len(item.data)
                if batch.size >= _BATCH_BYTES or len(batch.copies) >= _BATCH_ITEMS:
                    batch.done = done + min(read, file.size)
                    yield batch
                    batch = _Batch()
            batch.finished.append((number, path, file.stamp))
            batch.done = done = done + file.size
            if len(batch.finished) >= _BATCH_ITEMS:
                yield batch
                batch = _Batch(done=done)
        yield batch

    def _read(self, file: File) -> Iterator[RawMail | Problem]:
        # A file is shown with its folder's name, so that a lone message has a folder too.
        base = file.root.rsplit(os.sep, 1 + (file.path == file.root))[0]
        return self._reader.read(Path(file.path), file.path[len(base) :].lstrip(os.sep))

    def _store(self, batch: _Batch, records: Sequence[Record | str]) -> None:
        run = self._connection.executemany
        run("INSERT INTO files (id, path) VALUES (?, ?)", batch.started)
        pairs = list(zip(batch.new, records, strict=True))
        good = [(mail, mark, record) for (mail, mark), record in pairs if not isinstance(record, str)]
        failed = [(mail, mark, storable(record)) for (mail, mark), record in pairs if isinstance(record, str)]
        run("INSERT INTO mails (id, checksum, error) VALUES (?, ?, ?)", failed)
        run(
            "INSERT INTO mails VALUES (?, ?, NULL, ?, ?, ?)",
            ((m, c, r.facts, r.details, r.seal) for m, c, r in good),
        )
        run("INSERT INTO sketches VALUES (?, ?, ?)", ((m, r.own_sketch, r.quoted_sketch) for m, _, r in good))
        run(
            "INSERT INTO texts (rowid, subject, sender, recipients, body) VALUES (?, ?, ?, ?, ?)",
            ((mail, *record.texts) for mail, _, record in good),
        )
        run("INSERT INTO copies VALUES (?, ?, ?, ?, ?)", batch.copies)
        run("INSERT INTO problems VALUES (?, ?, ?)", batch.problems)
        run("DELETE FROM files WHERE id != ? AND path = ?", (item[:2] for item in batch.finished))
        run("UPDATE files SET stamp = ?3 WHERE id = ?1 AND path = ?2", batch.finished)

    def _list(self, workers: DecoderPool, is_final: bool) -> None:
        with transaction(self._connection):
            list_conversations(self._connection, workers, purge=is_final)
            if is_final:
                self._set_state("is_listed", True)
                self._set_state("readers", self._scan.readers)
                self._set_state("folder_problems", encode_problems(self._scan.problems))
                self._set_state("plugin_problems", encode_problems(self._reader.problems))

    def _set_state(self, name: str, value: object) -> None:
        self._connection.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", (name, value))
