"""The default summarizer: clue words and other evidence in a learned model, then a pass for coverage."""

from collections.abc import Mapping

import numpy as np

from fqgview.analysis.arrays import Floats
from fqgview.analysis.prose import Prose
from fqgview.analysis.protocols import Scores
from fqgview.analysis.weights import load_model
from fqgview.summarize import coverage
from fqgview.summarize.evidence import evidence
from fqgview.topics.pairwise import Pairwise

LEAST_REASON = 0.04
MOST_REASONS = 3

REASONS = {
    "clue words in answers": "is taken up in replies",
    "singled out": "was singled out for a reply",
    "shared words": "uses words that many messages share",
    "brings up shared words": "raises something that others return to",
    "subject": "mentions the subject",
    "position": "comes early in its message",
    "proposal": "makes a proposal or request",
    "outcome": "is part of a decision or result",
    "best of its topic": "is the best sentence of its topic",
    "opening": "is the main point of the opening message",
}


class CwsPlus:
    """Learned from what readers chose: clue words, position and more. Covers each topic and the outcome."""

    def __init__(self, weights: Mapping[str, float] | None = None, segmenter: Pairwise | None = None) -> None:
        self.weights = weights or load_model("cws-plus")
        self.segmenter = segmenter or Pairwise()

    def score(self, prose: Prose) -> Scores:
        features = prose.once(evidence)
        parts = {name: self.weights[name] * (values - values.mean()) for name, values in features.items()}
        parts["outcome"] += coverage.outcome(prose)
        scores = np.sum(list(parts.values()), axis=0) + coverage.incompleteness(prose)
        scores += coverage.repetition(prose, scores)
        scores += coverage.crowding(prose, scores)
        topics = np.array(self.segmenter.segment(prose, None))
        parts["best of its topic"] = coverage.best_of_topic(topics, scores)
        scores += parts["best of its topic"]
        parts["opening"] = coverage.opening(prose, scores)
        return Scores((scores + parts["opening"]).tolist(), _reasons(parts))


def _reasons(parts: Mapping[str, Floats]) -> list[list[str]]:
    """For each sentence, what lifts it most above the others."""
    phrases = list(REASONS.values())
    lift = np.column_stack([parts[name] for name in REASONS])
    most = np.argsort(-lift, axis=1, kind="stable")[:, :MOST_REASONS]
    most[np.take_along_axis(lift, most, axis=1) < LEAST_REASON] = -1
    return [[phrases[part] for part in row if part >= 0] for row in most.tolist()]
