"""Joins a graph's edges into few lines, and gives each line a track in the margin beside the nodes.

A reply of three fragments to a message of four has twelve edges. They make one line with seven ends.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from fqgview.graph.model import Graph

MOST_TRACKS = 20


@dataclass(frozen=True, slots=True)
class EdgeBundle:
    """One line. Each of its sources has an edge to each of its targets."""

    targets: tuple[int, ...]
    sources: tuple[int, ...]
    weak: frozenset[int]  # The sources whose edges are weak.
    span: range  # The places of the fragments that it runs beside.
    track: int  # From 0, which is nearest to the nodes.


def bundle_edges(graph: Graph, sequence: Mapping[int, int]) -> tuple[EdgeBundle, ...]:
    """The edges among the fragments in `sequence`, which gives each one's place from the top.

    Short lines get the inner tracks. Lines share a track only where they do not meet, but for the outermost,
    which takes all that find no other.
    """
    answers: dict[int, list[tuple[int, bool]]] = defaultdict(list)
    for edge in graph.edges:
        if edge.source in sequence and edge.target in sequence:
            answers[edge.target].append((edge.source, edge.weak))
    alike: dict[tuple[tuple[int, bool], ...], list[int]] = defaultdict(list)
    for target, sources in answers.items():
        alike[tuple(sources)].append(target)

    lines = []
    for ends, targets in alike.items():
        places = [sequence[fragment] for fragment in (*targets, *dict(ends))]
        lines.append((range(min(places), max(places) + 1), targets, dict(ends)))

    bundles = []
    taken = [0] * MOST_TRACKS  # For each track, a bit for each place beside which it is in use.
    for span, targets, is_weak in sorted(lines, key=lambda line: len(line[0])):
        wanted = (1 << span.stop) - (1 << span.start)
        track = next((track for track, used in enumerate(taken) if not used & wanted), MOST_TRACKS - 1)
        taken[track] |= wanted
        weak = frozenset(source for source in is_weak if is_weak[source])
        bundles.append(EdgeBundle(tuple(targets), tuple(is_weak), weak, span, track))
    return tuple(bundles)
