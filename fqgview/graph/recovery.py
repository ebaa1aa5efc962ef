"""Adds quoted text with no present origin to the message that it is recovered into."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, takewhile

from fqgview.graph.drafts import Draft, Unit, joined_across_struck
from fqgview.graph.matching.matcher import LONG_RUN_WORDS, Matcher
from fqgview.graph.matching.traced import LineState, Run, TracedLine, assign_places
from fqgview.graph.matching.word_index import shingles
from fqgview.quoting.lines import SAID, Zone
from fqgview.quoting.pieces import Piece, cut_pieces
from fqgview.text.words import WORD, words

_SENTENCE_ENDS = tuple(".?!:。？！")


def new_stretches(run: Sequence[TracedLine]) -> list[Run]:
    """The runs of NEW lines, with the blank and wordless lines that belong to them."""
    is_new = [line.is_new for line in run]
    worded = [number for number, line in enumerate(run) if line.words]
    for before, after in zip([-1, *worded], [*worded, len(run)], strict=True):
        sides = [is_new[number] for number in (before, after) if 0 <= number < len(run)]
        for number in range(before + 1, after):
            closes_code = before >= 0 and is_new[before] and run[number].zone is Zone.CODE
            is_new[number] = (bool(sides) and all(sides)) or closes_code
    groups = groupby(zip(is_new, run, strict=True), key=lambda pair: pair[0])
    stretches = ([line for _, line in group] for new, group in groups if new)
    return [stretch for stretch in stretches if any(line.words for line in stretch)]


def recover(draft: Draft, quoter: Draft, runs: Sequence[Run], matcher: Matcher, language: str) -> None:
    """Make units of the NEW lines, and place them by the lines around them that the draft already has."""
    index = matcher.index
    lines = [line for run in runs for line in run if line.words]
    position = {line: number for number, line in enumerate(lines)}
    anchors = [_anchor(draft, line, matcher) for line in lines]
    above, below = _carry(anchors, -1), _carry(anchors[::-1], 0)[::-1]
    known = _KnownText(draft)
    before: dict[Unit, list[Unit]] = defaultdict(list)
    after: dict[Unit | None, list[Unit]] = defaultdict(list)
    for stretch in (stretch for run in runs for stretch in new_stretches(run)):
        worded = [position[line] for line in stretch if line.words]
        previous, following = above[worded[0]], below[worded[-1]]
        pieces = joined_across_struck(_pieces(stretch, language, draft), quoter.struck)
        units, fresh = known.units_of(pieces, quoter)
        sizes = [len(words(piece.text)) for piece in pieces]
        touches_previous = stretch[0].wrapped and worded[0] > 0 and anchors[worded[0] - 1] is not None
        touches_following = worded[-1] + 1 < len(lines) and lines[worded[-1] + 1].wrapped
        if fresh and previous and touches_previous and _is_open(previous, fresh[0]):
            previous.text += f" {fresh[0].text}"
            _widen(previous, fresh[0], lines[: worded[0]][::-1], matcher)
            units[units.index(fresh.pop(0))] = previous
            index.add([previous])
        if fresh and following and touches_following and _is_open(fresh[-1], following):
            following.text = f"{fresh[-1].text} {following.text}"
            _widen(following, fresh[-1], lines[worded[-1] + 1 :], matcher)
            units[units.index(fresh.pop())] = following
            index.add([following])
        index.add(fresh)
        if previous or not following:
            after[previous] += fresh
        else:
            before[following] += fresh
        assign_places(
            stretch, [unit.start for unit, size in zip(units, sizes, strict=True) for _ in range(size)]
        )
        for line in stretch:
            line.state = LineState.RECOVERED
    draft.items = [new for unit in draft.units() for new in (*before[unit], unit, *after[unit])]
    draft.items += after[None]


def _pieces(stretch: Run, language: str, draft: Draft) -> list[Piece]:
    """A recovered message must say something, so a sign-off that is all of it stays a sentence."""
    pieces = cut_pieces(stretch, language, draft.author)
    return pieces if any(piece.zone in SAID for piece in pieces) else cut_pieces(stretch, language)


def _widen(unit: Unit, part: Unit, outward: Run, matcher: Matcher) -> None:
    """A sentence that has grown by `part` takes its range from this body, which has more of it."""
    quoting = list(takewhile(lambda line: unit in matcher.units([line]), outward))
    bounds = [*part.body_range]
    for line in quoting:
        own = [i for i, place in enumerate(line.places) if matcher.index.unit_at(place) is unit]
        spans = [word.span() for word in WORD.finditer(line.text)]
        end = spans[own[-1] + 1][0] if own[-1] + 1 < len(spans) else len(line.text)
        bounds += [line.text_start + spans[own[0]][0], line.text_start + len(line.text[:end].rstrip())]
    unit.found_in, unit.body_range = part.found_in, (min(bounds), max(bounds))


class _KnownText:
    """What a recovered message already holds, so that text that one reply quotes twice stands once."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._units: dict[int, Unit] = {}
        for unit in draft.units():
            self._add(unit)

    def units_of(self, pieces: list[Piece], quoter: Draft) -> tuple[list[Unit], list[Unit]]:
        """A unit for each piece, and those of them that are new."""
        units, fresh = [], []
        for piece in pieces:
            if (unit := self._find(piece)) is None:
                fresh.append(unit := Unit.of(piece, self._draft, quoter))
                self._add(unit)
            units.append(unit)
        return units, fresh

    def _add(self, unit: Unit) -> None:
        self._units.update(dict.fromkeys(shingles(words(unit.text), LONG_RUN_WORDS), unit))

    def _find(self, piece: Piece) -> Unit | None:
        """Folded text, such as a gateway's preview of the message, never stands in for a sentence."""
        holders = list(map(self._units.get, shingles(words(piece.text), LONG_RUN_WORDS)))
        holder = holders[0] if holders and all(holders) else None
        return holder if holder and (holder.is_said or piece.zone not in SAID) else None


def _anchor(draft: Draft, line: TracedLine, matcher: Matcher) -> tuple[Unit, Unit] | None:
    """The first and the last unit of the draft that the line quotes."""
    if line.is_new:
        return None
    own = [unit for unit in matcher.units([line]) if unit.draft is draft and unit.zone is not Zone.HEADERS]
    return (own[0], own[-1]) if own else None


def _carry(anchors: Sequence[tuple[Unit, Unit] | None], side: int) -> list[Unit | None]:
    """For each line, the first (0) or last (-1) unit of the nearest anchor at or before it."""
    carried: list[Unit | None] = []
    for anchor in anchors:
        carried.append(anchor[side] if anchor else carried[-1] if carried else None)
    return carried


def _is_open(first: Unit, second: Unit) -> bool:
    """Whether they are two parts of one sentence, which different replies cut differently."""
    return first.zone is second.zone is Zone.PROSE and not first.text.endswith(_SENTENCE_ENDS)
