"""Features from a sentence's place in the conversation: who wrote it, what it answers, what answers it."""

import numpy as np
from numpy.typing import ArrayLike

from fqgview.analysis.arrays import Bools, Floats, Ints, place_in_run, ratio
from fqgview.analysis.prose import Prose
from fqgview.analysis.turns import Turns
from fqgview.graph.model import Quote
from fqgview.text.cues import Cue

# Past these amounts, more makes no difference.
FAR_INTO_MESSAGE = 300
LONG_THREAD = 40
MANY_SENTENCES = 300
TYPICAL_LENGTH = 20
EARLY_IN_MESSAGE = 3


def place_features(prose: Prose) -> dict[str, ArrayLike]:
    """Where the sentence stands in its message, and the message in the thread."""
    turns = prose.once(Turns)
    turn, count = turns.of_sentence, turns.count
    length = np.array([len(words) for words in prose.words])
    start = np.cumsum(length) - length
    words_before = start - start[np.searchsorted(turn, turn)]
    place, size = place_in_run(turn), np.bincount(turn)[turn]
    return {
        "position": np.log1p(np.minimum(words_before, FAR_INTO_MESSAGE) / TYPICAL_LENGTH),
        "opens its message": place == 0,
        "second in its message": place == 1,
        "closes its message": place == size - 1,
        "share into its message": place / size,
        "message length": np.log(np.minimum(size, LONG_THREAD)),
        "opens its fragment": place_in_run(prose.fragment) == 0,
        "opens its paragraph": place_in_run(prose.paragraph) == 0,
        "paragraph length": np.log(np.minimum(np.bincount(prose.paragraph)[prose.paragraph], 10)),
        "opening message": turn == turns.opening,
        "first reply": turn == turns.opening + 1,
        "lateness": turn / max(1, count - 1),
        "last message": (turn == count - 1) & (count > 1),
        "near the end": (turn != turns.opening) / (1 + (count - 1 - turn) / 3),
        "thread length": np.full(len(prose), np.log(min(len(prose), MANY_SENTENCES))),
        "unknown writer": np.array([post.author is None for post in prose.graph.posts])[prose.post],
        "recovered": np.array([post.recovered for post in prose.graph.posts])[prose.post],
    }


def speaker_features(prose: Prose) -> dict[str, ArrayLike]:
    """Who wrote it. The asker is whoever opened the thread."""
    turns = prose.once(Turns)
    numbers = np.arange(turns.count)
    _, first, person, posts = np.unique(
        turns.speaker, return_index=True, return_inverse=True, return_counts=True
    )
    last = np.zeros(len(posts), np.intp)
    np.maximum.at(last, person, numbers)
    returns = turns.by_asker & (numbers != turns.opening)
    by_turn = {
        "asker returns": returns,
        "asker's last word": returns & (numbers == last[person]),
        "writer's first word": ~turns.by_asker & (numbers == first[person]),
        "writer's last word": ~turns.by_asker & (numbers == last[person]),
        "writer's share": ~turns.by_asker * posts[person] / turns.count,
        "after the asker left": numbers > last[person[turns.opening]],
        "follows up on own message": (turns.parent >= 0) & (turns.speaker[turns.parent] == turns.speaker),
    }
    return {name: values[turns.of_sentence] for name, values in by_turn.items()}


def graph_features(prose: Prose) -> dict[str, ArrayLike]:
    """What it answers, how it was received, and whether its branch ends with it."""
    turns, graph = prose.once(Turns), prose.graph
    turn, has_parent = turns.of_sentence, turns.parent >= 0
    quoted = [edge.target for edge in graph.edges if edge.basis != "header" and not edge.weak]
    share_of_message = np.bincount(prose.fragment)[prose.fragment] / np.bincount(turn)[turn]
    answers = np.bincount(np.array(quoted, np.intp), minlength=len(graph.fragments))[prose.fragment]
    replies = np.bincount(turns.parent[has_parent], minlength=turns.count)
    descendants, depth = _descendants_and_depth(turns.parent)
    asks = _in_turn(turns, prose.is_question)
    return {
        "singled out": (answers > 0) * (1 - share_of_message),
        "answers to it": np.log1p(answers),
        "quoted again": _quoted_again(prose),
        "follows a quote": follows_quote(prose),
        "replies to its message": np.log1p(replies)[turn],
        "share of the thread below": (descendants / turns.count)[turn] * (turn != turns.opening),
        "ends a branch": (replies == 0)[turn],
        "ends a long branch": ((replies == 0) * depth / max(1, depth.max()))[turn],
        "answers the opening": (turns.parent == turns.opening)[turn],
        "answers the asker": (has_parent & turns.by_asker[turns.parent] & ~turns.by_asker)[turn],
        "answers a question": (has_parent & asks[turns.parent])[turn],
        "asker replied": turns.any_reply(turns.by_asker)[turn],
    }


