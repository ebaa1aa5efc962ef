"""Draws the edges between fragments in the margin at the right of the nodes."""

from collections.abc import Callable, Iterator

from fqgview.present.graph.bundles import EdgeBundle
from fqgview.present.graph.model import GraphOutline
from fqgview.present.graph.shapes import LineShape, Shape
from fqgview.present.graph.style import GraphStyle

_MOST_WIDTH = 0.17  # The share of the drawing that the margin may take.
_LONG = 50  # In multiples of the text's size. Longer lines mostly pass by, and are fainter.


class EdgePainter:
    """A line leaves each reply at the top of its card, and points at the foot of what the reply answers."""

    def __init__(self, outline: GraphOutline, style: GraphStyle, width: float) -> None:
        self._outline, self._style = outline, style
        self._bundles = outline.layout.bundles if outline.shows_edges else ()
        tracks = max((bundle.track + 1 for bundle in self._bundles), default=0)
        self._step = min(style.em(1.3), _MOST_WIDTH * width / max(tracks, 1))
        self._gap = style.em(0.7) + round(self._step)
        self.left_edge = width - style.em(0.3) - round(self._gap + (tracks - 1) * self._step if tracks else 0)

    def shapes(
        self, rows: range, extent: Callable[[int], tuple[float, float]], selected: int | None
    ) -> list[Shape]:
        """The lines that pass these rows, with the edges of the selected fragment picked out.

        `extent` gives the top and bottom of a row.
        """
        nodes, sequence = self._outline.nodes, self._outline.layout.sequence
        if not self._bundles or not rows:
            return []
        # The nearest nodes outside the rows count too, since a line may pass rows that are all counts.
        first = max((sequence[f] for f, row in nodes.items() if row <= rows.start), default=0)
        last = min((sequence[f] for f, row in nodes.items() if row >= rows[-1]), default=len(sequence))
        plain: list[Shape] = []
        picked: list[Shape] = []
        for bundle in self._bundles:
            if bundle.span.start <= last and bundle.span.stop > first:
                targets = [target for target in bundle.targets if target in nodes]
                sources = [source for source in bundle.sources if source in nodes]
                plain += self._line(bundle, targets, sources, rows, extent, picked=False)
                if selected in targets:
                    picked += self._line(bundle, [selected], sources, rows, extent, picked=True)
                elif selected in sources:
                    picked += self._line(bundle, targets, [selected], rows, extent, picked=True)
        return plain + picked

    def _line(
        self,
        bundle: EdgeBundle,
        targets: list[int],
        sources: list[int],
        rows: range,
        extent: Callable[[int], tuple[float, float]],
        *,
        picked: bool,
    ) -> Iterator[Shape]:
        if not targets or not sources:
            return
        style, nodes, edge = self._style, self._outline.nodes, self.left_edge
        colour, width = (style.accent, 1.8) if picked else (style.palette.muted, 1)
        x, inset, barb = edge + self._gap + round(bundle.track * self._step), style.em(0.65), style.em(0.25)
        ends = {target: extent(nodes[target])[1] - inset for target in targets}
        ends |= {source: extent(nodes[source])[0] + inset for source in sources}
        top, bottom, bend = min(ends.values()), max(ends.values()), style.em(0.55)
        is_weak = bundle.weak.issuperset(sources)
        low, high = max(top + bend, extent(rows.start)[0]), min(bottom - bend, extent(rows[-1])[1])
        if low < high:
            is_long = not picked and bottom - top > style.em(_LONG)
            yield LineShape(((x, low), (x, high)), colour, width, 0, is_weak, 0.35 if is_long else 1)
        for fragment, y in ends.items():
            if nodes[fragment] in rows:
                is_target = fragment not in bundle.sources
                # Each end curves into the line, so that it is not taken for a crossing.
                turn = bend if y == top or (is_target and y != bottom) else -bend
                dashed = is_weak or fragment in bundle.weak
                yield LineShape(((edge, y), (x, y), (x, y + turn)), colour, width, bend, dashed)
                if is_target:
                    arrow = (edge + barb + 2, y - barb), (edge + 1, y), (edge + barb + 2, y + barb)
                    yield LineShape(arrow, colour, width)
