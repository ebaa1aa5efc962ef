"""Finds what a sentence cannot be understood without, and which sentences say nothing by themselves."""

import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fqgview.analysis.arrays import Bools, Floats, Ints
from fqgview.analysis.prose import Prose
from fqgview.analysis.turns import Turns
from fqgview.graph.model import Graph, Said
from fqgview.text.cues import Cue
from fqgview.text.patterns import BULLET

# A sentence with fewer stems than this says little by itself; one with twice as many can stand alone.
ENOUGH_STEMS = 3
MOST_LIST_ITEMS = 3
LONGEST_LIST = 12  # An item is traced back so far for its lead-in.
LONGEST_CODE = 300  # Characters. A longer block is a log or a diff, which is read in its message.
CONCESSION_REACH = 2  # A "However" so many sentences on still belongs to it.
# What fixed a problem is more often the advice than the diagnosis beside it.
ADVICE_FACTOR = 4

_FINISHED = re.compile(r"[.?!…。？！؟]\W*$|[:;]-?[()]$")
_LOWER_CASE_WORD = re.compile(r"[a-z]+,? ")
_COLONS = (":", "：")


class Dependence(NamedTuple):
    """What the sentences lean on. The arrays have an item for each sentence of the prose."""

    in_own_post: dict[int, tuple[int, ...]]  # By the graph's numbers.
    on_earlier_post: Bools
    confirms: Bools  # It says that something worked, and not what.
    is_torn: Bools  # A list item, a lead-in or the rest of a sentence, whose other half cannot be given.


def dependence(prose: Prose) -> Dependence:
    """Each sentence's need of its neighbours.

    "Here is what I found:" needs what follows, a list item its lead-in, "Otherwise it hangs" what precedes,
    and "I agree" its "However", or else what it answers.
    """
    graph, cues, stems = prose.graph, prose.cues, prose.stem_count
    leans = cues[Cue.REFERENCE] | (stems < ENOUGH_STEMS)
    leans |= (cues[Cue.AGREEMENT] | cues[Cue.CONNECTIVE]) & (stems < 2 * ENOUGH_STEMS - 1)
    confirms = (cues[Cue.SUCCESS] | cues[Cue.CONFIRMATION] | cues[Cue.ACCEPTANCE]) & ~prose.is_question
    confirms &= leans | (stems < 2 * ENOUGH_STEMS)
    can_be_leaned_on = (stems >= ENOUGH_STEMS) & ~cues[Cue.COURTESY]
    passage = prose.once(_passages)
    found = Dependence({}, np.zeros(len(prose), bool), confirms, _resumes(prose))
    for place, sentence in enumerate(prose.sentences):
        index, is_item = sentence.index, bool(BULLET.match(sentence.text))
        before = _lead_in(graph, index) if is_item else _interrupted_start(graph, index)
        after = _continuation(graph, index) or _reservation(prose, place)
        found.is_torn[place] |= (is_item and not before) or (sentence.text.endswith(_COLONS) and not after)
        is_completed = after and not cues[Cue.REFERENCE][place]
        if not (before or is_completed) and (leans[place] or confirms[place]):
            if place and passage[place - 1] == passage[place] and can_be_leaned_on[place - 1]:
                before = tuple(s for s in range(prose.sentences[place - 1].index, index) if _fits(graph, s))
            else:
                found.on_earlier_post[place] = True
        if before or after:
            found.in_own_post[index] = (*before, *after)
    return found


def needed_context(prose: Prose, worth: Floats) -> dict[int, tuple[int, ...]]:
    """By the graph's sentence numbers, the sentences that each dependent one needs.

    "That fixed it" needs the statement of greatest `worth` in the message that it answers.
    """
    found, answered = prose.once(dependence), _Answered(prose, worth)
    context = dict(found.in_own_post)
    for place in np.flatnonzero(found.on_earlier_post).tolist():
        index = prose.sentences[place].index
        if needed := (*answered.by(place, is_fix=found.confirms[place]), *context.get(index, ())):
            context[index] = needed
    return context


