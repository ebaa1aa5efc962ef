"""The evidence on whether a word belongs in the label of a topic."""

from dataclasses import dataclass

import numpy as np

from fqgview.analysis.arrays import Floats, Ints, place_in_run, ratio
from fqgview.analysis.evidence.vocabulary import posts_with_stem
from fqgview.analysis.linear import Features
from fqgview.analysis.prose import Prose
from fqgview.analysis.subjects import bare_subjects, own_subjects
from fqgview.text.word_classes import WordClass, stems_of_class

# Logs and code that pass for prose have a smaller share of stop words.
LEAST_STOP_WORDS = 0.3
# A sentence counts as having at least so many stems.
SHORT_SENTENCE = 3
_CLASSES = (WordClass.VAGUE, WordClass.GENERIC, WordClass.VERB, WordClass.MODIFIER)


@dataclass(frozen=True, slots=True)
class KeywordEvidence:
    """One item for each stem of each topic, in order of topic."""

    topic: Ints
    column: Ints  # Of the stem, in `Prose.columns`.
    share: Floats  # Of the sentences that use the stem, those in this topic.
    features: Features
    of_use: Ints  # For each cell of `Prose.stem_uses`, its item.


def keyword_evidence(prose: Prose, topics: Ints) -> KeywordEvidence:
    """`topics` has the topic of each sentence, numbered from 0."""
    uses = prose.stem_uses
    width = len(prose.columns)
    cells, first_use, cell = np.unique(topics[uses.row] * width + uses.column, True, True)
    topic, column = np.divmod(cells, max(1, width))
    sentences, sizes = np.bincount(cell), np.bincount(topics)
    posts = np.bincount(np.unique(prose.post[uses.row] * len(cells) + cell) % max(1, len(cells)))
    most = np.zeros(len(sizes))
    np.maximum.at(most, topic, sentences)
    before = _places_in_topic(topics)[uses.row[first_use]]
    in_subject = prose.uses(prose.once(bare_subjects)[:1])[column]
    by_chance = np.bincount(uses.column)[column] * sizes[topic] / len(topics)
    in_first_post = np.bincount(uses.column, prose.post[uses.row] == prose.post[0]) > 0
    lengths = np.maximum(np.bincount(uses.row)[uses.row], SHORT_SENTENCE)
    stems = list(prose.columns)
    features = {
        "sentences": np.log(sentences),
        "sentences beside the commonest": sentences / most[topic],
        "share of its sentences": np.log(np.bincount(cell, 1 / lengths)),
        "sentences of other topics": np.log1p(np.bincount(uses.column)[column] - sentences),
        "messages": np.log(posts),
        "messages of the thread": np.log(prose.once(posts_with_stem))[column],
        "beyond chance": np.log((sentences + 0.5) / (by_chance + 0.5)),
        "share before first use": before / sizes[topic],
        "sentences before first use": np.log1p(before),
        "in running text": np.bincount(cell, prose.once(is_running_text)[uses.row]) / sentences,
        "in the subject": in_subject,
        "in its own subject": np.array([prose.uses([own]) for own in own_subjects(prose, topics)])[
            topic, column
        ],
        "in the first message": in_first_post[column] * (topic != topics[0]),
        "first topic": (topic == topics[0]).astype(float),
        "size of the topic": np.log(sizes)[topic],
        "name": prose.uses(prose.names)[column],
        "number": np.array([stem[0].isdigit() for stem in stems], float)[column],
        "letters": np.log([len(stem) for stem in stems])[column],
    }
    for word_class in _CLASSES:
        known = stems_of_class(word_class, prose.graph.language)
        features[word_class.value] = np.array([stem in known for stem in stems], float)[column]
    return KeywordEvidence(topic, column, sentences / np.bincount(uses.column)[column], features, cell)


def is_running_text(prose: Prose) -> Floats:
    """For each sentence, 1 if it has the stop words that a written sentence has."""
    content = ratio([len(terms) for terms in prose.terms], [len(words) for words in prose.words])
    return (content < 1 - LEAST_STOP_WORDS).astype(float)


def _places_in_topic(topics: Ints) -> Ints:
    order = np.argsort(topics, kind="stable")
    return place_in_run(topics[order])[np.argsort(order)]
