"""Sorts the text of a message into the columns that are searched."""

import re
from collections.abc import Iterable
from string import ascii_letters
from typing import NamedTuple
from zlib import crc32

from fqgview.library.index.fulltext import Terms, language_word
from fqgview.library.index.spelling import as_indexed
from fqgview.mail.message import Message, Person
from fqgview.text.language import detect_language

_END_OF_OWN_TEXT = re.compile(
    r"\n(?:-- ?\n|\*?(?:From|Von|De|Da|Van|Från|Fra|Od|От) ?:\*? |-----Original|_{20})"
)
_QUOTED_LINES = re.compile(r"(\n>.*+(?:\n>.*+)*+)")
_IN_PROSE = (ascii_letters + " \n.,'?!").encode() + bytes(range(128, 256))
_MOST_SYMBOLS_IN_PROSE = 0.15
_ENGLISH = re.compile(r" (?:the|and|your?|this|that|with|have|should|would|it|can|from|what|there)[ \n]")
_SHORTEST_LOG = 80
_SAMPLE_CHARACTERS = 1_500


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


def message_terms(message: Message, paragraphs: Paragraphs) -> tuple[Terms, str]:
    """With the language whose stems apply to them."""
    people = (*message.to, *message.cc, *message.bcc)
    files = [attachment.name for attachment in message.attachments]
    prose, rest = map("\n".join, paragraphs)
    return make_terms(message.subject, message.sender, people, files, prose, rest)


def make_terms(
    subject: str, sender: Person | None, recipients: Iterable[Person], files: list[str], prose: str, rest: str
) -> tuple[Terms, str]:
    sample = prose[:_SAMPLE_CHARACTERS]
    # Most mail is English, and this is far quicker than finding out properly.
    language = "en" if _ENGLISH.search(sample) else detect_language(f"{subject}\n{sample}")
    rest += "" if language == "en" else f" {language_word(language)}"
    columns = subject, str(sender or ""), " ".join(map(str, recipients)), " ".join(files), prose, rest
    return Terms._make([as_indexed(column).encode(errors="replace") for column in columns]), language


def terms_crc(terms: Terms) -> int:
    return crc32(b"".join(terms))
