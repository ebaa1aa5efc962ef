"""Sorts the lines of a body into voices: the writer's, and one for each quoted message."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Generic

from fqgview import limits
from fqgview.mail.message import Person
from fqgview.mail.people import may_be_same_person, name_words
from fqgview.quoting.headers.attributions import find_attributions, is_elision
from fqgview.quoting.headers.digests import find_digest_posts
from fqgview.quoting.headers.header_blocks import find_header_blocks
from fqgview.quoting.headers.histories import find_history_entries, find_post_heads
from fqgview.quoting.headers.origins import is_forward_subject
from fqgview.quoting.lines import (
    OWN,
    AnyLine,
    Introduction,
    Line,
    Origin,
    Relation,
    Voice,
    Zone,
    label,
    next_with_text,
)
from fqgview.quoting.prefixes import quote_indented, split_prefixes
from fqgview.quoting.prompts import restore_prompts
from fqgview.quoting.run_ons import part_run_ons
from fqgview.quoting.wrapping import rejoin_orphans
from fqgview.quoting.zones.shapes import reads_as_prose

_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069\u061c]")


@dataclass(slots=True)
class Body(Generic[AnyLine]):
    """The lines of a message, and the voices that `Line.voice` refers to. The first is the writer's."""

    lines: list[AnyLine]
    voices: list[Voice]

    def add_voice(self, above: int, prefixed: bool, origin: Origin | None = None) -> int:
        depth = self.voices[above].depth + 1
        limits.require(depth, limits.QUOTE_DEPTH, "levels of quotation")
        self.voices.append(Voice(above, depth, prefixed, origin))
        return len(self.voices) - 1


def split_voices(
    text: str, sender: Person | None, recipients: Sequence[Person] = (), subject: str = ""
) -> Body[Line]:
    """The lines of a body with their voices. Attributions and header blocks have their zones already."""
    lines = part_run_ons(split_prefixes(text), subject)
    own = Origin(sender, to=tuple(recipients))
    introductions = _find_introductions(
        lines, own, has_direction_marks=not text.isascii() and bool(_DIRECTION_MARKS.search(text))
    )
    for found in sorted(introductions.values(), key=lambda found: found.start):
        if lines[found.start].zone is Zone.ATTRIBUTION and _is_indented(next_with_text(lines, found.end)):
            quote_indented(lines, found.end)
    restore_prompts(lines)
    rejoin_orphans(lines)
    body = Body(lines, [Voice(OWN, 0, prefixed=False, origin=own)])
    _VoiceAssigner(body, is_forward_subject(subject)).walk(introductions)
    return body


def _find_introductions(lines: list[Line], own: Origin, has_direction_marks: bool) -> dict[int, Introduction]:
    """By their first lines. Each finder passes over what those before it have labelled."""
    plain = (
        [replace(x, text=_DIRECTION_MARKS.sub("", x.text).rstrip()) for x in lines]
        if has_direction_marks
        else lines
    )
    people = [*filter(None, [own.author]), *own.to]
    introductions = {}
    for finder, zone in (
        (find_digest_posts(plain), Zone.HEADERS),
        (find_header_blocks(plain), Zone.HEADERS),
        (find_post_heads(plain), Zone.HEADERS),
        (find_attributions(plain), Zone.ATTRIBUTION),
        (find_history_entries(plain, people), Zone.HEADERS),
    ):
        for found in finder:
            label(plain[found.start : found.end], zone)
            introductions[found.start] = found
    for line, labelled in zip(lines, plain, strict=True) if has_direction_marks else ():
        line.zone = labelled.zone
    return introductions


def _is_indented(line: Line | None) -> bool:
    return line is not None and line.text.startswith(("    ", "\t"))


