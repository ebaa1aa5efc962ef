"""What makes sentences a summary of the whole thread, and what short training threads cannot teach.

Each function gives a change of score, in votes: 0.1 is one reader in ten more who would choose it.
"""

import re

import numpy as np

from fqgview.analysis.arrays import Floats, Ints, best_first, place_in_run, ratio
from fqgview.analysis.prose import Prose
from fqgview.summarize.repeats import overlap_with_better
from fqgview.summarize.traits import reports_outcome

OUTCOME = 0.3
OUTCOME_FADING = 0.7
LONG_THREAD = 15
PER_MISSING_STEM = -0.08
ENOUGH_STEMS = 4
BROKEN_OFF_BY_CODE = -0.15
RESUMED = -0.3
REPEAT = -0.5
HARMLESS_OVERLAP = 0.5
CROWDING = -0.08
FREE_PER_MESSAGE = 3
BEST_OF_TOPIC = 0.1
OPENING = 0.1
WHOLE_SUBJECT = 0.8

_LOWER_CASE_WORD = re.compile(r"[a-z]+,? ")
_FINISHED = re.compile(r"[.?!。？！]\W*$")


def outcome(prose: Prose) -> Floats:
    """Reports of a decision or result, and less so what follows them. Later ones count for more."""
    place = np.arange(len(prose))
    report = np.maximum.accumulate(np.where(reports_outcome(prose), place, -1))
    follows = (report >= 0) & (prose.post[report] == prose.post)
    messages_before = np.unique(prose.post, return_inverse=True)[1]
    # Whoever opened the thread knows how it ended, however short it was.
    span = np.where(prose.speaker == prose.speaker[0], 1, LONG_THREAD)
    lateness = messages_before / np.maximum(messages_before[-1], span)
    change: Floats = OUTCOME * follows * OUTCOME_FADING ** (place - report) * lateness
    return change


def incompleteness(prose: Prose) -> Floats:
    """Sentences that say little when read alone: very short ones, and the halves of interrupted ones."""
    code = {sentence.index for sentence in prose.graph.sentences if sentence.kind == "code"}
    cut = [
        RESUMED * ((sentence.index - 1 in code and text[:1].islower()) or resumes)
        or BROKEN_OFF_BY_CODE * (sentence.index + 1 in code and not _FINISHED.search(text[-8:]))
        for sentence, text, resumes in zip(prose.sentences, prose.texts, _resumptions(prose), strict=True)
    ]
    missing = np.maximum(0, ENOUGH_STEMS - np.diff(prose.counts.indptr))
    change: Floats = PER_MISSING_STEM * missing + np.array(cut)
    return change


def _resumptions(prose: Prose) -> list[bool]:
    """Where a writer uses capitals, a paragraph in lower case goes on after a list or a quote."""
    is_lower = np.array([bool(_LOWER_CASE_WORD.match(text)) for text in prose.texts])
    is_unusual = np.bincount(prose.post, is_lower)[prose.post] * 3 <= np.bincount(prose.post)[prose.post]
    is_later = np.diff(prose.post, prepend=-1) == 0
    opens_paragraph = np.diff(prose.paragraph, prepend=-1) != 0
    resumptions: list[bool] = (is_lower & is_unusual & is_later & opens_paragraph).tolist()
    return resumptions


def repetition(prose: Prose, scores: Floats) -> Floats:
    overlap = overlap_with_better(prose, best_first(scores))
    return REPEAT * np.maximum(0, overlap - HARMLESS_OVERLAP) / (1 - HARMLESS_OVERLAP)


def crowding(prose: Prose, scores: Floats) -> Floats:
    """Keeps one long message from filling the summary."""
    change: Floats = CROWDING * np.log(np.maximum(1, _rank_in_group(scores, prose.post) / FREE_PER_MESSAGE))
    return change


def best_of_topic(topics: Ints, scores: Floats) -> Floats:
    """Lifts the best sentence of each topic: if it is one in five, to about fifth place at least."""
    sizes = np.bincount(topics)[topics]
    earned = -np.sort(-scores)[np.minimum(len(scores) // sizes, len(scores) - 1)]
    return np.where(_rank_in_group(scores, topics) == 1, np.maximum(BEST_OF_TOPIC, earned - scores), 0.0)


def opening(prose: Prose, scores: Floats) -> Floats:
    """Puts the best sentence of the first message first, since the answers make little sense without it."""
    change = np.zeros(len(prose))
    # A quote from nobody that precedes it is pasted text.
    posts = prose.graph.posts
    first = next((post for post in prose.post if posts[post].author or posts[post].message), prose.post[0])
    telling = np.flatnonzero((prose.post == first) & (np.diff(prose.counts.indptr) >= ENOUGH_STEMS))
    if len(telling):
        subject = prose.uses([prose.graph.subject])
        on_subject = ratio(prose.counts[telling].sign() @ subject, subject.sum())
        best = telling[best_first(scores[telling] + WHOLE_SUBJECT * on_subject)[0]]
        change[best] = scores.max() - scores[best] + OPENING
    return change


def _rank_in_group(scores: Floats, group: Ints) -> Ints:
    order = best_first(scores)
    order = order[np.argsort(group[order], kind="stable")]
    rank = np.empty_like(order)
    rank[order] = place_in_run(group[order]) + 1
    return rank
