"""What the library hands out. Cheap to import, and picklable."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from fqgview.analysis.model import Status
from fqgview.mail.message import Message


@dataclass(frozen=True, slots=True)
class Conversation:
    """The messages of one thread, oldest first, each once however many copies it has."""

    id: str
    revision: str
    messages: tuple[Message, ...]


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