class _VoiceAssigner:
    """Walks down a body, keeping the current voice for each number of quote prefixes."""

    def __init__(self, body: Body[Line], is_forward: bool) -> None:
        self._body, self._is_forward = body, is_forward
        self._by_level = {0: OWN}
        self._has_spoken: set[int] = set()
        self._enclosing: dict[int, int] = {}  # By level, the voice that holds a digest or a history.

    def walk(self, introductions: dict[int, Introduction]) -> None:
        lines = self._body.lines
        number, voice = 0, OWN
        while number < len(lines):
            line = lines[number]
            if line.text:
                voice = self._voice_at(line.level)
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

    def _voice_at(self, level: int) -> int:
        if level not in self._by_level:
            for step in range(max(known for known in self._by_level if known < level) + 1, level + 1):
                self._by_level[step] = self._body.add_voice(self._by_level[step - 1], prefixed=True)
        return self._by_level[level]

    def _introduce(self, introduction: Introduction, voice: int) -> None:
        """Open the voice that an attribution or a header block introduces, or name the current one."""
        body, origin = self._body, introduction.origin
        first = body.lines[introduction.start]
        following = next_with_text(body.lines, introduction.end)
        if following is None:
            return
        current = body.voices[voice]
        is_unclaimed = voice != OWN and voice not in self._has_spoken and not _names_author(current)
        is_elided = first.zone is Zone.ATTRIBUTION and is_elision(body.lines, introduction.end)
        if introduction.relation is Relation.POSTED:
            self._post(introduction, voice)
        elif introduction.relation is Relation.ENCLOSED:
            self._enclose(first, voice, origin, is_unclaimed)
        elif is_elided or (
            following.level > first.level and not (is_unclaimed and first.zone is Zone.HEADERS)
        ):
            self._open(first.level + 1, voice, origin, prefixed=True)
        elif is_unclaimed:  # Apple Mail and others put the introduction inside the quote.
            current.origin = origin
        elif following.level < first.level and first.zone is Zone.ATTRIBUTION:
            self._open(first.level + 1, voice, origin, prefixed=True)
        # In a reply with nothing said above it, what follows a bare attribution may well be the answer.
        elif (
            first.zone is Zone.HEADERS
            or introduction.relation is Relation.BELOW
            or voice in self._has_spoken
            or (voice == OWN and self._is_forward)
        ):
            self._open(first.level, voice, origin, prefixed=False)

    def _post(self, head: Introduction, voice: int) -> None:
        """A tracker or a forum sends everybody's posts as its own, so the first head names the writer."""
        body, first = self._body, self._body.lines[head.start]
        if first.level in self._enclosing:
            self._open(first.level, self._enclosing[first.level], head.origin, prefixed=False)
            body.voices[-1].is_enclosed = True
            return
        above = (line.text for line in body.lines[: head.start] if line.voice == voice)
        if any(reads_as_prose(text) and "|" not in text for text in above):  # The writer only cites a post.
            return
        self._enclosing[first.level] = voice
        origin = body.voices[voice].origin or Origin()
        if not (
            origin.author and origin.author.name and may_be_same_person(origin.author, head.origin.author)
        ):
            body.voices[voice].origin = replace(origin, author=head.origin.author)

    def _enclose(self, first: Line, voice: int, origin: Origin, is_unclaimed: bool) -> None:
        """Open a voice beside the other enclosed ones, where a quote's would be below the current one."""
        voices = self._body.voices
        if origin.is_forward:  # Attached, so that its prefixes are its own.
            holder = self._voice_at(first.level - 1)
        else:
            is_first = first.level not in self._enclosing
            holder = self._enclosing.setdefault(first.level, voice)
            writer = voices[holder].origin
            if is_first and not origin.subject and writer and _is_by(origin, writer.author):
                return  # A helpdesk heads even the newest comment, which is the message itself.
        if is_unclaimed and origin.is_forward:
            voices[voice].origin = origin
        else:
            self._open(first.level, holder, origin, prefixed=origin.is_forward)
        voices[self._by_level[first.level]].is_enclosed = True

    def _open(self, level: int, above: int, origin: Origin, prefixed: bool) -> None:
        self._by_level = {known: voice for known, voice in self._by_level.items() if known < level}
        self._by_level[level] = self._body.add_voice(above, prefixed, origin)


def _is_by(origin: Origin, person: Person | None) -> bool:
    return bool(origin.author and person and name_words(origin.author) <= name_words(person))


def _names_author(voice: Voice) -> bool:
    return voice.origin is not None and voice.origin.author is not None
