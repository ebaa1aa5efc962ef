"""Groups sentences into the units that `pairwise` gives a topic as wholes."""

from functools import cached_property

import numpy as np

from fqgview.analysis.arrays import Floats, Ints
from fqgview.analysis.prose import Prose

# The work on pairs grows with the cube of the number of units.
MOST_UNITS = 240
# A thread with more fragments is divided by whole messages, which keeps its topics in large regions.
MOST_FRAGMENTS = 120
# Below this many sentences a thread is divided by paragraphs, since few of its messages were cut by quotes.
SHORT_THREAD = 60
# A sentence of fewer words, such as a greeting or a name, adds little to the size of its unit.
FULL_SENTENCE_WORDS = 4
SHORT_SENTENCE_SIZE = 0.2


class TopicUnits:
    """The units of a conversation: as a rule its fragments, so that no topic changes inside one.

    Every array has one item for each unit, unless it says otherwise.
    """

    def __init__(self, prose: Prose, at_least: int = 1) -> None:
        self.prose = prose
        self.is_short = len(prose) < SHORT_THREAD
        self.of_sentence = _units(prose, self.is_short, at_least)  # For each sentence, its unit.
        self.first: Ints = np.unique(self.of_sentence, return_index=True)[1]  # Its first sentence.
        self.post = prose.post[self.first]
        sizes = [1 if len(own) >= FULL_SENTENCE_WORDS else SHORT_SENTENCE_SIZE for own in prose.words]
        self.size: Floats = np.bincount(self.of_sentence, sizes).astype(float)

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def place(self) -> Floats:
        """Where its middle stands in the thread, from 0 to 1."""
        middle: Floats = (np.cumsum(self.size) - self.size / 2) / self.size.sum()
        return middle


def _units(prose: Prose, is_short: bool, at_least: int) -> Ints:
    """The usual units for the size of the thread; finer ones if they are too few, and runs if too many."""
    levels = [prose.post, prose.fragment, prose.paragraph, np.arange(len(prose))]
    usual = 2 if is_short else 1 if len(np.unique(prose.fragment)) <= MOST_FRAGMENTS else 0
    level = next((level for level in levels[usual:] if len(np.unique(level)) >= at_least), levels[-1])
    if len(np.unique(level)) > MOST_UNITS:
        level = _runs_in_reply_order(prose, level)
    _, first, units = np.unique(level, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[units]


def _runs_in_reply_order(prose: Prose, parts: Ints) -> Ints:
    """For each sentence, one of MOST_UNITS runs, each with about as many of the parts."""
    _, first, part = np.unique(parts, return_index=True, return_inverse=True)
    place = np.argsort(np.argsort(np.argsort(prose.graph.reply_order)[prose.post[first]], kind="stable"))
    return place[part] * MOST_UNITS // len(first)
