"""Learns, from labelled threads, the models of roles, key points and repeats."""

from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from fqgview.analysis.arrays import Bools, Floats, best_first
from fqgview.analysis.discourse.chances import predict
from fqgview.analysis.discourse.open_questions import open_question_features, unanswered_questions
from fqgview.analysis.discourse.ranking import SamePointEvidence
from fqgview.analysis.evidence.table import evidence
from fqgview.analysis.linear import LinearModel, Models, sentence_ngrams
from fqgview.analysis.patches.series import is_about_patches
from fqgview.evaluate.long_threads import LongThread
from fqgview.evaluate.regression import Examples, choice_loss, fit_linear, logistic_loss

# The models that each file of weights holds.
FILES = {
    "discourse": ("ask", "position", "outcome", "request", "open question"),
    "key-points": ("key point", "same point"),
}
# For each model, the penalties on features and on n-grams.
PENALTIES = {
    "ask": (100, 1),
    "position": (60, 1),
    "outcome": (100, 1),
    "key point": (60, 1),
    "request": (10, 0.2),
    "open question": (10, 1),
    "same point": (1, 1),
}
# The target of a sentence that carries a point of weight 1, 2 or 3.
AS_A_ROLE = (0.2, 0.4, 1.0)
AS_A_KEY_POINT = (0.35, 0.65, 1.0)
TYPICAL_SENTENCES = 100
PATCH_WEIGHT = 5  # Reviews of patches read unlike other threads, and few are labelled.
PAIRED_WITH_THE_BEST = 20


def train_roles(threads: Sequence[LongThread], *, wording: bool, without: Collection[str] = ()) -> Models:
    """All models of FILES. `wording` gives them n-grams, and `without` names features to leave out."""
    models: dict[str, LinearModel] = {}

    def kept(features: Mapping[str, ArrayLike]) -> dict[str, ArrayLike]:
        return {name: values for name, values in features.items() if name not in without}

    def fit(name: str, examples: Callable[[LongThread], Examples]) -> None:
        loss = choice_loss if name in ("ask", "outcome") else logistic_loss
        models[name] = fit_linear(list(map(examples, threads)), *PENALTIES[name], loss)

    def sentences(thread: LongThread, targets: ArrayLike) -> Examples:
        prose = thread.prose
        # A long thread has more examples, but does not count for that many more.
        weights = np.full(
            len(prose),
            np.sqrt(TYPICAL_SENTENCES / len(prose)) * (PATCH_WEIGHT if is_about_patches(prose.graph) else 1),
        )
        ngrams = prose.once(sentence_ngrams) if wording else None
        features = kept(prose.once(evidence))
        return Examples(thread.mailing_list, features, np.asarray(targets, float), weights, ngrams)

    def chances(name: str, thread: LongThread) -> Floats:
        return models[name].chances(thread.prose.once(evidence), thread.prose.once(sentence_ngrams))

    def questions(thread: LongThread) -> Examples:
        found = predict(thread.prose, models)
        unanswered = unanswered_questions(thread.prose, found.request)
        features = kept(open_question_features(thread.prose, found, unanswered))
        is_open = _holding(thread, thread.open_questions)[unanswered].astype(float)
        own = {name: np.asarray(values)[unanswered] for name, values in features.items()}
        return Examples(thread.mailing_list, own, is_open, np.ones(len(is_open)))

    fit("ask", lambda thread: sentences(thread, _role_targets(thread, "ask")))
    fit("position", lambda thread: sentences(thread, _role_targets(thread, "position", AS_A_KEY_POINT)))
    fit("outcome", lambda thread: sentences(thread, _role_targets(thread, "outcome")))
    fit("key point", lambda thread: sentences(thread, _key_point_targets(thread)))
    fit("request", lambda thread: sentences(thread, _holding(thread, thread.requests)))
    fit("open question", questions)
    fit("same point", lambda thread: _pairs(thread, models, chances("key point", thread)))
    return models


def _holding(thread: LongThread, labelled: frozenset[int]) -> Bools:
    """For each sentence of the prose, whether it is one of the labelled ones."""
    return np.array([not labelled.isdisjoint(own) for own in thread.matches], bool)


def _role_targets(thread: LongThread, role: str, worth: Sequence[float] = AS_A_ROLE) -> Floats:
    points = (point for point in thread.points if point.role == role)
    each = [_holding(thread, point.sentences) * worth[point.weight - 1] for point in points]
    targets: Floats = np.max([np.zeros(len(thread.prose)), *each], axis=0)
    return targets


def _key_point_targets(thread: LongThread) -> Floats:
    """A sentence is worth less if others make the same point."""
    targets = np.zeros(len(thread.prose))
    for point in thread.points:
        carries = _holding(thread, point.sentences)
        targets = np.maximum(
            targets, carries * AS_A_KEY_POINT[point.weight - 1] / max(1, carries.sum()) ** 0.5
        )
    return targets


def _pairs(thread: LongThread, models: Models, key_point: Floats) -> Examples:
    """Each sentence that a summary might take, paired with every other one that carries a point."""
    carried = np.array([_holding(thread, point.sentences) for point in thread.points], float)
    carried = carried.reshape(len(thread.points), len(thread.prose))
    pairs = SamePointEvidence(thread.prose, predict(thread.prose, models))
    tables, same = [], []
    for place in best_first(key_point)[:PAIRED_WITH_THE_BEST]:
        others = carried.any(axis=0) & (np.arange(len(key_point)) != place)
        tables.append({name: values[others] for name, values in pairs.against(place).items()})
        same.append(carried[:, place] @ carried[:, others] > 0)
    features = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    targets = np.concatenate(same).astype(float)
    return Examples(thread.mailing_list, features, targets, np.ones(len(targets)))
