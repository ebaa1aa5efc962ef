"""Traces the words of one body to where the conversation first had them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

from fqgview.graph.drafts import Draft, Unit
from fqgview.graph.matching.traced import Place, Run, TracedLine, assign_places
from fqgview.graph.matching.word_index import SHINGLE_WORDS, WordIndex
from fqgview.quoting.lines import paragraphs

LONG_RUN_WORDS = 8  # So many words in common prove a quote. Fewer can be a stock phrase.
_MOST_UNITS_SEARCHED = 2000


class Matcher:
    """Looks the words of one body up in the index. Where a text stands twice, `ancestors` are preferred."""

    def __init__(self, index: WordIndex, ancestors: Sequence[Draft]) -> None:
        self.index = index
        self.in_long_runs: set[int] = set()  # Places in the index that long runs cover.
        self._ancestors = ancestors

    def match(self, lines: Sequence[TracedLine]) -> None:
        """Match across line breaks and quote prefixes, which rewrapping moves."""
        stream = list(chain.from_iterable(line.words for line in lines))
        found: list[Place] = [None] * len(stream)
        for start, place, length in self.index.runs(stream, self._ancestors):
            found[start : start + length] = range(place, place + length)
            if length >= LONG_RUN_WORDS:
                self.in_long_runs.update(range(place, place + length))
        assign_places(lines, found)

    def match_short(
        self, lines: Sequence[TracedLine], drafts: Sequence[Draft], may_be_partial: Draft | None
    ) -> None:
        """Paragraphs too short for a shingle are looked for in the given drafts only."""
        for paragraph in paragraphs(lines):
            stream = [word for line in paragraph for word in line.words]
            if 0 < len(stream) < SHINGLE_WORDS and any(None in line.places for line in paragraph):
                places = (self._find(stream, draft, draft is may_be_partial) for draft in drafts)
                if place := next(filter(None, places), 0):
                    assign_places(paragraph, range(place, place + len(stream)))
                    self.in_long_runs.update(range(place, place + len(stream)))

    def prefer(self, runs: Sequence[Run], draft: Draft) -> None:
        """Trace to this present message each paragraph that it has whole, though a sibling has it too.

        One that carries on from the paragraph before it belongs with that.
        """
        own = list(draft.units())
        first, end = (own[0].start, own[-1].start + own[-1].size) if own else (0, 0)
        text = f" {' '.join(self.index.words[first:end])} "
        for before, paragraph in pairwise(chain([[]], *map(paragraphs, runs))):
            is_foreign = any(unit.draft is not draft for unit in self.units(paragraph))
            if is_foreign and not _carries_on(before, paragraph):
                stream = [word for line in paragraph for word in line.words]
                if (found := text.find(f" {' '.join(stream)} ")) >= 0:
                    place = first + text.count(" ", 0, found)
                    assign_places(paragraph, range(place, place + len(stream)))

    def _find(self, stream: list[str], draft: Draft, may_be_partial: bool) -> int:
        """Where the draft has these words as whole sentences or, if allowed, inside one. 0 if nowhere."""
        known, units = self.index.words, self.index.units
        partial = 0
        for unit in draft.items[:_MOST_UNITS_SEARCHED]:
            if not isinstance(unit, Unit):
                continue
            end = unit.start + len(stream)
            if unit.size and known[unit.start : end] == stream and units[end] is not units[end - 1]:
                return unit.start
            if may_be_partial and not partial and stream[0] in known[unit.start : unit.start + unit.size]:
                places = range(unit.start, unit.start + unit.size)
                partial = next((at for at in places if known[at : at + len(stream)] == stream), 0)
        return partial

    def units(self, lines: Iterable[TracedLine]) -> Counter[Unit]:
        """How many of the lines' words each unit has, in order of appearance."""
        units = self.index.units
        found = [units[place] for line in lines for place in line.places if place]
        return Counter(filter(None, found))

    def votes(self, lines: Iterable[TracedLine]) -> Counter[Draft]:
        """How many of the lines' words each draft said. Signatures are the same in every message."""
        votes: Counter[Draft] = Counter()
        for unit, count in self.units(lines).items():
            if unit.is_said:
                votes[unit.draft] += count
        return votes

    def is_verbatim(self, lines: Iterable[TracedLine]) -> bool:
        """Whether every word is traced, and none is missing from inside a sentence."""
        places = list(chain.from_iterable(line.places for line in lines))
        if None in places:
            return False
        units = self.index.units
        for place, following in pairwise(filter(None, places)):
            if (
                following != place + 1
                and (unit := units[place])
                and unit is units[following]
                and unit.is_said
            ):
                return False
        return True


def _carries_on(before: Sequence[TracedLine], paragraph: Sequence[TracedLine]) -> bool:
    earlier, own = ([place for line in lines for place in line.places] for lines in (before, paragraph))
    return bool(earlier and own and own[0] and earlier[-1] == own[0] - 1)
