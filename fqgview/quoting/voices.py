"""Sorts the lines of a body into voices: the writer's, and one for each quoted message."""

from dataclasses import dataclass
from typing import Generic

from fqgview import limits
from fqgview.mail.message import Person
from fqgview.quoting.headers.attributions import find_attributions
from fqgview.quoting.headers.header_blocks import find_header_blocks
from fqgview.quoting.lines import OWN, AnyLine, Introduction, Line, Origin, Voice, label, next_with_text
from fqgview.quoting.marks import rejoin_orphans, split_marks
from fqgview.quoting.prompts import restore_prompts
from fqgview.quoting.zones.model import Zone


@dataclass(slots=True)
class Body(Generic[AnyLine]):
    """The lines of a message, and the voices that `Line.voice` refers to. The first is the writer's."""

    lines: list[AnyLine]
    voices: list[Voice]

    def add_voice(self, above: int, marked: bool, origin: Origin | None = None) -> int:
        depth = self.voices[above].depth + 1
        limits.require(depth, limits.QUOTE_DEPTH, "levels of quotation")
        self.voices.append(Voice(above, depth, marked, origin))
        return len(self.voices) - 1


def split_voices(text: str, sender: Person | None) -> Body[Line]:
    lines = split_marks(text)
    introductions: dict[int, Introduction] = {}
    for find, zone in (find_header_blocks, Zone.HEADERS), (find_attributions, Zone.ATTRIBUTION):
        for found in find(lines):
            label(lines[found.start : found.end], zone)
            introductions[found.start] = found
    restore_prompts(lines)
    rejoin_orphans(lines)
    body = Body(lines, [Voice(OWN, 0, marked=False, origin=Origin(sender))])
    _VoiceAssigner(body).walk(introductions)
    return body


class _VoiceAssigner:
    def __init__(self, body: Body[Line]) -> None:
        self._body = body
        self._by_marks = {0: OWN}
        self._has_spoken: set[int] = set()

    def walk(self, introductions: dict[int, Introduction]) -> None:
        lines = self._body.lines
        number, voice = 0, OWN
        while number < len(lines):
            line = lines[number]
            if line.text:
                voice = self._voice_at(line.marks)
            if introduction := introductions.get(number):
                for part in lines[number : introduction.end]:
                    part.voice = voice
                self._introduce(introduction, voice)
                number = introduction.end
                continue
            line.voice = voice
            if line.text:
                self._has_spoken.add(voice)
            number += 1

    def _voice_at(self, marks: int) -> int:
        if marks not in self._by_marks:
            for level in range(max(known for known in self._by_marks if known < marks) + 1, marks + 1):
                self._by_marks[level] = self._body.add_voice(self._by_marks[level - 1], marked=True)
        return self._by_marks[marks]

    def _introduce(self, introduction: Introduction, voice: int) -> None:
        body, origin = self._body, introduction.origin
        first = body.lines[introduction.start]
        following = next_with_text(body.lines, introduction.end)
        if following is None:
            return
        current = body.voices[voice]
        is_unclaimed = voice != OWN and voice not in self._has_spoken and not _names_author(current)
        if following.marks > first.marks and not (is_unclaimed and first.zone is Zone.HEADERS):
            self._open(first.marks + 1, voice, origin, marked=True)
        elif is_unclaimed:  # Apple Mail and others put the introduction inside the quote.
            current.origin = origin
        elif following.marks < first.marks and first.zone is Zone.ATTRIBUTION:
            self._open(first.marks + 1, voice, origin, marked=True)
        # With nothing said above it, what follows a bare attribution may well be the answer.
        elif first.zone is Zone.HEADERS or voice in self._has_spoken:
            self._open(first.marks, voice, origin, marked=False)

    def _open(self, marks: int, above: int, origin: Origin, marked: bool) -> None:
        self._by_marks = {level: voice for level, voice in self._by_marks.items() if level < marks}
        self._by_marks[marks] = self._body.add_voice(above, marked, origin)


def _names_author(voice: Voice) -> bool:
    return voice.origin is not None and voice.origin.author is not None
