"""Lists of words that stand in for a part-of-speech tagger. They are in resources/wordclasses."""

from configparser import ConfigParser
from enum import StrEnum, auto
from functools import cache

from fqgview.paths import resource
from fqgview.text.terms import stemmer


class WordClass(StrEnum):
    """What a word can do in the label of a topic."""

    CONJUNCTION = auto()  # The one word that joins two phrases: "and".
    PREPOSITION = auto()  # Ties a phrase to the one before it: "crash on ARM".
    DETERMINER = auto()  # Comes before a noun.
    ARTICLE = auto()  # A determiner that may stand inside a label: "freezing the archive".
    BEFORE_VERB = auto()  # The next word is no noun: "we", "should".
    AFTER_VERB = auto()  # The word before it is no noun: "it", "the".
    NOUN = auto()  # Is one, though it ends like an adjective or a gerund: "request", "meeting".
    VAGUE = auto()  # Names no topic.
    GENERIC = auto()  # Names a topic only together with another word.
    VERB = auto()  # Is seldom a noun.
    MODIFIER = auto()  # Needs a noun after it.


@cache
def words_of_class(word_class: WordClass, language: str) -> frozenset[str]:
    """Empty for a language that has no such list."""
    lists = ConfigParser()
    lists.read(resource("wordclasses", f"{language}.ini"), "utf-8")
    return frozenset(lists.get("words", word_class, fallback="").replace(",", " ").split())


@cache
def stems_of_class(word_class: WordClass, language: str) -> frozenset[str]:
    return frozenset(map(stemmer(language, False), words_of_class(word_class, language)))
