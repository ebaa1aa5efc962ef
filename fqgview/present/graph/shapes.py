"""The few shapes that a graph is drawn with, and the measuring of its text. No Qt is needed for either.

The window paints the shapes, and the SVG export writes them. An empty colour draws nothing.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

XY = tuple[float, float]


class Area(NamedTuple):
    """A rectangle, in pixels."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> XY:
        return self.x + self.width / 2, self.y + self.height / 2

    def overlaps(self, other: "Area") -> bool:
        return (
            self.x < other.right and other.x < self.right and self.y < other.bottom and other.y < self.bottom
        )

    def grown(self, across: float, down: float) -> "Area":
        return Area(self.x - across, self.y - down, self.width + 2 * across, self.height + 2 * down)


class BoxShape(NamedTuple):
    """A rectangle with round corners, and so also a disc. Its stroke lies inside its area."""

    area: Area
    radius: float = 0
    fill: str = ""
    stroke: str = ""
    stroke_width: float = 1
    dashed: bool = False
    role: str = ""  # Its class in SVG.

    @property
    def outline(self) -> Area:
        """What the middle of its stroke follows."""
        return self.area.grown(-self.stroke_width / 2, -self.stroke_width / 2) if self.stroke else self.area


class CurveShape(NamedTuple):
    """Cubic curves, end to end: a start, and then two control points and an end for each."""

    points: tuple[XY, ...]
    colour: str
    width: float = 1
    dashed: bool = False
    role: str = ""
    filled: bool = False  # It is an outline, and what it encloses is coloured instead.


class TextShape(NamedTuple):
    """One line of plain text, which starts at `x` and is centred on the height `y`."""

    x: float
    y: float
    text: str
    size: int
    colour: str
    bold: bool = False

    @property
    def baseline(self) -> int:
        return round(self.y + 0.36 * self.size)


Shape = BoxShape | CurveShape | TextShape


def rounded(corners: Sequence[XY], radius: float) -> tuple[XY, ...]:
    """The points of a curve that runs straight from corner to corner, and takes each with this radius."""
    points = [corners[0]]
    for start, end in pairwise(corners):
        dx, dy = end[0] - start[0], end[1] - start[1]
        share = min(0.5, radius / (abs(dx) + abs(dy) or 1))
        first = start[0] + share * dx, start[1] + share * dy
        last = end[0] - share * dx, end[1] - share * dy
        points += (start, start, first, first, last, last)
    return (*points, corners[-1], corners[-1], corners[-1])


class Typeface:
    """Measures text in ems. `measure` gives the width of one character, bold or not."""

    def __init__(self, measure: Callable[[str, bool], float]) -> None:
        self._widths = cache(lambda each: measure(each, False)), cache(lambda each: measure(each, True))

    def width(self, text: str, *, bold: bool = False) -> float:
        return sum(map(self._widths[bold], text))

    def elided(self, text: str, room: float, *, bold: bool = False) -> str:
        """The text, or as much of it as fits before an ellipsis."""
        return "".join(self.wrapped(text, room, 1, bold=bold))

    def wrapped(self, text: str, room: float, most_lines: int, *, bold: bool = False) -> list[str]:
        """Lines that break at spaces where there are any. The last is elided if need be."""
        width_of = self._widths[bold]
        starts = list(accumulate(map(width_of, text), initial=0.0))  # Of each character.
        lines: list[str] = []
        start = 0
        while starts[-1] - starts[start] > room + 1e-6:
            if len(lines) == most_lines - 1:
                end = bisect_right(starts, starts[start] + room - width_of("…")) - 1
                return [*lines, text[start : max(start, end)].rstrip() + "…"]
            end = max(start + 1, bisect_right(starts, starts[start] + room) - 1)
            space = text.rfind(" ", start + 1, end + 1)
            lines.append(text[start : end if space < 0 else space])
            start = end if space < 0 else space + 1
        return [*lines, text[start:]] if text[start:] else lines
