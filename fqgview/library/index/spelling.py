"""The one spelling of a word that the index holds, and that a query asks it for."""

import re
import unicodedata
from itertools import chain

from fqgview.text.words import CJK

# Scripts with no spaces between words: Chinese and Japanese, then Thai, Lao, Myanmar and Khmer.
UNSPACED = f"{CJK}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
# Loose accents, and the vowel points of Hebrew and Arabic, which most writers leave out.
OPTIONAL_MARKS = "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652\u0670"

_ACCENTED = range(0xC0, 0x250), range(0x386, 0x3CF), range(0x1E00, 0x1FFD)  # Latin and Greek.
_TYPESET = range(0xFB01, 0xFB03), range(0xFF10, 0xFF5B)  # "ﬁ", "ﬂ" and full-width letters.
# Unicode does not take these apart, but people type them so.
_USUAL_STAND_INS = "łl Łl øo Øo đd Đd ħh Ħh ıi ßss ẞss æae Æae œoe Œoe ёе Ёе أا إا آا"


def _plain_letters() -> dict[str, str]:
    letters = filter(str.isalnum, map(chr, chain(*_ACCENTED, *_TYPESET)))
    marks = re.compile(f"[{OPTIONAL_MARKS}]")
    found = {letter: marks.sub("", unicodedata.normalize("NFKD", letter)).lower() for letter in letters}
    for pair in _USUAL_STAND_INS.split():
        found[pair[0]] = pair[1:]
    return {letter: plain for letter, plain in found.items() if plain.isalnum() and plain != letter.lower()}


PLAIN_LETTERS = _plain_letters()
_ALTERED = re.compile(f"[{''.join(PLAIN_LETTERS)}{OPTIONAL_MARKS}]")
_UNSPACED = re.compile(f"[{UNSPACED}]")


def without_accents(text: str) -> str:
    """For example, "Łódź" gives "lodz", and "Straße" "Strasse"."""
    return text if text.isascii() else _ALTERED.sub(lambda found: PLAIN_LETTERS.get(found[0], ""), text)


def as_indexed(text: str) -> str:
    """Without accents. Where a script has no spaces, each character is made a word."""
    return text if text.isascii() else _UNSPACED.sub(r" \g<0> ", without_accents(text))
