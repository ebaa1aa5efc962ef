"""All the words written so far in a conversation, with a shingle index to trace quotes by."""

from collections.abc import Iterable, Iterator, Sequence

from fqgview import limits
from fqgview.graph.drafts import Draft, Unit
from fqgview.graph.matching.traced import Place
from fqgview.text.words import words

SHINGLE_WORDS = 4
_MOST_PLACES = 8  # For one shingle. More would make repeated text cost its square.
_STRIDE = 32


def shingles(stream: Sequence[str], size: int = SHINGLE_WORDS) -> Iterator[int]:
    """A hash of each run of so many words."""
    return map(hash, zip(*(stream[offset:] for offset in range(size)), strict=False))


def require_words(count: int) -> None:
    limits.require(count, limits.CONVERSATION_WORDS, "words written in a conversation")


class WordIndex:
    """The words of all units so far, end to end. A word's position in `words` is its place.

    An empty word with no unit stands at place 0 and between messages, so that no match runs across them.
    """

    def __init__(self) -> None:
        self.words: list[str] = [""]
        self.units: list[Unit | None] = [None]  # The one that each word is in.
        self._sentences = 0
        self._places: dict[int, tuple[int, ...]] = {}

    def add(self, units: Iterable[Unit]) -> None:
        """Append units that stand one after another in some message."""
        start = len(self.words)
        for unit in units:
            own = words(unit.text)
            unit.start, unit.size = len(self.words), len(own)
            self.words += own
            self.units += [unit] * len(own)
            self._sentences += unit.is_said
        require_words(len(self.words))
        limits.require(self._sentences, limits.CONVERSATION_SENTENCES, "sentences in a conversation")
        places = self._places
        for place, shingle in enumerate(shingles(self.words[start:]), start):
            if shingle not in places:
                places[shingle] = (place,)
            elif len(known := places[shingle]) < _MOST_PLACES:
                places[shingle] = (*known, place)
            else:  # The first and the latest are the likeliest to be quoted.
                places[shingle] = (*known[:2], *known[3:], place)
        self.words.append("")
        self.units.append(None)

    def unit_at(self, place: Place) -> Unit | None:
        return self.units[place or 0]

    def words_of(self, unit: Unit) -> list[str]:
        return self.words[unit.start : unit.start + unit.size]

    def runs(self, stream: list[str], likely: Sequence[Draft]) -> Iterator[tuple[int, int, int]]:
        """The longest known runs of words in the stream, each as its start, place and length."""
        start = floor = 0
        while start <= len(stream) - SHINGLE_WORDS:
            places = self._places.get(hash(tuple(stream[start : start + SHINGLE_WORDS])))
            length, place = self._best(stream, start, places, likely) if places else (0, 0)
            if length < SHINGLE_WORDS:
                start += 1
                continue
            while start > floor and stream[start - 1] == self.words[place - 1]:
                start, place, length = start - 1, place - 1, length + 1
            yield start, place, length
            start = floor = start + length

    def _best(
        self, stream: list[str], start: int, places: tuple[int, ...], likely: Sequence[Draft]
    ) -> tuple[int, int]:
        def merit(place: int) -> tuple[int, int, int]:
            unit = self.units[place]
            nearness = -likely.index(unit.draft) if unit and unit.draft in likely else -len(likely)
            return self._common_length(stream, start, place), nearness, place

        if len(places) == 1:
            return self._common_length(stream, start, places[0]), places[0]
        length, _, place = max(map(merit, places))
        return length, place

    def _common_length(self, stream: list[str], start: int, place: int) -> int:
        known, length = self.words, 0
        while (ahead := stream[start + length : start + length + _STRIDE]) == known[
            place + length : place + length + _STRIDE
        ]:
            length += _STRIDE
        for word in ahead:
            if word != known[place + length]:
                break
            length += 1
        return length
