"""What a single line looks like, whatever its language."""

import re

from fqgview.text.words import CJK

_RULE = re.compile(r"\s*[-_=*~#+.—–─━/\\|^<> ]{3,}$")
_CJK_SENTENCE = re.compile(rf"[。？！，、]|[\u3040-\u309f][{CJK}]{{0,3}}[\u3040-\u309f]{{2}}")
_LOWER_CASE_WORD = re.compile(r"[(\"'“]?[^\W\d_]+(?:['’?-][^\W\d_]+)*[,.;:!?)\"'”]{0,3}")
FIRST_PERSON = re.compile(r"\b(?:I|my|me|[Ii]ch|[Jj]e|[Ii]k|[Jj]ag|[Jj]eg|[Яя])\b(?![./@-]\w)")
BULLET = re.compile(r"\s*(?:[-*•·o+–]|\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)]|\[\d{1,2}\])\s+\S")


def is_rule(text: str) -> bool:
    return len(text.strip()) >= 3 and text.strip() != "..." and bool(_RULE.match(text))


def is_plain_word(token: str) -> bool:
    return token.isalpha() or bool(_LOWER_CASE_WORD.fullmatch(token))


def reads_as_prose(text: str) -> bool:
    """Whether the line is part of a sentence, and not a name, a title or an address."""
    if not text.isascii() and _CJK_SENTENCE.search(text):
        return True
    tokens = text[:400].split()
    small = sum(token.islower() and is_plain_word(token) for token in tokens)
    if text.endswith((".", "?", "!")) and small and 2 * small >= len(tokens) - 1:
        return True
    return small >= 4 and 5 * small >= 2 * len(tokens)
