"""Tells the language of a text by its script and its stop words."""

import re
from collections import Counter
from functools import cache

from fqgview.paths import resource
from fqgview.text.words import words

LATIN_LANGUAGES = (
    "en", "de", "fr", "es", "pt", "it", "nl", "sv", "da", "pl", "cs", "et", "fi", "hr",
    "hu", "no", "ro", "sk", "tr",
)  # fmt: skip
SAMPLE_CHARACTERS = 6_000
MIN_HITS = 2
LEAD_OVER_ENGLISH = 1.5
HITS_BESIDE_ENGLISH = 7  # So many different stop words show a passage in their language.
# One Chinese or Japanese character says about as much as three letters.
LETTERS_PER_CHARACTER = 3

_KANA = re.compile("[\u3040-\u30ff\uff66-\uff9f]")
_HAN = re.compile("[\u3400-\u4dbf\u4e00-\u9fff]")
# Each script is taken for the commonest language that is written in it.
_SCRIPTS = {
    language: re.compile(f"[{letters}]")
    for language, letters in {
        "ru": "\u0400-\u04ff",
        "el": "\u0370-\u03ff",
        "he": "\u05d0-\u05ea",
        "ar": "\u0620-\u06d3",
        "hi": "\u0900-\u097f",
        "bn": "\u0980-\u09ff",
        "ta": "\u0b80-\u0bff",
        "te": "\u0c00-\u0c7f",
        "th": "\u0e00-\u0e7f",
        "ko": "\uac00-\ud7a3",
    }.items()
}
_ONLY_UKRAINIAN, _ONLY_RUSSIAN = re.compile("[іїєґ]"), re.compile("[ыэъё]")
# Letters that tell neighbours apart where their stop words do not.
_OWN_LETTERS = {
    "cs": "řěů", "sk": "ľôĺŕ", "pl": "łąęńśźż", "hr": "đć", "hu": "őű", "ro": "ășț", "tr": "ğış", "de": "ß",
    "es": "ñ¿¡", "pt": "ã",
}  # fmt: skip
_OTHER_SCRIPT = re.compile("[\u0370-\u0e7f\u3040-\ud7a3\uff66-\uff9f]")  # Holds all of the above.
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


def other_language(text: str) -> str | None:
    """The language other than English in which the text is written, wholly or in part."""
    sample = text[:SAMPLE_CHARACTERS]
    if not sample.isascii() and (by_script := _by_script(sample)):
        return by_script
    if _is_plainly_english(sample):
        return None
    found, hits = _stop_word_hits(sample)
    english = hits.pop("en")
    best = max(hits, key=hits.__getitem__)
    is_main_language = found[best] >= MIN_HITS and hits[best] >= english
    return best if is_main_language or len(set(words(sample)) & _own(best)) >= HITS_BESIDE_ENGLISH else None


def _is_plainly_english(sample: str) -> bool:
    """So is most mail, and this is far quicker than weighing each language."""
    pieces = sample.lower().split()
    foreign = len(_foreign_stop_words().intersection(pieces))
    if foreign < MIN_HITS:
        return True
    return foreign < HITS_BESIDE_ENGLISH and len(stop_words("en").intersection(pieces)) > 2 * foreign


def _by_script(sample: str) -> str | None:
    if not _OTHER_SCRIPT.search(sample):
        return None
    kana, han, latin = (len(script.findall(sample)) for script in (_KANA, _HAN, _LATIN))
    letters, language = max((len(script.findall(sample)), name) for name, script in _SCRIPTS.items())
    letters *= LETTERS_PER_CHARACTER if language == "ko" else 1
    # Mail in any script is full of Latin addresses and terms, so a third is enough.
    if (kana + han) * LETTERS_PER_CHARACTER > max(latin / 2, letters):
        return "ja" if kana * 10 > han else "zh"
    if letters <= latin / 2:
        return None
    is_ukrainian = len(_ONLY_UKRAINIAN.findall(sample)) > len(_ONLY_RUSSIAN.findall(sample))
    return "uk" if language == "ru" and is_ukrainian else language


def _by_stop_words(sample: str) -> str:
    found, hits = _stop_word_hits(sample)
    best = max(hits, key=hits.__getitem__)
    return best if found[best] >= MIN_HITS and hits[best] >= LEAD_OVER_ENGLISH * hits["en"] else "en"


def _stop_word_hits(sample: str) -> tuple[dict[str, int], dict[str, float]]:
    """For each language, how many of its stop words occur, and the weight of that evidence."""
    counts, languages_of = Counter(words(sample)), _languages_of_stop_words()
    found, hits = dict.fromkeys(LATIN_LANGUAGES, 0), dict.fromkeys(LATIN_LANGUAGES, 0.0)
    for word in sorted(counts.keys() & languages_of.keys()):
        weight = counts[word] ** 0.5  # The root keeps one word that a log repeats from deciding.
        for language in languages_of[word]:
            found[language] += 1
            hits[language] += weight
    for language, letters in _OWN_LETTERS.items():
        hits[language] += 0 if sample.isascii() else 0.5 * sum(letter in sample for letter in letters)
    return found, hits


@cache
def _own(language: str) -> frozenset[str]:
    """Its stop words that are not English ones, or single letters."""
    return frozenset(word for word in stop_words(language) - stop_words("en") if len(word) > 1)


@cache
def _foreign_stop_words() -> frozenset[str]:
    return frozenset(word for language in LATIN_LANGUAGES for word in _own(language))


@cache
def _languages_of_stop_words() -> dict[str, list[str]]:
    languages: dict[str, list[str]] = {}
    for language in LATIN_LANGUAGES:
        for word in stop_words(language):
            if len(word) > 1:  # Single letters are as often variables or initials.
                languages.setdefault(word, []).append(language)
    return languages
