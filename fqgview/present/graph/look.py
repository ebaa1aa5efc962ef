"""How a graph looks: its colours, its signs, and the key that says what they mean."""

from collections import Counter
from collections.abc import Collection, Container, Iterator
from dataclasses import dataclass
from functools import cached_property

from fqgview.present.graph.shapes import XY, Area, BoxShape, CurveShape, Shape, TextShape, Typeface, rounded
from fqgview.present.graph.tree import Port, PostTree
from fqgview.present.graph.words import GraphWords
from fqgview.present.palette import FOUND, GLOW, LIGHT, SETTLED, Palette

CELL_STRENGTH = 0.68  # Of its hue, unless it is lit.
_OUT_OF_FOCUS = 0.25
KEY_LINE = 16
_KEY_SIZE = 11
_SIGN = 20  # The room for one.
_GAP = 12


@dataclass(frozen=True)
class GraphLook:
    """All that a drawing depends on apart from its geometry and the summary."""

    words: GraphWords
    face: Typeface
    palette: Palette
    accent: str = ""  # For what only the window shows.
    unread: Collection[int] = ()  # Posts.
    in_focus: Container[int] | None = None  # Fragments, if not all are.
    found: Collection[int] = ()  # Fragments that a search hit.

    @cached_property
    def post_topics(self) -> list[int | None]:
        """The topic of most of each post's sentences, or else that of what it replies to."""
        analysis, graph = self.words.analysis, self.words.graph
        if len(analysis.topics) < 2:
            return [None] * len(graph.posts)
        found: list[int | None] = []
        for post in graph.posts:
            own = Counter(analysis.topic_of[sentence] for sentence in graph.sentences_of(post))
            inherited = None if post.parent is None else found[post.parent]
            found.append(next((topic for topic, _ in own.most_common() if topic is not None), inherited))
        return found

    @cached_property
    def fragment_topics(self) -> list[int | None]:
        return list(map(self.words.analysis.fragment_topic, self.words.graph.fragments))

    def strength(self, port: Port) -> float:
        if self.in_focus is None:
            return 1
        own = self.words.graph.posts[port.post].fragments if port.fragment is None else (port.fragment,)
        return 1 if any(fragment in self.in_focus for fragment in own) else _OUT_OF_FOCUS


def lettered(x: float, y: float, size: float, text: str, fill: str, look: GraphLook) -> Iterator[Shape]:
    """A badge of this height around a point."""
    letters = round(0.72 * size)
    width = letters * look.face.width(text, bold=True)
    area = Area(x, y, 0, 0).grown(max(size, width + 0.6 * size * (len(text) > 1)) / 2, size / 2)
    yield BoxShape(area, size / 2, fill)
    yield TextShape(x - width / 2, y, text, letters, look.palette.surface, bold=True)


def duel_link(course: tuple[XY, ...], scale: float, hue: str, palette: Palette) -> CurveShape:
    return CurveShape(course, palette.faded(hue, 0.5), max(2, 13 * min(1, scale)))


def tick(x: float, y: float, size: float, palette: Palette) -> Iterator[Shape]:
    yield disc(x, y, size, SETTLED, palette)
    corners = [(x + size * dx, y + size * dy) for dx, dy in ((-0.21, 0.01), (-0.06, 0.16), (0.21, -0.15))]
    yield CurveShape(rounded(corners, 0), "#ffffff", size / 9)


def disc(x: float, y: float, size: float, fill: str, palette: Palette) -> BoxShape:
    return BoxShape(Area(x, y, 0, 0).grown(size / 2, size / 2), size / 2, fill, palette.surface)


def key_shapes(look: GraphLook, tree: PostTree, width: float, top: float = 0) -> Iterator[Shape]:
    """The signs that the graph has, in lines of this width, from the left edge and the height `top`."""
    x, y = 0.0, top + KEY_LINE / 2
    for meaning, is_used in _meanings(look, tree).items():
        if is_used:
            length = _SIGN + _KEY_SIZE * look.face.width(meaning)
            if x and x + length > width:
                x, y = 0, y + KEY_LINE
            yield from _sign(meaning, look, round(x) + 8, y)
            yield TextShape(x + _SIGN, y, meaning, _KEY_SIZE, look.palette.muted)
            x += length + _GAP


def _meanings(look: GraphLook, tree: PostTree) -> dict[str, bool]:
    words, posts = look.words, look.words.graph.posts
    return {
        "passage": True,
        "in the summary": True,
        "answers": bool(tree.knots),
        "longest exchange": bool(tree.duels),
        "settled": words.ending is not None,
        "applied": any(map(words.is_applied, words.patches)),
        "recovered": any(post.recovered for post in posts),
        "new": bool(look.unread),
        "found": bool(look.found),
        "in view": bool(look.accent),
    }


def _sign(meaning: str, look: GraphLook, x: float, y: float) -> Iterator[Shape]:
    palette, point = look.palette, Area(x, y, 0, 0)
    cell, capsule = (
        BoxShape(point.grown(3, 4), 1.5, palette.faded(palette.topic(0), CELL_STRENGTH)),
        point.grown(8, 5),
    )
    match meaning:
        case "passage":
            yield cell
        case "in the summary":
            yield from (BoxShape(point.grown(5, 7), 3, GLOW), cell._replace(fill=LIGHT.topic(0)))
        case "answers":
            yield from lettered(x, y, 13, "3", palette.muted, look)
        case "longest exchange":
            yield duel_link(rounded([(x, y - 6), (x, y + 6)], 0), 0.8, palette.line, palette)
        case "settled" | "applied":
            yield from tick(x, y, 15, palette)
        case "recovered":
            yield BoxShape(capsule, 4, "", palette.muted, dashed=True)
        case "new":
            yield disc(x, y, 9, look.accent, palette)
        case "found":
            yield from (cell, BoxShape(point.grown(5, 6), 4, "", FOUND, 2))
        case "in view":
            yield BoxShape(capsule, 4, "", palette.text, 1.6)
