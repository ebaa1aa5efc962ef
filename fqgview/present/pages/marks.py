"""The ways in which a stretch of a row's text can stand out."""

from enum import Enum, auto
from typing import NamedTuple


class Ink(Enum):
    """How a marked stretch stands out."""

    CLUE = auto()
    REMOVED = auto()  # From a quote.
    ADDED = auto()
    NAME = auto()
    REMARK = auto()  # The program's words among those of the mail.
    CAUTION = auto()

    # The writer's own formatting.
    BOLD = auto()
    ITALIC = auto()
    UNDERLINE = auto()
    STRUCK = auto()
    MONOSPACE = auto()
    SUPERSCRIPT = auto()
    SUBSCRIPT = auto()
    COLOURED = auto()


class Mark(NamedTuple):
    """A stretch of a row's text that stands out."""

    start: int
    end: int
    ink: Ink
    colour: str = ""  # For COLOURED, as "#rrggbb".
