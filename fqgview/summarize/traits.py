"""Properties of sentences that more than one summarizer weighs."""

import re

import numpy as np

from fqgview.analysis.arrays import Bools, Floats, place_in_run, ratio, unit_rows
from fqgview.analysis.prose import Prose
from fqgview.text.cues import Cue

_QUESTION_MARK = re.compile(r"\?(?![\w=])|？")


def centrality(prose: Prose) -> Floats:
    """The cosine of each sentence with the whole conversation."""
    whole = prose.tfidf.sum(axis=0)
    return ratio(unit_rows(prose.tfidf) @ whole, np.linalg.norm(whole))


def is_question(prose: Prose) -> Bools:
    return np.array([bool(_QUESTION_MARK.search(text)) for text in prose.texts])


def reports_outcome(prose: Prose) -> Bools:
    reports: Bools = prose.cues[Cue.OUTCOME] & ~prose.once(is_question)
    return reports


def follows_quote(prose: Prose) -> Bools:
    replies = [edge.source for edge in prose.graph.edges if edge.basis == "above"]
    follows: Bools = np.isin(prose.fragment, replies) & (place_in_run(prose.fragment) == 0)
    return follows
