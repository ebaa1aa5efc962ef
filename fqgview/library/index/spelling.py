"""The one spelling of a word that the index holds, and that a query asks it for."""

import re
import unicodedata
from itertools import chain

from fqgview.text.words import CJK

# Scripts with no spaces between words: Chinese and Japanese, then Thai, Lao, Myanmar and Khmer.
UNSPACED = f"{CJK}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
# Loose accents, the soft hyphen, and the vowel points of Hebrew and Arabic, which most writers leave out.
OPTIONAL_MARKS = "\u00ad\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u0652\u0670"

_ACCENTED = range(0xC0, 0x250), range(0x386, 0x3CF), range(0x1E00, 0x1FFD)  # Latin and Greek.
# Ligatures such as "ﬃ", the Hebrew and Arabic shapes that come out of PDFs, and full-width letters.
_TYPESET = range(0xFB00, 0xFB50), range(0xFE80, 0xFEFD), range(0xFF10, 0xFF5B)
# Unicode does not take these apart, but people type them so.
_USUAL_STAND_INS = "łl Łl øo Øo đd Đd ħh Ħh ıi ßss ẞss æae Æae œoe Œoe ёе Ёе أا إا آا"
_HALF_WIDTH_KANA = re.compile("[\uff66-\uff9f][\uff66-\uff9f]*")  # Searched for faster than with "+".

# A pattern that begins with a fixed character is searched for ten times as fast as one for all signs.
_SIGN_AND_WORD = {
    sign: re.compile(rf"{re.escape(sign)}{rule}[A-Za-z][A-Za-z0-9]*+")
    for sign, rule in {"-": r"(?<![\w-]-)-?", "_": r"(?<!\w_)_?", ".": r"(?<!\.\.)", "$": "", "#": ""}.items()
}
_SIGN_AFTER_WORD = {
    "+": re.compile(r"\+(?<=[A-Za-z]\+)(?:\+|(?!\w))"),
    "#": re.compile(r"#(?<=[A-Za-z]#)(?![A-Za-z])"),
}
_LAST_WORD = re.compile(r"[A-Za-z0-9]+$")
_LONGEST_SIGNED_WORD = 40
# FTS5 takes Unicode's private characters for letters.
_SIGNS_AS_LETTERS = {sign: chr(0xE000 + ord(sign)) for sign in (*_SIGN_AND_WORD, *_SIGN_AFTER_WORD)}


def _plain_letters() -> dict[str, str]:
    letters = filter(str.isalnum, map(chr, chain(*_ACCENTED, *_TYPESET)))
    marks = re.compile(f"[{OPTIONAL_MARKS}\u0653-\u0655]")
    found = {letter: marks.sub("", unicodedata.normalize("NFKD", letter)).lower() for letter in letters}
    for pair in _USUAL_STAND_INS.split():
        found[pair[0]] = pair[1:]
    return {letter: plain for letter, plain in found.items() if plain.isalnum() and plain != letter.lower()}


PLAIN_LETTERS = _plain_letters()
_ALTERED = re.compile(f"[{''.join(PLAIN_LETTERS)}{OPTIONAL_MARKS}]")
_UNSPACED = re.compile(f"[{UNSPACED}]")


def composed(text: str) -> str:
    """With each letter as one character of the usual width: "ﾃﾞｰﾀ" gives "データ"."""
    if text.isascii():
        return text
    widened = _HALF_WIDTH_KANA.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    return unicodedata.normalize("NFC", widened.replace("\u00ad", ""))


def without_accents(text: str) -> str:
    """For example, "Łódź" gives "lodz", and "Straße" "Strasse"."""
    if text.isascii():
        return text
    return _ALTERED.sub(lambda found: PLAIN_LETTERS.get(found[0], ""), composed(text))


def as_indexed(text: str) -> str:
    """Without accents. Where a script has no spaces, each character is made a word."""
    return text if text.isascii() else _UNSPACED.sub(r" \g<0> ", without_accents(text))


def signed_words(text: str) -> list[str]:
    """The words that have a sign as part of them, each once: "-Wall", "_exit", ".NET", "C++" and "C#"."""
    found = []
    for sign, pattern in _SIGN_AND_WORD.items():
        if sign in text:
            found += pattern.findall(text)
    for sign, pattern in _SIGN_AFTER_WORD.items():
        for match in pattern.finditer(text) if sign in text else ():
            if word := _LAST_WORD.search(text, max(0, match.start() - _LONGEST_SIGNED_WORD), match.start()):
                found.append(word[0] + match[0])
    return list(dict.fromkeys(found))


def signs_as_letters(text: str) -> str:
    """So that a word with its sign is one term."""
    for sign, letter in _SIGNS_AS_LETTERS.items():
        text = text.replace(sign, letter)
    return text
