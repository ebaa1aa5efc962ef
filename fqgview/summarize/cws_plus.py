"""The default summarizer: clue words and other evidence in a learned model, then a pass for coverage."""

from collections.abc import Mapping

import numpy as np

from fqgview.analysis.arrays import Floats, Ints, best_first, place_in_run
from fqgview.analysis.prose import Prose
from fqgview.analysis.protocols import Scores
from fqgview.analysis.weights import load_model
from fqgview.summarize.evidence import evidence
from fqgview.summarize.repeats import overlap_with_better
from fqgview.topics.pairwise import Pairwise

# Scores are in votes: 0.1 is one reader in ten more who would choose the sentence.
OUTCOME_BONUS = 0.2
TOPIC_BONUS = 0.1
CROWDING = 0.03
REPEAT_PENALTY = 0.5
HARMLESS_OVERLAP = 0.5
LEAST_REASON = 0.03
MOST_REASONS = 3

REASONS = {
    "clue words in answers": "is taken up in replies",
    "singled out": "was singled out for a reply",
    "centroid": "is close to the gist of the thread",
    "shared words": "uses words that many messages share",
    "first in its message": "brings key words into its message",
    "first in the thread": "raises something that others return to",
    "subject": "mentions the subject",
    "position": "comes early in its message",
    "share of its message": "is much of what its message says",
    "proposal": "makes a proposal or request",
    "outcome": "reports a decision or result",
    "shift": "turns to a new point",
    "best of its topic": "is the best sentence of its topic",
}


class CwsPlus:
    def __init__(self, weights: Mapping[str, float] | None = None, segmenter: Pairwise | None = None) -> None:
        self.weights = weights or load_model("cws-plus")
        self.segmenter = segmenter or Pairwise()

    def score(self, prose: Prose) -> Scores:
        features = prose.once(evidence)
        parts = {name: self.weights[name] * (values - values.mean()) for name, values in features.items()}
        parts["outcome"] += OUTCOME_BONUS * features["outcome"] * np.linspace(0, 1, len(prose))
        scores = np.sum(list(parts.values()), axis=0)
        overlap = overlap_with_better(prose, best_first(scores))
        scores -= REPEAT_PENALTY * np.maximum(0, overlap - HARMLESS_OVERLAP) / (1 - HARMLESS_OVERLAP)
        scores -= CROWDING * np.log1p(_better_in_group(scores, prose.post))
        topics = np.array(self.segmenter.segment(prose, None))
        parts["best of its topic"] = TOPIC_BONUS * (_better_in_group(scores, topics) == 0)
        return Scores((scores + parts["best of its topic"]).tolist(), _reasons(parts))


def _better_in_group(scores: Floats, group: Ints) -> Ints:
    order = best_first(scores)
    order = order[np.argsort(group[order], kind="stable")]
    better = np.empty_like(order)
    better[order] = place_in_run(group[order])
    return better


def _reasons(parts: Mapping[str, Floats]) -> list[list[str]]:
    """For each sentence, what lifts it most above the others."""
    phrases = list(REASONS.values())
    lift = np.column_stack([parts[name] for name in REASONS])
    most = np.argsort(-lift, axis=1, kind="stable")[:, :MOST_REASONS]
    most[np.take_along_axis(lift, most, axis=1) < LEAST_REASON] = -1
    return [[phrases[part] for part in row if part >= 0] for row in most.tolist()]
