"""Chooses the fullest drawing that fits a room, and the steps that lead from there to boxes of text."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from fqgview.present.graph.geometry import MARGIN, Arrangement, Geometry
from fqgview.present.graph.layout import TidyLayout, Wrapping
from fqgview.present.graph.shapes import XY, Typeface
from fqgview.present.graph.sizes import CRAMPED, DETAILS, INITIALS, NAMES, SENTENCES, Capsule, Detail, measure
from fqgview.present.graph.tree import PostTree
from fqgview.present.graph.words import GraphWords

STEP = 1.22
_LARGEST_FIT = 1.15  # Of sentences: they should not outgrow the thread's own text.
_LEAST_AREA = 900  # Pixels for each post, below which no initials could be read.
_LEAST_AREA_WITH_TEXT = 6_000
_LEAST_SCALE = 0.02
_WORTH_WRAPPING = 1.3  # A plain tree that can be read is better than a wrapped one that is a little larger.
_EFFORT = 2_400  # So many posts are placed in all the trials of wrapping together, in two trials at least.


class Zoom:
    """The geometries of one conversation. `text_scale` is the reader's size of text."""

    def __init__(self, tree: PostTree, words: GraphWords, face: Typeface, text_scale: float = 1) -> None:
        self._tree, self._words, self._face, self._unit = tree, words, face, text_scale
        self._capsules: dict[Detail, list[Capsule]] = defaultdict(list)
        self._arranged = cache(self._arrange)

    def fitted(self, room: XY) -> Geometry:
        """The whole graph, in the most detail that can be read at the size that fits."""
        has_room = len(self._tree.order) * _LEAST_AREA <= room[0] * room[1]
        for arrangement in self._candidates(room) if has_room else [self._wrapped(CRAMPED, room)]:
            if (scale := arrangement.scale_for(room)) >= arrangement.detail.scales[0] * self._unit:
                break
        largest = _LARGEST_FIT if arrangement.detail.lines else arrangement.detail.scales[1]
        return Geometry(arrangement, max(_LEAST_SCALE, min(scale, largest * self._unit)), room)

    def legible(self, room: XY) -> Geometry:
        """As `fitted`, but larger than the room where initials could not be read otherwise."""
        fitted = self.fitted(room)
        growth = INITIALS.scales[0] / fitted.scale
        if growth <= 1:
            return fitted
        return Geometry(fitted.arrangement, INITIALS.scales[0], (room[0], growth * room[1]))

    def steps(self, fitted: Geometry) -> list[tuple[Detail, float]]:
        """Each detail and scale, from that of the fitted graph to the closest."""
        steps = [(fitted.detail, fitted.scale)]
        first = INITIALS if fitted.detail is CRAMPED else fitted.detail
        for detail in (first, *(fuller for fuller in (NAMES, SENTENCES) if fuller.says > first.says)):
            scale = fitted.scale * STEP if detail is first else self._unit
            while scale <= detail.scales[1] * self._unit:
                steps.append((detail, scale))
                scale *= STEP if scale >= detail.scales[0] else STEP**2
        return steps

    def closer(self, fitted: Geometry, detail: Detail, scale: float) -> Geometry:
        arrangement = self._arranged(detail, fitted.arrangement.layout.wrapping)
        return Geometry(arrangement, scale, (fitted.width, fitted.height), is_tight=False)

    def measuring(self, detail: Detail) -> Iterator[None]:
        """Measures the capsules, one at each step. That is the slowest part of a new detail."""
        posts, capsules = self._words.graph.posts, self._capsules[detail]
        while len(capsules) < len(posts):
            capsules.append(measure(posts[len(capsules)], self._words, detail, self._face))
            yield

    def _arrange(self, detail: Detail, wrapping: Wrapping, *limits: float) -> Arrangement:
        for _ in self.measuring(detail):
            pass
        capsules = self._capsules[detail]
        layout = TidyLayout(self._tree, [each.width for each in capsules], detail.gap, wrapping, *limits)
        return Arrangement(self._words.graph, self._tree, detail, capsules, layout)

    def _candidates(self, room: XY) -> Iterator[Arrangement]:
        """The fullest first. Only initials are worth wrapping for."""
        has_room_for_text = len(self._tree.order) * _LEAST_AREA_WITH_TEXT <= room[0] * room[1]
        yield from (self._arranged(d, Wrapping()) for d in DETAILS if has_room_for_text or not d.lines)
        yield from (self._wrapped(detail, room) for detail in (INITIALS, CRAMPED))

    def _wrapped(self, detail: Detail, room: XY) -> Arrangement:
        """The largest of a few trials."""
        plain = self._arranged(detail, Wrapping())
        best, to_beat = plain, plain.scale_for(room)
        if to_beat >= detail.scales[0] * self._unit:
            to_beat *= _WORTH_WRAPPING
        trials = range(max(2, _EFFORT // (len(plain.capsules) or 1)))
        for _, (aim, widest, deepest) in zip(trials, self._limits(plain, room), strict=False):
            if aim < to_beat:
                break
            trial = self._arrange(detail, Wrapping(), widest, deepest)
            if (scale := trial.scale_for(room)) > to_beat:
                best, to_beat = trial, scale
        return best

    def _limits(self, plain: Arrangement, room: XY) -> Iterator[tuple[float, float, float]]:
        """Ever smaller scales to aim at, each with a width and a depth at which to wrap for it."""
        width, height = (max(1, side - 2 * MARGIN) for side in room)
        pitch = max(plain.row_heights(), default=0) + plain.detail.row_gaps[0]
        covered = pitch * sum(capsule.width + plain.detail.gap for capsule in plain.capsules)
        aim = min(plain.detail.scales[1] * self._unit, math.sqrt(width * height / (2 * covered or 1)))
        while True:
            columns = math.ceil(plain.layout.rows * pitch * aim / height)
            if plain.layout.width * aim > width:
                yield aim, width / aim, math.inf
            if columns > 1:
                yield aim, math.inf, math.ceil(plain.layout.rows / columns)
                yield aim, math.inf, height / aim // pitch
                yield aim, 0.7 * width / aim, height / aim // pitch
            elif plain.layout.width * aim <= width:
                return
            aim *= 0.93 if len(plain.capsules) < 300 else 0.75