class _Answered:
    """Picks the sentence of an earlier message that a reply is about."""

    def __init__(self, prose: Prose, worth: Floats) -> None:
        self._prose, self._turns = prose, prose.once(Turns)
        telling = (prose.stem_count >= ENOUGH_STEMS) & ~prose.cues[Cue.COURTESY]
        statement = telling * worth * np.where(prose.is_question, 0.5, 1)
        advice = statement * np.where(prose.cues[Cue.ADVICE], ADVICE_FACTOR, 1)
        self._fix = _best_of_groups(self._turns.of_sentence, advice)
        # A reply follows on from the end of what it quotes, and first of all from a question there.
        self._last = _best_of_groups(prose.fragment, telling * (np.arange(len(prose)) + 1.0))
        self._inline = {edge.source: edge.target for edge in prose.graph.edges if edge.basis == "above"}

    def by(self, place: int, *, is_fix: bool) -> tuple[int, ...]:
        quoted = self._inline.get(int(self._prose.fragment[place]))
        if quoted is not None and not is_fix:
            found = self._last.get(quoted)
        else:
            found = self._fix.get(int(self._turns.parent[self._turns.of_sentence[place]]))
        return () if found is None else (self._prose.sentences[found].index,)


def _best_of_groups(group: Ints, values: Floats) -> dict[int, int]:
    """For each group, the place of its greatest value, if that is above 0."""
    order = np.argsort(values, kind="stable")
    order = order[values[order] > 0]
    return dict(zip(group[order].tolist(), order.tolist(), strict=True))


def _passages(prose: Prose) -> Ints:
    """Numbers what was written in one go, between quotes. Replies may have cut it into several fragments."""
    is_first = np.ones(len(prose.graph.fragments), bool)
    for post in prose.graph.posts:
        for before, block in pairwise(post.blocks):
            if isinstance(before, Said) and isinstance(block, Said):
                is_first[block.fragment] = False
    numbers: Ints = np.cumsum(is_first)[prose.fragment]
    return numbers


def _resumes(prose: Prose) -> Bools:
    """Whether each sentence goes on, in lower case, after code or a quote. Some never use capitals."""
    is_lower = np.array([bool(_LOWER_CASE_WORD.match(text)) for text in prose.texts], bool)
    resumes: Bools = is_lower & (2 * np.bincount(prose.post, is_lower) < np.bincount(prose.post))[prose.post]
    return resumes


def _reservation(prose: Prose, place: int) -> tuple[int, ...]:
    """After a concession, the sentence that takes it back."""
    if prose.cues[Cue.AGREEMENT][place] and not prose.cues[Cue.CONTRAST][place]:
        passage = prose.once(_passages)
        for later in range(place + 1, min(len(prose), place + 1 + CONCESSION_REACH)):
            if passage[later] == passage[place] and prose.cues[Cue.CONTRAST][later]:
                return (prose.sentences[later].index,)
    return ()


def _lead_in(graph: Graph, item: int) -> tuple[int, ...]:
    """The sentence that announces the list of an item."""
    for index in reversed(_in_same_post(graph, item, range(item - LONGEST_LIST, item))):
        sentence = graph.sentences[index]
        if sentence.kind == "prose" and sentence.text.endswith(_COLONS):
            return (index,)
    return ()


def _continuation(graph: Graph, index: int) -> tuple[int, ...]:
    """The code, list or sentence that a lead-in announces."""
    sentence = graph.sentences[index]
    announces = sentence.text.endswith(_COLONS)
    if not announces and _FINISHED.search(sentence.text[-8:]) and not sentence.text.endswith(("...", "…")):
        return ()
    following = _in_same_post(graph, index, range(index + 1, index + 1 + MOST_LIST_ITEMS))
    if not following or not _fits(graph, index + 1):
        return ()
    texts = [graph.sentences[other].text for other in following]
    if graph.sentences[index + 1].kind == "code":
        return following[: 2 if len(texts) > 1 and _interrupted_start(graph, index + 2) else 1]
    if announces:
        items = next((n for n, text in enumerate(texts) if not BULLET.match(text)), len(texts))
        return following[: max(1, items)]
    return following[:1] if _LOWER_CASE_WORD.match(texts[0]) and not sentence.text[0].islower() else ()


def _interrupted_start(graph: Graph, index: int) -> tuple[int, ...]:
    """For the second half of a sentence that code interrupts, the first half and the code."""
    if not index or graph.sentences[index - 1].kind != "code":
        return ()
    before = _in_same_post(graph, index, range(index - 2, index))
    is_second_half = _LOWER_CASE_WORD.match(graph.sentences[index].text)
    return tuple(other for other in before if _fits(graph, other)) if is_second_half else ()


def _fits(graph: Graph, index: int) -> bool:
    sentence = graph.sentences[index]
    return sentence.kind == "prose" or len(sentence.text) <= LONGEST_CODE


def _in_same_post(graph: Graph, index: int, others: range) -> tuple[int, ...]:
    post = graph.post_of(graph.sentences[index])
    known = (other for other in others if 0 <= other < len(graph.sentences))
    return tuple(other for other in known if graph.post_of(graph.sentences[other]) is post)
