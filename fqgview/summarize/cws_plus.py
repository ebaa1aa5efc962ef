"""The default summarizer: clue words and the rest of the graph's evidence, in learned models."""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit

from fqgview.analysis.arrays import DECIMALS, Floats, Ints, best_first
from fqgview.analysis.discourse.chances import (
    Chances,
    likeliest_ask,
    predict,
    shipped_chances,
    written_by_people,
)
from fqgview.analysis.discourse.context import ENOUGH_STEMS
from fqgview.analysis.evidence.table import evidence
from fqgview.analysis.linear import LinearModel, sentence_ngrams
from fqgview.analysis.prose import Prose
from fqgview.analysis.protocols import Scores
from fqgview.analysis.weights import Models, linear_models, load_model
from fqgview.summarize.reasons import reasons
from fqgview.summarize.redundancy import SamePointEvidence
from fqgview.summarize.repeats import overlap_with_better

# A thread of up to SHORT words is summarized as readers would vote; from LONG words on, by its key points.
SHORT, LONG = 800, 1_100
KEY_POINT_SHARE = 0.9
# The chances of being a position and the outcome add this much to that of being any key point.
ROLE_WEIGHT = 0.4
# Reading a sentence costs its words and this many more.
SENTENCE_COST = 4
# Choosing one by one takes time for each choice. The rest follow by their value at that point.
MOST_CHOSEN = 40
TERSE_SHARE = 0.5  # Of its value, for a sentence such as "No way!", which is cheap but tells nothing.
HARMLESS_OVERLAP = 0.6
TYPICAL_VOTES = 0.3
LEAST_VOTES = 0.01

# What the model of readers' votes weighs. It has few threads to learn from, and so gets few features.
VOTE_FEATURES = (
    "ClueScore", "clue words in answers", "clue words in parents", "singled out", "centroid", "shared words",
    "brings up shared words", "subject", "echo", "position", "length", "running text", "cue: proposal",
    "cue: courtesy", "cue: narrative", "reports an outcome", "introduces something", "aside", "exclaims",
    "contact details",
)  # fmt: skip


class CwsPlus:
    """Clue words, replies, thanks and more, weighed as learned from labelled threads. Avoids repeats."""

    def __init__(self, models: Models | None = None, votes: Mapping[str, float] | None = None) -> None:
        """`models` stands in for both discourse.json and key-points.json, and `votes` for cws-plus.json."""
        self._models = models
        self._votes = votes or load_model("cws-plus")

    def score(self, prose: Prose) -> Scores:
        written = prose.once(written_by_people)
        models = self._models or linear_models("key-points", prose.graph.language)
        chances = predict(written, self._models) if self._models else written.once(shipped_chances)
        order = self._ranking(written, models, chances)
        places = np.searchsorted([s.index for s in prose.sentences], [s.index for s in written.sentences])
        scores = np.zeros(len(prose))  # Automatic replies keep their 0.
        scores[places[order]] = np.arange(len(order), 0, -1)
        why = dict(zip(places.tolist(), reasons(written, models["key point"], chances), strict=True))
        return Scores(scores.tolist(), [why.get(place, []) for place in range(len(prose))])

    def _ranking(self, prose: Prose, models: Models, chances: Chances) -> Ints:
        features = vote_features(prose, models["key point"])
        votes = np.array(list(self._votes.values())) @ np.array([features[name] for name in self._votes])
        votes -= votes.mean()
        key_point = expit(features["key point"]) + ROLE_WEIGHT * (chances.position + chances.outcome)
        words = np.array([len(words) for words in prose.words])
        # From 0 in a short thread to 1 in a long one, where a minute's words are few and must not be wasted.
        scarcity = float(np.clip(np.log(max(1, words.sum()) / SHORT) / np.log(LONG / SHORT), 0, 1))
        share = KEY_POINT_SHARE * scarcity
        value = np.maximum(LEAST_VOTES, TYPICAL_VOTES + votes) ** (1 - share) * key_point**share
        value /= (words + SENTENCE_COST) ** scarcity
        overlap = overlap_with_better(prose, best_first(value))
        value *= np.minimum(1, (1 - overlap) / (1 - HARMLESS_OVERLAP))
        first = [likeliest_ask(prose, chances)]
        if not scarcity:
            return _led_by(first, value)
        first.append(int(best_first(chances.outcome)[0]))
        value *= np.where(prose.stem_count < ENOUGH_STEMS, TERSE_SHARE, 1)
        return _without_repeats(
            first, value, SamePointEvidence(prose, chances), models["same point"], scarcity
        )


def vote_features(prose: Prose, key_point: LinearModel) -> dict[str, Floats]:
    """What predicts readers' votes, with the log-odds of being a key point."""
    table = prose.once(evidence)
    logits = key_point.logits(table, prose.once(sentence_ngrams))
    return {name: table[name] for name in VOTE_FEATURES} | {"key point": logits}


def _without_repeats(
    first: list[int], value: Floats, pairs: SamePointEvidence, same_point: LinearModel, strength: float
) -> Ints:
    """Take the best sentence, devalue the others by the chance that they make its point, and go on."""
    given, chosen, value = list(dict.fromkeys(first)), list[int](), value.copy()
    for turn in range(min(MOST_CHOSEN, len(value))):
        chosen.append(given[turn] if turn < len(given) else int(np.round(value, DECIMALS).argmax()))
        value *= (1 - same_point.chances(pairs.against(chosen[-1]))) ** strength
        value[chosen] = -1
    return _led_by(chosen, value)


def _led_by(first: list[int], value: Floats) -> Ints:
    rest = best_first(value)
    return np.concatenate([first, rest[~np.isin(rest, first)]]).astype(np.intp)
