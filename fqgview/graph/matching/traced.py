"""The graph's own copy of a body, whose lines also say where the conversation first had their words."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from enum import Enum, auto
from itertools import pairwise
from operator import attrgetter
from typing import TypeVar

from fqgview.quoting.lines import Line
from fqgview.quoting.voices import Body
from fqgview.text.words import WORD

Place = int | None  # Where a word stands in the conversation's `WordIndex` (never 0), or None if untraced.
_Value = TypeVar("_Value")
_fields_of_line = attrgetter(*(field.name for field in fields(Line)))


class LineState(Enum):
    """What tracing has decided about a line."""

    AS_READ = auto()  # It is in the voice that its body gave it. Untraced words in a quote are damage.
    NEW = auto()  # It is quoted, yet no message has it. It will be recovered, moved, or left in the quote.
    RECOVERED = auto()  # It was new, and is now the text of a recovered message.
    MOVED = auto()  # It looked like one voice's, but the conversation shows that it is another's.


@dataclass(slots=True, eq=False)
class TracedLine(Line):
    """A line with its words, and a place for each word."""

    words: Sequence[str] = ()
    places: Sequence[Place] = ()
    state: LineState = LineState.AS_READ

    @property
    def is_new(self) -> bool:
        return self.state is LineState.NEW

    def move_to(self, voice: int) -> None:
        self.voice, self.state = voice, LineState.MOVED

    def split(self, values: Sequence[_Value]) -> Iterator[tuple["TracedLine", _Value]]:
        """The line in parts whose words have one value. `values` has one for each word."""
        first_words = [number for number, (one, other) in enumerate(pairwise(values), 1) if one != other]
        if not first_words:
            yield self, values[0]
            return
        spans = [match.span() for match in WORD.finditer(self.text)]
        # Cut at the last space between two words, so that an opening bracket goes with the second.
        cuts = [self.text.rfind(" ", spans[i - 1][1], spans[i][0]) + 1 or spans[i][0] for i in first_words]
        prefix = self.raw[: self.text_start - self.start]
        by_word, by_character = pairwise([0, *first_words, len(self.words)]), pairwise([0, *cuts, None])
        for (first, last), (start, end) in zip(by_word, by_character, strict=True):
            text = self.text[start:end].rstrip()
            part = replace(self, text=text, words=self.words[first:last], places=self.places[first:last])
            if start:
                part.raw, part.start, part.continues, part.wrapped = text, self.text_start + start, True, True
            else:
                part.raw = prefix + text
            yield part, values[first]


TracedBody = Body[TracedLine]
Run = list[TracedLine]  # Consecutive lines of one voice.


def traced_copy(body: Body[Line], words_of: Callable[[str], list[str]]) -> TracedBody:
    """Nothing is traced in it yet. Whatever the graph then corrects, `body` stays as it is."""
    lines = [TracedLine(*_fields_of_line(line)) for line in body.lines]
    for line in lines:
        if line.text:
            line.words = words_of(line.text)
    return Body(lines, list(body.voices))


def assign_places(lines: Iterable[TracedLine], places: Sequence[Place]) -> None:
    """Deal out to the lines the places of all their words."""
    start = 0
    for line in lines:
        line.places = places[start : start + len(line.words)]
        start += len(line.words)
