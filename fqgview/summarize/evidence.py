"""The features of a sentence that `cws-plus` weighs. None of them grows with the size of the thread."""

import re

import numpy as np

from fqgview.analysis.arrays import Floats, Ints, place_in_run, ratio, weighted_sums
from fqgview.analysis.prose import Prose
from fqgview.summarize.cws import recurrences
from fqgview.summarize.traits import centrality
from fqgview.text.cues import Cue

# Past this many words a sentence is no better for being longer.
FULL_LENGTH = 40
FEW_WORDS = 5

_MARKS = {
    "introduces something": re.compile(r"[:：]$"),
    "aside": re.compile(r"^[(（]|\)\.?$"),
    "exclaims": re.compile(r"!(?![=\w(])|！"),
}


def evidence(prose: Prose) -> dict[str, Floats]:
    stems = prose.counts.sign()
    # One more, so that a share of very few words stays modest.
    distinct = stems.sum(axis=1) + 1
    length = np.minimum([len(words) for words in prose.words], FULL_LENGTH)
    message_size = np.bincount(prose.post)[prose.post]
    spread = np.log((prose.by_post @ stems).sign().sum(axis=0)) / np.log(len(np.unique(prose.post)) + 1)
    in_answers = weighted_sums(stems, recurrences(prose, prose.answers.T).sign(), prose.fragment)
    in_parents = weighted_sums(stems, recurrences(prose, prose.answers).sign(), prose.fragment)
    capitals = [sum(word[0].isupper() for word, _ in terms[1:]) for terms in prose.terms]
    features = {
        "clue words in answers": in_answers / distinct,
        "clue words in parents": in_parents / distinct,
        "singled out": _quoted(prose) * (1 - np.bincount(prose.fragment)[prose.fragment] / message_size),
        "centroid": centrality(prose),
        "shared words": stems @ spread / distinct,
        "first in its message": np.log1p(_first_uses(prose, spread, prose.post)),
        "first in the thread": np.log1p(_first_uses(prose, spread, np.zeros_like(prose.post))),
        "subject": np.sqrt(np.minimum(stems @ prose.uses([prose.graph.subject]), 3)),
        "position": place_in_run(prose.post) / message_size,
        "share of its message": np.sqrt(ratio(length, np.bincount(prose.post, length)[prose.post])),
        "length": np.log1p(length),
        "few words": length < FEW_WORDS,
        "names": capitals / (prose.counts.sum(axis=1) + 1),
        **{str(cue): prose.cues[cue] for cue in (Cue.PROPOSAL, Cue.OUTCOME, Cue.COURTESY, Cue.SHIFT)},
        **{name: [bool(mark.search(text)) for text in prose.texts] for name, mark in _MARKS.items()},
    }
    return {name: np.asarray(values, float) for name, values in features.items()}


def _quoted(prose: Prose) -> Floats:
    quoted = [edge.target for edge in prose.graph.edges if edge.basis != "header" and not edge.weak]
    return np.isin(prose.fragment, quoted).astype(float)


def _first_uses(prose: Prose, worth: Floats, part: Ints) -> Floats:
    """For each sentence, the worth of the stems that it is the first in its part of the thread to use."""
    uses = prose.counts.tocoo()
    first = np.unique(part[uses.row] * len(worth) + uses.col, return_index=True)[1]
    return np.bincount(uses.row[first], worth[uses.col[first]], len(prose)).astype(float)
