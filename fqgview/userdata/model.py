"""The user's marks as values. docs/marks.md describes how they are stored."""

import json
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from fqgview.library.model import Flag
from fqgview.userdata.anchors import lasting_name


class MarkKind(StrEnum):
    """What a mark says. A comment gives its `value`, where it has one."""

    STAR = auto()
    MUTE = auto()
    TAG = auto()  # The tag.
    JOIN = auto()
    SPLIT = auto()
    PIN = auto()
    DROP = auto()
    NOTE = auto()  # The text.
    WITHHOLD = auto()  # Hashes of the sentence's phrases, parted by spaces.
    WITHHOLD_MESSAGE = auto()  # Likewise.
    DONE = auto()  # Its message's request is dealt with.
    TOPIC_NAME = auto()  # The name.
    TOPIC_COUNT = auto()  # The number.
    POSITION = auto()  # A row and pixels, parted by a space.
    SEARCH = auto()  # The query of a saved search.
    PERSON = auto()  # The addresses of one person, one to a line.
    ME = auto()  # An address.
    NOT_ME = auto()  # Likewise.


WITHHELD_KINDS = (MarkKind.WITHHOLD, MarkKind.WITHHOLD_MESSAGE)
# These hold only hashes and dates, and outlast the forgetting of their folder.
WORDLESS_KINDS = (
    *(MarkKind.STAR, MarkKind.MUTE, MarkKind.JOIN, MarkKind.SPLIT, MarkKind.DONE),
    *(MarkKind.PIN, MarkKind.DROP, *WITHHELD_KINDS),
)


@dataclass(frozen=True, slots=True)
class UserMark:
    """One thing that the user did. Any one of its messages finds it.

    A mark is only ever added or removed, so two windows cannot overwrite each other's.
    """

    kind: MarkKind
    value: str
    messages: tuple[str, ...]  # Their lasting names.
    anchors: tuple[str, ...]  # Of its sentences.
    folders: tuple[str, ...]  # The paths that were open, unless the mark outlasts them.
    made: float  # Seconds since 1970.

    @classmethod
    def new(
        cls,
        kind: MarkKind,
        keys: Iterable[str],
        paths: Iterable[Path],
        value: str = "",
        anchors: Iterable[str] = (),
    ) -> "UserMark":
        messages = tuple(sorted(set(map(lasting_name, keys))))
        folders = tuple(sorted({str(path.resolve()) for path in paths if kind not in WORDLESS_KINDS}))
        return cls(kind, value, messages, tuple(sorted(anchors)), folders, time.time())

    @property
    def id(self) -> str:
        """The same for the same mark in any store."""
        content = json.dumps([self.kind, self.value, self.messages, self.anchors])
        return blake2b(content.encode(), digest_size=12).hexdigest()


class FlagMark(NamedTuple):
    """What the user set in place of one of the mail client's flags."""

    is_set: bool
    agreed: str = ""  # Hashes of the places where the client's flag has said the same, parted by spaces.


@dataclass(frozen=True, slots=True)
class Change:
    """What one action does to the store."""

    added: tuple[UserMark, ...] = ()
    removed: tuple[UserMark, ...] = ()
    # By flag and lasting name. None leaves it to the mail client.
    flags: Mapping[tuple[Flag, str], FlagMark | None] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.flags)

    def touches(self, *kinds: MarkKind) -> bool:
        return any(mark.kind in kinds for mark in (*self.added, *self.removed))
