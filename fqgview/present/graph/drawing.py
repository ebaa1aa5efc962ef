"""The shapes of a graph, for the window and the exports alike.

They come in layers, so that the slider and the pointer redraw little: the `ground`, then the `lights`, and
then what follows the pointer and the text.
"""

from collections.abc import Container, Iterable, Iterator
from itertools import pairwise

from fqgview.present.graph.geometry import Geometry
from fqgview.present.graph.look import CELL_STRENGTH, GraphLook, disc, duel_link, lettered, tick
from fqgview.present.graph.regions import Regions
from fqgview.present.graph.shapes import XY, Area, BoxShape, CurveShape, Shape, TextShape
from fqgview.present.graph.sizes import (
    LINE,
    NAME_SIZE,
    NOTE_SIZE,
    PADDING,
    TAG_SIZE,
    TEXT_INSET,
    TEXT_SIZE,
    Says,
)
from fqgview.present.graph.tree import GraphLine, LineKind, Port
from fqgview.present.palette import FOUND, GLOW, LIGHT

_SMALLEST_TEXT = 6  # Pixels. Below it a capsule has only its cells.
_TINY = 0.35  # Below this scale, a cell is about a pixel, so a capsule is drawn as one block with one line.
_REGION_REACH = 150  # How far a region may lie beside the line that it follows.


