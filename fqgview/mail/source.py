"""What a mail source plugin provides."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from fqgview.errors import Problem

HEAD_BYTES = 4096
BLANK_LINE = re.compile(rb"\n\r?\n")


@dataclass(frozen=True, slots=True)
class RawMail:
    """One message as RFC 5322 bytes, which must be the same each time that it is read."""

    data: bytes
    read: bool = False
    folder: str = ""  # Its folder inside the file, where a file holds several.
    starred: bool = False
    start: int | None = None  # Where its "From " line begins, in an mbox that can be read from there.
    draft: bool | None = None  # Whether it was never sent; None if the store has no flag for that.


class MailSource(Protocol):
    """Reads one kind of file."""

    def recognises(self, path: Path, head: bytes) -> bool:
        """Whether this source reads the file, which begins with `head`."""

    def read(self, path: Path) -> Iterator[RawMail | Problem]:
        """Yield each message, or why it was left out. Raise UnreadableError to give up on the file."""


def header_of(data: bytes) -> bytes:
    """The header of a message, with a line end before each field, the first too."""
    end = BLANK_LINE.search(data)
    return b"\n" + data[: end.start() if end else None]
