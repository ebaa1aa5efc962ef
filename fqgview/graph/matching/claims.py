"""What a body, with its message's headers, says about the messages that it quotes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

from fqgview.graph.matching.traced import TracedBody
from fqgview.mail.message import Message, Person
from fqgview.mail.people import name_words
from fqgview.mail.phrases import any_pattern
from fqgview.mail.subjects import has_reply_prefix
from fqgview.quoting.headers.origins import is_forward_subject
from fqgview.quoting.lines import OWN, Origin, Voice
from fqgview.text.words import words

_LIST_ADDRESS = re.compile(rf"\b{any_pattern('list_words')}\b", re.IGNORECASE)


def claim_of(body: TracedBody, voice: int, message: Message) -> Origin:
    """The voice's origin. "You wrote:" and a prefix of initials name one of the message's recipients."""
    origin = body.voices[voice].origin or Origin()
    if origin.author or body.voices[voice].above != OWN:
        return origin
    if origin.is_by_recipient:
        people = [person for person in message.to if not _is_list(person, message)]
    elif initials := next(
        (line.initials for line in body.lines if line.voice == voice and line.initials), ""
    ):
        people = [person for person in (*message.to, *message.cc) if _has_initials(person, initials.lower())]
    else:
        return origin
    return replace(origin, author=people[0]) if len(people) == 1 else origin


def _is_list(person: Person, message: Message) -> bool:
    mailbox = person.address.partition("@")[0].lower()
    return bool(_LIST_ADDRESS.search(person.address)) or f"[{mailbox}]" in message.subject.lower()


def _has_initials(person: Person, initials: str) -> bool:
    return initials in name_words(person) or "".join(word[0] for word in words(person.name)).startswith(
        initials
    )


def subject_of(body: TracedBody, voice: int, message: Message) -> str:
    """The message's subject, or that in a quoted voice's header block. Empty if there is none."""
    origin = body.voices[voice].origin
    return message.subject if voice == OWN else origin.subject if origin else ""


def is_reply(body: TracedBody, voice: int, message: Message) -> bool:
    """Whether the voice may answer or forward another message. True unless its headers say otherwise."""
    subject = subject_of(body, voice, message)
    return not subject or has_reply_prefix(subject) or (voice == OWN and bool(message.references))


def is_forwarded(body: TracedBody, voice: int, message: Message) -> bool:
    """Whether the voice above passes this one on, by the title between them or by its own subject."""
    origin = body.voices[voice].origin
    subject = subject_of(body, body.voices[voice].above, message)
    return bool(origin and origin.is_forward) or is_forward_subject(subject)


def enclosure_of(voices: Sequence[Voice], voice: int) -> int:
    """The enclosed message that the voice is, or is quoted in. `OWN` if there is none."""
    while voice != OWN and not voices[voice].is_enclosed:
        voice = voices[voice].above
    return voice


def enclosed_by_date(voices: Sequence[Voice]) -> list[int]:
    """The enclosed voices, oldest first. A digest is in that order already, but a history is not."""
    dates = {n: voice.origin.dates for n, voice in enumerate(voices) if voice.is_enclosed and voice.origin}
    if not all(dates.values()):
        return list(dates)
    return sorted(dates, key=lambda voice: _in_utc(dates[voice][0]))


def _in_utc(date: datetime) -> datetime:
    return date if date.tzinfo else date.replace(tzinfo=UTC)


def tracing_order_of_voices(voices: Sequence[Voice]) -> list[int]:
    """The quoted voices as they were written: enclosed ones by date, and otherwise the deepest first."""
    rank = {voice: number for number, voice in enumerate(enclosed_by_date(voices))}
    return sorted(
        range(1, len(voices)),
        key=lambda voice: (
            rank.get(enclosure_of(voices, voice), len(rank)) if rank else 0,
            -voices[voice].depth,
        ),
    )
