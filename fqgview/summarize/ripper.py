"""Ranks by learned rules on the 14 features of Rambow et al.: section 4.5 of Carenini, Ng and Zhou (2007)."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

import numpy as np

from fqgview.analysis.arrays import Bools, Floats, place_in_run, ratio, weighted_sums
from fqgview.analysis.evidence.conversation import follows_quote
from fqgview.analysis.evidence.vocabulary import centrality
from fqgview.analysis.prose import Prose
from fqgview.analysis.protocols import Scores
from fqgview.analysis.weights import load_model

Features = Mapping[str, Floats]
Condition = tuple[str, Literal["<=", ">="], float]


class Rule(TypedDict):
    """Covers the sentences that meet all of its conditions. `confidence` is its precision in training."""

    conditions: Sequence[Condition]
    confidence: float


class Ripper:
    """Ranks by a few learned rules on the position, length and wording of a sentence."""

    def __init__(self, rules: Sequence[Rule] | None = None) -> None:
        self.rules = load_model("ripper") if rules is None else rules

    def score(self, prose: Prose) -> Scores:
        """The confidence of the surest rule that covers the sentence."""
        features = prose.with_porter_stems.once(rambow_features)
        scores = np.zeros(len(prose))
        for rule in self.rules:
            scores = np.maximum(scores, rule["confidence"] * covers(rule["conditions"], features))
        return Scores(scores.tolist())


def covers(conditions: Sequence[Condition], features: Features) -> Bools:
    covered = np.ones(len(next(iter(features.values()))), bool)
    for name, relation, value in conditions:
        covered &= features[name] <= value if relation == "<=" else features[name] >= value
    return covered


def rambow_features(prose: Prose) -> Features:
    graph = prose.graph
    in_thread, in_message = np.arange(len(prose)), place_in_run(prose.post)
    recipients = [len(post.message.to + post.message.cc) if post.message else 0 for post in graph.posts]
    message_centroids = prose.stem_weights.grouped(prose.post, len(graph.posts)).unit_rows().sparse()
    features = {
        "position in thread": in_thread,
        "relative position in thread": in_thread / len(prose),
        "position in message": in_message,
        "relative position in message": in_message / np.bincount(prose.post)[prose.post],
        "similarity to thread": centrality(prose),
        "similarity to message": weighted_sums(prose.directions.sparse(), message_centroids, prose.post),
        "length": [len(words) for words in prose.words],
        "tf-idf sum": prose.tfidf.sum(axis=1),
        "tf-idf mean": ratio(prose.tfidf.sum(axis=1), prose.counts.sum(axis=1)),
        "question": prose.is_question,
        "message number": prose.post,
        "subject overlap": prose.counts.sign() @ prose.uses([graph.subject]),
        "responses": prose.answers.sum(axis=0)[prose.fragment],
        "recipients": np.array(recipients)[prose.post],
        "follows a quote": follows_quote(prose),
    }
    return {name: np.round(np.asarray(values, float), 4) for name, values in features.items()}
