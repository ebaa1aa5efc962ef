"""What a single line looks like, whatever its language."""

import re
from functools import lru_cache

from fqgview.mail.phrases import any_phrase, phrases
from fqgview.text.words import CJK

_RULE = re.compile(r"\s*[-_=*~#+.—–─━/\\|^<> ]{3,}$")
_CJK_SENTENCE = re.compile(rf"[。？！，、]|[\u3040-\u309f][{CJK}]{{0,3}}[\u3040-\u309f]{{2}}")
_LOWER_CASE_WORD = re.compile(r"[(\"'“]?[^\W\d_]+(?:['’?-][^\W\d_]+)*[,.;:!?)\"'”]{0,3}")
FIRST_PERSON = re.compile(rf"\b{any_phrase('first_person')}\b(?![./@-]\w)")
_JOINING_WORDS = frozenset(phrases("joining_words"))
FULL_LINE = 55  # A longer line may have been wrapped.
POSTSCRIPT = re.compile(r"\W{0,3}(?:p\.? ?p?\.?s\b|n\.?b\b|btw\b|\[\d\]|\(\d\))", re.IGNORECASE)


def is_rule(text: str) -> bool:
    """Whether the line is only dashes, stars or the like."""
    return len(text.strip()) >= 3 and text.strip() != "..." and bool(_RULE.match(text))


def is_divider(text: str) -> bool:
    """Whether the line is a rule that is long enough to part sections."""
    return len(text) >= 20 and is_rule(text)


def is_plain_word(token: str) -> bool:
    return token.isalpha() or bool(_LOWER_CASE_WORD.fullmatch(token))


def ends_in_joining_word(text: str) -> bool:
    """Whether the line ends in a word such as "the" or "and", so that its sentence must go on."""
    return text.rpartition(" ")[2] in _JOINING_WORDS


@lru_cache(maxsize=4096)  # Most rules ask it of the same lines.
def reads_as_prose(text: str) -> bool:
    """Whether the line is part of a sentence, and not a name, a title or an address."""
    if not text.isascii() and _CJK_SENTENCE.search(text):
        return True
    tokens = text[:400].split()
    small = len([token for token in tokens if token.islower() and (token.isalpha() or is_plain_word(token))])
    if text.endswith((".", "?", "!")) and small and 2 * small >= len(tokens) - 1:
        return True
    return small >= 4 and 5 * small >= 2 * len(tokens)