class _Signals:
    """For each turn, what its cue phrases signal."""

    def __init__(self, prose: Prose) -> None:
        turns, cues = prose.once(Turns), prose.cues
        numbers = np.arange(turns.count)
        early, is_reply = place_in_run(turns.of_sentence) < EARLY_IN_MESSAGE, numbers != turns.opening
        self.returns = turns.by_asker & is_reply
        self.last_return = self.returns & (numbers == np.flatnonzero(turns.by_asker)[-1])
        self.thanks = _in_turn(turns, cues[Cue.THANKS] & early)
        self.agreement = _in_turn(turns, cues[Cue.AGREEMENT] & early)
        self.success = _in_turn(turns, cues[Cue.SUCCESS] & ~prose.is_question) & is_reply
        self.outcome = _in_turn(turns, cues[Cue.OUTCOME] & ~prose.is_question) & is_reply
        self.failure = _in_turn(turns, cues[Cue.FAILURE])
        self.asks = _in_turn(turns, prose.is_question)
        self.content = self.returns & (self.thanks | self.success) & ~self.failure & ~self.asks


def message_features(prose: Prose) -> dict[str, ArrayLike]:
    """What its own message signals: thanks, success, failure."""
    signals = prose.once(_Signals)
    by_turn = {
        "message thanks": signals.thanks,
        "message reports success": signals.success,
        "message reports an outcome": signals.outcome,
        "message reports failure": signals.failure,
        "message asks": signals.asks,
        "asker reports success": signals.returns & signals.success,
        "asker is content": signals.content,
        "asker is content at last": signals.content & signals.last_return,
    }
    return {name: values[prose.once(Turns).of_sentence] for name, values in by_turn.items()}


def reply_features(prose: Prose) -> dict[str, ArrayLike]:
    """What the replies to its message signal, and above all those of the asker."""
    turns, signals = prose.once(Turns), prose.once(_Signals)
    replies = {
        "asker thanks for it": signals.returns & signals.thanks,
        "asker confirms it": signals.returns & signals.success,
        "asker is content with it": signals.content,
        "asker rejects it": signals.returns & signals.failure,
        "asker asks on": signals.returns & signals.asks,
        "asker's last reply is to it": signals.last_return,
        "thanked": signals.thanks,
        "agreed with": signals.agreement,
        "leads to an outcome": signals.success | signals.outcome,
    }
    return {name: turns.any_reply(marked)[turns.of_sentence] for name, marked in replies.items()}


def follows_quote(prose: Prose) -> Bools:
    """Whether each sentence stands directly below a quote that it answers."""
    replies = [edge.source for edge in prose.graph.edges if edge.basis == "above"]
    follows: Bools = np.isin(prose.fragment, replies) & (place_in_run(prose.fragment) == 0)
    return follows


def _in_turn(turns: Turns, marked: Bools) -> Bools:
    """For each turn, whether any of its sentences is marked."""
    return np.bincount(turns.of_sentence, marked, turns.count) > 0


def _descendants_and_depth(parent: Ints) -> tuple[Floats, Floats]:
    parents = parent.tolist()
    descendants, depth = [0] * len(parents), [0] * len(parents)
    for turn, above in enumerate(parents):
        depth[turn] = depth[above] + 1 if above >= 0 else 0
    for turn, above in reversed(list(enumerate(parents))):
        if above >= 0:
            descendants[above] += descendants[turn] + 1
    return np.array(descendants, float), np.array(depth, float)


def _quoted_again(prose: Prose) -> Floats:
    """How much more often its fragment is quoted than the average sentence of its message."""
    quotes = (block for post in prose.graph.posts for block in post.blocks if isinstance(block, Quote))
    quoted = np.array([fragment for quote in quotes for fragment in quote.fragments], np.intp)
    times = np.log1p(np.bincount(quoted, minlength=len(prose.graph.fragments)))[prose.fragment]
    above: Floats = times - ratio(np.bincount(prose.post, times), np.bincount(prose.post))[prose.post]
    return above
