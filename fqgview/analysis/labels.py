"""Names each topic with the phrase, or the two phrases, that best hold its key words."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from heapq import nlargest
from itertools import combinations, islice

import numpy as np

from fqgview.analysis.arrays import best_first
from fqgview.analysis.keywords import is_running_text, keyword_evidence
from fqgview.analysis.label_phrases import candidate_phrases, usual_spelling
from fqgview.analysis.linear import LinearModel, linear_models
from fqgview.analysis.prose import Prose
from fqgview.analysis.subjects import own_subjects
from fqgview.text.phrases import Phrase
from fqgview.text.terms import CJK_RUN, terms
from fqgview.text.word_classes import WordClass, words_of_class

# Phrases are sought in so many sentences, must have one of so many key words, and so many are tried in pairs.
SAMPLE_SENTENCES = 14
KEY_WORDS = 20
PAIRED_PHRASES = 12
# The merit, in that search, of a sentence that is no running text.
LOG_LINE = 0.2
LABEL_CHARACTERS = 40
MOST_WORDS = 5
# The words in a label that a person writes, stop words aside.
USUAL_WORDS = 4
# How far the worth of a label follows the certainty that it reads well.
CERTAINTY_POWER = 0.2
# The least certainty of a phrase that stands beside another.
SURE_ENOUGH_TO_JOIN = 0.3
# A word that all topics use tells none apart, so after the first topic it counts by this power of its share.
SHARE_POWER = 0.4
# A word of the topic's own subject has at least this share of the chance of its best word.
IN_OWN_SUBJECT = 0.3
# A factor on the chance of a word, for each other label that has it.
IN_ANOTHER_LABEL = 0.6
# Factors on the worth of a label.
WHOLE_SUBJECT = 1.4
TWO_PHRASES = 0.88
LONE_WORD = 0.7
TWO_LONE_WORDS = 0.9


def label_topics(prose: Prose, topics: Sequence[int], model: LinearModel | None = None) -> list[str]:
    """A different label for each topic. The topics are numbered from 0."""
    if not len(topics):
        return []
    topic_of, stems = np.array(topics, np.intp), list(prose.columns)
    subjects, sizes = own_subjects(prose, topic_of), np.bincount(topic_of)
    evidence = keyword_evidence(prose, topic_of)
    chance = (model or linear_models("labels", prose.graph.language)["key word"]).chances(evidence.features)
    chance *= np.where(evidence.topic == topics[0], 1, evidence.share**SHARE_POWER)
    merits = prose.stem_uses.by_row(chance[evidence.of_use] ** 2) * (LOG_LINE + prose.once(is_running_text))

    labels = [""] * len(sizes)
    writer = _LabelWriter(prose)
    # The first topic has the first claim on the words of the subject, and then the largest.
    for topic in dict.fromkeys([topics[0], *best_first(sizes).tolist()]):
        own = evidence.topic == topic
        key_words = dict(
            zip([stems[c] for c in evidence.column[own].tolist()], chance[own].tolist(), strict=True)
        )
        least = IN_OWN_SUBJECT * max(key_words.values(), default=1)
        for _, stem in terms(subjects[topic], prose.graph.language):
            key_words[stem] = max(key_words.get(stem, 0), least)
        members = np.flatnonzero(topic_of == topic)
        different = {prose.texts[place]: place for place in members[best_first(merits[members])].tolist()}
        sample = list(different.values())[:SAMPLE_SENTENCES]
        key_stems = set(nlargest(KEY_WORDS, key_words, key=key_words.__getitem__))
        phrases = candidate_phrases(prose, sample, subjects[topic], key_stems)
        labels[topic] = writer.write(phrases, key_words) or f"Topic {topic + 1}"
    return labels


class _LabelWriter:
    """Writes the labels of one conversation in turn, so that none says what an earlier one does."""

    def __init__(self, prose: Prose) -> None:
        self.prose = prose
        word = next(iter(words_of_class(WordClass.CONJUNCTION, prose.graph.language)), "&")
        self.conjunction = word if CJK_RUN.match(word) else f" {word} "
        self.stems: Counter[str] = Counter()
        self.phrases: list[set[str]] = []

    def write(self, phrases: list[Phrase], key_words: Mapping[str, float]) -> str:
        """`key_words` has the chance of each stem. Empty for a topic with no phrase of its own."""
        lowered = {stem: key_words.get(stem, 0) * IN_ANOTHER_LABEL**uses for stem, uses in self.stems.items()}
        chosen = self._choose(phrases, {**key_words, **lowered})
        self.phrases += [set(phrase.stems) for phrase in chosen]
        self.stems.update(stem for phrase in chosen for stem in phrase.stems)
        return self.conjunction.join(usual_spelling(self.prose, phrase) for phrase in chosen)

    def _choose(self, phrases: list[Phrase], key_words: Mapping[str, float]) -> Sequence[Phrase]:
        ranked = sorted(phrases, key=lambda phrase: _worth([phrase], key_words), reverse=True)
        best = list(islice((p for p in ranked if self._is_new(p) and self._fits([p])), PAIRED_PHRASES))
        labels: list[Sequence[Phrase]] = [[phrase] for phrase in best]
        labels += [pair for pair in combinations(best, 2) if self._can_join(*pair) and self._fits(pair)]
        return max(labels, key=lambda label: _worth(label, key_words) * _form(label), default=[])

    def _is_new(self, phrase: Phrase) -> bool:
        """It has a word that no label has, and holds no other label's phrase of several words."""
        has_new_word = any(stem not in self.stems for stem in phrase.stems)
        return has_new_word and not any(len(old) > 1 and old.issubset(phrase.stems) for old in self.phrases)

    def _can_join(self, one: Phrase, other: Phrase) -> bool:
        """Only plain phrases join: "crash on ARM and linker" could be read in two ways."""
        are_sure = min(one.certainty, other.certainty) >= SURE_ENOUGH_TO_JOIN
        return are_sure and one.is_plain and other.is_plain and set(one.stems).isdisjoint(other.stems)

    def _fits(self, label: Sequence[Phrase]) -> bool:
        text = self.conjunction.join(phrase.text for phrase in label)
        return len(text) <= LABEL_CHARACTERS and len(text.split()) <= MOST_WORDS


def _worth(label: Sequence[Phrase], key_words: Mapping[str, float]) -> float:
    """The expected overlap (F1) with a person's label, lessened by any doubt that it reads well."""
    expected, length, certainty = 0.0, USUAL_WORDS, 1.0
    for phrase in label:
        expected += sum([key_words.get(stem, 0) for stem in phrase.stems])
        length += len(phrase.stems)
        certainty = min(certainty, phrase.certainty)
    return 2 * expected / length * math.pow(certainty, CERTAINTY_POWER)


def _form(label: Sequence[Phrase]) -> float:
    """People mostly write one phrase of several words, and a subject is a label that somebody did write."""
    if label[0].is_subject:
        return WHOLE_SUBJECT
    has_several_words = any(len(phrase.stems) > 1 for phrase in label)
    if len(label) == 1:
        return 1 if has_several_words else LONE_WORD
    return TWO_PHRASES * (1 if has_several_words else TWO_LONE_WORDS)
