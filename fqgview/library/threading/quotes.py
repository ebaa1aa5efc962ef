"""Finds which messages hold the text that another quotes."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from fqgview.errors import UnreadableError
from fqgview.library.index.pool import WorkerPool
from fqgview.library.index.records import load_message
from fqgview.library.index.storage import listed
from fqgview.library.index.terms import Paragraphs
from fqgview.library.threading.members import Member
from fqgview.mail.message import Message
from fqgview.text.words import encoded_words

_SHINGLE_WORDS = 5
_LONGEST_BODY = 60_000
_LONGEST_VOICE = 3_000
_LONGEST_COMPARED = 12_000
_MOST_VOICES = 12
_ZONED_AT_ONCE = 10


class Overlap(NamedTuple):
    """How much of a quote another message holds."""

    other: Member
    shingles: int
    share: float  # Of the quote or of the other's text, whichever is shorter.
    is_writer: bool  # Otherwise it quotes the text too.


class QuoteFinder:
    """Zoning a body is slow, so it is done only for those that are prepared, and the result is stored."""

    def __init__(self, connection: sqlite3.Connection, workers: WorkerPool) -> None:
        self._connection, self._workers = connection, workers
        self._quoted: dict[int, bytes | None] = {}
        self._written = lru_cache(maxsize=400)(self._words_of)

    def prepare(self, members: Iterable[Member]) -> None:
        wanted = [member.mail for member in members if member.facts.may_quote]
        self._quoted |= self._connection.execute(
            "SELECT mail, words FROM json_each(?) CROSS JOIN quotes ON mail = value", [listed(wanted)]
        )
        missing = [mail for mail in wanted if mail not in self._quoted]
        groups = [missing[start : start + _ZONED_AT_ONCE] for start in range(0, len(missing), _ZONED_AT_ONCE)]
        batches = ((group, [load_message(self._connection, mail) for mail in group]) for group in groups)
        for group, results in self._workers.map(quoted_words, batches):
            found = [(m, r if isinstance(r, bytes) else None) for m, r in zip(group, results, strict=True)]
            self._connection.executemany("INSERT INTO quotes VALUES (?, ?)", found)
            self._quoted |= found

    def has_quote(self, member: Member) -> bool:
        return self._quoted.get(member.mail) is not None

    def names(self, member: Member, other: Member) -> bool:
        """Whether the member's text has the other's subject, as a robot's report on a patch does."""
        subject = other.facts.subject.encode()
        return subject.count(b" ") > 2 and subject in b" ".join(self._written(member.mail)[1])

    def overlaps(self, member: Member, candidates: Sequence[Member]) -> Iterator[Overlap]:
        """One for each candidate that holds some of the text that the member quotes."""
        quoted = set(_shingles((self._quoted.get(member.mail) or b"").split()))
        for other in candidates if quoted else ():
            own, whole = self._written(other.mail)
            if count := len(quoted.intersection(_shingles(whole))):
                is_writer = 2 * len(quoted.intersection(_shingles(own))) > count
                written = len(own if is_writer else whole) - _SHINGLE_WORDS + 1
                yield Overlap(other, count, count / min(len(quoted), written), is_writer)

    def _words_of(self, mail: int) -> tuple[list[bytes], list[bytes]]:
        """Of the writer's own text, and of all of it."""
        body = load_message(self._connection, mail).body[:_LONGEST_COMPARED]
        return encoded_words(" ".join(Paragraphs.of(body).prose)), encoded_words(body)


def quoted_words(messages: list[Message]) -> list[bytes | None]:
    """For each message the words of the prose that it quotes, or None if it quotes nothing at all."""
    return list(map(_quoted_words, messages))


def _quoted_words(message: Message) -> bytes | None:
    # Slow to import, and most deliveries are threaded by their headers.
    from fqgview.quoting.lines import OWN, Zone
    from fqgview.quoting.voices import split_voices
    from fqgview.quoting.zones.zoning import label_zones, stretches

    try:
        body = split_voices(message.body[:_LONGEST_BODY], message.sender)
    except UnreadableError:  # Reported when its conversation is opened.
        return None
    voices, found = stretches(body), []
    voices.pop(OWN, None)
    for voice, runs in sorted(voices.items())[:_MOST_VOICES]:
        label_zones(runs, body.voices[voice])
        prose = " ".join(line.text for run in runs for line in run if line.zone is Zone.PROSE)
        found += encoded_words(prose[:_LONGEST_VOICE])
    return b" ".join(found) if voices else None


def _shingles(words: Sequence[bytes]) -> Iterator[tuple[bytes, ...]]:
    """Every run of five words."""
    return zip(*(words[start:] for start in range(_SHINGLE_WORDS)), strict=False)
