"""Sorts the text of a quoted voice into what some message already has and what is new."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, groupby, islice
from typing import NamedTuple

from fqgview.graph.drafts import Draft, Unit
from fqgview.graph.matching.matcher import LONG_RUN_WORDS, Matcher
from fqgview.graph.matching.traced import LineState, Place, Run, TracedLine
from fqgview.graph.matching.wording import differs, link_mask, similarity
from fqgview.graph.model import Alteration
from fqgview.quoting.lines import Zone, paragraphs
from fqgview.quoting.pieces import Piece, cut_pieces
from fqgview.text.words import words

_TAG = re.compile(r"\[[A-Z]")
_SHORTEST_REMARK = 4
_MOST_COMPARISONS = 200_000


class _Word(NamedTuple):
    """The verdict on one word. One that has no place and is not new is damage, or a change of wording."""

    place: Place
    is_new: bool = False


_NEW = _Word(None, is_new=True)


class QuoteClassifier:
    """Decides, sentence by sentence, which text of one quoted voice is new to the conversation.

    With the original "The hall costs ninety pounds.", the quote "The hall costs nineteen pounds. Too dear!"
    gives an alteration for its first sentence, and a line in the state NEW for its second.
    """

    def __init__(
        self,
        matcher: Matcher,
        origin: Draft | None,
        quoted: Counter[Unit],
        takes_answers: bool,
        language: str,
    ) -> None:
        """`origin` is the message that the voice quotes, if known.

        `quoted` counts how many of each unit's words the whole body quotes. `takes_answers` is for a quote
        with no prefixes, where an answer may be typed into the middle of a sentence.
        """
        self.alterations: list[Alteration] = []
        self._matcher, self._index = matcher, matcher.index
        self._origin, self._quoted = origin, quoted
        self._takes_answers, self._language = takes_answers, language
        self._comparisons = 0

    def classify(self, run: Run) -> Run:
        """New records for the lines, split where needed so that each is wholly new or not new at all."""
        judged: dict[TracedLine, Run] = {}
        for paragraph in paragraphs(run):
            places = list(chain.from_iterable(line.places for line in paragraph))
            if self._matcher.is_verbatim(paragraph) and all(map(self._is_trusted, places)):
                continue
            verdicts: list[_Word] = []
            for piece in self._pieces(paragraph):
                own = words(piece.text)
                verdicts += self._judge(piece, own, places[len(verdicts) : len(verdicts) + len(own)])
            remaining = iter(verdicts)
            judged |= {x: list(_parts(x, list(islice(remaining, len(x.words))))) for x in paragraph}
        return [part for line in run for part in judged.get(line, (line,))]

    def _pieces(self, paragraph: Run) -> list[Piece]:
        # Where the original is at hand, a long listing is judged line by line.
        if self._origin and all(line.zone is Zone.CODE for line in paragraph):
            return [Piece(Zone.CODE, line.text, "\n") for line in paragraph]
        return cut_pieces(paragraph, self._language)

    def _is_trusted(self, place: Place) -> bool:
        """A match with any message but the origin must be long, or it may be chance."""
        unit = self._index.unit_at(place)
        return unit is not None and (unit.draft is self._origin or place in self._matcher.in_long_runs)

    def _judge(self, piece: Piece, own: list[str], places: list[Place]) -> list[_Word]:
        """The verdicts on the words of one sentence."""
        places = [place if self._is_trusted(place) else None for place in places]
        verdicts, all_new = [_Word(place) for place in places], [_NEW] * len(own)
        is_link = link_mask(piece.text) if None in places else [False] * len(own)
        counted = [number for number in range(len(places)) if not is_link[number]]
        traced = [number for number in counted if places[number]]
        if not counted:
            return verdicts if self._origin or any(places) else all_new
        if self._origin is None:
            return verdicts if len(traced) >= 0.8 * len(counted) else all_new
        if not traced or not self._is_quote([places[number] for number in traced], len(counted)):
            similar = self._similar_unit(own)
            if similar is None:
                return all_new
            self._note_alteration(piece, [similar])
            return [_Word(similar.start)] * len(own)
        first, last = traced[0], traced[-1]
        if self._is_addition(sum(number < first for number in counted), places[first], -1):
            verdicts[:first] = all_new[:first]
        if self._is_addition(sum(number > last for number in counted), places[last], 1):
            verdicts[last + 1 :] = all_new[last + 1 :]
        if self._takes_answers:
            for start, end in _insertions(piece.text, places, is_link):
                verdicts[start:end] = all_new[start:end]
        if _NEW not in verdicts:
            self._note_alteration(piece, list(filter(None, dict.fromkeys(map(self._index.unit_at, places)))))
        return verdicts

    def _is_quote(self, traced: list[Place], size: int) -> bool:
        """Whether a sentence of `size` words quotes what its traced words come from, or only echoes it."""
        unit, count = Counter(map(self._index.unit_at, traced)).most_common(1)[0]
        assert unit is not None
        if len(traced) == size:
            return True
        if self._quoted[unit] - count >= 0.9 * unit.size and len(traced) < 0.9 * size:
            return False  # That sentence is quoted elsewhere, and this one answers in its words.
        return len(traced) >= 0.6 * size or len(traced) >= 1.5 * LONG_RUN_WORDS or count == unit.size >= 3

    def _is_addition(self, size: int, place: Place, direction: int) -> bool:
        """Whether `size` untraced words before (-1) or after (1) a traced one were added, and not changed."""
        assert self._origin is not None and place is not None
        at_edge = self._index.unit_at(place + direction) is not self._index.unit_at(place)
        if not self._origin.is_present:
            return size >= (1 if at_edge else 6)
        return self._takes_answers and size >= ((1 if direction > 0 else 3) if at_edge else LONG_RUN_WORDS)

    def _similar_unit(self, own: list[str]) -> Unit | None:
        """The origin's most similar unquoted sentence: a short one with a word changed shares no shingle."""
        assert self._origin is not None
        best, best_ratio = None, 0.6 if self._origin.is_present else 0.85
        vocabulary = set(own)
        self._comparisons += len(self._origin.items)
        for unit in self._origin.units() if self._comparisons < _MOST_COMPARISONS else ():
            if self._quoted[unit] >= unit.size or not len(own) <= 2 * unit.size <= 4 * len(own):
                continue
            theirs = self._index.words_of(unit)
            is_near = 2 * len(vocabulary.intersection(theirs)) >= len(vocabulary)
            if is_near and (ratio := similarity(own, theirs)) >= best_ratio:
                best, best_ratio = unit, ratio
        return best

    def _note_alteration(self, piece: Piece, units: list[Unit]) -> None:
        original = " ".join(unit.text for unit in units)
        is_prose = any(unit.zone is Zone.PROSE for unit in units)
        if is_prose and all(unit.draft.is_present for unit in units) and differs(original, piece.text):
            self.alterations.append(Alteration(original, piece.text))


def _insertions(text: str, places: list[Place], is_link: list[bool]) -> Iterator[tuple[int, int]]:
    """Remarks typed into a sentence, as ranges of words: tagged, or too long to be a change of wording."""
    tagged = {len(words(text[: tag.start()])) for tag in _TAG.finditer(text)}
    end = 0
    for is_traced, run in groupby(places, key=bool):
        start, end = end, end + len(list(run))
        if is_traced:
            continue
        before = places[start - 1] if start else None
        is_between = before is not None and places[end : end + 1] == [before + 1]
        size = is_link[start:end].count(False)
        if (start in tagged and size > 1) or (is_between and size >= _SHORTEST_REMARK):
            yield start, end


def _parts(line: TracedLine, verdicts: list[_Word]) -> Iterator[TracedLine]:
    judged = replace(line, places=[word.place for word in verdicts]) if verdicts else line
    for part, is_new in judged.split([word.is_new for word in verdicts] or [False]):
        if is_new:
            part.state = LineState.NEW
        yield part
