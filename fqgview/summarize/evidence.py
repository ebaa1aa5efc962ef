"""The features of a sentence that `cws-plus` weighs. None of them grows with the size of the thread."""

import re
from collections.abc import Callable
from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike

from fqgview.analysis.arrays import Floats, Sparse, ratio, weighted_sums
from fqgview.analysis.prose import Prose
from fqgview.summarize.cws import recurrences
from fqgview.summarize.traits import centrality, reports_outcome
from fqgview.text.cues import Cue
from fqgview.text.language import stop_words

# Past these amounts, more makes no difference.
FULL_LENGTH = 40
FAR_INTO_MESSAGE = 300
ENOUGH_STOP_WORDS = 0.3
SUBJECT_WORDS = 3

TYPICAL_LENGTH = 20
ECHO_WORDS = 4

_MARKS: dict[str, Callable[[str], object]] = {
    "introduces something": lambda text: text.endswith((":", "：")),
    "aside": lambda text: text.startswith(("(", "（")) or text.endswith((")", ").")),
    "exclaims": re.compile(r"[!！](?:(?<=！)|(?![=\w(]))").search,
    "contact details": re.compile(r"[@0-9](?:(?<=\w@)\w|(?<!@)\d\d[ .-]\d{3})").search,
}


def evidence(prose: Prose) -> dict[str, Floats]:
    features = {
        **_from_the_graph(prose),
        **_from_shared_words(prose),
        **_from_the_sentence(prose),
        **{str(cue): prose.cues[cue] for cue in (Cue.PROPOSAL, Cue.COURTESY, Cue.NARRATIVE)},
        "outcome": reports_outcome(prose),
        **{name: [bool(mark(text)) for text in prose.texts] for name, mark in _MARKS.items()},
    }
    return {name: np.asarray(values, float) for name, values in features.items()}


def _from_the_graph(prose: Prose) -> dict[str, ArrayLike]:
    stems = prose.counts.sign()
    quoted = [edge.target for edge in prose.graph.edges if edge.basis != "header" and not edge.weak]
    share_of_message = np.bincount(prose.fragment)[prose.fragment] / np.bincount(prose.post)[prose.post]

    def clue_words(neighbours: Sparse) -> Floats:
        return _per_stem(prose, weighted_sums(stems, recurrences(prose, neighbours).sign(), prose.fragment))

    return {
        "clue words in answers": clue_words(prose.answers.T),
        "clue words in parents": clue_words(prose.answers),
        "singled out": np.isin(prose.fragment, quoted) * (1 - share_of_message),
    }


def _from_shared_words(prose: Prose) -> dict[str, ArrayLike]:
    stems = prose.counts.sign()
    # From 0, for a stem that one message uses, to nearly 1, for one that all do.
    spread = np.log((prose.by_post @ stems).sign().sum(axis=0)) / np.log(len(np.unique(prose.post)) + 1)
    uses = stems.tocoo()
    first_user = uses.row[np.unique(uses.col, return_index=True)[1]]
    return {
        "centroid": centrality(prose),
        "shared words": _per_stem(prose, stems @ spread),
        "brings up shared words": np.log1p(np.bincount(first_user, spread, len(prose))),
        "subject": np.sqrt(np.minimum(stems @ prose.uses([prose.graph.subject]), SUBJECT_WORDS)),
        "echo": _echoes(prose),
    }


def _from_the_sentence(prose: Prose) -> dict[str, ArrayLike]:
    length = np.array([len(words) for words in prose.words])
    start = np.cumsum(length) - length
    words_before = start - start[np.searchsorted(prose.post, prose.post)]
    stops = stop_words(prose.graph.language)
    stop_count = [sum(map(stops.__contains__, words)) for words in prose.words]
    return {
        "position": np.log1p(np.minimum(words_before, FAR_INTO_MESSAGE) / TYPICAL_LENGTH),
        "length": np.log1p(np.minimum(length, FULL_LENGTH)),
        "running text": np.minimum(stop_count / (length + 1), ENOUGH_STOP_WORDS),
    }


def _per_stem(prose: Prose, amounts: Floats) -> Floats:
    # One more, so that a share of very few stems stays modest.
    return ratio(amounts, np.diff(prose.counts.indptr) + 1)


def _echoes(prose: Prose) -> list[float]:
    """The share of each sentence's runs of words that an earlier message already had."""
    first_post: dict[tuple[str, ...], int] = {}
    shares = []
    for words, post in zip(prose.words, prose.post.tolist(), strict=True):
        runs = list(zip(*(words[skip:] for skip in range(ECHO_WORDS)), strict=False))
        own = list(map(first_post.setdefault, runs, repeat(post))).count(post)
        shares.append(1 - own / len(runs) if runs else 0)
    return shares
