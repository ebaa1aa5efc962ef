"""Regular expressions that match in a text what the index matches: no case, no accents, the same stems."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain, pairwise

from fqgview.library.search.inflections import inflections, without_accents
from fqgview.library.search.query import Term
from fqgview.text.words import CJK

_LETTER = rf"[^\W_{CJK}]"
_UNSPACED = re.compile(f"[{CJK}]")


def terms_pattern(terms: Sequence[Term], language: str) -> re.Pattern[str]:
    """Matches any of the terms, in a text of this language."""
    return re.compile("|".join(_term(term, language) for term in terms), re.IGNORECASE)


def literal_pattern(text: str) -> re.Pattern[str] | None:
    """Matches the text even inside a word, and across a line end with the quote marks after it."""
    pieces = [_spelled(piece) for piece in text.split()]
    return re.compile(r"[\s>]++".join(pieces), re.IGNORECASE) if pieces else None


def _term(term: Term, language: str) -> str:
    first, last = term.words[0], term.words[-1]
    start, end = ("" if _UNSPACED.match(first) else f"(?<!{_LETTER})"), f"(?!{_LETTER})"
    gaps = (
        r"[\W_]*+" if _UNSPACED.search(one + other) else r"[\W_]++" for one, other in pairwise(term.words)
    )
    typed = _spelled(first) + "".join(map(str.__add__, gaps, map(_spelled, term.words[1:])))
    choices = [typed if term.is_prefix or _UNSPACED.match(last) else typed + end]
    if term.is_stemmed:
        forms = (inflections(first, "en") | inflections(first, language)) - {first}
        choices = [*(_spelled(form) + end for form in sorted(forms)), *choices]
    return f"{start}(?:{'|'.join(choices)})"


def _spelled(text: str) -> str:
    accented = _accented()
    return "".join(
        f"[{letter}{accented[letter.lower()]}]" if letter.lower() in accented else re.escape(letter)
        for letter in without_accents(text)
    )


@cache
def _accented() -> dict[str, str]:
    """For each plain letter, its forms with accents."""
    found: dict[str, str] = defaultdict(str)
    for letter in map(chr, chain(range(0xC0, 0x250), range(0x1E00, 0x1F00))):
        if letter.islower() and (base := without_accents(letter)) != letter:
            found[base] += letter
    return dict(found)
