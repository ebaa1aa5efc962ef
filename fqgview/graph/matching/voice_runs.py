"""The runs of lines of each voice in a traced body, and the quoters who may have typed into them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from fqgview.graph.matching.traced import Run, TracedBody, TracedLine
from fqgview.mail.message import Person
from fqgview.mail.phrases import any_pattern, any_phrase
from fqgview.quoting.lines import OWN, SAID, Zone
from fqgview.quoting.zones.zoning import label_zones, stretches

_ANNOUNCEMENT = re.compile(any_pattern("announcements"))
_INLINE_CUE = re.compile(any_phrase("inline_cues"))
_SYMBOL = re.compile(r"""(?<=[ "'“(])(?:[*#+~=]{2,5}|[*#])(?=[\s"'”).,]|$)""")
_ANNOUNCING_LINES = 6
ENDS_SENTENCE = re.compile(r"[.?!:。？！][)\"”*]*\s*$")
QUESTION_MARKS = ("?", "？", "؟")


@dataclass(frozen=True)
class Quoter:
    """Somebody who quotes the voice, directly or not, and so may have typed into it."""

    voice: int
    person: Person | None
    said: Sequence[TracedLine]  # What they wrote outside the quote.

    @property
    def opening(self) -> str:
        return "\n".join(line.text[:500] for line in self.said[:_ANNOUNCING_LINES]).lower()

    @property
    def announces_answers(self) -> bool:
        """As in "My comments are below in red"."""
        return _is_announcement(self.opening)

    @property
    def announced_symbol(self) -> str:
        """As in "My answers are prefixed with ***". Empty if there is none."""
        found = _SYMBOL.search(self.opening)
        return found[0] if found and self.announces_answers else ""

    @property
    def hints_at_answers(self) -> bool:
        """As in "See below", or by saying nothing outside the quote."""
        return not self.said or bool(_INLINE_CUE.search(self.opening)) or self.announces_answers


@lru_cache(maxsize=256)  # Asked for each voice that the text quotes.
def _is_announcement(text: str) -> bool:
    return bool(_ANNOUNCEMENT.search(text.replace("\n", " "))) or any(
        map(_ANNOUNCEMENT.match, text.split("\n"))
    )


# For each word of a line, the voice that typed it into the quote.
Owners = dict[TracedLine, list[int | None]]


class VoiceRuns:
    """`runs[voice]` lists a voice's runs of lines. Every change to the body's lines goes through here."""

    def __init__(self, body: TracedBody) -> None:
        self._body = body
        self._runs = stretches(body)
        self._numbers: dict[TracedLine, int] = {}

    def __getitem__(self, voice: int) -> list[Run]:
        return self._runs.get(voice, [])

    def lines(self, voice: int) -> Run:
        return [line for run in self[voice] for line in run]

    def quoters(self, voice: int) -> Iterator[Quoter]:
        """Those above the voice, from the one who quotes it directly up to the message's writer."""
        while voice != OWN:
            voice = self._body.voices[voice].above
            origin = self._body.voices[voice].origin
            said = [line for line in self.lines(voice) if line.words and line.zone in SAID]
            yield Quoter(voice, origin.author if origin else None, said)

    def neighbours(self, run: Run, voice: int) -> tuple[TracedLine | None, TracedLine | None]:
        """The nearest lines with text above and below the run, each only if it is in that voice."""
        lines = self._body.lines
        if run[0] not in self._numbers:
            self._numbers = {line: number for number, line in enumerate(lines)}
        start = self._numbers[run[0]]
        above = next((lines[i] for i in range(start - 1, -1, -1) if lines[i].text), None)
        below = next((lines[i] for i in range(start + len(run), len(lines)) if lines[i].text), None)
        return (
            above if above and above.voice == voice else None,
            below if below and below.voice == voice else None,
        )

    def borders(self, voice: int, other: int) -> bool:
        """Whether some run of the voice stands next to a line of the other."""
        return any(any(self.neighbours(run, other)) for run in self[voice])

    def substitute(self, voice: int, runs: list[Run]) -> None:
        """Put new records in the place of the voice's runs."""
        lines, start = self._body.lines, 0
        for old, new in zip(self[voice], runs, strict=True):
            start = lines.index(old[0], start)
            lines[start : start + len(old)] = new
        self._runs[voice], self._numbers = runs, {}

    def move(self, lines: Iterable[TracedLine], voice: int, with_prefix: bool = False) -> None:
        """Give lines to another voice, which is then zoned again. `with_prefix` keeps their ">" as text."""
        moved = list(lines)
        if not any(line.words for line in moved):
            return
        for line in moved:
            line.move_to(voice)
            line.places, line.is_certain = [None] * len(line.words), False
            line.zone = Zone.CODE if with_prefix and len(line.words) < 8 else Zone.PROSE
            line.text = f"> {line.text}" if with_prefix and line.text else line.text
        self._runs = stretches(self._body)
        label_zones(self[voice], self._body.voices[voice])

    def move_words(self, voice: int, owners: Owners) -> None:
        """Give words of a voice to their owners, splitting the lines that have more than one."""
        moves: dict[int, Run] = {}

        def parts(line: TracedLine) -> Iterator[TracedLine]:
            for part, owner in line.split(owners.get(line, [None])):
                if owner is not None:
                    moves.setdefault(owner, []).append(part)
                yield part

        self.substitute(voice, [[part for line in run for part in parts(line)] for run in self[voice]])
        for owner, lines in moves.items():
            self.move(lines, owner)
