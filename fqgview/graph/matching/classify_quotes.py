"""Sifts a quoted voice into what its original has and what is new to the conversation."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, groupby

from fqgview.graph.drafts import Draft, Unit
from fqgview.graph.matching.matcher import FIRM_WORDS, Matcher, spread
from fqgview.graph.matching.wording import differs, link_mask, similarity
from fqgview.graph.model import Alteration
from fqgview.quoting.lines import Line, paragraphs
from fqgview.quoting.pieces import Piece, cut_pieces
from fqgview.quoting.zones.model import Zone
from fqgview.text.words import WORD, words

NEW = -2  # In Line.found. Words that stay at -1 are damage.
_TAG = re.compile(r"\[[A-Z]")
_SHORTEST_REMARK = 4
_MOST_COMPARISONS = 200_000


class Sifter:
    def __init__(
        self,
        matcher: Matcher,
        origin: Draft | None,
        quoted: Counter[Unit],
        takes_answers: bool,
        language: str,
    ) -> None:
        """`quoted` counts each unit's words in the whole body; `takes_answers` if the voice is unmarked."""
        self.alterations: list[Alteration] = []
        self._matcher, self._units = matcher, matcher.corpus.units
        self._origin, self._quoted = origin, quoted
        self._takes_answers, self._language = takes_answers, language
        self._comparisons = 0

    def sift(self, run: list[Line]) -> list[Line]:
        """The lines again, split where needed so that each is either all NEW or not new at all."""
        split: dict[Line, list[Line]] = {}
        for paragraph in paragraphs(run):
            if self._is_settled(paragraph):
                continue
            found = list(chain.from_iterable(line.found for line in paragraph))
            start = 0
            for piece in self._pieces(paragraph):
                own = words(piece.text)
                found[start : start + len(own)] = self._judge(piece, own, found[start : start + len(own)])
                start += len(own)
            spread(paragraph, found)
            split |= {line: list(_split(line)) for line in paragraph}
        return [part for line in run for part in split.get(line, (line,))]

    def _is_settled(self, paragraph: list[Line]) -> bool:
        places = chain.from_iterable(line.found for line in paragraph)
        return self._matcher.is_verbatim(paragraph) and all(map(self._is_solid, places))

    def _pieces(self, paragraph: list[Line]) -> list[Piece]:
        # Where the original is at hand, a long listing is judged line by line.
        if self._origin and all(line.zone is Zone.CODE for line in paragraph):
            return [Piece(Zone.CODE, line.text, "\n") for line in paragraph]
        return cut_pieces(paragraph, self._language)

    def _is_solid(self, place: int) -> bool:
        unit = self._units[place] if place >= 0 else None
        return unit is not None and (unit.draft is self._origin or place in self._matcher.firm)

    def _judge(self, piece: Piece, own: list[str], found: list[int]) -> list[int]:
        found = [place if self._is_solid(place) else -1 for place in found]
        is_link = link_mask(piece.text) if -1 in found else [False] * len(own)
        counted = [number for number in range(len(found)) if not is_link[number]]
        traced = [number for number in counted if found[number] >= 0]
        if not counted:
            return found if self._origin or max(found, default=0) >= 0 else [NEW] * len(own)
        if self._origin is None:
            return found if len(traced) >= 0.8 * len(counted) else [NEW] * len(own)
        if not traced or not self._is_quote(found, traced, len(counted)):
            return self._nearest(piece, own)
        head = sum(number < traced[0] for number in counted)
        tail = sum(number > traced[-1] for number in counted)
        if self._is_addition(head, found[traced[0]], -1):
            found[: traced[0]] = [NEW] * traced[0]
        if self._is_addition(tail, found[traced[-1]], 1):
            found[traced[-1] + 1 :] = [NEW] * (len(found) - traced[-1] - 1)
        if self._takes_answers:
            _mark_insertions(piece.text, found, is_link)
        if NEW not in found:
            self._compare(piece, list(filter(None, dict.fromkeys(self._units[place] for place in found))))
        return found

    def _is_quote(self, found: list[int], traced: list[int], size: int) -> bool:
        unit, count = Counter(self._units[found[number]] for number in traced).most_common(1)[0]
        assert unit is not None
        if len(traced) == size:
            return True
        if self._quoted[unit] - count >= 0.9 * unit.size and len(traced) < 0.9 * size:
            return False  # That sentence is quoted elsewhere, and this one answers in its words.
        return len(traced) >= 0.6 * size or len(traced) >= 1.5 * FIRM_WORDS or count == unit.size >= 3

    def _is_addition(self, size: int, place: int, direction: int) -> bool:
        """Whether untraced words beside a traced one were added, and are not a change of wording."""
        assert self._origin is not None
        at_edge = self._units[place + direction] is not self._units[place]
        if not self._origin.is_present:
            return size >= (1 if at_edge else 6)
        return self._takes_answers and size >= ((1 if direction > 0 else 3) if at_edge else FIRM_WORDS)

    def _nearest(self, piece: Piece, own: list[str]) -> list[int]:
        """A short sentence with one word changed shares no shingle with its original."""
        assert self._origin is not None
        best, best_ratio = None, 0.6 if self._origin.is_present else 0.85
        vocabulary = set(own)
        self._comparisons += len(self._origin.items)
        for unit in self._origin.units() if self._comparisons < _MOST_COMPARISONS else ():
            if self._quoted[unit] >= unit.size or not len(own) <= 2 * unit.size <= 4 * len(own):
                continue
            theirs = self._matcher.corpus.words_of(unit)
            is_near = 2 * len(vocabulary.intersection(theirs)) >= len(vocabulary)
            if is_near and (ratio := similarity(own, theirs)) >= best_ratio:
                best, best_ratio = unit, ratio
        if best is None:
            return [NEW] * len(own)
        self._compare(piece, [best])
        return [best.start] * len(own)

    def _compare(self, piece: Piece, units: list[Unit]) -> None:
        original = " ".join(unit.text for unit in units)
        is_prose = any(unit.zone is Zone.PROSE for unit in units)
        if is_prose and all(unit.draft.is_present for unit in units) and differs(original, piece.text):
            self.alterations.append(Alteration(original, piece.text))


