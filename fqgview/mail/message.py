"""A decoded message, whatever store it came from."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto


@dataclass(frozen=True, slots=True)
class Person:
    """A name, an address or both; the unknown one is empty."""

    name: str
    address: str

    @property
    def label(self) -> str:
        return self.name or self.address

    def __str__(self) -> str:
        return f"{self.name} <{self.address}>" if self.name and self.address else self.label


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str  # As the sender wrote it: not safe as a file name.
    media_type: str
    size: int


class SpanKind(StrEnum):
    """What a span does to its text. A comment says what the span's `value` holds, where it has one."""

    BOLD = auto()
    ITALIC = auto()
    UNDERLINE = auto()
    STRUCK = auto()
    COLOUR = auto()  # "#rrggbb".
    LINK = auto()  # The target.


@dataclass(frozen=True, slots=True)
class BodySpan:
    """Formatting of `body[start:end]`. Spans may nest and overlap."""

    start: int
    end: int
    kind: SpanKind
    value: str = ""


@dataclass(frozen=True, slots=True)
class Message:
    """The headers that matter to a reader, the body as text plus spans, and what was attached."""

    subject: str = ""
    sender: Person | None = None
    to: tuple[Person, ...] = ()
    cc: tuple[Person, ...] = ()
    date: datetime | None = None  # In the sender's time zone.
    body: str = ""  # Plain text; quotes in HTML mail are marked with ">".
    unseen: str = ""  # HTML text that a mail client would not have shown.
    message_id: str | None = None
    references: tuple[str, ...] = ()  # Ancestors, the parent last.
    thread_keys: tuple[str, ...] = ()  # From X-GM-THRID and Thread-Index.
    attachments: tuple[Attachment, ...] = ()
    encrypted: bool = False
    bcc: tuple[Person, ...] = ()
    spans: tuple[BodySpan, ...] = ()  # In order of their starts.

    # The library fills in the rest.
    key: str = ""  # Unique, and the same in every index that holds the message.
    read: bool = False  # By the store's own flags.
    sources: tuple[str, ...] = ()  # The file of each copy.
