"""The colours and measures of a drawn graph. All measures follow the size of its text."""

from dataclasses import dataclass

from fqgview.present.graph.typeface import Typeface
from fqgview.present.palette import Palette


@dataclass(frozen=True)
class GraphStyle:
    """How a graph looks, in the window or in an export."""

    palette: Palette
    accent: str  # For what is new or selected.
    face: Typeface

    def em(self, multiple: float) -> int:
        """A multiple of the text's size, in whole pixels."""
        return round(multiple * self.face.size)

    def baseline(self, middle: float) -> int:
        """Of a line of text that is centred on a height."""
        return round(middle + 0.35 * self.face.size)
