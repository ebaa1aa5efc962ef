"""Orders sentences by their worth to a reader, so that no point is made twice."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import expit

from fqgview.analysis.arrays import DECIMALS, Floats, Ints, best_first
from fqgview.analysis.discourse.chances import Chances
from fqgview.analysis.discourse.context import ENOUGH_STEMS, dependence
from fqgview.analysis.discourse.positions import is_no_position
from fqgview.analysis.evidence.table import evidence
from fqgview.analysis.linear import LinearModel, Models, sentence_ngrams
from fqgview.analysis.model import patch_posts
from fqgview.analysis.patches.series import TRAILER
from fqgview.analysis.prose import Prose
from fqgview.analysis.repeats import overlap_with_better
from fqgview.analysis.turns import Turns
from fqgview.text.cues import Cue

# A thread of up to SHORT words is summarized as readers would vote; from LONG words on, by its key points.
SHORT, LONG = 800, 1_100
KEY_POINT_SHARE = 0.9
# The chances of being the ask, a position and the outcome add this much to that of being any key point.
ASK_WEIGHT, POSITION_WEIGHT, OUTCOME_WEIGHT = 0.5, 0.4, 3
# Reading a sentence costs its words, and more: from 2 among 100 sentences to 10 among 300, since the
# terse ones of a long debate seldom stand alone. It also costs a share of the words that it needs beside it.
SENTENCE_COST = (100, 300), (2, 10)
CONTEXT_COST = 0.1
# Choosing one by one takes time for each choice. The rest follow by their value at that point.
MOST_CHOSEN = 40
# Factors on the value of a sentence:
TERSE_FACTOR = 0.5  # "No way!" is cheap, but tells nothing.
QUESTION_FACTOR = 0.5  # In a long thread, one in a reply mostly leaves the reader without its answer.
NO_POSITION_FACTOR = 0.5
OTHER_HALF_FACTOR = 1.15  # What it answers, or its answer, has been chosen.
LEANING_FACTOR = 0.6  # For the last word, which the list shows alone: "It is a daemon."
# A reply is about the main matter if it has a statement with this share of the worth of the best one.
LAST_WORD_SHARE = 0.45
MANY_TURNS = 20  # From here on, the last messages are often a tangent.
LEAST_LIKENESS = 0.001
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
        self._prose = prose
        self._ask, self._outcome = np.sqrt(chances.ask), np.sqrt(chances.outcome)

    def against(self, place: int) -> dict[str, Floats]:
        """Each feature, for every sentence paired with the one at that place."""
        prose = self._prose
        cosine = prose.directions.products_with(place)
        same_message = prose.post == prose.post[place]
        return {
            "cosine": cosine,
            "root of the cosine": np.sqrt(cosine),
            "same paragraph": prose.paragraph == prose.paragraph[place],
            "near in one message": same_message / (1 + np.abs(np.arange(len(prose)) - place)),
            "same writer": prose.speaker == prose.speaker[place],
            "both or neither ask a question": prose.is_question == prose.is_question[place],
            "both are the ask": self._ask * self._ask[place],
            "either is the ask": self._ask + self._ask[place],
            "both are the outcome": self._outcome * self._outcome[place],
            "either is the outcome": self._outcome + self._outcome[place],
        }


class Ranker:
    """Weighs the sentences of one conversation."""

    def __init__(self, prose: Prose, models: Models, votes: Mapping[str, float], chances: Chances) -> None:
        self._prose, self._chances, self._same_point = prose, chances, models["same point"]
        features = vote_features(prose, models["key point"])
        voted = np.array(list(votes.values())) @ np.array([features[name] for name in votes])
        voted = np.maximum(LEAST_VOTES, TYPICAL_VOTES + voted - voted.mean())
        roles = (
            ASK_WEIGHT * chances.ask + POSITION_WEIGHT * chances.position + OUTCOME_WEIGHT * chances.outcome
        )
        self._key_point = expit(features["key point"]) + roles
        self._is_no_position = prose.once(is_no_position)
        words = np.array([len(words) for words in prose.words])
        # From 0 in a short thread to 1 in a long one, where a minute's words are few and must not be wasted.
        self._scarcity = float(np.clip(np.log(max(1, words.sum()) / SHORT) / np.log(LONG / SHORT), 0, 1))
        share = KEY_POINT_SHARE * self._scarcity
        cost = words + np.interp(len(prose), *SENTENCE_COST) + CONTEXT_COST * _context_words(prose, words)
        value = voted ** (1 - share) * self._key_point**share / cost**self._scarcity
        value *= np.where(self._is_no_position, NO_POSITION_FACTOR, 1)
        # The row of patches tells of "Reviewed-by" lines.
        value *= np.where([bool(TRAILER.match(text)) for text in prose.texts], 0, 1)
        overlap = overlap_with_better(prose, best_first(value))
        self._value = value * np.minimum(1, (1 - overlap) / (1 - HARMLESS_OVERLAP))

    def last_word(self) -> int | None:
        """The best statement of the last reply that has much to say on the main matter, if any has."""
        prose, turns = self._prose, self._prose.once(Turns)
        is_statement = ~prose.is_question & (prose.stem_count >= ENOUGH_STEMS) & ~self._is_no_position
        is_reply = turns.in_reply & ~np.isin(prose.post, list(patch_posts(prose.series)))
        needs_more = [sentence.index in prose.once(dependence).in_own_post for sentence in prose.sentences]
        leans = prose.cues[Cue.CONNECTIVE] | prose.cues[Cue.REFERENCE] | needs_more
        worth = self._key_point * is_statement * is_reply * np.where(leans, LEANING_FACTOR, 1)
        if not worth.any():
            return None
        if turns.count >= MANY_TURNS:
            worth *= _on_the_matter(prose)[turns.of_sentence]
        last = turns.of_sentence[worth >= LAST_WORD_SHARE * worth.max()].max()
        return int(best_first(worth * (turns.of_sentence == last))[0])

    def ranking(self, first: Sequence[int], then: Sequence[int]) -> Ints:
        """The places of all sentences, the best first. Only a long thread has room for those in `then`."""
        if not self._scarcity:
            return _led_by(list(first), self._value)
        prose, given = self._prose, list(dict.fromkeys([*first, *then]))
        value = self._value * np.where(prose.stem_count < ENOUGH_STEMS, TERSE_FACTOR, 1)
        value *= np.where(prose.is_question & prose.once(Turns).in_reply, QUESTION_FACTOR, 1)
        pairs, other_halves = SamePointEvidence(prose, self._chances), _other_halves(prose)
        other_halves.pop(int(prose.fragment[given[0]]), None)  # Every first reply answers the ask.
        lacks_half, chosen = np.ones(len(prose), bool), list[int]()
        # Take the best sentence, devalue those that make its point, favour its other half, and go on.
        for turn in range(min(MOST_CHOSEN, len(value))):
            chosen.append(given[turn] if turn < len(given) else int(np.round(value, DECIMALS).argmax()))
            value *= (1 - self._same_point.chances(pairs.against(chosen[-1]))) ** self._scarcity
            for fragment in other_halves.pop(int(prose.fragment[chosen[-1]]), ()):
                gains = lacks_half & (prose.fragment == fragment)
                value[gains] *= OTHER_HALF_FACTOR
                lacks_half &= ~gains
            value[chosen] = -1
        return _led_by(chosen, value)


def vote_features(prose: Prose, key_point: LinearModel) -> dict[str, Floats]:
    """What predicts readers' votes, with the log-odds of being a key point."""
    table = prose.once(evidence)
    logits = key_point.logits(table, prose.once(sentence_ngrams))
    return {name: table[name] for name in VOTE_FEATURES} | {"key point": logits}


