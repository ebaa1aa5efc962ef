"""Outlook .msg files ([MS-OXMSG]): one item in an OLE compound file."""

import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fqgview import limits
from fqgview.errors import Problem, UnreadableError
from fqgview.mail.outlook.compose import is_mail, to_mail
from fqgview.mail.outlook.items import Item, stored_tags
from fqgview.mail.source import RawMail

_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")
_TABLE = "__properties_version1.0"
_VALUE = re.compile(r"__substg1\.0_([0-9a-f]{4})(001e|001f|0102)")
_EMBEDDED = "__substg1.0_3701000d"
_ATTACHMENT_DATA = "__substg1.0_37010102"
_NAMES = "__nameid_version1.0/__substg1.0_00030102"
_FIXED_SIZE_TYPES = (0x03, 0x0B, 0x40)  # Numbers, flags and times stand in the table; the rest in streams.
# The bytes before the first row of a table.
_MESSAGE_HEADER, _EMBEDDED_HEADER, _PART_HEADER = 32, 24, 8
_DAMAGE = (OSError, ValueError, IndexError, OverflowError, RecursionError, struct.error)


class MsgSource:
    """Outlook's saved messages."""

    def recognises(self, path: Path, head: bytes) -> bool:
        if not head.startswith(_COMPOUND_FILE):
            return False
        try:
            with _open(path) as file:
                return bool(file.exists(_TABLE))  # Word and Excel files have the same container.
        except _DAMAGE:
            return path.suffix.lower() == ".msg"

    def read(self, path: Path) -> Iterator[RawMail | Problem]:
        try:
            with _open(path) as file:
                item = _Items(file).read(file.root, [], _MESSAGE_HEADER)
        except _DAMAGE as error:
            raise UnreadableError(f"damaged Outlook message: {error}") from error
        if not is_mail(item):
            raise UnreadableError("an Outlook item that is not mail, such as a contact or an appointment")
        yield to_mail(item)


def _open(path: Path) -> Any:
    import olefile  # Most folders hold no Outlook mail.

    return olefile.OleFileIO(str(path), raise_defects=olefile.DEFECT_INCORRECT)


class _Items:
    """Reads the nested storages of one file, and counts their bytes against the limit."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self._bytes = 0
        self._tags = stored_tags(file.openstream(_NAMES).read() if file.exists(_NAMES) else b"")

    def read(self, storage: Any, path: list[str], header: int) -> Item:
        limits.require(len(path), limits.MIME_DEPTH, "nested attachments")
        properties: dict[int, tuple[int, bytes]] = {}
        recipients, attachments, embedded, unread_size = [], [], None, 0
        for entry in storage.kids:
            name = entry.name.lower()
            place = [*path, name]
            if name == _TABLE:
                rows = self._stream(entry, place)[header:]
                for kind, tag, value in struct.iter_unpack("<HH4x8s", rows[: len(rows) // 16 * 16]):
                    if kind in _FIXED_SIZE_TYPES:
                        properties[self._tags.get(tag, tag)] = kind, value
            elif name == _ATTACHMENT_DATA and self._bytes + entry.size > limits.MESSAGE_BYTES * 0.9:
                unread_size = entry.size  # The last tenth is kept for the text.
            elif (found := _VALUE.fullmatch(name)) and int(found[1], 16) in self._tags:
                properties[self._tags[int(found[1], 16)]] = int(found[2], 16), self._stream(entry, place)
            elif name.startswith("__recip_"):
                recipients.append(self.read(entry, place, _PART_HEADER))
            elif name.startswith("__attach_"):
                attachments.append(self.read(entry, place, _PART_HEADER))
            elif name == _EMBEDDED and _TABLE in entry.kids_dict:
                embedded = self.read(entry, place, _EMBEDDED_HEADER)
        return Item(properties, tuple(recipients), tuple(attachments), embedded, unread_size)

    def _stream(self, entry: Any, path: list[str]) -> bytes:
        self._bytes += entry.size
        limits.require(self._bytes, limits.MESSAGE_BYTES, "bytes in a message")
        return bytes(self._file.openstream(path).read())
