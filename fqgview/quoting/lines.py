"""The lines of a body, and the zones and voices that they are in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, StrEnum, auto
from typing import TypeVar

from fqgview.mail.message import Person

OWN = 0  # The voice of the message's writer.


class Zone(StrEnum):
    """What a line is. The values are shown to the reader as the labels of folded text."""

    PROSE = "prose"
    CODE = "code"  # Also logs, diffs and tables.
    ATTRIBUTION = "attribution"
    HEADERS = "header block"
    GREETING = "greeting"
    SIGN_OFF = "sign-off"
    SIGNATURE = "signature"
    DISCLAIMER = "disclaimer"
    FOOTER = "footer"
    NOTICE = "notice"  # Left by software or by trimming: "[snip]", "attachment scrubbed".
    MEETING = "joining instructions"
    ARMOUR = "PGP armour"
    UNSEEN = "invisible text"
    STRUCK = "struck-out text"  # Whole sentences. Struck words inside a sentence are in `Sentence.struck`.


SAID = frozenset({Zone.PROSE, Zone.CODE})
BOILERPLATE = frozenset({Zone.DISCLAIMER, Zone.FOOTER, Zone.MEETING})
INTRODUCTIONS = frozenset({Zone.ATTRIBUTION, Zone.HEADERS})


@dataclass(slots=True, eq=False)
class Line:
    """One line of a body."""

    raw: str
    text: str  # Without quote prefixes; empty for a blank line.
    level: int  # How many quote prefixes it has.
    start: int = 0  # Where `raw` begins in the body.
    zone: Zone = Zone.PROSE
    voice: int = OWN
    initials: str = ""  # Of a prefix such as "NB>".
    wrapped: bool = False  # The end of the line before, pushed down by a client, without all its prefixes.
    maybe_quoted: bool = False  # Read as a console prompt, though it could be quoted code.
    continues: bool = False  # The rest of the line before, which has been split.
    is_certain: bool = False  # A line of a diff or a trailer, whose zone no later rule changes.

    @property
    def text_start(self) -> int:
        """Where `text` begins in the body."""
        return self.start + max(0, len(self.raw.rstrip()) - len(self.text))


AnyLine = TypeVar("AnyLine", bound=Line)


@dataclass(frozen=True, slots=True)
class Origin:
    """What an attribution or a header block says about the text that it introduces."""

    author: Person | None = None
    dates: tuple[datetime, ...] = ()  # Each possible reading.
    to: tuple[Person, ...] = ()
    cc: tuple[Person, ...] = ()
    subject: str = ""
    is_forward: bool = False  # Its title says so, as in "Begin forwarded message".
    is_by_recipient: bool = False  # "You wrote:"


class Relation(Enum):
    """How introduced text stands to the text around it."""

    QUOTED = auto()  # It is older, and has quote prefixes. Without them, only position can tell.
    BELOW = auto()  # It is older, and needs no prefixes: all that follows is quoted.
    ENCLOSED = auto()  # It is one of several messages side by side: in a digest, a history, or attached.
    POSTED = auto()  # A tracker or a forum names who posted it: first the message itself, then any others.


@dataclass(frozen=True, slots=True)
class Introduction:
    """An attribution or a header block."""

    start: int
    end: int
    origin: Origin
    relation: Relation = Relation.QUOTED


@dataclass(slots=True)
class Voice:
    """One quoted message, as far as a single body can tell them apart."""

    above: int  # The voice that quotes it.
    depth: int
    prefixed: bool  # False below a header block, where nothing but position says that it is quoted.
    origin: Origin | None = None
    is_enclosed: bool = False  # See `Relation.ENCLOSED`.


def paragraphs(lines: Sequence[AnyLine]) -> Iterator[list[AnyLine]]:
    """The runs of lines that have text."""
    paragraph: list[AnyLine] = []
    for line in lines:
        if line.text:
            paragraph.append(line)
        elif paragraph:
            yield paragraph
            paragraph = []
    if paragraph:
        yield paragraph


def next_with_text(lines: Sequence[Line], start: int) -> Line | None:
    return next((lines[i] for i in range(start, len(lines)) if lines[i].text), None)


def label(lines: Sequence[Line], zone: Zone) -> None:
    for line in lines:
        if not line.is_certain:
            line.zone = zone
