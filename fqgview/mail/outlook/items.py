"""An Outlook item as .msg and .pst files both store it: MAPI properties, recipients and attachments."""

import codecs
import struct
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import IntEnum

from fqgview.mail.decode.charsets import to_text

UNICODE = 0x1F  # The type of a UTF-16 property. Other text is in the item's code page.

_CODECS = {
    1200: "utf-16-le", 10000: "mac-roman", 20127: "cp1252", 20866: "koi8-r", 20932: "euc-jp", 21866: "koi8-u",
    28591: "cp1252", 38598: "iso8859-8", 50220: "iso2022-jp-ext", 50221: "iso2022-jp-ext",
    50222: "iso2022-jp-ext", 51932: "euc-jp", 51936: "gbk", 51949: "euc-kr", 52936: "hz", 54936: "gb18030",
    65000: "utf-7", 65001: "utf-8",
} | {28590 + part: f"iso8859-{part}" for part in (2, 3, 4, 5, 6, 7, 8, 9, 13, 15)}  # fmt: skip
# Text that arrived in one of these code pages is stored in Windows' own for that script.
_STORED_AS = {
    20866: 1251, 21866: 1251, 28595: 1251, 28592: 1250, 28597: 1253, 28598: 1255, 38598: 1255, 28599: 1254,
    20932: 932, 50220: 932, 50221: 932, 50222: 932, 51932: 932, 52936: 936, 65000: 1252, 65001: 1252,
}  # fmt: skip
_FILETIME_EPOCH = datetime(1601, 1, 1, tzinfo=UTC)


class Tag(IntEnum):
    """The properties that fqgview reads, numbered as in [MS-OXPROPS]."""

    CLASS = 0x001A
    SUBJECT = 0x0037
    SENT = 0x0039
    AUTHOR_NAME = 0x0042
    MEETING_START = 0x0060
    MEETING_END = 0x0061
    AUTHOR_ADDRESS = 0x0065
    TOPIC = 0x0070
    THREAD_INDEX = 0x0071
    TRANSPORT_HEADERS = 0x007D
    RECIPIENT_TYPE = 0x0C15
    SENDER_NAME = 0x0C1A
    SENDER_ADDRESS = 0x0C1F
    DELIVERED = 0x0E06
    FLAGS = 0x0E07
    BODY = 0x1000
    RTF = 0x1009
    HTML = 0x1013
    MESSAGE_ID = 0x1035
    REFERENCES = 0x1039
    IN_REPLY_TO = 0x1042
    FOLLOW_UP = 0x1090
    NAME = 0x3001
    ADDRESS = 0x3003
    CREATED = 0x3007
    TOP_FOLDER = 0x35E0
    ATTACHMENT_DATA = 0x3701
    SHORT_FILE_NAME = 0x3704
    ATTACHMENT_METHOD = 0x3705
    FILE_NAME = 0x3707
    MEDIA_TYPE = 0x370E
    CONTENT_ID = 0x3712
    SMTP_ADDRESS = 0x39FE
    INTERNET_CODE_PAGE = 0x3FDE
    CODE_PAGE = 0x3FFD
    SENDER_SMTP_ADDRESS = 0x5D01
    AUTHOR_SMTP_ADDRESS = 0x5D02

    # Each file gives these a number of its own, so they are kept under numbers that no file can use.
    MEETING_ID = 0x1_0023
    LOCATION = 0x1_8208
    ALL_DAY = 0x1_8215
    OCCURRENCE = 0x1_8228
    REPEATS = 0x1_8232


TAGS = frozenset(Tag)
_FIRST_NAMED, _NAMED = 0x8000, 0x1_0000


def stored_tags(names: bytes) -> dict[int, Tag]:
    """The tag for each number that a file uses, given the entries of its table of named properties."""
    tags: dict[int, Tag] = {tag: tag for tag in Tag}
    for name, kind, index in struct.iter_unpack("<IHH", names[: len(names) // 8 * 8]):
        if not kind & 1 and _NAMED + name in TAGS:  # An odd kind is named by a string.
            tags[_FIRST_NAMED + index] = Tag(_NAMED + name)
    return tags


@dataclass(frozen=True, slots=True)
class Item:
    """A message, a recipient or an attachment."""

    properties: dict[int, tuple[int, bytes]]  # The type and the stored bytes of each.
    recipients: tuple["Item", ...] = ()
    attachments: tuple["Item", ...] = ()
    embedded: "Item | None" = None  # The message that an attachment holds.
    unread_size: int = 0  # Of an attachment whose data is over the size limit, and was not read.

    def binary(self, tag: Tag) -> bytes:
        return self.properties.get(tag, (0, b""))[1]

    def number(self, tag: Tag) -> int:
        return int.from_bytes(self.binary(tag)[:4], "little")

    def time(self, tag: Tag) -> datetime | None:
        seconds = int.from_bytes(self.binary(tag)[:8], "little") // 10_000_000
        # Outlook writes the year 4501 for "none".
        return _FILETIME_EPOCH + timedelta(seconds=seconds) if 0 < seconds < 9e10 else None

    def text(self, tag: Tag, code_page: int) -> str:
        kind, data = self.properties.get(tag, (0, b""))
        return to_text(data, "utf-16-le" if kind == UNICODE else codec(code_page)).rstrip("\0")

    @property
    def code_page(self) -> int:
        """That of a message's text, and of its recipients' and attachments'."""
        arrived_in = self.number(Tag.INTERNET_CODE_PAGE)
        return self.number(Tag.CODE_PAGE) or _STORED_AS.get(arrived_in, arrived_in)


def codec(code_page: int) -> str:
    """Python's name for a Windows code page; that of the Western one if it is unknown."""
    try:
        return codecs.lookup(_CODECS.get(code_page, f"cp{code_page}")).name
    except LookupError:
        return "cp1252"
