"""Builds Outlook items, and .msg files that hold them."""

import struct
from dataclasses import replace
from datetime import UTC, datetime

from fqgview.mail.outlook.items import Item, Tag

END, FREE, FAT_SECTOR = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD
SECTOR, MINI_SECTOR, MINI_LIMIT = 512, 64, 4096


def item(recipients=(), attachments=(), embedded=None, **properties):
    """Properties are named like tags. A (type, bytes) pair is stored as it is."""
    stored = {Tag[name.upper()]: _stored(value) for name, value in properties.items()}
    return Item(stored, tuple(recipients), tuple(attachments), embedded)


def _stored(value):
    match value:
        case str():
            return 0x1F, value.encode("utf-16-le")
        case bytes():
            return 0x102, value
        case int():
            return 0x03, struct.pack("<q", value)
        case datetime():
            seconds = int((value - datetime(1601, 1, 1, tzinfo=UTC)).total_seconds())
            return 0x40, struct.pack("<q", seconds * 10_000_000)
    return value


def msg_file(message):
    """Named properties get the numbers from 0x8000 on, in a table of the file."""
    named = [tag for tag in message.properties if tag > 0xFFFF]
    names = b"".join(struct.pack("<IHH", tag & 0xFFFF, 6, index) for index, tag in enumerate(named))
    stored = {0x8000 + named.index(tag) if tag in named else tag: v for tag, v in message.properties.items()}
    table = {"__nameid_version1.0": {"__substg1.0_00030102": names}} if named else {}
    return compound_file(_storage(replace(message, properties=stored), 32) | table)


def _storage(source, header):
    tree, table = {}, bytes(header)
    for tag, (kind, data) in source.properties.items():
        if kind in (0x03, 0x40):
            table += struct.pack("<HH4x8s", kind, tag, data)
        else:
            tree[f"__substg1.0_{tag:04X}{kind:04X}"] = data
    for prefix, parts in ("recip", source.recipients), ("attach", source.attachments):
        tree |= {f"__{prefix}_version1.0_#{n:08X}": _storage(part, 8) for n, part in enumerate(parts)}
    if source.embedded:
        tree["__substg1.0_3701000D"] = _storage(source.embedded, 24)
    return tree | {"__properties_version1.0": table}


def compound_file(tree):
    """An OLE file from nested dictionaries of bytes."""
    sectors, mini = _Sectors(SECTOR), _Sectors(MINI_SECTOR)
    entries = []

    def add(name, content, sibling):
        if isinstance(content, dict):
            entries.append(_entry(name, 1, sibling, child=add_all(content)))
        else:
            start = (mini if len(content) < MINI_LIMIT else sectors).add(content)
            entries.append(_entry(name, 2, sibling, start=start, size=len(content)))
        return len(entries)

    def add_all(storage):
        sibling = FREE
        for name, content in storage.items():
            sibling = add(name, content, sibling)
        return sibling

    child = add_all(tree)
    root = _entry("Root Entry", 5, FREE, child, sectors.add(mini.data), len(mini.data))
    directory = sectors.add(root + b"".join(entries))
    mini_table = mini.table()
    mini_start, fat_start = sectors.add(mini_table), len(sectors.chain)
    fat_length = fat_start // 127 + 1
    sectors.chain += [FAT_SECTOR] * fat_length
    header = struct.pack(
        "<8s16x5H6x9I",
        *(bytes.fromhex("d0cf11e0a1b11ae1"), 0x3E, 3, 0xFFFE, 9, 6),
        *(0, fat_length, directory, 0, MINI_LIMIT, mini_start, len(mini_table) // SECTOR, END, 0),
    )
    header += struct.pack(f"<{fat_length}I", *range(fat_start, fat_start + fat_length))
    return header.ljust(SECTOR, b"\xff") + sectors.data + sectors.table()


def _entry(name, kind, sibling, child=FREE, start=0, size=0):
    name = (name + "\0").encode("utf-16-le")
    return struct.pack("<64sHBB3I36xIQ", name, len(name), kind, 1, FREE, sibling, child, start, size)


class _Sectors:
    def __init__(self, size):
        self.size, self.data, self.chain = size, b"", []

    def add(self, content):
        if not content:
            return END
        start, count = len(self.chain), -(-len(content) // self.size)
        self.data += content.ljust(count * self.size, b"\0")
        self.chain += [*range(start + 1, start + count), END]
        return start

    def table(self):
        return struct.pack(f"<{len(self.chain)}I", *self.chain) + b"\xff" * (-4 * len(self.chain) % SECTOR)
