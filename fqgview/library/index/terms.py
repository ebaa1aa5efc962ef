"""Sorts the text of a message into the columns that are searched."""

import re
from collections.abc import Sequence
from string import ascii_letters
from typing import NamedTuple
from zlib import crc32

from fqgview.library.index.fulltext import Terms, language_word
from fqgview.library.index.spelling import as_indexed, signed_words, signs_as_letters
from fqgview.mail.message import Message, Person
from fqgview.mail.people import untagged
from fqgview.text.language import other_language

_END_OF_OWN_TEXT = re.compile(
    r"\n(?:-- ?\n|\*?(?:From|Von|De|Da|Van|Från|Fra|Od|От) ?:\*? |-----Original|_{20})"
)
_QUOTED_LINES = re.compile(r"(\n>.*+(?>\n>.*+)*+)")
_IN_PROSE = (ascii_letters + " \n.,'?!").encode() + bytes(range(128, 256))
_MOST_SYMBOLS_IN_PROSE = 0.15
_SHORTEST_LOG = 80
_SAMPLE_CHARACTERS = 1_000


class Paragraphs(NamedTuple):
    """A body, sorted roughly. Finding its real zones would take many times as long as all of indexing."""

    prose: list[str]
    rest: list[str]

    @classmethod
    def of(cls, body: str) -> "Paragraphs":
        text = f"\n{body}"
        end = match.start() if (match := _END_OF_OWN_TEXT.search(text)) else len(text)
        pieces = _QUOTED_LINES.split(text[:end])
        prose, rest = [], pieces[1::2]
        for paragraph in "\n\n".join(pieces[::2]).split("\n\n"):
            if len(paragraph) > _SHORTEST_LOG and _is_log(paragraph.encode()):
                rest.append(paragraph)
            elif paragraph:
                prose.append(paragraph)
        return cls(prose, [*rest, text[end:]])


def _is_log(paragraph: bytes) -> bool:
    return len(paragraph.translate(None, _IN_PROSE)) > _MOST_SYMBOLS_IN_PROSE * len(paragraph)


def message_terms(message: Message, paragraphs: Paragraphs, attached: str = "") -> tuple[Terms, list[str]]:
    """With the languages other than English whose stems apply to them."""
    prose, rest = map("\n".join, paragraphs)
    found = (
        other_language(f"{message.subject}\n{prose[:_SAMPLE_CHARACTERS]}"),
        attached and other_language(attached),
    )
    languages = [language for language in found if language]
    terms = Terms(
        subject=_text(message.subject),
        sender=_people([message.sender] if message.sender else []),
        recipients=_people(message.to + message.bcc),
        cc=_people(message.cc),
        files=_text(" ".join([file.name for file in message.files])),
        prose=_text(prose),
        rest=_text(" ".join([rest, *map(language_word, languages)])),
        attached=_text(attached),
    )
    return terms, languages


def _text(text: str) -> bytes:
    """A word with a sign stands in its place without it, and once more at the end with it."""
    if not text:
        return b""
    plain = as_indexed(text)
    signed = signed_words(plain)
    return plain.encode(errors="replace") + (
        signs_as_letters(" " + " ".join(signed)).encode() if signed else b""
    )


def _people(people: Sequence[Person]) -> bytes:
    """Mail to "bo+club@example.org" is mail to "bo@example.org" too."""
    if not people:
        return b""
    plain = [untagged(person.address) for person in people if "+" in person.address]
    return as_indexed(" ".join([*map(str, people), *plain])).encode(errors="replace")


def terms_crc(terms: Terms) -> int:
    return crc32(b"".join(terms))
