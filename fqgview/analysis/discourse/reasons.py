"""Says, for the reader, why `cws-plus` ranks a sentence well."""

import numpy as np

from fqgview.analysis.discourse.chances import Chances
from fqgview.analysis.evidence.table import evidence
from fqgview.analysis.linear import LinearModel
from fqgview.analysis.prose import Prose

LEAST_LIFT = 0.15  # In log-odds.
MOST_REASONS = 3
# An ask or outcome is named as the reason for a sentence with this share of the best one's chance.
NEAR_THE_BEST = 0.7
LEAST_CHANCE = 0.1

_ASK, _OUTCOME = "says what the thread is about", "reads like an answer or a result"
_FEATURES = {
    "is taken up in replies": ("ClueScore", "ClueScore rank", "clue words in answers"),
    "was singled out for a reply": ("singled out", "answers to it", "quoted again"),
    "got the asker's thanks": ("asker thanks for it",),
    "is confirmed by the asker": ("asker confirms it",),
    "uses words that many messages share": ("shared words",),
    "raises something that others return to": ("brings up shared words", "its message brings up its words"),
    "mentions the subject": ("subject", "share of the subject"),
    "gives advice": ("cue: advice",),
    "gives a reason": ("cue: explanation",),
    "makes a proposal or request": ("cue: proposal",),
}
_NAMES = [name for names in _FEATURES.values() for name in names]


def reasons(prose: Prose, key_point: LinearModel, chances: Chances) -> list[list[str]]:
    """For each sentence, the features that it has and that lift it most above the others."""
    table = prose.once(evidence)
    values = np.array([table[name] for name in _NAMES])
    above_mean = dict(zip(_NAMES, values - values.mean(axis=1, keepdims=True), strict=True))
    lifts = {
        phrase: sum(key_point.features.get(name, 0) * above_mean[name] for name in names)
        * (above_mean[names[0]] > 0)
        for phrase, names in _FEATURES.items()
    }
    for phrase, chance in (_ASK, chances.ask), (_OUTCOME, chances.outcome):
        is_likely = chance >= max(NEAR_THE_BEST * chance.max(), LEAST_CHANCE)
        lifts[phrase] = np.where(is_likely, np.inf, 0)
    phrases, lift = list(lifts), np.column_stack(list(lifts.values()))
    most = np.argsort(-lift, axis=1, kind="stable")[:, :MOST_REASONS]
    most[np.take_along_axis(lift, most, axis=1) < LEAST_LIFT] = -1
    return [[phrases[part] for part in row if part >= 0] for row in most.tolist()]
