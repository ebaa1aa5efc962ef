"""Threads with reference topics, from BC3 and from the long threads, in one form."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from fqgview.analysis.arrays import Floats, Ints, grouping, ratio, tally
from fqgview.analysis.prose import Prose
from fqgview.evaluate.data import BC3
from fqgview.evaluate.gold import Gold
from fqgview.evaluate.long_threads import LongThread, word_triples
from fqgview.evaluate.topics import metrics
from fqgview.text.words import words
from fqgview.topics.pairs import PairEvidence
from fqgview.topics.units import TopicUnits

# Shorter sentences of the long threads, mostly greetings and names, are not scored.
LEAST_WORDS = 4


@dataclass(frozen=True, eq=False)
class TopicReference:
    """A thread with its reference topics. A unit is a labelled sentence, as the corpus splits them."""

    source: str  # `BC3`, or the mailing list of a long thread.
    prose: Prose
    overlap: Floats  # Sentences of the prose by units: how much they have in common.
    labellings: list[Ints]  # In each, the topic of every unit.
    labels: tuple[str, ...] = ()  # Those of the topics of the first labelling, if they have any.

    @property
    def topic_count(self) -> int:
        """The median over the labellings."""
        return int(np.median([len(set(labelling)) for labelling in self.labellings]))

    @cached_property
    def sentence_topics(self) -> Ints:
        """Labellings by sentences of the prose: the topic, or -1 for a sentence that has none."""
        topics = np.array(self.labellings)[:, self.overlap.argmax(axis=1)]
        return np.where(self.overlap.any(axis=1), topics, -1)

    @cached_property
    def evidence(self) -> PairEvidence:
        """Kept, since cross-validation trains on every thread many times."""
        return PairEvidence(TopicUnits(self.prose))

    @cached_property
    def agreement(self) -> tuple[Floats, Floats]:
        """For two units of `pairwise`: the share of their labelled pairs that agree, and their number."""
        members = grouping(self.evidence.units.of_sentence, len(self.evidence.units))
        counts = [
            members @ (topics[:, None] == np.arange(topics.max() + 1)) for topics in self.sentence_topics
        ]
        labelled = counts[0].sum(axis=1)
        pairs = np.outer(labelled, labelled)
        return ratio(np.mean([own @ own.T for own in counts], axis=0), pairs), pairs

    def unit_topics(self, topics: ArrayLike) -> Ints:
        """The found topic of most of each unit. A unit that the graph lacks is a topic by itself."""
        topic = np.asarray(topics, np.intp)
        shares = grouping(topic, topic.max() + 1) @ self.overlap
        return np.where(shares.any(axis=0), shares.argmax(axis=0), len(shares) + np.arange(shares.shape[1]))

    def label_f1(self, topics: ArrayLike, labels: Sequence[str]) -> float:
        """The mean over the units, of how well the label of its topic matches that of its reference topic."""
        pairs = zip(self.labellings[0], self.unit_topics(topics), strict=True)
        return float(
            np.mean([metrics.label_f1(self.labels[w], labels[g]) for w, g in pairs if g < len(labels)])
        )


def topic_references(threads: Iterable[Gold | LongThread]) -> list[TopicReference]:
    """Those of the threads that have reference topics."""
    found = [
        _from_bc3(own) if isinstance(own, Gold) else _from_long_thread(own)
        for own in threads
        if isinstance(own, Gold) or own.topics
    ]
    return [thread for thread in found if thread.overlap.any(axis=1).sum() > 1]


def _from_bc3(gold: Gold) -> TopicReference:
    return TopicReference(BC3, gold.prose, gold.overlap[:, gold.labelled], gold.labellings)


def _from_long_thread(thread: LongThread) -> TopicReference:
    topic_of = {unit: number for number, topic in enumerate(thread.topics) for unit in topic.sentences}
    units = [unit for unit in sorted(topic_of) if len(words(thread.texts[unit])) >= LEAST_WORDS]
    prose_indices = [sentence.index for sentence in thread.prose.sentences]
    holders = defaultdict(list)
    for sentence in thread.prose.graph.sentences:
        # Code counts with the prose before it, whose topic it takes.
        row = max(0, bisect_right(prose_indices, sentence.index) - 1)
        for triple in word_triples(sentence.text):
            holders[triple].append(row)
    shared = [
        (row, column)
        for column, unit in enumerate(units)
        for triple in word_triples(thread.texts[unit])
        for row in holders[triple]
    ]
    rows, columns = np.array(shared, np.intp).reshape(-1, 2).T
    return TopicReference(
        thread.mailing_list,
        thread.prose,
        tally(rows, columns, (len(thread.prose), len(units))).toarray(),
        [np.array([topic_of[unit] for unit in units], np.intp)],
        tuple(topic.label for topic in thread.topics),
    )
