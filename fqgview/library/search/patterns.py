"""Regular expressions that match in a text what the index matches: no case, no accents, the same stems."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise, takewhile

from fqgview.library.index.spelling import OPTIONAL_MARKS, PLAIN_LETTERS, UNSPACED, composed, without_accents
from fqgview.library.search.inflections import inflections
from fqgview.library.search.query import Term
from fqgview.text.words import MARKS

_LETTER = rf"[^\W_{UNSPACED}]"
_UNSPACED = re.compile(f"[{UNSPACED}]")
_HANGUL = re.compile("[\uac00-\ud7a3]")
_PIECE = re.compile("ff[il]|f[fil]|s[st]|ae|oe|ij|لا|.")  # What one character may stand for.
_SIGNS_AND_WORD = re.compile(r"([\W_]*)([^\W_]+)(.*)")


def terms_pattern(terms: Sequence[Term], language: str) -> re.Pattern[str]:
    """Matches any of the terms, in a text of this language."""
    return re.compile("|".join(_term(term, language) for term in terms), re.IGNORECASE)


def ends_open(term: Term) -> bool:
    """Whether more letters may follow. Korean writes its particles on to the word."""
    return term.is_prefix or (term.is_stemmed and bool(_HANGUL.match(term.words[0][-1])))


def literal_pattern(text: str) -> re.Pattern[str] | None:
    """Matches the text even inside a word, and across a line end with the quote marks after it."""
    pieces = [_spelled(piece) for piece in text.split()]
    return re.compile(r"[\s>]++".join(pieces), re.IGNORECASE) if pieces else None


@lru_cache(maxsize=512)
def _term(term: Term, language: str) -> str:
    first, last = term.words[0], term.words[-1]
    # A vowel sign is part of its word. Only scripts that have them pay for the longer pattern.
    inside = _LETTER if first.isascii() and last.isascii() else f"{_LETTER}|[{MARKS}]"
    start = "" if _UNSPACED.match(first) else f"(?<!{inside})"
    end = "" if _UNSPACED.match(last) else f"(?!{inside})"
    if term.is_stemmed:
        forms = _any_of([*inflections(first, "en"), *inflections(first, language)]) + end
        return start + (f"(?:{forms}|{_spelled(first)})" if ends_open(term) else forms)
    signs = {word: (before, after) for before, word, after in map(_split_signs, term.signed)}
    words = [_signed(word, *signs.get(without_accents(word), ("", ""))) for word in term.words]
    gaps = (r"[\W_]*?" if _UNSPACED.search(one + two) else r"[\W_]+?" for one, two in pairwise(term.words))
    if signs:
        gaps = (r"[\W_]*?" for _ in term.words[1:])
        start = "" if signs.get(first, ("", ""))[0] else start
        end = "" if signs.get(last, ("", ""))[1] else end
    return start + words[0] + "".join(map(str.__add__, gaps, words[1:])) + ("" if ends_open(term) else end)


def _split_signs(signed: str) -> tuple[str, str, str]:
    found = _SIGNS_AND_WORD.fullmatch(signed)
    assert found
    return found[1], found[2], found[3]


def _signed(word: str, before: str, after: str) -> str:
    # A hyphen or an underscore is a sign only where it does not join two words.
    alone = r"(?<![\w-])" if before.startswith(("-", "_")) else ""
    return alone + re.escape(before) + _spelled(word) + re.escape(after)


def _any_of(forms: Sequence[str]) -> str:
    """Their common beginning stands once, since a long pattern is slow to compile."""
    pieces = sorted({tuple(_PIECE.findall(without_accents(form).lower())) for form in forms})
    shared = [
        one for one, _ in takewhile(lambda pair: pair[0] == pair[1], zip(pieces[0], pieces[-1], strict=False))
    ]
    endings = "|".join("".join(map(_either_way, each[len(shared) :])) for each in pieces)
    return f"{''.join(map(_either_way, shared))}(?:{endings})"


def _spelled(text: str) -> str:
    """Matches the text with or without accents."""
    return "".join(map(_either_way, _PIECE.findall(without_accents(text).lower())))


@cache
def _either_way(piece: str) -> str:
    variants = _variants().get(piece, [])
    if len(piece) > 1:
        splits = [_either_way(piece[:at]) + _either_way(piece[at:]) for at in range(1, len(piece))]
        return f"(?:{'|'.join([*splits, *variants])})"
    letter = f"(?:{'|'.join([re.escape(piece), *variants])})"
    return letter if piece.isascii() else f"{letter}[{OPTIONAL_MARKS}]*+"


@cache
def _variants() -> dict[str, list[str]]:
    """For each plain letter, or run of them, what may stand for it."""
    found = defaultdict(
        list, {"'": ["\u2018", "\u2019"], '"': ["\u201c", "\u201d", "\u201e"], "\u2019": ["'"]}
    )
    for letter, plain in PLAIN_LETTERS.items():
        found[plain].append(letter)
    for kana in (
        chr(code) + voicing for code in range(0xFF66, 0xFF9E) for voicing in ("\uff9e", "\uff9f", "")
    ):
        found[composed(kana)].append(kana)
    return dict(found)
