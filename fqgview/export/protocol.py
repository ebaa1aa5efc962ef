"""What an export format plugin provides."""

from collections.abc import Iterable, Iterator
from enum import StrEnum, auto
from typing import Protocol

from fqgview.present.selection import Selection

__all__ = ["Content", "Exporter", "Selection"]


class Content(StrEnum):
    """What a format is for. It decides where the window offers it, and which sentences are selected."""

    SUMMARY = auto()
    GRAPH = auto()
    CHRONOLOGY = auto()
    DATA = auto()  # For programs. The window does not offer it.


class Exporter(Protocol):
    """Writes one kind of text file."""

    suffix: str  # Of the file's name, without the dot.
    content: Content

    def render(self, selections: Iterable[Selection]) -> Iterator[str]:
        """One document in pieces. There is a selection for each conversation, and they can be read once."""
