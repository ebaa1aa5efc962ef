"""The few shapes that a graph is drawn with. The window paints them, and the SVG export writes them."""

from typing import NamedTuple

XY = tuple[float, float]


class BoxShape(NamedTuple):
    """A rectangle with round corners, and so also a dot or a tag. An empty colour draws nothing."""

    x: float
    y: float
    width: float
    height: float
    radius: float = 0
    fill: str = ""
    stroke: str = ""
    dashed: bool = False
    opacity: float = 1  # Of the fill.
    stroke_width: float = 1


class LineShape(NamedTuple):
    """A line through points. With `bend`, it has three, and the corner at the middle one is rounded."""

    points: tuple[XY, ...]
    colour: str
    width: float = 1.5
    bend: float = 0
    dashed: bool = False
    opacity: float = 1

    def curve(self) -> tuple[XY, XY]:
        """Where the rounding of a right-angled corner starts and ends."""
        before, (x, y), after = self.points

        def towards(point: XY) -> XY:
            dx, dy = (max(-self.bend, min(self.bend, way)) for way in (point[0] - x, point[1] - y))
            return x + dx, y + dy

        return towards(before), towards(after)


class TextRun(NamedTuple):
    """Plain text in one style."""

    text: str
    colour: str
    bold: bool = False


class TextShape(NamedTuple):
    """One line of text. `y` is its baseline."""

    x: float
    y: float
    runs: tuple[TextRun, ...]
    small: bool = False


Shape = BoxShape | LineShape | TextShape
