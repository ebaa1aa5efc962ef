"""The forms of a word that share its stem.

The index holds words as they were written, so that a quoted word can match exactly. A bare word is
therefore widened in the query: endings are put on its stem, and Snowball says which results belong.
"""

import tomllib
from functools import cache, lru_cache

from fqgview.library.index.spelling import without_accents
from fqgview.paths import resource
from fqgview.text.terms import stem_function

_SHORTEST_WORD, _LONGEST_WORD = 3, 50


@lru_cache(maxsize=512)
def inflections(word: str, language: str) -> frozenset[str]:
    """The word and its other forms, some of which nobody writes: "labelled" gives "label", "labels"…"""
    if language not in _endings() or not (_SHORTEST_WORD <= len(word) <= _LONGEST_WORD and word.isalpha()):
        return frozenset([word])
    stem_of = stem_function(language)
    stem = stem_of(word)
    # An ending may replace or double the last letter: "copies", "running".
    bases = {stem, stem[:-1], word[: len(stem)], stem + stem[-1:]}
    forms = {base + ending for base in bases for ending in _endings()[language]}
    wanted = without_accents(stem)
    return frozenset([word, *[form for form in forms if without_accents(stem_of(form)) == wanted]])


@cache
def _endings() -> dict[str, list[str]]:
    lists = tomllib.loads(resource("endings.toml").read_text("utf-8"))
    return {language: ["", *endings.split()] for language, endings in lists.items()}