def _on_the_matter(prose: Prose) -> Floats:
    """For each turn, 1 if it is in the largest branch and shares as much with the opening as most do."""
    turns = prose.once(Turns)
    turn = turns.of_sentence
    likeness = np.bincount(turn, prose.once(evidence)["like the opening"]) / np.sqrt(np.bincount(turn))
    share: Floats = np.minimum(1, (likeness + LEAST_LIKENESS) / (np.median(likeness) + LEAST_LIKENESS))
    if prose.series:  # Each patch has a branch of its own.
        return share
    branch: list[int] = []
    for own, parent in enumerate(turns.parent.tolist()):
        branch.append(own if parent <= turns.opening else branch[parent])
    size = np.bincount(branch)[branch]
    share *= np.sqrt(size / size.max())
    return share


def _context_words(prose: Prose, words: Ints) -> Floats:
    """How many words each sentence brings along, to be understood."""
    found, sentences = prose.once(dependence), prose.graph.sentences
    needed = (found.in_own_post.get(sentence.index, ()) for sentence in prose.sentences)
    own = [sum(sentences[other].text.count(" ") + 1 for other in others) for others in needed]
    brought: Floats = own + found.on_earlier_post * words.mean()
    return brought


def _other_halves(prose: Prose) -> dict[int, list[int]]:
    """For each fragment, those that stand directly under a quote of it, and the one that it stands under."""
    quoted = {edge.source: edge.target for edge in prose.graph.edges if edge.basis == "above"}
    halves = defaultdict(list)
    for answer, original in quoted.items():
        halves[answer].append(original)
        halves[original].append(answer)
    return halves


def _led_by(first: list[int], value: Floats) -> Ints:
    rest = best_first(value)
    return np.concatenate([first, rest[~np.isin(rest, first)]]).astype(np.intp)
