"""Words and phrases that signal what a sentence does. The lists are in resources/cues."""

from collections import defaultdict
from configparser import ConfigParser
from enum import StrEnum, auto
from functools import cache

from fqgview.paths import resource
from fqgview.text.words import words


class Cue(StrEnum):
    PROPOSAL = auto()
    OUTCOME = auto()
    DOUBT = auto()  # Makes an outcome that follows it a wish or a guess.
    COURTESY = auto()
    NARRATIVE = auto()
    SHIFT = auto()  # Opens a sentence that turns to something else.


SENTENCE_CUES = (Cue.PROPOSAL, Cue.OUTCOME, Cue.COURTESY, Cue.NARRATIVE, Cue.SHIFT)


@cache
def phrases(cue: Cue, language: str) -> frozenset[str]:
    """Empty for a language that has no such list."""
    lists = ConfigParser()
    lists.read(resource("cues", f"{language}.ini"), "utf-8")
    return frozenset(filter(None, map(str.strip, lists.get("cues", cue, fallback="").split(","))))


def cues_in(sentence: list[str], language: str) -> set[Cue]:
    """What the words of a sentence signal."""
    by_first_word = _by_first_word(language)
    found: set[Cue] = set()
    for place in [place for place, word in enumerate(sentence) if word in by_first_word]:
        for phrase, cue in by_first_word[sentence[place]]:
            if sentence[place : place + len(phrase)] == phrase and not (
                (cue == Cue.SHIFT and place > 0) or (cue == Cue.OUTCOME and Cue.DOUBT in found)
            ):
                found.add(cue)
    return found - {Cue.DOUBT}


@cache
def _by_first_word(language: str) -> dict[str, list[tuple[list[str], Cue]]]:
    index = defaultdict(list)
    for cue in (Cue.DOUBT, *SENTENCE_CUES):
        for phrase in map(words, phrases(cue, language)):
            index[phrase[0]].append((phrase, cue))
    return dict(index)
