"""Finds the short noun phrases of a sentence, without a parser: runs of words between stop words."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from fqgview.text.language import stop_words
from fqgview.text.terms import CJK_RUN, LONGEST_WORD, REMEMBERED_STEMS, cjk_phrases, terms, without_links
from fqgview.text.word_classes import WordClass, words_of_class
from fqgview.text.words import CJK, MARKS

MOST_WORDS = 3
MOST_CJK_CHARACTERS = 8
# Factors on the certainty of a phrase.
SLIGHT_DOUBT = 0.7
DOUBT = 0.4
SERIOUS_DOUBT = 0.16
GRAVE_DOUBT = 0.05

_NO_PART = (WordClass.VAGUE, WordClass.PREPOSITION, WordClass.DETERMINER)
_LETTERS = rf"[^\W{CJK}]++(?>[{MARKS}]++[^\W{CJK}]*+)*+"
# Compounds such as read.csv, e-mail and C++ stay whole. Any other mark ends a phrase.
_TOKEN = re.compile(rf"[{CJK}]+|{_LETTERS}(?:[-.&/]{_LETTERS})*(?:\+\+)?|\S")
_ASCII_TOKEN = re.compile(r"\w+(?:[-.&/]\w+)*(?:\+\+)?|\S", re.ASCII)  # The same, and faster.
_ENGLISH_ADVERB = re.compile(r"[A-Z]?[a-z]{3,}(?:[^bilmp]ly|ably|ibly|ally|ully)")
_ENGLISH_ADJECTIVE = re.compile(r"[A-Z]?[a-z-]{2,}(?:[^e]ed|ous|ful|less|ical|[^tci]able|ible|ish|est)")
_ENGLISH_INFLECTED = re.compile(r"[a-z]+(?:[^e]ed|[^siu]s)")
_ENGLISH_GERUND = re.compile(r"[A-Za-z][a-z]*[aeiouy][a-z]*ing")


class Phrase(NamedTuple):
    """Words of a sentence that could name something."""

    text: str
    stems: tuple[str, ...]
    certainty: float  # That it reads as a whole phrase, from 0 to 1.
    is_plain: bool = True  # False if it has a preposition or an article inside.
    is_subject: bool = False  # A whole clause of a subject line.


class _PhraseWord(NamedTuple):
    text: str
    stems: tuple[str, ...]
    can_end: bool
    is_generic: bool = False
    is_gerund: bool = False
    is_inflected: bool = False  # A plural, or a verb in -s or -ed. Neither stands before a noun, as a rule.


class _Run(NamedTuple):
    """Words that could be part of a noun phrase, between two tokens that could not."""

    words: list[_PhraseWord]
    gap: list[str]  # The tokens since the run before, in lower case.
    after: str


def noun_phrases(sentence: str, language: str) -> Iterator[Phrase]:
    """Plain phrases ("linker crash"), and pairs that a preposition or gerund ties ("crash on ARM")."""
    heads: list[Phrase] = []
    previous = None
    for run in _runs(sentence, language):
        if not run.words:
            yield from _cjk_phrases(run.after, language)
            continue
        ending: list[Phrase] = []
        for start, end, phrase in _parts(run, language):
            yield phrase
            if end == len(run.words):
                ending.append(phrase)
                if start == 0 and previous and len(run.gap) <= 2:
                    yield from _tied(previous, heads, run.gap, phrase, language)
        previous, heads = run, ending


def _runs(sentence: str, language: str) -> Iterator[_Run]:
    """Chinese or Japanese text comes as what follows a run without words."""
    words: list[_PhraseWord] = []
    gap: list[str] = []
    for token in (*(_ASCII_TOKEN if sentence.isascii() else _TOKEN).findall(without_links(sentence)), "."):
        if word := _word(token, language):
            words.append(word)
            continue
        if words:
            yield _Run(words, gap, token.lower())
            words, gap = [], []
        if not token.isascii() and CJK_RUN.match(token):
            yield _Run([], [], token)
        gap.append(token.lower())


@lru_cache(REMEMBERED_STEMS)
def _word(token: str, language: str) -> _PhraseWord | None:
    lower = token.lower()
    if token.isupper() and len(token) == 1 and token not in "AIEOY" and token.isascii():  # The C compiler.
        return _PhraseWord(token, (), can_end=False)
    if len(token) > LONGEST_WORD or CJK_RUN.match(token) or not any(map(str.isalpha, token)):
        return None
    if lower in stop_words(language) or any(lower in words_of_class(kind, language) for kind in _NO_PART):
        return None
    stems = tuple(stem for _, stem in terms(token, language))
    if not stems or (language == "en" and _is_english_verb_or_adverb(token)):
        return None
    generic = words_of_class(WordClass.GENERIC, language)
    is_modifier = lower in words_of_class(WordClass.MODIFIER, language)
    word = _PhraseWord(token, stems, not is_modifier, lower in generic or lower.removesuffix("s") in generic)
    if language == "de":  # Its nouns have capitals.
        return word._replace(can_end=not token.islower())
    if language != "en" or lower in words_of_class(WordClass.NOUN, language):
        return word
    return word._replace(
        can_end=word.can_end and not _ENGLISH_ADJECTIVE.fullmatch(token),
        is_gerund=bool(_ENGLISH_GERUND.fullmatch(token)),
        is_inflected=bool(_ENGLISH_INFLECTED.fullmatch(token)),
    )


def _is_english_verb_or_adverb(token: str) -> bool:
    word = token.lower()
    bases = word.removesuffix("s"), word.removesuffix("es"), word.replace("ies", "y"), word
    is_verb = not words_of_class(WordClass.VERB, "en").isdisjoint(bases)
    return is_verb or bool(_ENGLISH_ADVERB.fullmatch(token))


def _parts(run: _Run, language: str) -> Iterator[tuple[int, int, Phrase]]:
    """Every stretch of the run that could be a phrase, with its start and end."""
    words, before = run.words, next((token for token in reversed(run.gap) if token not in "'’"), "")
    determined = before in words_of_class(WordClass.DETERMINER, language)
    opens_with_verb = before in words_of_class(WordClass.BEFORE_VERB, language)
    for end, last in enumerate(words, 1):
        if not last.can_end:
            continue
        certainty = _end_certainty(run, end, language) * (1 if determined else SLIGHT_DOUBT)
        text = ""
        stems: tuple[str, ...] = ()
        for start in reversed(range(max(0, end - MOST_WORDS), end)):
            word = words[start]
            text, stems = f"{word.text} {text}", (*word.stems, *stems)
            doubt = SLIGHT_DOUBT if start else GRAVE_DOUBT if opens_with_verb and not word.is_gerund else 1
            if start == end - 1:
                doubt *= _lone_certainty(word, determined and end == len(words), language)
            else:
                certainty *= _attribute_certainty(word, determined and start == 0, language)
            yield start, end, Phrase(text[:-1], stems, certainty * doubt)
            if word.is_gerund:  # After a noun it is mostly a verb: "mail urging us".
                certainty *= DOUBT


def _lone_certainty(word: _PhraseWord, ends_determined_run: bool, language: str) -> float:
    """That a word names something by itself. Only a determiner shows an English one to be a noun."""
    if word.is_generic:
        return GRAVE_DOUBT
    is_unproved = language == "en" and word.text.islower() and word.text.isalpha() and not ends_determined_run
    return SERIOUS_DOUBT if is_unproved else 1


def _attribute_certainty(word: _PhraseWord, follows_determiner: bool, language: str) -> float:
    """That a word describes the noun after it: "the failed build", but not "needed access"."""
    if language == "en":
        return (
            SERIOUS_DOUBT
            if word.is_inflected and not (follows_determiner and word.text.endswith("ed"))
            else 1
        )
    # With no list of verbs, any other word may be one. A German adjective reads badly without its article.
    return 1 if follows_determiner and language != "de" else GRAVE_DOUBT


def _end_certainty(run: _Run, end: int, language: str) -> float:
    """That the word before `end` is the last noun of a phrase."""
    certainty = SERIOUS_DOUBT if run.words[end - 1].is_gerund else 1
    if end < len(run.words):
        return certainty * DOUBT
    return certainty * (GRAVE_DOUBT if run.after in words_of_class(WordClass.AFTER_VERB, language) else 1)


def _tied(run: _Run, heads: list[Phrase], gap: list[str], phrase: Phrase, language: str) -> Iterator[Phrase]:
    """The phrases that lead from the end of a run, over a gap, to the whole of the next run."""
    has_article = gap[-1] in words_of_class(WordClass.ARTICLE, language)
    rest = gap[:-1] if has_article else gap
    tail = " ".join([*gap, phrase.text])
    if len(rest) == 1 and rest[0] in words_of_class(WordClass.PREPOSITION, language):
        for head in heads:
            certainty = min(head.certainty, phrase.certainty)
            yield Phrase(f"{head.text} {tail}", head.stems + phrase.stems, certainty, is_plain=False)
    elif not rest and (gerund := run.words[-1]).is_gerund:
        yield Phrase(f"{gerund.text} {tail}", gerund.stems + phrase.stems, phrase.certainty, is_plain=False)


def _cjk_phrases(text: str, language: str) -> Iterator[Phrase]:
    for phrase in cjk_phrases(text):
        stems = tuple(stem for _, stem in terms(phrase, language))
        if 1 < len(phrase) <= MOST_CJK_CHARACTERS:
            yield Phrase(phrase, stems, SLIGHT_DOUBT)
        if len(stems) > 1:
            yield from (Phrase(pair, (pair,), DOUBT) for pair in stems)
