"""What the library hands out. Cheap to import, and picklable."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from enum import StrEnum

from fqgview.analysis.model import Status
from fqgview.mail.message import Message


@dataclass(frozen=True, slots=True)
class Extras:
    """What a search can ask about a message besides its header and body. It is no part of the revision."""

    folders: frozenset[str] = frozenset()  # Of its copies, with their whole paths.
    file_texts: tuple[tuple[str, str], ...] = ()  # The name and text of each attachment that has been read.


@dataclass(frozen=True, slots=True)
class Conversation:
    """The messages of one thread, oldest first, each once however many copies it has."""

    id: str
    revision: str
    messages: tuple[Message, ...]
    extras: Mapping[str, Extras] = field(default_factory=dict, compare=False, repr=False)  # By message key.


class Flag(StrEnum):
    """A flag that mail clients keep for a message. Each value names its column in the index."""

    READ = "read"
    STARRED = "starred"


@dataclass(frozen=True, slots=True)
class RequestRow:
    """A request that a person has yet to answer, or is waiting for an answer to."""

    person: str
    is_own: bool  # Whether that person asked.
    text: str  # With its writer's name.
    sentence: int
    deadline: str  # As written. Empty if it names none.
    due: date | None  # None also where the words could mean two days.
    message: str = ""  # The lasting name of the message that asks.


@dataclass(frozen=True, slots=True)
class Findings:
    """What the index keeps of an analysis."""

    headline: str
    status: Status = Status.UNSETTLED  # Settled only where the outcome is clear.
    requests: tuple[RequestRow, ...] = ()


@dataclass(frozen=True, slots=True)
class Correspondent:
    """An address in the mail or, where the mail gives none, a name in lower case."""

    address: str
    name: str  # The one that it most often writes under.
    written: int  # Messages.
    received: int
    is_personal: bool = True  # False if that name is only on bulk mail.


@dataclass(frozen=True, slots=True)
class ConversationRow:
    """A conversation as the list shows it."""

    id: str
    revision: str  # Changes whenever its messages do.
    subject: str
    people: tuple[str, ...]  # Its senders, in order of first appearance.
    date: datetime | None  # Of the newest message.
    message_keys: tuple[str, ...]
    unread_keys: tuple[str, ...]  # By the store's own flags.
    has_attachment: bool
    recovered: int | None  # None until it is known.
    best_sentence: str | None  # The brief's headline. None until the conversation is analysed.
    status: Status | None = None  # Likewise.
    # The services fill in the rest, from the user's marks.
    is_starred: bool = False
    is_muted: bool = False
    has_note: bool = False
    tags: tuple[str, ...] = ()
    request: RequestRow | None = None  # The one that the query asks about.


class Sort(StrEnum):
    """What the list can be ordered by."""

    DATE = "date"
    SIZE = "size"
    PEOPLE = "people"
    RELEVANCE = "relevance"  # To the words of the query, and by date where it has none.


@dataclass(frozen=True, slots=True)
class Progress:
    """How far indexing has got. With no total, it is waiting for another process."""

    done: int  # Bytes of the files that changed.
    total: int
    messages: int
    listed: bool = False  # The conversations have just been brought up to date.