class GraphDrawing:
    """Makes the shapes of any part of a graph when they are asked for."""

    def __init__(self, geometry: Geometry, look: GraphLook) -> None:
        self.geometry, self.look = geometry, look
        self._graph, self._scale, self._says = geometry.graph, geometry.scale, geometry.detail.says
        self._palette, self._words = look.palette, look.words
        self._radius = self._scale * (5 if self._says < Says.NAMES else 7)
        self._badge_size = round(max(11, min(16, 13 * self._scale + self._says)))
        self.regions = Regions(geometry, look)
        self._is_tiny = self._scale < _TINY
        self._has_text = TAG_SIZE * self._scale >= _SMALLEST_TEXT

    @property
    def area(self) -> Area:
        return Area(0, 0, self.geometry.width, self.geometry.height)

    def ground(self, area: Area) -> Iterator[Shape]:
        """Regions, lines and capsules."""
        yield from self.backdrop(area)
        for post in self._posts_near(area):
            yield from self.capsule(post)
            for fragment in () if self._is_tiny else self._graph.posts[post].fragments:
                yield from self.cell(Port(post, fragment))

    def backdrop(self, area: Area) -> Iterator[Shape]:
        """All that lies behind the capsules."""
        geometry = self.geometry
        pairs = list(geometry.pairs_in(area.grown(_REGION_REACH * self._scale, 0)))
        if not self._is_tiny:
            yield from self.regions.patches(self._posts_near(area), pairs)
        for above, below in (pair for duel in geometry.tree.duels for pair in pairwise(duel)):
            hue = self._palette.topic(self.look.post_topics[below])
            yield duel_link(geometry.reply_course(below, above), self._scale, hue, self._palette)
        # Lines across the tree pass behind the labels, and those of the tree lie on top of both.
        yield from self._lines(pair for pair in pairs if geometry.tree.parents[pair[0]] != pair[1])
        yield from self.regions.labels()
        yield from self._lines(pair for pair in pairs if geometry.tree.parents[pair[0]] == pair[1])

    def _lines(self, pairs: Iterable[tuple[int, int]]) -> Iterator[Shape]:
        geometry = self.geometry
        for below, above in pairs:
            lines = geometry.tree.lines[below, above]
            if self._is_tiny:
                yield self._line(lines[0], geometry.reply_course(below, above))
            else:
                yield from (self._line(line, geometry.course(line)) for line in lines)

    def capsule(self, post: int) -> Iterator[Shape]:
        """Without its cells."""
        palette, strength = self._palette, self.look.strength(Port(post))
        recovered = self._graph.posts[post].recovered
        stroke = palette.faded(palette.muted, strength * (1 if recovered else 0.5))
        if self._is_tiny:
            hue = palette.topic(self.look.post_topics[post])
            yield BoxShape(self.geometry.areas[post], 0, palette.faded(hue, CELL_STRENGTH * strength))
            return
        yield BoxShape(self.geometry.areas[post], self._radius, palette.surface, stroke, dashed=recovered)
        ink = self.look.accent if post in self.look.unread else palette.muted if recovered else palette.text
        yield from self._name(post, palette.faded(ink, max(0.5, strength)))

    def cell(self, port: Port, *, is_lit: bool = False) -> Iterator[Shape]:
        assert port.fragment is not None
        palette, area, strength = self._palette, self.geometry.area_of(port), self.look.strength(port)
        topic = self.look.fragment_topics[port.fragment]
        hue, role = palette.topic(topic), "" if is_lit else "fragment"
        if self._says is not Says.SENTENCES:
            # The glow is light in either theme, so only the deep hues show on it.
            fill = LIGHT.topic(topic) if is_lit else palette.faded(hue, CELL_STRENGTH * strength)
            yield BoxShape(area, self._scale * 1.5 * (area.width > 3), fill, role=role)
            return
        fill = palette.highlight if is_lit else palette.faded(hue, 0.1 * strength)
        yield BoxShape(area, 3 * self._scale, fill, role=role)
        yield BoxShape(area._replace(width=round(2.5 * self._scale)), 1, palette.faded(hue, strength))
        number = port.fragment - self._graph.posts[port.post].fragments.start
        ink, x = palette.faded(palette.text, max(0.5, strength)), area.x + (TEXT_INSET + 1) * self._scale
        for n, text in enumerate(self.geometry.capsules[port.post].sentences[number]):
            yield TextShape(
                x, area.y + (3 + (n + 0.5) * LINE) * self._scale, text, self._size(TEXT_SIZE), ink
            )

    def lights(self, area: Area, lit: Container[int]) -> Iterator[Shape]:
        """The cells of the `lit` fragments, and all that must stay on top of them."""
        posts = self._posts_near(area)
        ports = [Port(post, f) for post in posts for f in self._graph.posts[post].fragments if f in lit]
        if self._says is not Says.SENTENCES:
            across, down = max(1, round(2 * self._scale)), max(1, round(5 * self._scale))
            radius = 0 if self._is_tiny else 3 * self._scale
            for port in ports:
                yield BoxShape(self.geometry.area_of(port).grown(across, down), radius, GLOW)
        for port in ports:
            yield from self.cell(port, is_lit=True)
        for post in posts:
            yield from self._badges(post)

    def in_view(self, posts: Iterable[int]) -> Iterator[Shape]:
        """A frame around each post whose text is on the screen."""
        for post in posts:
            gap = 3 if self._graph.posts[post].recovered else 1  # Its dashes must still show.
            area = self.geometry.areas[post].grown(gap, gap)
            yield BoxShape(area, self._radius + gap, "", self._palette.text, 1.6)

    def writer(self, post: int) -> Iterator[Shape]:
        """Lights every post by the author of this one."""
        author, accent = self._graph.posts[post].author, self.look.accent
        for own in [p.index for p in self._graph.posts if p.author == author] if author else [post]:
            area, cells = self.geometry.areas[own], self.geometry.cells(own)
            yield BoxShape(area.grown(1, 1), self._radius + 1, "", accent, 2)
            if cells and self._says is Says.SENTENCES:
                area = area._replace(height=cells[0].y - area.y - 1)
            elif cells:
                area = area._replace(width=cells[0].x - area.x - 1)
            yield BoxShape(area, self._radius - 1, accent)
            yield from self._name(own, self._palette.surface, self._palette.surface)

    def exchange(self, fragment: int) -> Iterator[Shape]:
        """Lights a fragment, what it answers, what answers it, and the lines between them."""
        geometry, accent, graph = self.geometry, self.look.accent, self._graph
        port = Port.of(graph, fragment)
        for line in geometry.lines_of[port.post]:
            if line.kind is not LineKind.REPLY and {port, Port(port.post)} & {line.answer, line.answered}:
                yield CurveShape(geometry.course(line), accent, 2)
        for other in (*graph.parents[fragment], *graph.children[fragment]):
            yield self._ring(Port.of(graph, other), accent, 1.5)
        yield self._ring(port, self._palette.surface, 4.5)
        yield self._ring(port, accent, 3)
        yield from self._badges(port.post)

    def _ring(self, port: Port, colour: str, width: float) -> BoxShape:
        area = self.geometry.area_of(port).grown(width, width)
        return BoxShape(area, width / 2 + 1.5 * self._scale, "", colour, width)

    def _posts_near(self, area: Area) -> list[int]:
        """Badges and regions reach beyond their capsules."""
        return list(self.geometry.posts_in(area.grown(50, 20 + self.geometry.row_gap)))

    def _size(self, size: int) -> int:
        return int(size * self._scale + 0.2)

    def _line(self, line: GraphLine, course: tuple[XY, ...]) -> CurveShape:
        """Those of the tree carry the picture, and those across it stay back."""
        is_of_tree = self.geometry.tree.parents[line.answer.post] == line.answered.post
        darkness = 0.28 if not is_of_tree else 0.45 if line.kind is LineKind.WEAK_EDGE else 0.75
        colour = self._palette.faded(self._palette.muted, darkness * self.look.strength(line.answer))
        width = 1.25 * self._scale if is_of_tree and self._says > Says.INITIALS else 1
        is_reply = line.kind is LineKind.REPLY
        return CurveShape(course, colour, width, dashed=is_reply, role="" if is_reply else "edge")

    def _name(self, post: int, ink: str, note_ink: str = "") -> Iterator[Shape]:
        area, capsule, scale = self.geometry.areas[post], self.geometry.capsules[post], self._scale
        note_ink = note_ink or self._palette.faded(
            self._palette.muted, max(0.5, self.look.strength(Port(post)))
        )
        if self._says < Says.NAMES:
            if self._has_text:
                x = area.x + PADDING * scale
                yield TextShape(x, area.centre[1], capsule.name, self._size(TAG_SIZE), ink, bold=True)
            return
        x, y = area.x + 1.7 * PADDING * scale, area.y + 11 * scale
        yield TextShape(x, y, capsule.name, self._size(NAME_SIZE), ink, bold=True)
        if self._says is Says.NAMES:
            y += 13 * scale
        else:
            x = area.right - (1.5 * PADDING + NOTE_SIZE * self.look.face.width(capsule.note)) * scale
        if capsule.note:
            yield TextShape(x, y, capsule.note, self._size(NOTE_SIZE), note_ink)

    def _badges(self, post: int) -> Iterator[Shape]:
        geometry, palette, own = self.geometry, self._palette, self._graph.posts[post].fragments
        area, size = geometry.areas[post], self._badge_size
        for fragment in own:
            if fragment in self.look.found:
                yield self._ring(Port(post, fragment), FOUND, 2)
        if post in self.look.unread:
            yield disc(area.x + 1, area.y + 1, max(3, min(11, 9 * self._scale)), self.look.accent, palette)
        if self._has_text and (knot := geometry.tree.knots.get(post)):
            x, y = geometry.port_x(knot.port), area.bottom + size / 2 - 3
            yield from lettered(x, y, size, str(knot.answers), palette.muted, self.look)
        if self._words.ask in own:
            x = geometry.port_x(Port(post, self._words.ask))
            yield from lettered(x, area.y - size / 2 - 1, size, "Asked", palette.text, self.look)
        if self._words.ending in own:
            yield from tick(area.right + 1, area.y + 1, size + 3, palette)
        elif self._has_text and self._words.is_applied(post):
            yield from tick(area.right - 1, area.y + 1, size - 2, palette)
