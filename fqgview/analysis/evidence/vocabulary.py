"""Features from the words that a sentence shares with the rest of its conversation."""

from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike

from fqgview.analysis.arrays import Bools, Floats, Sparse, ratio, unit_rows, weighted_sums
from fqgview.analysis.clues import clue_scores, recurrences
from fqgview.analysis.prose import Prose
from fqgview.analysis.turns import Turns
from fqgview.text.cues import Cue

SUBJECT_WORDS = 3
ECHO_WORDS = 4


def clue_features(prose: Prose) -> dict[str, ArrayLike]:
    """The paper's ClueScore, and the share of the sentence's stems that are clue words."""
    stems, score = prose.counts.sign(), clue_scores(prose)

    def share(neighbours: Sparse) -> Floats:
        return _per_stem(prose, weighted_sums(stems, recurrences(prose, neighbours).sign(), prose.fragment))

    return {
        "ClueScore": np.log1p(score) / max(1, np.log1p(score.max())),
        "ClueScore rank": np.searchsorted(np.sort(score), score) / len(score),
        "clue words in answers": share(prose.answers.T),
        "clue words in parents": share(prose.answers),
    }


def shared_word_features(prose: Prose) -> dict[str, ArrayLike]:
    """How its words are spread over the thread, its subject and the messages that matter most."""
    turns, stems = prose.once(Turns), prose.counts.sign()
    turn = turns.of_sentence
    in_posts = (prose.by_post @ stems).sign()
    # From 0, for a stem that one message uses, to nearly 1, for one that all do.
    spread = np.log(in_posts.sum(axis=0)) / np.log(turns.count + 1)
    uses = stems.tocoo()
    first_user = uses.row[np.unique(uses.col, return_index=True)[1]]
    first_turn = turn[first_user]
    subject = prose.uses([prose.graph.subject])
    returns = turns.by_asker[turn] & (turn != turns.opening)
    last_return = returns & (turn == np.flatnonzero(turns.by_asker)[-1])
    reports = (prose.cues[Cue.SUCCESS] | prose.cues[Cue.OUTCOME]) & (turn != turns.opening)
    in_reports = np.isin(prose.paragraph, prose.paragraph[reports])
    new_here = np.bincount(uses.row, (first_turn[uses.col] == turn[uses.row]) * spread[uses.col], len(prose))
    unit = unit_rows(prose.tfidf)

    def likeness(others: Bools) -> Floats:
        """The cosine with those sentences, for sentences outside them."""
        whole = others @ prose.tfidf
        return ratio(unit @ whole, np.linalg.norm(whole)) * ~others

    return {
        "centroid": centrality(prose),
        "shared words": _per_stem(prose, stems @ spread),
        "brings up shared words": np.log1p(np.bincount(first_user, spread, len(prose))),
        "its message brings up its words": np.log1p(new_here),
        "words of its own": _per_stem(prose, stems @ (spread == 0)),
        "subject": np.sqrt(np.minimum(stems @ subject, SUBJECT_WORDS)),
        "share of the subject": ratio(stems @ subject, subject.sum()),
        "echo": _echoes(prose),
        "like the opening": likeness(turn == turns.opening),
        "like the asker's replies": likeness(returns),
        "like the asker's last word": likeness(last_return),
        "like the end": likeness(turn >= turns.count - max(1, turns.count // 5)),
        "like the reports of outcomes": likeness(in_reports),
        "like other messages": _like_other_messages(prose, unit),
    }


def centrality(prose: Prose) -> Floats:
    """The cosine of each sentence with the whole conversation."""
    whole = prose.tfidf.sum(axis=0)
    return ratio(unit_rows(prose.tfidf) @ whole, np.linalg.norm(whole))


def _like_other_messages(prose: Prose, unit: Sparse) -> Floats:
    """Its mean cosine with the sentences of other messages, relative to the greatest."""
    total = unit @ unit.sum(axis=0) - weighted_sums(unit, prose.by_post @ unit, prose.post)
    total = np.maximum(0, np.round(total, 9))
    return ratio(total, total.max())


def _per_stem(prose: Prose, amounts: Floats) -> Floats:
    # One more, so that a share of very few stems stays modest.
    return ratio(amounts, np.diff(prose.counts.indptr) + 1)


def _echoes(prose: Prose) -> list[float]:
    """The share of each sentence's runs of words that an earlier message already had."""
    first_post: dict[tuple[str, ...], int] = {}
    shares = []
    for words, post in zip(prose.words, prose.post.tolist(), strict=True):
        runs = list(zip(*(words[skip:] for skip in range(ECHO_WORDS)), strict=False))
        own = list(map(first_post.setdefault, runs, repeat(post))).count(post)
        shares.append(1 - own / len(runs) if runs else 0)
    return shares
