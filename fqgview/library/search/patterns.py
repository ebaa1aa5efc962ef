"""Regular expressions that match in a text what the index matches: no case, no accents, the same stems."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from fqgview.library.index.spelling import OPTIONAL_MARKS, PLAIN_LETTERS, UNSPACED, without_accents
from fqgview.library.search.inflections import inflections
from fqgview.library.search.query import Term
from fqgview.text.words import MARKS

_LETTER = rf"[^\W_{UNSPACED}]"
_UNSPACED = re.compile(f"[{UNSPACED}]")
_HANGUL = re.compile("[\uac00-\ud7a3]")
_PIECE = re.compile("ss|ae|oe|fi|fl|.", re.IGNORECASE)  # What one character may stand for.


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


def _term(term: Term, language: str) -> str:
    first, last = term.words[0], term.words[-1]
    # A vowel sign is part of its word. Only scripts that have them pay for the longer pattern.
    inside = _LETTER if first.isascii() and last.isascii() else f"{_LETTER}|[{MARKS}]"
    start, end = ("" if _UNSPACED.match(first) else f"(?<!{inside})"), f"(?!{inside})"
    gaps = (
        r"[\W_]*+" if _UNSPACED.search(one + other) else r"[\W_]++" for one, other in pairwise(term.words)
    )
    typed = _spelled(first) + "".join(map(str.__add__, gaps, map(_spelled, term.words[1:])))
    choices = [typed if ends_open(term) or _UNSPACED.match(last) else typed + end]
    if term.is_stemmed:
        forms = (inflections(first, "en") | inflections(first, language)) - {first}
        choices = [*(_spelled(form) + end for form in sorted(forms)), *choices]
    return f"{start}(?:{'|'.join(choices)})"


def _spelled(text: str) -> str:
    """Matches the text with or without accents."""
    return "".join(map(_either_way, _PIECE.findall(without_accents(text))))


@cache
def _either_way(piece: str) -> str:
    if len(piece) > 1:
        return f"(?:{''.join(map(_either_way, piece))}|[{_variants()[piece.lower()]}])"
    variants = _variants().get(piece.lower(), "")
    letter = f"[{piece}{variants}]" if variants else re.escape(piece)
    return letter if piece.isascii() else f"{letter}[{OPTIONAL_MARKS}]*+"


@cache
def _variants() -> dict[str, str]:
    """For each plain letter, or pair of them, the characters that may stand for it."""
    found = defaultdict(str, {"'": "\u2018\u2019", '"': "\u201c\u201d\u201e", "\u2019": "'"})
    for letter, plain in PLAIN_LETTERS.items():
        found[plain] += letter
    return dict(found)
