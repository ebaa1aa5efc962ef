"""The evidence on whether a conversation was settled. Each feature has one value."""

import numpy as np

from fqgview.analysis.arrays import Bools, Floats
from fqgview.analysis.evidence.table import evidence
from fqgview.analysis.linear import NGrams, sentence_ngrams
from fqgview.analysis.prose import Prose
from fqgview.analysis.turns import Turns
from fqgview.text.cues import Cue

LONG_THREAD = 40  # More turns than this make no difference.

_TELLING_CUES = (
    Cue.THANKS, Cue.SUCCESS, Cue.OUTCOME, Cue.AGREEMENT, Cue.COMMITMENT, Cue.EXPLANATION,
    Cue.FAILURE, Cue.PROBLEM, Cue.HEDGE, Cue.DISAGREEMENT, Cue.PROPOSAL, Cue.ADVICE,
)  # fmt: skip


def status_features(prose: Prose, outcome: Floats, request: Floats) -> dict[str, list[float]]:
    """From the likeliest outcomes, the asker's last word and the end of the thread."""
    table, turns = prose.once(evidence), prose.once(Turns)
    turn = turns.of_sentence
    askers_last = _askers_last_word(prose)
    others_last = turn == np.flatnonzero(~turns.by_asker).max(initial=-1)
    end = (turn >= turns.count - max(2, turns.count // 4)) & (turn != turns.opening)
    best = np.sort(outcome)[::-1]
    features = {
        "best outcome": np.log(best[0]),
        "three best outcomes": np.log(best[:3].mean()),
        "messages": np.log(min(turns.count, LONG_THREAD)),
        "people": np.log(min(len(np.unique(turns.speaker)), LONG_THREAD)),
        "sentences in a message": np.log(len(prose) / turns.count),
        "asker returns": askers_last.any(),
        "asker has the last word": turns.by_asker[-1],
        "asker's share": turns.by_asker.mean(),
        "length of the asker's last word": np.log1p(askers_last.sum()),
        "share after the asker left": table["after the asker left"].mean(),
        "last message requests": request[turn == turns.count - 1].max(),
    }
    for name in "asker is content", "asker is content at last", "asker reports success":
        features[name] = table[name].max()
    for name, part in ("asker's last word", askers_last), ("last word of another", others_last):
        features[f"{name} requests"] = request[part].max(initial=0)
        features[f"{name} has an outcome"] = np.sqrt(outcome[part].max(initial=0))
    for name, part in ("asker's last word", askers_last), ("the end", end):
        features |= {
            f"{name}: {cue}": prose.cues[cue][part].sum() / (part.sum() + 2) for cue in _TELLING_CUES
        }
    return {name: [float(value)] for name, value in features.items()}


def status_wording(prose: Prose) -> NGrams:
    """One text: the n-grams of all replies and, marked with "@", those of the asker's last word."""
    turns, wording = prose.once(Turns), prose.once(sentence_ngrams)
    cells, names = wording.matrix, list(wording.columns)
    replies, askers = (
        np.flatnonzero(cells.by_column(sentences[cells.row])).tolist()
        for sentences in (turns.of_sentence != turns.opening, _askers_last_word(prose))
    )
    parts = NGrams.of([map(names.__getitem__, replies), (f"@{names[column]}" for column in askers)])
    return NGrams(parts.columns, parts.matrix.grouped(np.zeros(2, np.intp), 1))


def _askers_last_word(prose: Prose) -> Bools:
    return prose.once(evidence)["asker's last word"] > 0
