"""Features from the words that a sentence shares with the rest of its conversation."""

import math
from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike

from fqgview.analysis.arrays import Bools, Floats, ratio
from fqgview.analysis.cells import Cells
from fqgview.analysis.clues import clue_scores, recurrences
from fqgview.analysis.prose import Prose
from fqgview.analysis.turns import Turns
from fqgview.text.cues import Cue

SUBJECT_WORDS = 3
ECHO_WORDS = 4


def clue_features(prose: Prose) -> dict[str, ArrayLike]:
    """The paper's ClueScore, and the share of the sentence's stems that are clue words."""
    score, found = clue_scores(prose), prose.once(recurrences)

    def share(recurring: Floats) -> Floats:
        return _per_stem(prose, prose.stem_uses.by_row(recurring[found.of_use] > 0))

    return {
        "ClueScore": np.log1p(score) / max(1, np.log1p(score.max())),
        "ClueScore rank": np.searchsorted(np.sort(score), score) / len(score),
        "clue words in answers": share(found.in_children),
        "clue words in parents": share(found.in_parents),
    }


def shared_word_features(prose: Prose) -> dict[str, ArrayLike]:
    """How its words are spread over the thread, its subject and the messages that matter most."""
    turns, uses, weights = prose.once(Turns), prose.stem_uses, prose.stem_weights
    turn = turns.of_sentence
    # From 0, for a stem that one message uses, to nearly 1, for one that all do.
    spread = np.log(prose.once(posts_with_stem)) / np.log(turns.count + 1)
    first_user = uses.row[np.unique(uses.column, return_index=True)[1]]
    subject = prose.uses([prose.graph.subject])
    in_subject = uses.by_row(subject[uses.column])
    returns = turns.by_asker[turn] & (turn != turns.opening)
    last_return = returns & (turn == np.flatnonzero(turns.by_asker)[-1])
    reports = (prose.cues[Cue.SUCCESS] | prose.cues[Cue.OUTCOME]) & (turn != turns.opening)
    in_reports = np.isin(prose.paragraph, prose.paragraph[reports])
    new_here = uses.by_row((turn[first_user][uses.column] == turn[uses.row]) * spread[uses.column])

    def likeness(others: Bools) -> Floats:
        """The cosine with those sentences, for sentences outside them."""
        return _cosines(prose, weights.by_column(weights.value * others[weights.row])) * ~others

    return {
        "centroid": centrality(prose),
        "shared words": _per_stem(prose, uses.by_row(spread[uses.column])),
        "brings up shared words": np.log1p(np.bincount(first_user, spread, len(prose))),
        "its message brings up its words": np.log1p(new_here),
        "words of its own": _per_stem(prose, uses.by_row(spread[uses.column] == 0)),
        "subject": np.sqrt(np.minimum(in_subject, SUBJECT_WORDS)),
        "share of the subject": ratio(in_subject, subject.sum()),
        "echo": _echoes(prose),
        "like the opening": likeness(turn == turns.opening),
        "like the asker's replies": likeness(returns),
        "like the asker's last word": likeness(last_return),
        "like the end": likeness(turn >= turns.count - max(1, turns.count // 5)),
        "like the reports of outcomes": likeness(in_reports),
        "like other messages": _like_other_messages(prose),
    }


def centrality(prose: Prose) -> Floats:
    """The cosine of each sentence with the whole conversation."""
    return _cosines(prose, prose.stem_weights.by_column(prose.stem_weights.value))


def posts_with_stem(prose: Prose) -> Floats:
    """For each stem, how many posts use it."""
    return prose.stem_uses.grouped(prose.post, len(prose.graph.posts)).by_column()


def _cosines(prose: Prose, vector: Floats) -> Floats:
    return prose.directions.times(vector) / (math.sqrt(vector @ vector) or 1)


def _like_other_messages(prose: Prose) -> Floats:
    """Its mean cosine with the sentences of other messages, relative to the greatest."""
    unit, shape = prose.directions, (len(prose.graph.posts), len(prose.columns))
    by_post, cell = Cells.summed(prose.post[unit.row], unit.column, unit.value, shape)
    total = unit.by_row(unit.value * (unit.by_column(unit.value)[unit.column] - by_post.value[cell]))
    total = np.maximum(0, np.round(total, 9))
    return ratio(total, total.max())


def _per_stem(prose: Prose, amounts: Floats) -> Floats:
    # One more, so that a share of very few stems stays modest.
    return amounts / (prose.stem_count + 1)


def _echoes(prose: Prose) -> list[float]:
    """The share of each sentence's runs of words that an earlier message already had."""
    first_post: dict[tuple[str, ...], int] = {}
    shares = []
    for words, post in zip(prose.words, prose.post.tolist(), strict=True):
        runs = list(zip(*(words[skip:] for skip in range(ECHO_WORDS)), strict=False))
        own = list(map(first_post.setdefault, runs, repeat(post))).count(post)
        shares.append(1 - own / len(runs) if runs else 0)
    return shares
