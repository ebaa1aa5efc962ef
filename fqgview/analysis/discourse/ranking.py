"""Orders sentences by their worth to a reader, so that no point is made twice."""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit

from fqgview.analysis.arrays import DECIMALS, Floats, Ints, best_first
from fqgview.analysis.discourse.chances import Chances, likeliest_ask
from fqgview.analysis.discourse.context import ENOUGH_STEMS
from fqgview.analysis.evidence.table import evidence
from fqgview.analysis.linear import LinearModel, Models, sentence_ngrams
from fqgview.analysis.prose import Prose
from fqgview.analysis.repeats import overlap_with_better
from fqgview.analysis.turns import Turns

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


class SamePointEvidence:
    """Compares one sentence at a time with all the others."""

    def __init__(self, prose: Prose, chances: Chances) -> None:
        turns = prose.once(Turns)
        self._prose = prose
        self._turn, self._parent = turns.of_sentence, turns.parent[turns.of_sentence]
        self._ask, self._outcome = np.sqrt(chances.ask), np.sqrt(chances.outcome)

    def against(self, place: int) -> dict[str, Floats]:
        """Each feature, for every sentence paired with the one at that place."""
        prose, turn, parent = self._prose, self._turn, self._parent
        cosine = prose.directions.products_with(place)
        same_message = turn == turn[place]
        return {
            "cosine": cosine,
            "root of the cosine": np.sqrt(cosine),
            "same paragraph": prose.paragraph == prose.paragraph[place],
            "near in one message": same_message / (1 + np.abs(np.arange(len(prose)) - place)),
            "same writer": prose.speaker == prose.speaker[place],
            "one answers the other": (parent == turn[place]) | (turn == parent[place]),
            "both or neither ask a question": prose.is_question == prose.is_question[place],
            "both are the ask": self._ask * self._ask[place],
            "either is the ask": self._ask + self._ask[place],
            "both are the outcome": self._outcome * self._outcome[place],
            "either is the outcome": self._outcome + self._outcome[place],
        }


def rank(prose: Prose, models: Models, vote_weights: Mapping[str, float], chances: Chances) -> Ints:
    """The places of all sentences, the most worth reading first."""
    features = vote_features(prose, models["key point"])
    votes = np.array(list(vote_weights.values())) @ np.array([features[name] for name in vote_weights])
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
    return _without_repeats(first, value, SamePointEvidence(prose, chances), models["same point"], scarcity)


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
