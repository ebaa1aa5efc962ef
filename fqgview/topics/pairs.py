"""The evidence on whether two units share a topic: the future work of Joty et al. (2010)."""

import numpy as np
from scipy import sparse
from scipy.linalg import solve_triangular
from scipy.sparse.csgraph import dijkstra

from fqgview.analysis.arrays import DECIMALS, Bools, Floats, Ints, ratio
from fqgview.analysis.cells import Cells
from fqgview.analysis.linear import Features
from fqgview.analysis.prose import Prose
from fqgview.analysis.subjects import bare_subjects
from fqgview.text.cues import Cue
from fqgview.text.word_classes import WordClass, stems_of_class
from fqgview.text.words import words
from fqgview.topics.links import LinkKind, link_units
from fqgview.topics.units import TopicUnits

# Factors on the weight of a stem.
VAGUE_OR_NAME = 0.3
USED_ONCE = 0.15
IDF_POWER = 0.7
# A stem counts more if the messages that use it follow each other, to within about so many.
BURST_MESSAGES = 2
LEAST_BURST = 0.3
# How strongly a link of each kind says what a unit answers.
ANSWERS = {LinkKind.REPLY: 1.0, LinkKind.WEAK_REPLY: 0.2, LinkKind.GUESSED_REPLY: 0.5}
# Keeps a parent that shares no word with its answer.
LEAST_COHESION = 0.1
# In the context of a unit, another counts this much less for each reply between them.
FADING = 0.5
# What its whole message counts there. The paragraphs of a short thread say less alone than fragments do.
OWN_MESSAGE = 0.25
OWN_MESSAGE_IF_SHORT = 0.7
# In a context, a unit counts by this power of its size.
SIZE_POWER = 0.35


class PairEvidence:
    """The features of the links between units, and of all pairs of units. Matrices are units by units."""

    def __init__(self, units: TopicUnits) -> None:
        prose = units.prose
        subjects = _subject_numbers(prose)[units.post]
        self.units, self.links = units, link_units(units, subjects)
        message = np.unique(units.post, return_inverse=True)[1]
        self.same_message = _same(message)
        self.speaker = np.unique(prose.speaker[units.first], return_inverse=True)[1]
        self.subject_changed = ~_same(subjects)

        counts = prose.stem_uses.grouped(units.of_sentence, len(units))
        by_message = counts.grouped(message, message.max() + 1)
        weights = _stem_weights(prose, counts, by_message)
        cosines = _cosines(counts, weights)
        of_messages = _cosines(by_message, weights)[message][:, message]
        self.message_cohesion = np.sqrt(of_messages) * ~self.same_message

        self.answers = self._answers(cosines)
        self.siblings = self.answers @ self.answers.T
        self.ancestors = _along_replies(FADING * self.answers)
        itself = np.eye(len(units))
        context = itself + (self.ancestors + self.ancestors.T - 2 * itself) / 2
        own_message = OWN_MESSAGE_IF_SHORT if units.is_short else OWN_MESSAGE
        self.context = context + own_message * (self.same_message - itself) / np.bincount(message)[message]
        self.products = cosines * np.outer(units.size, units.size) ** SIZE_POWER
        self.cohesion = self._cosines_of_blends(self.context, self.context)
        self.distinctive_cohesion = _beyond_usual(self.cohesion, units.size / units.size.sum())

    def of_links(self) -> Features:
        """Each feature with one item for each link."""
        units, kind = self.units, self.links.kind
        later, earlier = pair = self.links.later, self.links.earlier
        asks = np.bincount(units.of_sentence, ["?" in text or "？" in text for text in units.prose.texts]) > 0
        first_post = units.post[np.unique(self.speaker, return_index=True)[1]]
        within = kind == LinkKind.SAME_MESSAGE
        return {
            "distinctive cohesion": self.distinctive_cohesion[pair],
            "cohesion of messages": self.message_cohesion[pair],
            "cohesion of what follows with what led up": self._cosines_of_blends(
                self.ancestors.T, self.ancestors
            )[pair],
            "same message": within,
            "same message and parent": within * self.siblings[pair],
            "guessed reply": kind == LinkKind.GUESSED_REPLY,
            "opens with a turn": units.prose.cues[Cue.SHIFT][units.first][later],
            "question": asks[later],
            "follows a question": asks[earlier],
            "size of the earlier": np.log(units.size[earlier] + 0.5),
            "new speaker": (first_post[self.speaker] == units.post)[later] & ~within,
            "subject changed": self.subject_changed[pair],
            "text between": units.place[later] - units.place[earlier],
            "size of the thread": np.full(len(kind), np.log(units.size.sum())),
        }

    def of_pairs(self, link_chances: Floats) -> Features:
        """Each feature as a matrix, given the chance that each link keeps to its topic."""
        units, shape = self.units, self.cohesion.shape
        costs = sparse.csr_array((-np.log(link_chances), (self.links.later, self.links.earlier)), shape=shape)
        descent = _along_replies(self.answers)
        people = self.context @ np.eye(self.speaker.max() + 1)[self.speaker]
        people /= np.linalg.norm(people, axis=1, keepdims=True)
        return {
            "likeliest path": np.exp(-dijkstra(costs, directed=False)),
            "one descends from the other": np.minimum(descent + descent.T, 1),
            "same parent": self.siblings,
            "cohesion": self.cohesion,
            "distinctive cohesion": self.distinctive_cohesion,
            "cohesion of messages": self.message_cohesion,
            "same people": people @ people.T,
            "subject changed": self.subject_changed,
            "text between": np.sqrt(abs(units.place[:, None] - units.place)),
            "size of the thread": np.full(shape, np.log(units.size.sum())),
        }

    def _answers(self, cosines: Floats) -> Floats:
        """How far the row answers the column. Of several parents, the one with its words gets the most."""
        answers = np.zeros_like(cosines)
        answers[self.links.later, self.links.earlier] = [
            ANSWERS.get(kind, 0) for kind in self.links.kind.tolist()
        ]
        continuing = np.flatnonzero(~answers.any(axis=1))[1:]
        answers[continuing, continuing - 1] = 1
        answers *= LEAST_COHESION + cosines
        return ratio(answers, answers.sum(axis=1, keepdims=True))

    def _cosines_of_blends(self, rows: Floats, columns: Floats) -> Floats:
        """The cosines between two sets of texts, each of which is a weighted sum of units."""
        left = rows @ self.products
        right = left if columns is rows else columns @ self.products
        lengths = np.outer((left * rows).sum(axis=1), (right * columns).sum(axis=1))
        return ratio(left @ columns.T, np.sqrt(lengths))


