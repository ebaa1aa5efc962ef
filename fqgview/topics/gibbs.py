"""A collapsed Gibbs sampler for LDA with a Dirichlet-tree prior (Andrzejewski et al. 2009)."""

from dataclasses import dataclass

import numpy as np

from fqgview.analysis.arrays import Floats, Ints

# A sweep draws the words in this many batches. Words of one batch do not see each other's topics, which
# lets numpy draw them together; with no more words than batches the sampler is exact.
BATCHES = 16
SEED = 0


@dataclass(frozen=True, slots=True)
class Prior:
    """The settings of the model: α spreads a document over topics, and β a topic over stems."""

    topics: int
    alpha: float
    beta: float
    group: Ints  # For each stem, its subtree. A stem that has one to itself hangs from the root.
    strength: float  # λ. At 1 the tree is a plain Dirichlet prior.


class Sampler:
    """Holds a topic for every word of a text, and draws each anew given all the others."""

    def __init__(self, stem: Ints, document: Ints, prior: Prior) -> None:
        """`stem` and `document` have an item for each word of the text."""
        self.stem, self.document, self.prior = stem, document, prior
        self.group = prior.group[stem]
        self.leaves = np.bincount(prior.group)[self.group, None]
        self.random = np.random.RandomState(SEED)
        self.topic: Ints = self.random.randint(prior.topics, size=len(stem)).astype(np.intp)
        self.by_stem, self.by_group, self.by_document = (
            np.zeros((keys.max() + 1, prior.topics)) for keys in (stem, self.group, document)
        )
        self.total = np.zeros(prior.topics)
        self.count(slice(None), 1)

    def count(self, words: slice, change: int) -> None:
        topic = self.topic[words]
        for table, keys in (
            (self.by_stem, self.stem),
            (self.by_group, self.group),
            (self.by_document, self.document),
        ):
            np.add.at(table.ravel(), keys[words] * self.prior.topics + topic, float(change))
        np.add.at(self.total, topic, float(change))

    def conditional(self, words: slice) -> Floats:
        """For each of the words, which are not counted, the chance of each topic given all the others."""
        prior, leaves, in_group = self.prior, self.leaves[words], self.by_group[self.group[words]]
        leaf = prior.strength * prior.beta
        chances: Floats = (
            (self.by_document[self.document[words]] + prior.alpha)
            * (in_group + leaves * prior.beta)
            / (self.total + len(prior.group) * prior.beta)
            * (self.by_stem[self.stem[words]] + leaf)
            / (in_group + leaves * leaf)
        )
        chances /= chances.sum(axis=1, keepdims=True)
        return chances

    def sweep(self) -> Floats:
        """Draw a new topic for every word, and return the chances that it was drawn with."""
        chances = np.empty((len(self.stem), self.prior.topics))
        draws = self.random.random_sample((len(self.stem), 1))
        for start in range(min(BATCHES, len(self.stem))):
            words = slice(start, None, BATCHES)
            self.count(words, -1)
            chances[words] = self.conditional(words)
            self.topic[words] = (chances[words, :-1].cumsum(axis=1) < draws[words]).sum(axis=1)
            self.count(words, 1)
        return chances
