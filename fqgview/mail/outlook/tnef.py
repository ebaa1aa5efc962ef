"""Reads winmail.dat ([MS-OXTNEF]), in which Outlook packs the body and the attachments of a message."""

import struct
from collections.abc import Iterator
from contextlib import suppress

from fqgview import limits
from fqgview.mail.outlook.items import TAGS, Item, Tag

SIGNATURE = bytes.fromhex("789f3e22")

_Properties = dict[int, tuple[int, bytes]]
_ATTACHMENT_LEVEL = 2
_NEW_ATTACHMENT, _CODE_PAGE = 0x9002, 0x9007
_PROPERTY_LISTS = (0x9003, 0x9005)  # Of the message, and of an attachment.
# Attributes that are older than MAPI's properties, and the property that each stands for.
_OLD_ATTRIBUTES = {
    0x8004: Tag.SUBJECT,
    0x800C: Tag.BODY,
    0x800F: Tag.ATTACHMENT_DATA,
    0x8010: Tag.SHORT_FILE_NAME,
    _CODE_PAGE: Tag.CODE_PAGE,
}
_VALUE_BYTES = {1: 4, 2: 4, 3: 4, 4: 4, 5: 8, 6: 8, 7: 8, 0x0A: 4, 0x0B: 4, 0x14: 8, 0x40: 8, 0x48: 16}
_OBJECT, _MANY_VALUES, _NAMED, _GUID_BYTES = 0x0D, 0x1000, 0x8000, 16


def read_tnef(data: bytes, depth: int = 0) -> Item:
    """The item, as far as it can be read: what follows a damaged place is left out."""
    limits.require(depth, limits.MIME_DEPTH, "nested attachments")
    message: _Properties = {}
    attachments: list[_Properties] = []
    at = len(SIGNATURE) + 2
    while at + 9 <= len(data):
        level, attribute, _, size = struct.unpack_from("<BHHI", data, at)
        value = data[at + 9 : at + 9 + size]
        at += 9 + size + 2  # A checksum follows.
        if attribute == _NEW_ATTACHMENT:
            attachments.append({})
            limits.require(len(attachments), limits.MIME_PARTS, "parts in a message")
        properties = attachments[-1] if level == _ATTACHMENT_LEVEL and attachments else message
        if attribute in _OLD_ATTRIBUTES:
            properties.setdefault(_OLD_ATTRIBUTES[attribute], (0, value))
        elif attribute in _PROPERTY_LISTS:
            with suppress(struct.error):
                properties.update(_properties(value))
    return Item(message, attachments=tuple(_attachment(properties, depth) for properties in attachments))


def _attachment(properties: _Properties, depth: int) -> Item:
    kind, data = properties.get(Tag.ATTACHMENT_DATA, (0, b""))
    if kind != _OBJECT:
        return Item(properties)
    data = data[_GUID_BYTES:]
    if data.startswith(SIGNATURE):
        return Item(properties, embedded=read_tnef(data, depth + 1))
    return Item(properties | {Tag.ATTACHMENT_DATA: (kind, data)})


def _properties(data: bytes) -> Iterator[tuple[int, tuple[int, bytes]]]:
    """Goes by the bytes that are there, and not by the counts that the file claims."""
    at = 4

    def take(size: int) -> bytes:
        nonlocal at
        start, at = at, at + size + -size % 4
        return data[start : start + size]

    def number() -> int:
        return int(struct.unpack("<I", take(4))[0])

    while at < len(data):
        kind, tag = struct.unpack("<HH", take(4))
        if tag >= _NAMED:
            take(_GUID_BYTES)
            take(number() if number() else 4)  # A name, or else a number.
        size = _VALUE_BYTES.get(kind & ~_MANY_VALUES)
        count = number() if size is None or kind & _MANY_VALUES else 1
        values = [take(size * count)] if size else [take(number()) for _ in range(count)]
        if tag in TAGS and values:
            yield tag, (kind, values[0])