def _mark_insertions(text: str, found: list[int], is_link: list[bool]) -> None:
    """A remark typed into the middle of a sentence has a tag, or is too long to be a change of wording."""
    tagged = {len(words(text[: tag.start()])) for tag in _TAG.finditer(text)}
    end = 0
    for is_untraced, run in groupby(list(found), key=lambda place: place == -1):
        start, end = end, end + len(list(run))
        is_between = start > 0 and end < len(found) and found[end] == found[start - 1] + 1
        size = is_link[start:end].count(False)
        if is_untraced and ((start in tagged and size > 1) or (is_between and size >= _SHORTEST_REMARK)):
            found[start:end] = [NEW] * (end - start)


def _split(line: Line) -> Iterator[Line]:
    found = line.found
    changes = [i for i in range(1, len(found)) if (found[i] == NEW) != (found[i - 1] == NEW)]
    if not changes:
        yield line
        return
    spans = [match.span() for match in WORD.finditer(line.text)]
    # Cut at the last space between two words, so that an opening bracket goes with the second.
    cuts = [line.text.rfind(" ", spans[i - 1][1], spans[i][0]) + 1 or spans[i][0] for i in changes]
    prefix = line.raw[: max(0, len(line.raw.rstrip()) - len(line.text))]
    for first, last, start, end in zip(
        [0, *changes], [*changes, len(found)], [0, *cuts], [*cuts, len(line.text)], strict=True
    ):
        text = line.text[start:end].rstrip()
        part = replace(line, raw=text if first else prefix + text, text=text, continues=first > 0)
        part.words, part.found, part.wrapped = (
            line.words[first:last],
            found[first:last],
            first > 0 or line.wrapped,
        )
        yield part
