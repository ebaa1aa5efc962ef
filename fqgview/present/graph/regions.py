"""Topics as regions of colour behind the capsules, each with its label in a free place beside it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from fqgview.present.graph.geometry import Geometry
from fqgview.present.graph.look import GraphLook
from fqgview.present.graph.shapes import XY, Area, BoxShape, CurveShape, Shape, TextShape, Typeface, rounded

_LABEL_SIZE = 11
_LABEL_LINE = 13
_LABEL_PADDING = 5
_CLEARANCE = 5  # Between a label and a capsule.
_TINT = 0.13
_CLOSE = 34  # Capsules nearer than this are in one patch.
_MOST_TRIED = 24  # Posts of a topic beside which its label may go.


class RegionLabel(NamedTuple):
    """A topic's label, and the post that it stands beside."""

    topic: int
    post: int
    area: Area
    lines: list[str]


class Regions:
    """The shapes of a geometry's regions. Their places are found when they are first needed."""

    def __init__(self, geometry: Geometry, look: GraphLook) -> None:
        self._geometry, self._look = geometry, look

    def patches(self, posts: Iterable[int], pairs: Iterable[tuple[int, int]]) -> Iterable[Shape]:
        """The colour behind these posts, and between those of the pairs that are a reply and its parent."""
        geometry, topics = self._geometry, self._look.post_topics
        parents, trunks = geometry.tree.parents, geometry.arrangement.layout.trunks
        shapes: list[Shape] = []
        for below, above in pairs:
            is_joined = parents[below] == above and below not in trunks
            if is_joined and (topic := topics[below]) is not None and topic == topics[above]:
                ribbon = _ribbon(_patch_around(above, geometry), self._patches[below])
                shapes.append(CurveShape(ribbon, self._tint(topic), filled=True))
        for label in self.placed_labels:
            tie = rounded([label.area.centre, geometry.areas[label.post].centre], 0)
            shapes.append(CurveShape(tie, self._tint(label.topic), _LABEL_LINE))
        for post in posts:
            if (topic := topics[post]) is not None:
                shapes.append(BoxShape(self._patches[post], 11 * geometry.scale, self._tint(topic)))
        return dict.fromkeys(shapes)

    def labels(self) -> Iterator[Shape]:
        palette = self._look.palette
        for topic, _, area, lines in self.placed_labels:
            yield BoxShape(area, 6, self._tint(topic))
            ink = palette.lettering(palette.topic(topic))
            for n, text in enumerate(lines):
                y = area.y + 2 + (n + 0.5) * _LABEL_LINE
                yield TextShape(area.x + _LABEL_PADDING, y, text, _LABEL_SIZE, ink, bold=True)

    @cached_property
    def placed_labels(self) -> list[RegionLabel]:
        """A label stands near the top of its topic's largest region. It is shortened only if need be."""
        geometry, face = self._geometry, self._look.face
        labels: list[RegionLabel] = []
        for topic, posts in _by_prominence(geometry, self._look.post_topics).items():
            wordings = _wordings(self._look.words.topic(topic), face)
            places = (_free_places(topic, posts, lines, geometry, face, labels) for lines in wordings)
            if free := next(filter(None, places), None):
                labels.append(next((each for each in free if not _is_crossed(each.area, geometry)), free[0]))
        return labels

    @cached_property
    def _patches(self) -> dict[int, Area]:
        return _shared_patches(self._geometry, self._look.post_topics)

    def _tint(self, topic: int) -> str:
        return self._look.palette.faded(self._look.palette.topic(topic), _TINT)


def _ribbon(above: Area, below: Area) -> tuple[XY, ...]:
    """The outline of a band that flows from the middle of one area to that of another."""
    y0, y1 = above.centre[1], below.centre[1]
    y = (y0 + y1) / 2
    down = (above.x, y0), (above.x, y), (below.x, y), (below.x, y1)
    up = (below.right, y1), (below.right, y), (above.right, y), (above.right, y0)
    return (*down, down[-1], up[0], *up)


def _patch_around(post: int, geometry: Geometry) -> Area:
    down = min(geometry.row_gap / 2, 7 * geometry.scale)
    return geometry.areas[post].grown(min(down, geometry.detail.gap * geometry.scale), down)


