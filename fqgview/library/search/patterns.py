"""Regular expressions that match in a text what the index matches: no case, no accents, the same stems."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import pairwise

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
    # The edges of a word are slow to compile, so the terms share them.
    by_edges = defaultdict(list)
    for term in terms:
        for start, letters, end in _choices(term, language):
            by_edges[start, end].append(letters)
    return re.compile(
        "|".join(f"{start}(?i:{'|'.join(each)}){end}" for (start, end), each in by_edges.items())
    )


def ends_open(term: Term) -> bool:
    """Whether more letters may follow. Korean writes its particles on to the word."""
    return term.is_prefix or (term.is_stemmed and bool(_HANGUL.match(term.words[0][-1])))


def literal_pattern(text: str) -> re.Pattern[str] | None:
    """Matches the text even inside a word, and across a line end with the quote marks after it."""
    pieces = [_spelled(piece) for piece in text.split()]
    return re.compile(r"[\s>]++".join(pieces), re.IGNORECASE) if pieces else None


@lru_cache(maxsize=512)
def _choices(term: Term, language: str) -> list[tuple[str, str, str]]:
    """The ways to write the term, each as patterns for what may precede it, itself, and what may follow."""
    first, last = term.words[0], term.words[-1]
    signs = {word: (before, after) for before, word, after in map(_split_signs, term.signed)}
    before, after = zip(*(signs.get(without_accents(word), ("", "")) for word in term.words), strict=True)
    # A vowel sign is part of its word. Only scripts that have them pay for the longer pattern.
    inside = _LETTER if first.isascii() and last.isascii() else f"{_LETTER}|[{MARKS}]"
    start = "" if _UNSPACED.match(first) or before[0] else f"(?<!{inside})"
    end = "" if _UNSPACED.match(last) or after[-1] else f"(?!{inside})"
    words = list(map(_signed, term.words, before, after))
    gaps = (
        r"[\W_]*?" if signs or _UNSPACED.search(one + two) else r"[\W_]++"
        for one, two in pairwise(term.words)
    )
    typed = start, words[0] + "".join(map(str.__add__, gaps, words[1:])), "" if ends_open(term) else end
    forms = inflections(first, "en") | inflections(first, language) if term.is_stemmed else set()
    if len(forms) < 2:
        return [typed]
    inflected = start, _any_of(map(_pieces, sorted(forms))), end
    return [inflected, typed] if ends_open(term) else [inflected]


def _split_signs(signed: str) -> tuple[str, str, str]:
    found = _SIGNS_AND_WORD.fullmatch(signed)
    assert found
    return found[1], found[2], found[3]


def _signed(word: str, before: str, after: str) -> str:
    # A hyphen or an underscore is a sign only where it does not join two words.
    alone = r"(?<![\w-])" if before.startswith(("-", "_")) else ""
    return alone + re.escape(before) + _spelled(word) + re.escape(after)


def _any_of(words: Iterable[Sequence[str]]) -> str:
    """The words are in pieces. A shared beginning stands once, since a long pattern is slow to compile."""
    rests = defaultdict(list)
    for pieces in words:
        rests[pieces[0] if pieces else ""].append(pieces[1:])
    return f"(?:{'|'.join(first and _either_way(first) + _any_of(rest) for first, rest in rests.items())})"


def _spelled(text: str) -> str:
    """Matches the text with or without accents."""
    return "".join(map(_either_way, _pieces(text)))


def _pieces(text: str) -> list[str]:
    return _PIECE.findall(without_accents(text).lower())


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
