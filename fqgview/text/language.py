"""Tells the language of a text by its script and its stop words."""

import re
from collections import Counter
from functools import cache

from fqgview.paths import resource
from fqgview.text.words import words

LATIN_LANGUAGES = ("en", "de", "fr", "es", "pt", "it", "nl", "sv", "da", "pl")
SAMPLE_CHARACTERS = 6_000
MIN_HITS = 2
LEAD_OVER_ENGLISH = 1.5
# One Chinese or Japanese character says about as much as three letters.
LETTERS_PER_CHARACTER = 3

_KANA = re.compile("[\u3040-\u30ff\uff66-\uff9f]")
_HAN = re.compile("[\u3400-\u4dbf\u4e00-\u9fff]")
_CYRILLIC = re.compile("[\u0400-\u04ff]")
_LATIN = re.compile("[A-Za-z]")


@cache
def stop_words(language: str) -> frozenset[str]:
    """Empty for a language that has no list."""
    path = resource("stopwords", f"{language}.txt")
    return frozenset(path.read_text("utf-8").split() if path.exists() else ())


def detect_language(text: str) -> str:
    """The ISO 639-1 code of the language, or "en" when unsure."""
    sample = text[:SAMPLE_CHARACTERS]
    return (not sample.isascii() and _by_script(sample)) or _by_stop_words(sample)


def _by_script(sample: str) -> str | None:
    kana, han, cyrillic, latin = (len(s.findall(sample)) for s in (_KANA, _HAN, _CYRILLIC, _LATIN))
    # Mail in any script is full of Latin addresses and terms, so a third is enough.
    if (kana + han) * LETTERS_PER_CHARACTER > max(latin / 2, cyrillic):
        return "ja" if kana * 10 > han else "zh"
    return "ru" if cyrillic > latin / 2 else None


def _by_stop_words(sample: str) -> str:
    # Single letters are as often variables or initials.
    counts = Counter(word for word in words(sample) if len(word) > 1)
    found = {language: stop_words(language) & counts.keys() for language in LATIN_LANGUAGES}
    # The root keeps one word that a log repeats from deciding.
    hits = {language: sum(counts[word] ** 0.5 for word in sorted(found[language])) for language in found}
    best = max(hits, key=hits.__getitem__)
    return best if len(found[best]) >= MIN_HITS and hits[best] >= LEAD_OVER_ENGLISH * hits["en"] else "en"
