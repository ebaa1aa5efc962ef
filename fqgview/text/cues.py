"""Words and phrases that signal what a sentence does. The lists are in resources/cues."""

from configparser import ConfigParser
from enum import StrEnum, auto
from functools import cache

from fqgview.paths import resource
from fqgview.text.words import words


class Cue(StrEnum):
    """What a phrase signals. An example follows where the name leaves it open."""

    PROBLEM = auto()
    GOAL = auto()  # "I am trying to"
    PRESENTATION = auto()  # Says, from the start of a sentence, what a patch does: "This series adds".
    REVISION = auto()  # "I will fix it in v2"
    REQUEST = auto()
    OFFER = auto()  # Has the form of a request, and asks nothing: "if you have any questions".
    INTERROGATIVE = auto()  # A word that opens questions.
    ADDRESSEE = auto()  # "you", "anyone"
    PROPOSAL = auto()
    ADVICE = auto()
    EXPLANATION = auto()
    EXAMPLE = auto()
    CITATION = auto()  # Announces somebody else's text: "the manual says".
    HEDGE = auto()
    AGREEMENT = auto()
    DISAGREEMENT = auto()
    COMMITMENT = auto()  # "I will"
    OUTCOME = auto()  # "has been changed"
    DECISION = auto()  # The plainest of outcomes: "we decided", "fixed in".
    VERDICT = auto()  # Announces a decision or a result from the start of a sentence: "Agreed: …".
    SUCCESS = auto()  # "that did the trick"
    FAILURE = auto()  # "no luck"
    # What closes a matter, if the right person says it:
    CONFIRMATION = auto()  # "that fixed it"
    WORKING = auto()  # "compiles", which confirms only together with NOW.
    NOW = auto()
    ACCEPTANCE = auto()  # "that answers my question"
    WITHDRAWAL = auto()  # "never mind"
    COMPLETION = auto()  # "I have committed"
    RULING = auto()  # "approved", "we have decided"
    CONSENT = auto()  # "fine with me"
    REOPENING = auto()  # "it is back", "I will try it"
    REVERSAL = auto()  # "please revert"
    CONTRAST = auto()  # "but", anywhere in the sentence.
    DOUBT = auto()  # Makes an outcome or a success that follows it a wish or a guess.
    THANKS = auto()
    COURTESY = auto()
    NARRATIVE = auto()
    SHIFT = auto()  # Turns to something else.
    CONNECTIVE = auto()  # Goes on from what came before: "but", "so".
    REFERENCE = auto()  # Leans on what came before: "that", "otherwise".


SENTENCE_CUES: tuple[Cue, ...] = tuple(cue for cue in Cue if cue != Cue.DOUBT)
_ONLY_AT_THE_START = (
    Cue.SHIFT,
    Cue.VERDICT,
    Cue.CONNECTIVE,
    Cue.REFERENCE,
    Cue.INTERROGATIVE,
    Cue.PRESENTATION,
)
_UNDONE_BY_DOUBT = (
    Cue.OUTCOME, Cue.DECISION, Cue.SUCCESS, Cue.CONFIRMATION, Cue.WORKING, Cue.ACCEPTANCE,
    Cue.COMPLETION, Cue.RULING, Cue.CONSENT,
)  # fmt: skip


@cache
def phrases(cue: Cue, language: str) -> frozenset[str]:
    """Empty for a language that has no such list."""
    lists = ConfigParser()
    lists.read(resource("cues", f"{language}.ini"), "utf-8")
    return frozenset(filter(None, map(str.strip, lists.get("cues", cue, fallback="").split(","))))


def cues_in(sentence: list[str], language: str) -> set[Cue]:
    """What the words of a sentence signal."""
    continuations, starts = _index(language)
    found: set[Cue] = set()
    for place in [place for place, word in enumerate(sentence) if word in starts]:
        phrase, end = sentence[place], place + 1
        while (cues := continuations.get(phrase)) is not None:
            for cue in cues:
                if not (
                    (place and cue in _ONLY_AT_THE_START) or (Cue.DOUBT in found and cue in _UNDONE_BY_DOUBT)
                ):
                    found.add(cue)
            if end == len(sentence):
                break
            phrase, end = f"{phrase} {sentence[end]}", end + 1
    return found - {Cue.DOUBT}


@cache
def _index(language: str) -> tuple[dict[str, list[Cue]], frozenset[str]]:
    """The cues of each phrase, with an empty list for what only begins one; and the words that begin one."""
    index: dict[str, list[Cue]] = {}
    for cue in Cue:
        for phrase in map(words, phrases(cue, language)):
            for end in range(1, len(phrase)):
                index.setdefault(" ".join(phrase[:end]), [])
            index.setdefault(" ".join(phrase), []).append(cue)
    return index, frozenset(phrase for phrase in index if " " not in phrase)
