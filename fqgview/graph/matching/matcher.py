"""Traces the words of one body to where the conversation first had them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, compress, pairwise
from operator import sub

from fqgview.graph.drafts import Draft, Unit
from fqgview.graph.matching.corpus import SHINGLE_WORDS, Corpus
from fqgview.quoting.lines import Line, paragraphs

FIRM_WORDS = 8  # A shorter run in common can be a stock phrase.
_MOST_UNITS_SEARCHED = 2000
_is_traced = (0).__lt__


def spread(lines: Iterable[Line], found: Sequence[int]) -> None:
    """Give each line the places of its words."""
    start = 0
    for line in lines:
        line.found = found[start : start + len(line.words)]
        start += len(line.words)


class Matcher:
    def __init__(self, corpus: Corpus, ancestors: Sequence[Draft]) -> None:
        self.corpus = corpus
        self.firm: set[int] = set()  # Places in the corpus that long runs cover.
        self._ancestors = ancestors

    def match(self, lines: Sequence[Line]) -> None:
        """Match across line breaks and quote marks, which rewrapping moves."""
        stream = list(chain.from_iterable(line.words for line in lines))
        found = [-1] * len(stream)
        for start, place, length in self.corpus.runs(stream, self._ancestors):
            found[start : start + length] = range(place, place + length)
            if length >= FIRM_WORDS:
                self.firm.update(range(place, place + length))
        spread(lines, found)

    def match_short(
        self, lines: Sequence[Line], drafts: Sequence[Draft], may_be_partial: Draft | None
    ) -> None:
        """Paragraphs too short for a shingle are looked for in the given drafts only."""
        for paragraph in paragraphs(lines):
            stream = [word for line in paragraph for word in line.words]
            if 0 < len(stream) < SHINGLE_WORDS and any(-1 in line.found for line in paragraph):
                places = (self._find(stream, draft, draft is may_be_partial) for draft in drafts)
                if place := next(filter(None, places), 0):
                    spread(paragraph, range(place, place + len(stream)))
                    self.firm.update(range(place, place + len(stream)))

    def _find(self, stream: list[str], draft: Draft, may_be_partial: bool) -> int:
        known, units = self.corpus.words, self.corpus.units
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

    def units(self, lines: Iterable[Line]) -> Counter[Unit]:
        """How many of the lines' words each unit has, in order of appearance."""
        places = filter(_is_traced, chain.from_iterable(line.found for line in lines))
        return Counter(filter(None, map(self.corpus.units.__getitem__, places)))

    def votes(self, lines: Iterable[Line]) -> Counter[Draft]:
        """How many of the lines' words each draft said. Signatures are the same in every message."""
        votes: Counter[Draft] = Counter()
        for unit, count in self.units(lines).items():
            if unit.is_said:
                votes[unit.draft] += count
        return votes

    def is_verbatim(self, lines: Iterable[Line]) -> bool:
        """Whether every word is traced, and none is missing from inside a sentence."""
        places = list(chain.from_iterable(line.found for line in lines))
        units = self.corpus.units
        return -1 not in places and not any(
            units[a] is units[b] and (unit := units[a]) and unit.is_said
            for a, b in compress(pairwise(places), map((1).__ne__, map(sub, places[1:], places)))
        )
