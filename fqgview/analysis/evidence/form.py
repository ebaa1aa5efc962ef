"""Features of the sentence by itself: its length, its punctuation and its cue phrases."""

import re
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from fqgview.analysis.arrays import Bools, place_in_run
from fqgview.analysis.prose import Prose
from fqgview.analysis.turns import Turns
from fqgview.text.cues import Cue
from fqgview.text.language import stop_words
from fqgview.text.patterns import BULLET, has_url

# Past these amounts, more makes no difference.
FULL_LENGTH = 40
ENOUGH_STOP_WORDS = 0.3
ENOUGH_STEMS = 5

_MARKS: dict[str, Callable[[str], object]] = {
    "introduces something": lambda text: text.endswith((":", "：")),
    "unfinished": lambda text: text[-1].isalnum() or text[-1] in ",;",
    "starts in lower case": lambda text: text[0].islower(),
    "aside": lambda text: text.startswith(("(", "（")) or text.endswith((")", ").")),
    "starts with a sign": lambda text: not text[0].isalnum(),
    "list item": BULLET.match,
    "exclaims": re.compile(r"[!！](?:(?<=！)|(?![=\w(]))").search,
    "contact details": re.compile(r"[@0-9](?:(?<=\w@)\w|(?<!@)\d\d[ .-]\d{3})").search,
    "question mark inside": re.compile(r"\w\?\s+\S").search,
    "link": has_url,
    "number": re.compile(r"\d").search,
    "names code": re.compile(r"[_=`]|\(\)").search,
    "smiles": lambda text: ":)" in text or "-)" in text or ";)" in text,
}


def form_features(prose: Prose) -> dict[str, ArrayLike]:
    length = np.array([len(words) for words in prose.words])
    stops = stop_words(prose.graph.language)
    stop_count = [sum(map(stops.__contains__, words)) for words in prose.words]
    index = np.array([sentence.index for sentence in prose.sentences])
    code = [sentence.index for sentence in prose.graph.sentences if sentence.kind == "code"]
    return {
        "length": np.log1p(np.minimum(length, FULL_LENGTH)),
        "overlong": np.log(np.clip(length / FULL_LENGTH, 1, 8)),
        "few stems": np.maximum(0, ENOUGH_STEMS - prose.stem_count) / ENOUGH_STEMS,
        "hardly a stem": prose.stem_count < 2,
        "very short": length < 6,
        "running text": np.minimum(stop_count / (length + 1), ENOUGH_STOP_WORDS) / ENOUGH_STOP_WORDS,
        "question": prose.is_question,
        "before code": np.isin(index + 1, code),
        "after code": np.isin(index - 1, code),
        **{name: [bool(mark(text)) for text in prose.texts] for name, mark in _MARKS.items()},
    }


def cue_features(prose: Prose) -> dict[str, ArrayLike]:
    """Its own cue phrases, and those of its neighbours in the message."""
    has_previous = place_in_run(prose.post) > 0
    has_next = _of_next(has_previous)
    reports = (prose.cues[Cue.SUCCESS] | prose.cues[Cue.OUTCOME]) & ~prose.is_question
    turns = prose.once(Turns)
    is_reply = turns.in_reply
    is_telling = prose.stem_count >= ENOUGH_STEMS - 1
    decides = (
        (prose.cues[Cue.DECISION] | prose.cues[Cue.VERDICT]) & is_reply & is_telling & ~prose.is_question
    )
    goes_on = ~prose.is_question & (place_in_run(prose.paragraph) > 0)
    return {
        **{f"cue: {cue}": marked for cue, marked in prose.cues.items()},
        "reports an outcome": reports,
        "states a decision": decides,
        "states a decision late": decides * turns.of_sentence / turns.count,
        "asker states a result": (decides | reports) & is_reply & turns.by_asker[turns.of_sentence],
        "after a report": _of_previous(reports) & has_previous,
        "before a report": _of_next(reports) & has_next,
        "after thanks": _of_previous(prose.cues[Cue.THANKS]) & has_previous,
        "after a question": _of_previous(prose.is_question) & has_previous,
        "question that its writer follows up": prose.is_question & _of_next(goes_on),
        "question to somebody": prose.is_question & prose.cues[Cue.ADDRESSEE],
        "question by its first word": prose.is_question & prose.cues[Cue.INTERROGATIVE],
        "request without a question mark": ~prose.is_question
        & prose.cues[Cue.REQUEST]
        & ~prose.cues[Cue.OFFER],
        "before a question": _of_next(prose.is_question) & has_next,
    }


def _of_previous(marked: Bools) -> Bools:
    return np.concatenate([[False], marked[:-1]])


def _of_next(marked: Bools) -> Bools:
    return np.concatenate([marked[1:], [False]])