def _shared_patches(geometry: Geometry, topics: Sequence[int | None]) -> dict[int, Area]:
    """The patch of colour behind each post. Close neighbours in one topic share theirs."""
    found: dict[int, Area] = {}
    for row in geometry.rows:
        runs = [row[:1]]
        for left, right in pairwise(row):
            is_close = geometry.areas[right].x - geometry.areas[left].right < _CLOSE * geometry.scale
            if not (is_close and topics[left] == topics[right]):
                runs.append([])
            runs[-1].append(right)
        for run in runs:
            own = [_patch_around(post, geometry) for post in run]
            patch = Area(own[0].x, own[0].y, own[-1].right - own[0].x, max(area.height for area in own))
            found |= dict.fromkeys(run, patch)
    return found


def _free_places(
    topic: int,
    posts: list[int],
    lines: list[str],
    geometry: Geometry,
    face: Typeface,
    taken: list[RegionLabel],
) -> list[RegionLabel]:
    width = _LABEL_SIZE * max(face.width(line, bold=True) for line in lines) + 2 * _LABEL_PADDING
    return [
        RegionLabel(topic, post, area, lines)
        for post in posts[:: 1 + len(posts) // _MOST_TRIED]
        for area in _beside(geometry.areas[post], width, _LABEL_LINE * len(lines) + 4, geometry.width)
        if _is_free(area, geometry, taken)
    ]


def _by_prominence(geometry: Geometry, topics: Sequence[int | None]) -> dict[int, list[int]]:
    """Each topic's posts: those of its largest region first, from the top down."""
    tree, region = geometry.tree, list(range(len(topics)))
    for post in tree.order:
        if (parent := tree.parents[post]) is not None and topics[parent] == topics[post]:
            region[post] = region[parent]
    sizes = Counter(region)
    found: dict[int, list[int]] = {}
    for post in sorted(tree.order, key=lambda post: (-sizes[region[post]], geometry.row_of[post])):
        if (topic := topics[post]) is not None:
            found.setdefault(topic, []).append(post)
    return found


def _wordings(text: str, face: Typeface) -> Iterator[list[str]]:
    width = face.width(text, bold=True)
    if width <= 12:
        yield [text]
    longest = min(20, max(face.width(word, bold=True) for word in text.split(" ")))
    yield face.wrapped(text, max(longest, min(12, 0.7 * width)), 2, bold=True)
    yield face.wrapped(text, max(longest, 7), 3, bold=True)
    yield [face.elided(text, 7, bold=True)]
    yield [text.split()[0]]


def _beside(capsule: Area, width: float, height: float, picture_width: float) -> Iterator[Area]:
    """Left, right, above on either side of its line, and below."""
    middle, y = capsule.centre[0], round(capsule.y + min(capsule.height - height, 0) / 2)
    yield Area(round(capsule.x - _CLEARANCE - width), y, width, height)
    yield Area(capsule.right + _CLEARANCE, y, width, height)
    for x in middle - _CLEARANCE - width, middle + _CLEARANCE:
        yield Area(round(x), capsule.y - _CLEARANCE - height, width, height)
    x = max(1, min(middle - width / 2, picture_width - width - 2))
    yield Area(round(x), capsule.bottom + _CLEARANCE, width, height)


def _is_free(area: Area, geometry: Geometry, labels: Sequence[RegionLabel]) -> bool:
    is_inside = area.x >= 1 and area.right < geometry.width and area.y >= 0 and area.bottom <= geometry.height
    around = area.grown(_CLEARANCE - 2, 1)
    others = [label.area for label in labels]
    return is_inside and not any(
        map(around.overlaps, (*others, *(geometry.areas[post] for post in geometry.posts_in(around))))
    )


def _is_crossed(area: Area, geometry: Geometry) -> bool:
    """By a line between a post and its parent."""
    pairs = (pair for pair in geometry.pairs_in(area) if geometry.tree.parents[pair[0]] == pair[1])
    for line in (line for pair in pairs for line in geometry.tree.lines[pair]):
        for (x0, y0), (x1, y1) in pairwise(geometry.course(line)[::3]):
            if area.overlaps(Area(min(x0, x1), min(y0, y1), abs(x1 - x0), abs(y1 - y0)).grown(4, -1)):
                return True
    return False
