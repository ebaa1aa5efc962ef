"""Splits text into words. Chinese and Japanese, which have no spaces, are split into characters."""

import re
import unicodedata

CJK = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9f"
# Vowel signs, points and joiners, as in "किताब". They are inside words, though `\w` does not match them.
MARKS = (
    "".join(c for c in map(chr, range(0x300, 0x1B00)) if unicodedata.category(c)[0] == "M") + "\u200c\u200d"
)
SPACED_WORD = rf"[^\W_{CJK}]++(?>[{MARKS}]++[^\W_{CJK}]*+)*+"  # A word of a script that has spaces.
WORD = re.compile(rf"[{CJK}]|{SPACED_WORD}")
ASCII_SEPARATORS = bytes(code if chr(code).isalnum() and code < 128 else 32 for code in range(256))


def words(text: str) -> list[str]:
    """The words of the text, in lower case."""
    if text.isascii():  # Several times faster than the pattern, and most mail is ASCII.
        return text.encode().lower().translate(ASCII_SEPARATORS).decode().split()
    return [word.lower() for word in WORD.findall(text)]


def encoded_words(text: str) -> list[bytes]:
    """The same words in UTF-8, for hashing."""
    if text.isascii():
        return text.encode().lower().translate(ASCII_SEPARATORS).split()
    return list(map(str.encode, words(text)))
