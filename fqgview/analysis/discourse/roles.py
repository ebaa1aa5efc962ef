"""Turns the chances of roles into the discourse of a conversation."""

from collections.abc import Iterable

import numpy as np

from fqgview.analysis.arrays import Floats, Ints, best_first
from fqgview.analysis.discourse.chances import (
    LEAST_FOR_A_REQUEST,
    LEAST_FOR_SETTLED,
    Chances,
    likeliest_ask,
)
from fqgview.analysis.discourse.context import needed_context
from fqgview.analysis.discourse.patches import find_patches
from fqgview.analysis.model import Patch, Understanding, Verdict
from fqgview.analysis.prose import Prose
from fqgview.analysis.turns import Turns

MOST_WITH_A_ROLE = 3  # Of asks, and of outcomes.
LEAST_SHARE_OF_THE_BEST = 0.3
LEAST_OUTCOME_IF_UNSETTLED = 0.1
LEAST_FOR_AN_OPEN_QUESTION = 0.25
LEAST_FOR_A_CLEAR_OUTCOME = 0.23
LEAST_SHARE_OF_THE_ENDING = 0.15


def assign_roles(prose: Prose, chances: Chances) -> Understanding:
    """Mark the likeliest asks and outcomes, and all that is likely a request or an open question."""
    turns, patches = prose.once(Turns), prose.once(find_patches)
    context = needed_context(prose, chances.outcome)

    def numbers(places: Iterable[int]) -> tuple[int, ...]:
        return tuple(prose.sentences[place].index for place in places)

    if patches:
        is_settled = is_clear = _are_accepted(patches)
        outcomes = _acceptance(patches) if is_settled else ()
    else:
        outcome = chances.outcome * (turns.of_sentence > turns.opening)
        is_settled = chances.settled >= LEAST_FOR_SETTLED
        is_clear = is_settled and _is_clear(prose, outcome, chances.settled)
        outcomes = numbers(_likeliest(outcome, 0 if is_settled else LEAST_OUTCOME_IF_UNSETTLED))
        # "That fixed it" is only half of the outcome.
        fixes = (needed for best in outcomes[:1] for needed in context.get(best, ()))
        outcomes = _first_few([*outcomes, *(s for s in fixes if prose.graph.sentences[s].kind == "prose")])
    is_request = chances.request >= LEAST_FOR_A_REQUEST
    is_open = chances.open_question >= LEAST_FOR_AN_OPEN_QUESTION
    if turns.by_asker.all() and not is_settled:  # Nobody has answered anything.
        is_open |= is_request & prose.is_question
    return Understanding(
        ending=outcomes[0] if is_clear and outcomes else None,
        asks=_first_few(numbers([likeliest_ask(prose, chances), *_likeliest(chances.ask, 0)])),
        outcomes=outcomes,
        requests=numbers(best_first(chances.request)[: is_request.sum()]),
        open_questions=numbers(best_first(is_open + chances.open_question)[: is_open.sum()]),
    )


def _is_clear(prose: Prose, outcome: Floats, settled: float) -> bool:
    """Whether it is likely both that the thread is settled and that its best outcome says how.

    A long debate has some sentence that sounds like an ending, so its message must also stand out.
    """
    in_its_message = outcome[prose.post == prose.post[outcome.argmax()]].sum()
    stands_out = in_its_message >= LEAST_SHARE_OF_THE_ENDING * outcome.sum()
    return bool(stands_out and settled * outcome.max() >= LEAST_FOR_A_CLEAR_OUTCOME)


def _likeliest(chances: Floats, above: float) -> Ints:
    best = best_first(chances)[:MOST_WITH_A_ROLE]
    return best[(chances[best] > above) & (chances[best] >= LEAST_SHARE_OF_THE_BEST * np.max(chances))]


def _first_few(sentences: Iterable[int]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(sentences))[:MOST_WITH_A_ROLE]


def _are_accepted(patches: tuple[Patch, ...]) -> bool:
    """Whether most of the patches were applied or acked."""
    return 2 * sum(patch.verdict in (Verdict.APPLIED, Verdict.ACKED) for patch in patches) > len(patches)


def _acceptance(patches: tuple[Patch, ...]) -> tuple[int, ...]:
    """The latest sentence that applies a patch, or failing that the latest ack."""
    for verdict in Verdict.APPLIED, Verdict.ACKED:
        if said := [p.sentence for p in patches if p.verdict == verdict and p.sentence is not None]:
            return (max(said),)
    return ()
