"""The row of the brief that gives the state of a patch series."""

from collections.abc import Callable, Container
from dataclasses import dataclass
from typing import NamedTuple

from fqgview.analysis.patches.model import Series
from fqgview.present.pages.marks import Ink, Mark
from fqgview.present.pages.rows import Command, CommandKind, Destination, Hotspot, Row, Style


class Entry(NamedTuple):
    """Words of a line, and where a click on them leads."""

    text: str
    command: Command | Destination
    tip: str = ""


@dataclass(frozen=True, slots=True)
class PatchLine:
    """One line of the row, such as "Applied by Ben": "1–3"."""

    heading: str
    entries: tuple[Entry, ...]

    @property
    def text(self) -> str:
        return ", ".join(entry.text for entry in self.entries)


def patch_lines(series: Series | None, posts: Container[int] | None = None) -> tuple[PatchLine, ...]:
    """None for a discussion with a stray patch, or where the `posts` in focus have no patch."""
    if series is None or series.is_stray:
        return ()
    applied = tuple(
        Entry(str(patch.number), Command(CommandKind.GO_TO_SENTENCE, patch.applied.sentence))
        for patch in series.latest.patches
        if patch.applied and (posts is None or patch.post in posts)
    )
    return (PatchLine("Applied", applied),) if applied else ()


def patch_row(line: PatchLine, redirect: Callable[[Command], Command | Destination]) -> Row:
    row = Row(Style.PROSE, f"{line.heading}: ", marks=(Mark(0, len(line.heading) + 1, Ink.NAME),))
    for text, command, tip in line.entries:
        row.text += ", " if row.hotspots else ""
        command = redirect(command) if isinstance(command, Command) else command
        row.hotspots += (Hotspot(len(row.text), len(row.text) + len(text), command, tip),)
        row.text += text
    return row
