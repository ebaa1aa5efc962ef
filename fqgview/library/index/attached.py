"""Adds the text of attachments to the search terms of their mail. The first index only lists them."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path

from fqgview.errors import Problem
from fqgview.library.index import fulltext
from fqgview.library.index.records import checksum, load_message, storable
from fqgview.library.index.storage import DamagedIndexError, transaction
from fqgview.library.index.terms import Paragraphs, message_terms, terms_crc
from fqgview.mail.file_text import FileText, file_texts
from fqgview.mail.source import RawMail
from fqgview.mail.stores.reader import StoreReader


def read_files(connection: sqlite3.Connection, rootset: int) -> Iterator[None]:
    """Read the rootset's unread attachments. It yields where it has read some, and can stop at no cost."""
    copies = connection.execute(
        """SELECT path, start, checksum, mail FROM copies CROSS JOIN covered USING (file)
        CROSS JOIN mails ON id = mail
        WHERE rootset = ? AND mail IN (SELECT mail FROM attached WHERE text IS NULL)
        ORDER BY path, position""",
        [rootset],
    ).fetchall()
    reader = StoreReader()
    for path, group in groupby(copies, itemgetter(0)):
        file, wanted = Path(os.fsdecode(path)), {}
        for _, start, mark, mail in group:
            wanted[mark] = mail
            if start is not None and _read_wanted(
                connection, file, islice(reader.read(file, start=start), 1), wanted
            ):
                yield
        # Only an mbox can be read from the middle.
        if wanted and _read_wanted(connection, file, reader.read(file), wanted):
            yield


def indexed_terms(connection: sqlite3.Connection, mail: int) -> fulltext.Terms:
    """FTS5 needs them to remove a mail. They are not stored a second time, so they are worked out again."""
    terms, _ = _terms(connection, mail)
    (crc,) = connection.execute("SELECT terms_crc FROM messages WHERE mail = ?", [mail]).fetchone()
    if terms_crc(terms) != crc:
        raise DamagedIndexError
    return terms


def _read_wanted(
    connection: sqlite3.Connection, file: Path, items: Iterable[RawMail | Problem], wanted: dict[bytes, int]
) -> bool:
    """Says whether it found any. `wanted` holds mails by their checksums, and loses those that are found."""
    before = len(wanted)
    for item in items:
        if isinstance(item, RawMail) and (mail := wanted.pop(checksum(item.data), None)):
            with transaction(connection, writes=False):
                numbers = _unread(connection, mail)
                message = load_message(connection, mail) if numbers else None
            if message:
                texts = file_texts(message, item.data, numbers, file)
                _store(connection, mail, dict(zip(numbers, texts, strict=True)))
        if not wanted:
            break
    return len(wanted) < before


def _store(connection: sqlite3.Connection, mail: int, texts: dict[int, FileText]) -> None:
    with transaction(connection):
        if not _unread(connection, mail):
            return  # Another process has read them, or erased the mail.
        fulltext.remove(connection, [(mail, indexed_terms(connection, mail))])
        connection.executemany(
            "UPDATE attached SET name = ?3, text = ?4, flaw = ?5 WHERE mail = ?1 AND number = ?2",
            ((mail, number, *map(storable, text)) for number, text in texts.items()),
        )
        terms, languages = _terms(connection, mail)
        connection.execute("UPDATE messages SET terms_crc = ? WHERE mail = ?", [terms_crc(terms), mail])
        fulltext.insert(connection, fulltext.PRESENT, [(mail, terms)])
        fulltext.add_languages(connection, languages)
        fulltext.merge_small_segments(connection, 1)


def _unread(connection: sqlite3.Connection, mail: int) -> list[int]:
    rows = connection.execute("SELECT number FROM attached WHERE mail = ? AND text IS NULL", [mail])
    return [number for (number,) in rows]


def _terms(connection: sqlite3.Connection, mail: int) -> tuple[fulltext.Terms, list[str]]:
    message = load_message(connection, mail)
    texts = connection.execute(
        "SELECT text FROM attached WHERE mail = ? AND text != '' ORDER BY number", [mail]
    )
    return message_terms(message, Paragraphs.of(message.body), "\n".join(text for (text,) in texts))
