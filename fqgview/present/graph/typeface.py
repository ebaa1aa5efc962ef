"""Measures and wraps text without Qt, from the widths of single characters."""

from collections.abc import Callable, Sequence
from functools import partial

from fqgview.present.graph.shapes import TextRun

SMALL = 0.86  # The size of tags and counts, as a share of the usual.
_LONGEST_WORD = 32


class _Widths(dict[str, float]):
    def __init__(self, measure: Callable[[str], float]) -> None:
        self._measure = measure

    def __missing__(self, character: str) -> float:
        self[character] = width = self._measure(character)
        return width


class Typeface:
    """A font of `size` pixels. `measure` gives the width of a character, given `bold` and `small`."""

    def __init__(self, size: float, measure: Callable[[bool, bool, str], float]) -> None:
        self.size = size
        self.line = round(1.3 * size)
        self._widths = {
            (bold, small): _Widths(partial(measure, bold, small))
            for bold in (False, True)
            for small in (False, True)
        }

    def width(self, text: str, *, bold: bool = False, small: bool = False) -> float:
        return sum(map(self._widths[bold, small].__getitem__, text))

    def elided(self, text: str, room: float, *, bold: bool = False, small: bool = False) -> str:
        """The text, or as much of it as fits before an ellipsis."""
        if self.width(text, bold=bold, small=small) <= room:
            return text
        widths = self._widths[bold, small]
        return text[: _fitting(text, widths, room - widths["…"])].rstrip() + "…"

    def wrap(
        self, runs: Sequence[TextRun], room: float, most_lines: int, *, indent: float = 0, reserve: float = 0
    ) -> list[list[TextRun]]:
        """Runs broken into lines, the last one elided if need be.

        The first line starts `indent` later, and the last ends `reserve` earlier.
        """
        lines: list[list[TextRun]] = [[]]
        left = room - indent
        for number, run in enumerate(runs):
            widths, text = self._widths[run.bold, False], run.text
            while text:
                is_last = len(lines) == most_lines
                ends = number == len(runs) - 1
                if (width := sum(map(widths.__getitem__, text))) <= left - reserve * (ends or is_last):
                    lines[-1].append(run._replace(text=text))
                    left -= width
                    break
                if is_last:
                    lines[-1].append(run._replace(text=self.elided(text, left - reserve, bold=run.bold)))
                    return lines
                end = _line_end(text, _fitting(text, widths, left), is_fresh=left == room)
                if end:
                    lines[-1].append(run._replace(text=text[:end].rstrip()))
                text, left = text[end:].lstrip(), room
                lines.append([])
        return lines


def _fitting(text: str, widths: _Widths, room: float) -> int:
    """How many characters fit."""
    for length, character in enumerate(text):
        if (room := room - widths[character]) < 0:
            return length
    return len(text)


def _line_end(text: str, fitting: int, *, is_fresh: bool) -> int:
    """At the last space that fits. A long word, or a script without spaces, breaks where the room ends."""
    space = text.rfind(" ", 0, fitting + 1)
    if fitting - space <= _LONGEST_WORD and (space > 0 or not is_fresh):
        return max(space, 0)
    return max(min(fitting, len(text) - 1), int(is_fresh))
