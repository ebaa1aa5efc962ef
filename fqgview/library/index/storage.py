"""The index files: one SQLite database for each set of opened paths."""

import hashlib
import os
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from zlib import crc32

from fqgview.library.piped import is_piped
from fqgview.mail.message import Attachment, Message
from fqgview.paths import cache_folder, overlap, private_file

# An index of another version is rebuilt. Raise it when the schema, the decoding or the threading changes.
VERSION = crc32(repr([3, *Message.__slots__, *Attachment.__slots__]).encode()) >> 1

_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS state (name TEXT PRIMARY KEY, value);
-- A file's stamp stays NULL until all of it has been read.
CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, path BLOB NOT NULL, stamp TEXT);
CREATE INDEX IF NOT EXISTS files_by_path ON files (path);
CREATE TABLE IF NOT EXISTS problems (
    file INTEGER REFERENCES files ON DELETE CASCADE, place TEXT, reason TEXT
);
CREATE TABLE IF NOT EXISTS copies (
    file INTEGER REFERENCES files ON DELETE CASCADE, position INTEGER, mail INTEGER, read INTEGER,
    folder TEXT, PRIMARY KEY (file, position)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS copies_by_mail ON copies (mail);
-- One row for each distinct run of bytes, wherever it lies.
CREATE TABLE IF NOT EXISTS mails (
    id INTEGER PRIMARY KEY, checksum BLOB NOT NULL, error TEXT, facts TEXT, details TEXT, seal INTEGER
);
CREATE TABLE IF NOT EXISTS sketches (mail INTEGER PRIMARY KEY, own BLOB, quoted BLOB);
CREATE VIRTUAL TABLE IF NOT EXISTS texts USING fts5 (
    subject, sender, recipients, body, tokenize = 'unicode61 remove_diacritics 2', columnsize = 0
);
-- Merging segments as they come slows indexing, and does little for search.
INSERT INTO texts (texts, rank) VALUES ('automerge', 0), ('crisismerge', 64);
CREATE TABLE IF NOT EXISTS members (
    mail INTEGER PRIMARY KEY, conversation INTEGER, key TEXT, is_shown INTEGER, message_id TEXT, date REAL,
    has_attachment INTEGER
);
CREATE INDEX IF NOT EXISTS members_by_conversation ON members (conversation);
CREATE TABLE IF NOT EXISTS conversations (
    number INTEGER PRIMARY KEY, id TEXT UNIQUE, revision TEXT, date REAL, size INTEGER, people INTEGER,
    row TEXT
);
-- What analysis has found out about a conversation in one revision.
CREATE TABLE IF NOT EXISTS learned (
    revision TEXT PRIMARY KEY, recovered INTEGER, recovered_authors TEXT, best_sentence TEXT, status TEXT
) WITHOUT ROWID;
PRAGMA user_version = {VERSION};
"""


class DamagedIndexError(Exception):
    pass


def index_folder(roots: Sequence[Path]) -> Path:
    """Each index has a folder to itself, with a list of the paths that it covers."""
    listing = b"\0".join(map(os.fsencode, roots))
    piped = next(filter(is_piped, roots), None)
    if piped:
        return piped.parent
    folder = cache_folder("index", hashlib.sha256(listing).hexdigest()[:20])
    record = folder / "paths"
    if not record.exists() or record.read_bytes() != listing:
        private_file(record).write_bytes(listing)
    return folder


def index_file(roots: Sequence[Path]) -> Path:
    return index_folder(roots) / "index.sqlite"


def connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(private_file(path), timeout=60, isolation_level=None)
    try:
        connection.executescript(
            """PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY;
            PRAGMA cache_size = -16000; PRAGMA wal_autocheckpoint = 8000"""
        )
        version = connection.execute("PRAGMA user_version").fetchone()[0]
        if version == 0:
            connection.executescript(f"PRAGMA page_size = 16384; BEGIN IMMEDIATE; {_SCHEMA} COMMIT")
        elif version != VERSION:
            raise DamagedIndexError
        _use_write_ahead_log(connection)
    except BaseException:
        connection.close()
        raise
    return connection


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """So that reading goes on during indexing. The switch does not wait for other processes by itself."""
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
        else:
            return


@contextmanager
def transaction(connection: sqlite3.Connection, writes: bool = True) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
    with connection:
        yield


@contextmanager
def checkpointing(file: Path) -> Iterator[None]:
    """Move the log into the index while other work goes on: it is mostly waiting for the disk."""

    def checkpoint() -> None:
        with closing(sqlite3.connect(file)) as other:
            other.execute("PRAGMA wal_checkpoint(PASSIVE)")

    with ThreadPoolExecutor(1) as thread:
        done = thread.submit(checkpoint)
        yield
        done.result()


def discard(path: Path) -> None:
    for suffix in ("-wal", "-shm", "-journal", ""):
        path.with_name(path.name + suffix).unlink(missing_ok=True)


def forget(path: Path) -> bool:
    """Delete every index that holds any mail from the path, and say whether there was one."""
    found = False
    path = path.expanduser().resolve()
    for record in cache_folder("index").glob("*/paths"):
        roots = [Path(os.fsdecode(root)) for root in record.read_bytes().split(b"\0")]
        if any(overlap(root, path) for root in roots):
            shutil.rmtree(record.parent)
            found = True
    return found
