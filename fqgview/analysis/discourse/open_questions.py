"""Finds the real questions that the graph shows unanswered, and that still matter."""

import numpy as np

from fqgview.analysis.arrays import Bools, Floats, best_first
from fqgview.analysis.discourse.chances import LEAST_FOR_A_REQUEST, Chances
from fqgview.analysis.evidence.table import evidence
from fqgview.analysis.linear import LinearModel
from fqgview.analysis.prose import Prose
from fqgview.analysis.turns import Turns

LEAST_CHANCE = 0.7
MOST_OPEN = 3
# After more messages than this, a question has mostly been answered elsewhere or has lost its point.
MOST_LATER = 2
# Comparing a question with all that follows takes their product, so only the latest ones are considered.
MOST_CONSIDERED = 60


def find_open_questions(prose: Prose, chances: Chances, model: LinearModel) -> list[int]:
    """Their places in the prose, the likeliest first."""
    unanswered = unanswered_questions(prose, chances.request)
    if not unanswered.any():
        return []
    stays_open = model.chances(open_question_features(prose, chances, unanswered)) * unanswered
    if prose.once(Turns).by_asker.all():  # Nobody has answered anything.
        stays_open += unanswered
    found: dict[str, int] = {}  # A question that is repeated counts once.
    for place in best_first(stays_open)[: np.count_nonzero(stays_open >= LEAST_CHANCE)].tolist():
        found.setdefault(prose.texts[place], place)
    return list(found.values())[:MOST_OPEN]


def unanswered_questions(prose: Prose, request: Floats) -> Bools:
    """The late questions that ask for something, and to whose fragment nobody else has replied."""
    speaker_of = dict(zip(prose.fragment.tolist(), prose.speaker.tolist(), strict=True))
    answered = [
        edge.target
        for edge in prose.graph.edges
        if not edge.weak and speaker_of.get(edge.source) != speaker_of.get(edge.target)
    ]
    turns = prose.once(Turns)
    is_late = (turns.of_sentence >= turns.count - 1 - MOST_LATER) | turns.by_asker.all()
    is_real = prose.is_question & (request >= LEAST_FOR_A_REQUEST)
    found: Bools = is_real & is_late & ~np.isin(prose.fragment, answered)
    found[np.flatnonzero(found)[:-MOST_CONSIDERED]] = False
    return found


def open_question_features(prose: Prose, chances: Chances, unanswered: Bools) -> dict[str, Floats]:
    """All the evidence on each sentence, and what came after it in the conversation."""
    turns = prose.once(Turns)
    turn = turns.of_sentence
    last_other = np.flatnonzero(turns.speaker != turns.speaker[-1]).max(initial=-1)
    best_later = np.maximum.accumulate(np.append(chances.outcome, 0)[::-1])[::-1]
    later = {
        "is a request": chances.request,
        "somebody replied": turns.any_reply(np.ones(turns.count, bool))[turn],
        "nobody else wrote again": turn > last_other,
        "an outcome follows": np.sqrt(best_later[np.searchsorted(turn, turn, side="right")]),
        "taken up later": _likeness_to_later_statements(prose, unanswered),
    }
    return prose.once(evidence) | {name: np.asarray(values, float) for name, values in later.items()}


def _likeness_to_later_statements(prose: Prose, questions: Bools) -> Floats:
    """For a question, its greatest cosine with what anybody else stated later, in whichever branch."""
    likeness = np.zeros(len(prose))
    for asked in np.flatnonzero(questions).tolist():
        is_stated = (prose.speaker != prose.speaker[asked]) & ~prose.is_question
        likeness[asked] = (prose.directions.products_with(asked) * is_stated)[asked + 1 :].max(initial=0)
    return likeness
