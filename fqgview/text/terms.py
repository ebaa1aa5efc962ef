"""The words of a text that carry meaning, with their stems."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

import Stemmer

from fqgview.text.language import stop_words
from fqgview.text.patterns import URL
from fqgview.text.words import ASCII_SEPARATORS, CJK, SPACED_WORD

# The languages that have a Snowball stemmer of their own. Others but Polish get the English one.
SNOWBALL = ("ar", "da", "de", "es", "fi", "fr", "hu", "it", "nl", "no", "pt", "ro", "ru", "sv")
LONGEST_WORD = 40
REMEMBERED_STEMS = 200_000

_LINK = re.compile(rf"{URL.pattern}|(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]+")
_ENTITY = re.compile(r"&(?:[gl]t|amp|quot|nbsp|apos|#\d{1,6});")  # Some gateways leave them in plain text.
CJK_RUN = re.compile(f"[{CJK}]+")
_TOKEN = re.compile(f"[{CJK}]+|{SPACED_WORD}")
# Japanese writes its grammar in hiragana, and its meaning in katakana and Chinese characters.
_KATAKANA = "\u30a1-\u30fa\u30fc\uff66-\uff9f"
_CJK_CONTENT = re.compile(rf"[{_KATAKANA}]+|[^\u3040-\u30ff{_KATAKANA} ]+")
_POLISH_ENDING = re.compile(
    r"(?<=\w{3})(?:owie|owi|i?ami|i?ach|i?ego|i?emu|[iy](?:ch|mi|m)|i?ej|ów|i?[eo]m|i?[aąeęiouy])$"
)


def terms(text: str, language: str, porter: bool = False) -> list[tuple[str, str]]:
    """Each word as it is spelled, with its stem. Stop words, links and addresses are left out."""
    stem = stemmer(language, porter)
    text = without_links(text)
    if text.isascii():
        tokens = text.encode().translate(ASCII_SEPARATORS).decode().split()
    else:
        tokens = [word for token in _TOKEN.findall(text) for word in _words_of_token(token)]
    return [(word, root) for word in tokens if (root := stem(word))]


def without_links(text: str) -> str:
    """Links, addresses and character entities give way to a semicolon."""
    text = _ENTITY.sub(";", text) if "&" in text else text
    return _LINK.sub(";", text) if "@" in text or "://" in text or "www." in text else text


@cache
def stemmer(language: str, porter: bool) -> Callable[[str], str]:
    """A function from a word to its stem, which is empty for a stop word.

    With `porter` it follows Porter's algorithm of 1980, as the papers do.
    """
    # English turns up in the mail of every language.
    stops = stop_words(language) | stop_words("en")
    shorten = _porter() if porter else stem_function(language)

    @lru_cache(REMEMBERED_STEMS)
    def stem(word: str) -> str:
        lower = word.lower()
        if not word.isascii() and CJK_RUN.match(word):
            return word
        return "" if lower in stops or not 1 < len(word) <= LONGEST_WORD else shorten(lower)

    return stem


@cache
def stem_function(language: str) -> Callable[[str], str]:
    """A function from any word in lower case to its stem."""
    if language == "pl":  # Older versions of Snowball lack Polish.
        return lambda word: _POLISH_ENDING.sub("", word)
    stem: Callable[[str], str] = Stemmer.Stemmer(language if language in SNOWBALL else "en", 0).stemWord
    return stem


def cjk_phrases(run: str) -> list[str]:
    """What stands between the stop words in a run of Chinese or Japanese."""
    return _CJK_CONTENT.findall(_cjk_stop_words().sub(" ", run))


def _words_of_token(token: str) -> Iterator[str]:
    if not CJK_RUN.match(token):
        yield token
        return
    for phrase in cjk_phrases(token):
        if re.match(f"[{_KATAKANA}]", phrase):
            yield phrase
        else:  # Most words have two characters, and without a dictionary any pair may be one.
            yield from (phrase[start : start + 2] for start in range(max(1, len(phrase) - 1)))


@cache
def _cjk_stop_words() -> re.Pattern[str]:
    return re.compile("|".join(sorted(stop_words("zh") | stop_words("ja"), key=len, reverse=True)))


def _porter() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer  # Slow to import, and only the papers' methods need it.

    stem: Callable[[str], str] = PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM).stem
    return stem
