"""Finds what a sentence cannot be understood without."""

import re

import numpy as np

from fqgview.analysis.arrays import Bools, Floats, Ints
from fqgview.analysis.prose import Prose
from fqgview.analysis.turns import Turns
from fqgview.graph.model import Graph
from fqgview.text.cues import Cue

# A sentence with fewer stems than this says little by itself; one with twice as many can stand alone.
ENOUGH_STEMS = 3
MOST_LIST_ITEMS = 3
# What fixed a problem is more often the advice than the diagnosis beside it.
ADVICE_FACTOR = 2

_FINISHED = re.compile(r"[.?!…。？！؟]\W*$|[:;]-?[()]$")
_LIST_ITEM = re.compile(r"[-*•]\s|\(?\w[.)]\s")
# In brackets, or a list item that finishes the sentence above the list.
_ASIDE_OR_CLAUSE = re.compile(rf"[(\[]|(?:{_LIST_ITEM.pattern})\s*[a-z]")
_LOWER_CASE_WORD = re.compile(r"[a-z]+,? ")


def stands_alone(prose: Prose) -> Bools:
    """Whether each sentence is whole, says something, and does not open by pointing back."""
    is_lower = np.array([bool(_LOWER_CASE_WORD.match(text)) for text in prose.texts])
    # Some people write without capitals. With the others, lower case goes on after code or a quote.
    is_unusual = 2 * np.bincount(prose.post, is_lower)[prose.post] <= np.bincount(prose.post)[prose.post]
    is_part = np.array([bool(_ASIDE_OR_CLAUSE.match(text)) for text in prose.texts])
    is_telling = prose.stem_count > ENOUGH_STEMS
    alone: Bools = is_telling & ~(prose.cues[Cue.REFERENCE] | is_lower & is_unusual | is_part)
    return alone


def needed_context(prose: Prose, outcome: Floats) -> dict[int, tuple[int, ...]]:
    """By the graph's sentence numbers, the sentences that each dependent one needs.

    "Here is what I found:" needs what follows, "Otherwise it hangs" what precedes, "I agree" what it answers,
    and "That fixed it" the likeliest fix in the message that it answers.
    """
    graph, cues = prose.graph, prose.cues
    stems = prose.stem_count
    leans = cues[Cue.REFERENCE] | (stems < ENOUGH_STEMS)
    leans |= (cues[Cue.AGREEMENT] | cues[Cue.CONNECTIVE]) & (stems < 2 * ENOUGH_STEMS - 1)
    confirms = cues[Cue.SUCCESS] & (leans | (stems < 2 * ENOUGH_STEMS))
    answered = _Answered(prose, outcome)
    found = {}
    for place, sentence in enumerate(prose.sentences):
        before, after = _interrupted_start(graph, sentence.index), _continuation(graph, sentence.index)
        is_completed = after and not cues[Cue.REFERENCE][place]
        if not (before or is_completed) and (leans[place] or confirms[place]):
            previous = place - 1
            goes_on = place > 0 and prose.fragment[previous] == sentence.fragment
            if goes_on and stems[previous] >= ENOUGH_STEMS and not cues[Cue.COURTESY][previous]:
                before = tuple(range(prose.sentences[previous].index, sentence.index))
            else:
                before = answered.by(place, is_fix=confirms[place])
        if needed := (*before, *after):
            found[sentence.index] = needed
    return found


class _Answered:
    """Picks the sentence of an earlier message that a reply is about."""

    def __init__(self, prose: Prose, outcome: Floats) -> None:
        self._prose, self._turns = prose, prose.once(Turns)
        telling = (prose.stem_count >= ENOUGH_STEMS) & ~prose.cues[Cue.COURTESY]
        statement = telling * outcome * np.where(prose.is_question, 0.5, 1)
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


def _continuation(graph: Graph, index: int) -> tuple[int, ...]:
    """The code, list or sentence that a lead-in announces."""
    sentence = graph.sentences[index]
    announces = sentence.text.endswith((":", "："))
    if not announces and _FINISHED.search(sentence.text[-8:]) and not sentence.text.endswith(("...", "…")):
        return ()
    following = _in_same_post(graph, index, range(index + 1, index + 1 + MOST_LIST_ITEMS))
    if not following:
        return ()
    texts = [graph.sentences[other].text for other in following]
    if graph.sentences[index + 1].kind == "code":
        return following[: 2 if len(texts) > 1 and _interrupted_start(graph, index + 2) else 1]
    if announces:
        items = next((n for n, text in enumerate(texts) if not _LIST_ITEM.match(text)), len(texts))
        return following[: max(1, items)]
    return following[:1] if _LOWER_CASE_WORD.match(texts[0]) and not sentence.text[0].islower() else ()


def _interrupted_start(graph: Graph, index: int) -> tuple[int, ...]:
    """For the second half of a sentence that code interrupts, the first half and the code."""
    before = _in_same_post(graph, index, range(index - 2, index))
    if not before or graph.sentences[index - 1].kind != "code":
        return ()
    return before if _LOWER_CASE_WORD.match(graph.sentences[index].text) else ()


def _in_same_post(graph: Graph, index: int, others: range) -> tuple[int, ...]:
    post = graph.post_of(graph.sentences[index])
    known = (other for other in others if 0 <= other < len(graph.sentences))
    return tuple(other for other in known if graph.post_of(graph.sentences[other]) is post)
