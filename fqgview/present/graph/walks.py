"""Where the arrow keys lead from a fragment, and the tree that a screen reader is given."""

from functools import cached_property

from fqgview.graph.model import Graph
from fqgview.present.graph.geometry import Geometry


class Walker:
    """Walks a graph's edges. Turning round leads back the same way."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._came_from_above: dict[int, int] = {}
        self._came_from_below: dict[int, int] = {}

    @cached_property
    def main_parents(self) -> list[int | None]:
        """For each fragment, the last one that it answers, by a weak edge only if it has no other."""
        found: list[int | None] = [None] * len(self._graph.fragments)
        for edge in sorted(self._graph.edges, key=lambda edge: (not edge.weak, edge.target)):
            found[edge.source] = edge.target
        return found

    @cached_property
    def outline(self) -> dict[int | None, list[int]]:
        """The fragments under each main parent, and under None those that answer nothing."""
        found: dict[int | None, list[int]] = {}
        for fragment, parent in enumerate(self.main_parents):
            found.setdefault(parent, []).append(fragment)
        return found

    def up(self, fragment: int) -> int | None:
        """To what it answers."""
        answered = self._came_from_above.get(fragment, self.main_parents[fragment])
        if answered is not None:
            self._came_from_below[answered] = fragment
        return answered

    def down(self, fragment: int) -> int | None:
        """To its first answer."""
        answers = self.outline.get(fragment) or self._graph.children[fragment]
        answer = self._came_from_below.get(fragment, min(answers, default=None))
        if answer is not None:
            self._came_from_above[answer] = fragment
        return answer

    def along(self, fragment: int, distance: int, geometry: Geometry) -> int | None:
        """To the next cell in its row, where its fellow answers stand, and then on to the next row."""
        cells = [f for row in geometry.rows for post in row for f in self._graph.posts[post].fragments]
        place = cells.index(fragment) + distance
        return cells[place] if 0 <= place < len(cells) else None