def _same(values: Ints) -> Bools:
    same: Bools = values[:, None] == values
    return same


def _cosines(counts: Cells, weights: Floats) -> Floats:
    """Between the rows. A stem that one alone has adds only to its length."""
    unit = counts.with_values(np.log1p(counts.value) * weights[counts.column]).unit_rows()
    cosines = np.zeros((unit.shape[0], unit.shape[0]))
    for shared, _ in unit.shared_columns():
        cosines += shared @ shared.T
    np.fill_diagonal(cosines, unit.by_row(unit.value**2))
    return cosines


def _along_replies(step: Floats) -> Floats:
    """The sum of the weights of all chains of steps from the row to the column, the empty one included."""
    itself = np.eye(len(step))
    total: Floats = solve_triangular(itself - step, itself, lower=True, check_finite=False)
    return total


def _stem_weights(prose: Prose, counts: Cells, by_message: Cells) -> Floats:
    """High for a stem that can tie units to a topic: one that a few neighbouring messages share."""
    messages = by_message.by_column()
    order = np.arange(by_message.shape[0])
    nearness = np.exp(-abs(order[:, None] - order) / BURST_MESSAGES) - np.eye(len(order))
    burst = np.zeros(len(messages))
    for used, shared in by_message.with_values(np.sign(by_message.value)).shared_columns():
        burst[shared] = (used * (nearness @ used)).sum(axis=0) / messages[shared]
    vague_stems = stems_of_class(WordClass.VAGUE, prose.graph.language)
    vague = prose.uses(prose.names) + [stem in vague_stems for stem in prose.columns]
    weights: Floats = np.log((len(order) + 1) / messages) ** IDF_POWER * np.sqrt(LEAST_BURST + burst)
    return weights * VAGUE_OR_NAME ** np.sign(vague) * np.where(counts.by_column() == 1, USED_ONCE, 1)


def _beyond_usual(cosines: Floats, shares: Floats) -> Floats:
    """The cosines after the mean vector, which tells no topics apart, is taken off."""
    usual = cosines @ shares
    mean = usual @ shares
    length = np.sqrt(np.maximum(0, np.round(1 - 2 * usual + mean, DECIMALS)))
    return ratio(cosines - usual[:, None] - usual + mean, np.outer(length, length))


def _subject_numbers(prose: Prose) -> Ints:
    numbers: dict[str, int] = {}
    keys = ("".join(words(subject)) for subject in prose.once(bare_subjects))
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)
