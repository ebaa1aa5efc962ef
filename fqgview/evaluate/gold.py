"""Relates the corpus's sentences to those of the graph, which splits, folds and merges text its own way."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fqgview.analysis.arrays import Floats, Ints, ratio, tally
from fqgview.analysis.prose import Prose
from fqgview.errors import FqgviewError
from fqgview.evaluate.corpus import Bc3Thread, read_corpus
from fqgview.graph.build import build_graph
from fqgview.text.words import words

# Fewer words than this recur by chance, as "I agree" does.
TELLING_WORDS = 4


@dataclass(frozen=True, slots=True)
class Gold:
    """A thread with its answers. A unit is a sentence of the corpus; its quoted copies count as itself."""

    prose: Prose
    overlap: Floats  # Sentences of the prose by units: the words that they have in common.
    size: Floats  # The words of each unit.
    votes: Floats  # For each unit, the share of the annotators who chose it.
    labelled: Ints  # The units to which every labelling gives a topic.
    labellings: list[Ints]  # In each, the topics of those units.

    @property
    def sentence_votes(self) -> Floats:
        """For each sentence of the prose, the mean votes of its words."""
        return ratio(self.overlap @ self.votes, self.overlap.sum(axis=1))


class _Text:
    """The words of all units, end to end."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.unit: list[int] = []
        self.places: dict[str, list[int]] = defaultdict(list)

    def add(self, run: list[str]) -> int:
        unit = self.unit[-1] + 1 if self.unit else 0
        for word in run:
            self.places[word].append(len(self.words))
            self.words.append(word)
            self.unit.append(unit)
        return unit

    def find(self, run: list[str]) -> list[range]:
        spans = (range(start, start + len(run)) for start in self.places[run[0]])
        return [span for span in spans if self.words[span.start : span.stop] == run]

    def claim(self, run: list[str], claimed: set[int]) -> set[int]:
        """The places of the run, or else of its halves, that no earlier run has claimed."""
        if run and (spans := self.find(run)):
            places = max((set(span) - claimed for span in spans), key=len)
            claimed |= places
            return places
        half = len(run) // 2
        return self.claim(run[:half], claimed) | self.claim(run[half:], claimed) if half > 2 else set()


def read_gold(folder: Path) -> list[Gold]:
    """The threads that have prose, and a summary of it."""
    threads = [gold for gold in map(align, read_corpus(folder)) if gold.sentence_votes.any()]
    if len(threads) < 2:
        raise FqgviewError(f"{folder} has summaries for {len(threads)} of its threads; at least 2 are needed")
    return threads


def align(thread: Bc3Thread) -> Gold:
    text, units = _Text(), {}
    for id, sentence in thread.sentences.items():
        if run := words(sentence):
            earlier = text.find(run) if sentence.startswith(">") or len(run) >= TELLING_WORDS else []
            units[id] = text.unit[earlier[0].start] if earlier else text.add(run)
    size = np.bincount(np.array(text.unit, np.intp)).astype(float)

    prose = Prose(build_graph(thread.messages, thread.name))
    claimed: set[int] = set()
    found = [(row, text.unit[at]) for row, run in enumerate(prose.words) for at in text.claim(run, claimed)]
    overlap = tally([row for row, _ in found], [unit for _, unit in found], (len(prose), len(size))).toarray()

    votes = np.zeros(len(size))
    for chosen in thread.summaries:
        votes[[units[id] for id in chosen & units.keys()]] += 1 / len(thread.summaries)
    ids = [id for id in units if thread.labellings and all(id in one for one in thread.labellings)]
    ids.sort(key=units.__getitem__)
    labellings = [
        np.unique([one[id] for id in ids], return_inverse=True)[1] for one in thread.labellings if ids
    ]
    return Gold(prose, overlap, size, votes, np.array([units[id] for id in ids], np.intp), labellings)
