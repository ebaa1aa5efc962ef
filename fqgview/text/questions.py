"""Tells a question by its punctuation."""

import re

# Not "?help", "a?b=c" or the "?quoted?" of an archive that lost its quotation marks.
_QUESTION_END = re.compile(r"[?？؟][^\w]*(?:\([^()]*\)\W*)?$")
_LOST_QUOTES = re.compile(r"(?<!\S)\?[^\s?]+\?")
_END_CHARACTERS = 80


def is_question(sentence: str) -> bool:
    plain = _LOST_QUOTES.sub("x", sentence) if "?" in sentence else sentence
    return bool(_QUESTION_END.search(plain[-_END_CHARACTERS:]))
