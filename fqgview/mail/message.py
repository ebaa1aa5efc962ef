"""A decoded message, whatever store it came from."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto

ATTACHED_TITLE = "---------- Forwarded message ----------"  # In a body, it heads each attached message.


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
    """A file that came with a message. Its bytes stay in the store until they are asked for."""

    name: str  # As the sender wrote it: not safe as a file name.
    media_type: str
    size: int
    checksum: int = 0  # CRC-32 of the content; 0 if the message does not hold all of it.
    pixels: tuple[int, int] = (0, 0)  # The width and height, if it is a picture of a type that is drawn.
    is_text: bool = False  # By its first bytes, whatever its name and type.
    is_logo: bool = False  # A small picture that the HTML shows in place, as signatures do.


class SpanKind(StrEnum):
    """What a span does to its text. A comment says what the span's `value` holds, where it has one."""

    BOLD = auto()
    ITALIC = auto()
    UNDERLINE = auto()
    STRUCK = auto()
    MONOSPACE = auto()
    SUPERSCRIPT = auto()  # Not used where the text itself is raised, as in "10²".
    SUBSCRIPT = auto()
    COLOUR = auto()  # "#rrggbb". Black, the default, has no span.
    HIGHLIGHT = auto()  # "#rrggbb": the colour behind words inside a line, as from a marker pen.
    LINK = auto()  # The target: http, https or mailto. Around a picture alone, it covers no text.
    LINK_TARGET = auto()  # Covers the "<https://…>" that the decoder writes after a link's words.
    LINK_PREVIEW = auto()  # The title and description of a web page, which Outlook puts below its link.
    HEADING = auto()  # The level, "1" to "6".
    PREFORMATTED = auto()
    LIST_ITEM = auto()  # The depth, from "1". The text begins with the bullet or number.
    TABLE = auto()  # The numbers of rows and columns, as "3 2". A table that only lays out has no span.
    # Row and column from 0, how many of each it spans, and any fill: "2 0 1 1 #ff0000". None if empty.
    TABLE_CELL = auto()
    PICTURE = auto()  # Covers no text. See `Picture`.


@dataclass(frozen=True, slots=True)
class BodySpan:
    """Formatting of `body[start:end]`.

    Spans may nest and overlap. One never begins or ends with white space or a quote mark, but it may run
    over line ends and the quote marks after them.
    """

    start: int
    end: int
    kind: SpanKind
    value: str = ""


@dataclass(frozen=True, slots=True)
class Picture:
    """What the value of a PICTURE span says: `Picture.parse(span.value)`."""

    attachment: int | None  # Its place in `Message.attachments`; None if the mail does not contain it.
    width: int = 0  # In pixels, as the writer sized it; 0 if not given.
    height: int = 0
    description: str = ""  # The alt text.

    @classmethod
    def parse(cls, value: str) -> "Picture":
        attachment, width, height, description = value.split(" ", 3)
        return cls(None if attachment == "-" else int(attachment), int(width), int(height), description)

    def __str__(self) -> str:
        attachment = "-" if self.attachment is None else self.attachment
        return f"{attachment} {self.width} {self.height} {self.description}"


class InvitationKind(StrEnum):
    """What a message does with an event. The values are iCalendar's methods."""

    PUBLISH = "PUBLISH"
    REQUEST = "REQUEST"
    REPLY = "REPLY"
    COUNTER = "COUNTER"
    CANCEL = "CANCEL"


@dataclass(frozen=True, slots=True)
class Guest:
    """Somebody who is invited to an event."""

    person: Person
    answer: str  # As iCalendar words it: "ACCEPTED", "DECLINED", "TENTATIVE", "NEEDS-ACTION" and so on.


@dataclass(frozen=True, slots=True)
class Invitation:
    """What a message's calendar part says about an event. A time has the organiser's offset, or none."""

    kind: InvitationKind
    uid: str
    title: str
    start: datetime | None
    end: datetime | None  # After whole days, the next day.
    all_day: bool
    unknown_zone: str  # The name of a zone that the times are in, and that could not be worked out.
    rule: str  # How it repeats, as iCalendar's RRULE.
    repeats: str  # The same in words, where Outlook gives only those.
    repeats_until: datetime | None
    occurrence: datetime | None  # The one date of a series that the message is about.
    and_later: bool  # Whether it is about the dates after that one too.
    place: str
    organiser: Person | None
    guests: tuple[Guest, ...]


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
    thread_keys: tuple[str, ...] = ()  # From X-GM-THRID, Thread-Index and an invitation's UID.
    attachments: tuple[Attachment, ...] = ()
    encrypted: bool = False
    bcc: tuple[Person, ...] = ()
    spans: tuple[BodySpan, ...] = ()  # In order of their starts, the outer one first.
    automatic: bool = False  # An out-of-office or other automatic reply, or a bounce.
    bulk: bool = False  # A newsletter or a notification, not the mail of a discussion list.
    list_id: str = ""  # Of the list that sent it.
    flaws: tuple[str, ...] = ()  # Why a part could not be shown, in words fit to show. The rest is whole.
    delivered_to: str = ""  # The address of the mailbox that received it, in lower case.
    invitation: Invitation | None = None

    # The library fills in the rest.
    key: str = ""  # Unique, and the same in every index that holds the message.
    read: bool = False  # By the store's own flags.
    discarded: bool = False  # Every copy lies in a junk or trash folder.
    sources: tuple[str, ...] = ()  # The file of each copy.

    @property
    def files(self) -> tuple[Attachment, ...]:
        """What the writer attached: the attachments less the logos."""
        return tuple(attachment for attachment in self.attachments if not attachment.is_logo)
