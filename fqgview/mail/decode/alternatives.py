"""Judges whether the HTML and the plain version of a message say the same."""

import re

from fqgview.mail.phrases import mail_words
from fqgview.text.patterns import URL
from fqgview.text.words import words

_SHORT_CHARACTERS = 400

_NOT_WORDS = re.compile(rf"{URL.pattern}|mailto:\S+|\[(?:image|cid):[^\]\n]{{0,200}}\]")
_PLACEHOLDER = re.compile("|".join(mail_words("bodies", "placeholders")), re.IGNORECASE)


def says_enough(text: str) -> bool:
    """Whether the text is too long to be a mere stand-in for another version."""
    if len(text) <= _SHORT_CHARACTERS or len(text) > 10 * _SHORT_CHARACTERS:
        return len(text) > _SHORT_CHARACTERS
    # The pattern is slow, and only lines with a colon or a "www." can match it.
    suspect = "\n".join(line for line in text.split("\n") if ":" in line or "www." in line)
    return len(text) - len(suspect) > _SHORT_CHARACTERS or len(_NOT_WORDS.sub("", text)) > _SHORT_CHARACTERS


def is_placeholder(text: str) -> bool:
    """Whether the text is empty, or only points to another version of the message."""
    if says_enough(text):
        return False
    text = _NOT_WORDS.sub("", text).strip()
    return not text or bool(_PLACEHOLDER.search(text))


def adds_words(text: str, known: str) -> bool:
    """Whether most words of the text are not in the known one."""
    return _is_mostly_new(text, set(words(known)))


def added_paragraphs(text: str, known: str) -> list[str]:
    """Those that add words to the known text."""
    known_words = set(words(known))
    return [paragraph for paragraph in text.split("\n\n") if _is_mostly_new(paragraph, known_words)]


def _is_mostly_new(text: str, known: set[str]) -> bool:
    new = set(words(_NOT_WORDS.sub("", text)))
    return len(new - known) * 2 > len(new)
