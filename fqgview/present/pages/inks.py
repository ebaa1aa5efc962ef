"""The ways in which a stretch of a row's text can stand out."""

from enum import Enum, auto
from typing import NamedTuple


class Ink(Enum):
    """How a stretch stands out."""

    CLUE = auto()
    REMOVED = auto()  # From a quote.
    ADDED = auto()
    NAME = auto()
    REMARK = auto()  # The program's words among those of the mail.
    CAUTION = auto()
    ACTION = auto()  # Words to click on.
    CHANGE = auto()  # Of who gets the mail.

    # The writer's own formatting.
    BOLD = auto()
    ITALIC = auto()
    UNDERLINE = auto()
    STRUCK = auto()
    MONOSPACE = auto()
    SUPERSCRIPT = auto()
    SUBSCRIPT = auto()
    COLOURED = auto()
    MARKER_PEN = auto()  # A colour behind the words.

    # Whole lines of a diff.
    DIFF_ADDED = auto()
    DIFF_REMOVED = auto()
    DIFF_HEADING = auto()


class Inked(NamedTuple):
    """A stretch of a row's text that stands out."""

    start: int
    end: int
    ink: Ink
    colour: str = ""  # For COLOURED and MARKER_PEN, as "#rrggbb".
