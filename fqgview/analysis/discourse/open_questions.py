"""The evidence on whether a request was left unanswered and still matters."""

import numpy as np

from fqgview.analysis.arrays import Floats
from fqgview.analysis.evidence.table import evidence
from fqgview.analysis.prose import Prose
from fqgview.analysis.turns import Turns

# Comparing a request with all that follows takes their product, so only the latest requests are compared.
MOST_COMPARED = 200
LEAST_COMPARED_CHANCE = 0.2


def open_question_features(prose: Prose, outcome: Floats, request: Floats) -> dict[str, Floats]:
    """All the evidence on each sentence, and what came after it in the conversation."""
    turns = prose.once(Turns)
    turn = turns.of_sentence
    speaker_of = dict(zip(prose.fragment.tolist(), prose.speaker.tolist(), strict=True))
    answered = [
        edge.target
        for edge in prose.graph.edges
        if not edge.weak and speaker_of.get(edge.source) != speaker_of.get(edge.target)
    ]
    last_other = np.flatnonzero(turns.speaker != turns.speaker[-1]).max(initial=-1)
    best_later = np.maximum.accumulate(np.append(outcome, 0)[::-1])[::-1]
    later = {
        "is a request": request,
        "answered in the graph": np.isin(prose.fragment, answered),
        "somebody replied": turns.any_reply(np.ones(turns.count, bool))[turn],
        "nobody else wrote again": turn > last_other,
        "an outcome follows": np.sqrt(best_later[np.searchsorted(turn, turn, side="right")]),
        "taken up later": _likeness_to_later_statements(prose, request),
    }
    return prose.once(evidence) | {name: np.asarray(values, float) for name, values in later.items()}


def _likeness_to_later_statements(prose: Prose, request: Floats) -> Floats:
    """For a request, its greatest cosine with what anybody else stated later, in whichever branch."""
    likeness = np.zeros(len(prose))
    for asked in np.flatnonzero(request >= LEAST_COMPARED_CHANCE)[-MOST_COMPARED:].tolist():
        is_stated = (prose.speaker != prose.speaker[asked]) & ~prose.is_question
        likeness[asked] = (prose.directions.products_with(asked) * is_stated)[asked + 1 :].max(initial=0)
    return likeness
