"""The runs of lines of each voice in a traced body, kept in step as lines change hands."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from fqgview.graph.matching.quoters import Owners, Quoter
from fqgview.graph.matching.traced import Run, TracedBody, TracedLine
from fqgview.quoting.lines import OWN, SAID, Zone
from fqgview.quoting.zones.zoning import label_zones, stretches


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

        def parts(line: TracedLine) -> Run:
            by_word = owners.get(line, [None])
            changes = [number for number, (one, other) in enumerate(pairwise(by_word), 1) if one != other]
            found = list(line.split(changes)) if changes else [line]
            for first, part in zip([0, *changes], found, strict=True):
                if (owner := by_word[first]) is not None:
                    moves.setdefault(owner, []).append(part)
            return found

        self.substitute(voice, [[part for line in run for part in parts(line)] for run in self[voice]])
        for owner, lines in moves.items():
            self.move(lines, owner)
