"""Apple Mail's .emlx: a byte count, the message, and a property list. Attachments may lie apart."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from fqgview import limits
from fqgview.errors import Problem, UnreadableError
from fqgview.mail.source import RawMail
from fqgview.mail.stores.folders import explain_os_error
from fqgview.mail.stores.streams import (
    file_chunks,
    regular_chunks,
    regular_head,
    starts_with_headers,
    whole_message,
)

_COUNT = re.compile(rb"(\d{1,12})[ \t\r]*\n")
_FLAGS = re.compile(rb"<key>flags</key>\s*<integer>(\d{1,20})<")
_READ, _DELETED, _STARRED, _DRAFT = 0x1, 0x2, 0x10, 0x40


class EmlxSource:
    """Apple Mail."""

    def recognises(self, path: Path, head: bytes) -> bool:
        head = regular_head(head)
        return bool((count := _COUNT.match(head)) and starts_with_headers(head[count.end() :]))

    def read(self, path: Path) -> Iterator[RawMail | Problem]:
        return self.read_chunks(path, file_chunks(path))

    def read_chunks(self, path: Path, chunks: Iterable[bytes]) -> Iterator[RawMail | Problem]:
        data = whole_message(regular_chunks(chunks)).partition(b"\n")[2]
        # The count is wrong once line ends have been converted; the property list is always last.
        has_trailer = data.rstrip().endswith(b"</plist>") and b"<?xml" in data
        end = data.rindex(b"<?xml") if has_trailer else len(data)
        flags = int(found[1]) if (found := _FLAGS.search(data, end)) else 0
        if not flags & _DELETED:
            is_read, is_starred = bool(flags & _READ), bool(flags & _STARRED)
            yield RawMail(data[:end], is_read, starred=is_starred, draft=bool(flags & _DRAFT) or None)


def separate_attachment(emlx: Path, section: str) -> bytes | None:
    """For "Messages/12.partial.emlx" and the MIME section "2.1", the file in "Attachments/12/2.1/".

    The name that the mail gives is not used, and links are not followed.
    """
    folder = emlx.resolve().parent.parent / "Attachments" / emlx.name.partition(".")[0] / section
    try:
        return _only_file(folder) if emlx.name.endswith(".emlx") else None
    except OSError as error:
        raise UnreadableError(explain_os_error(error, folder)) from error


def _only_file(folder: Path) -> bytes | None:
    if not (folder.is_dir() and folder.resolve() == folder):
        return None
    files = [f for f in folder.iterdir() if f.is_file() and not f.is_symlink() and f.name != ".DS_Store"]
    if len(files) != 1:
        return None
    limits.require(files[0].stat().st_size, limits.MESSAGE_BYTES, "bytes in an attachment")
    return files[0].read_bytes()
