"""Finds the short noun phrases of a sentence, without a parser: runs of words between stop words."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from fqgview.text.language import stop_words
from fqgview.text.terms import CJK_RUN, LONGEST_WORD, REMEMBERED_STEMS, cjk_phrases, terms, without_links
from fqgview.text.word_classes import WordClass, words_of_class
from fqgview.text.words import CJK

MOST_WORDS = 3
MOST_CJK_CHARACTERS = 8
# Factors on the certainty of a phrase.
DOUBT = 0.4
SLIGHT_DOUBT = 0.7
GENERIC_ALONE = 0.03

_LETTERS = rf"[^\W{CJK}]+"
# Compounds such as read.csv, e-mail and C++ stay whole. Any other mark ends a phrase.
_TOKEN = re.compile(rf"[{CJK}]+|{_LETTERS}(?:[-.&/]{_LETTERS})*(?:\+\+)?|\S")
_ASCII_TOKEN = re.compile(r"\w+(?:[-.&/]\w+)*(?:\+\+)?|\S", re.ASCII)  # The same, and faster.
_ENGLISH_ADVERB = re.compile(r"[A-Z]?[a-z]{3,}(?:[^bilmp]ly|ably|ibly|ally|ully)")
_ENGLISH_ADJECTIVE = re.compile(r"[A-Z]?[a-z-]{2,}(?:[^e]ed|ous|ful|less|ical|ible)")


class Phrase(NamedTuple):
    text: str
    stems: tuple[str, ...]
    certainty: float  # That it is a whole noun phrase, from 0 to 1.


class _Word(NamedTuple):
    text: str
    stems: tuple[str, ...]
    can_end: bool
    is_generic: bool = False


def noun_phrases(sentence: str, language: str) -> Iterator[Phrase]:
    determiners = words_of_class(WordClass.DETERMINER, language)
    stops = stop_words(language)
    run: list[_Word] = []
    before = ""
    for token in (*(_ASCII_TOKEN if sentence.isascii() else _TOKEN).findall(without_links(sentence)), "."):
        if token not in stops and (word := _word(token, language)):
            run.append(word)
            continue
        if run:
            yield from _parts(run, before.lower() in determiners)
        if not token.isascii() and CJK_RUN.match(token):
            yield from _cjk_parts(token, language)
        run, before = [], token


@lru_cache(REMEMBERED_STEMS)
def _word(token: str, language: str) -> _Word | None:
    lower = token.lower()
    if len(token) > LONGEST_WORD or CJK_RUN.match(token) or not any(map(str.isalpha, token)):
        return None
    if lower in words_of_class(WordClass.VAGUE, language):
        return None
    if language == "en" and _is_english_verb_or_adverb(token):
        return None
    if token.isupper() and len(token) == 1 and token not in "AI" and token.isascii():  # The C compiler.
        return _Word(token, (), can_end=False)
    stems = tuple(stem for _, stem in terms(token, language))
    if not stems:
        return None
    is_adjective = language == "en" and bool(_ENGLISH_ADJECTIVE.fullmatch(token))
    can_end = not is_adjective and lower not in words_of_class(WordClass.MODIFIER, language)
    return _Word(
        token, stems, can_end, lower.removesuffix("s") in words_of_class(WordClass.GENERIC, language)
    )


def _is_english_verb_or_adverb(token: str) -> bool:
    word = token.lower()
    bases = word.removesuffix("s"), word.removesuffix("es"), word.replace("ies", "y"), word
    return not words_of_class(WordClass.VERB, "en").isdisjoint(bases) or bool(
        _ENGLISH_ADVERB.fullmatch(token)
    )


def _parts(run: list[_Word], determined: bool) -> Iterator[Phrase]:
    for end, last in enumerate(run, 1):
        if last.can_end:
            text = ""
            stems: tuple[str, ...] = ()
            certainty = (1 if determined else DOUBT) * (DOUBT if end < len(run) else 1)
            for start in reversed(range(max(0, end - MOST_WORDS), end)):
                word = run[start]
                text, stems = f"{word.text} {text}", (*word.stems, *stems)
                doubt = SLIGHT_DOUBT if start else 1
                if start == end - 1:
                    doubt *= GENERIC_ALONE if word.is_generic else 1
                elif word.text.endswith(("ing", "ed")) and not (
                    determined and start == 0
                ):  # "needing access"
                    doubt *= DOUBT
                yield Phrase(text[:-1], stems, certainty * doubt)
                if word.text.endswith("ing"):  # After a noun it is mostly a verb: "mail urging us".
                    certainty *= DOUBT


def _cjk_parts(run: str, language: str) -> Iterator[Phrase]:
    for phrase in cjk_phrases(run):
        stems = tuple(stem for _, stem in terms(phrase, language))
        if 1 < len(phrase) <= MOST_CJK_CHARACTERS:
            yield Phrase(phrase, stems, SLIGHT_DOUBT)
        if len(stems) > 1:
            yield from (Phrase(pair, (pair,), DOUBT) for pair in stems)
