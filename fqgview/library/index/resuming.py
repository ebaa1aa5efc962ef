"""Finds from where on a large mbox has to be read again, so that a delivery costs only the new tail."""

import re
import sqlite3
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from fqgview.library.index.records import checksum
from fqgview.mail.source import RawMail
from fqgview.mail.stores.mbox import MboxSource, read_from
from fqgview.mail.stores.state_files import StateFile, read_state

_LEAST_BYTES = 1_000_000
# The headers of programs that change a message's flags where they stand, which moves nothing.
_FLAGGED_IN_PLACE = re.compile(rb"(?im)^X-(?:Mozilla-Status|UID|Keywords|Evolution|KMail-\w+):")
_HEADER_BYTES = 16_384
_SEPARATOR_BYTES = 150  # More room than this between two messages may hold a deleted one.


class _Place(NamedTuple):
    position: int
    start: int
    size: int
    read: bool
    starred: bool


def resume_point(connection: sqlite3.Connection, file: int, path: Path, size: int) -> tuple[int, int]:
    """The position and offset of the first message that may have changed; (0, 0) for the whole file.

    If the last message has not moved, mail has only been added after it, or flags have changed in place.
    """
    (old_size,) = connection.execute("SELECT coalesce(size, 0) FROM files WHERE id = ?", [file]).fetchone()
    position, start, expected = connection.execute(
        """SELECT min(position), start, checksum FROM copies JOIN mails ON mails.id = mail WHERE file = ?1
        AND start = (SELECT start FROM copies WHERE file = ?1 ORDER BY position DESC)""",
        [file],
    ).fetchone()
    if not (start and _LEAST_BYTES <= old_size <= size):
        return 0, 0
    try:
        last = next(MboxSource().read(path, start), None)
        if not (isinstance(last, RawMail) and checksum(last.data) == expected):
            return 0, 0
        state = read_state(path)
        if state or _FLAGGED_IN_PLACE.search(last.data[:_HEADER_BYTES]):
            for place in islice(_reflagged(connection, file, path, state), 1):
                return place.position, place.start
    except OSError:  # Reading it will report that.
        return 0, 0
    return (position, start) if size > old_size or state else (0, 0)


def _reflagged(
    connection: sqlite3.Connection, file: int, path: Path, state: StateFile | None
) -> Iterator[_Place]:
    """Each message whose flags are not the stored ones, or after which one has been undeleted."""
    rows = connection.execute(
        "SELECT min(position), start, size, read, starred FROM copies WHERE file = ? GROUP BY start", [file]
    )
    with path.open("rb", buffering=0) as stream:
        for place, following in pairwise([_Place(0, 0, 0, False, False), *map(_Place._make, rows)]):
            room = following.start - place.start
            stream.seek(place.start)
            data = stream.read(room if room > place.size + _SEPARATOR_BYTES else min(room, _HEADER_BYTES))
            found = read_from(place.start, [data])
            mails = [mail for item in found for mail in state.apply(item)] if state else list(found)
            if [(m.read, m.starred) for m in mails] != [(place.read, place.starred)] * bool(place.size):
                yield place
