"""LDA with each message as a document: section 4.1 of Joty et al. (2010)."""

from collections.abc import Sequence

import numpy as np

from fqgview.analysis.arrays import DECIMALS, Floats, Ints, grouping
from fqgview.analysis.prose import Prose
from fqgview.topics.count import usual_count
from fqgview.topics.gibbs import Prior, Sampler

ALPHA = 1.0
BETA = 0.1
SWEEPS = 200
FEWEST_SWEEPS = 10
# Words × topics × sweeps, past which there are fewer sweeps.
WORK = 20_000_000
# Words × topics, past which there are fewer topics.
CELLS = 20_000_000


class Lda:
    """Groups sentences by the words that occur together in messages."""

    strength = 1.0

    def groups(self, prose: Prose, topics: int) -> Ints:
        """For each stem, its subtree of the prior."""
        return np.arange(len(prose.columns))

    def segment(self, prose: Prose, count: int | None) -> Sequence[int]:
        prose = prose.with_porter_stems
        uses = prose.counts.tocoo()
        sentence, stem = (np.repeat(keys, uses.data.astype(int)).astype(np.intp) for keys in uses.coords)
        if not len(stem):
            return [0] * len(prose)
        topics = min(count or usual_count(len(prose)), max(1, CELLS // len(stem)))
        prior = Prior(topics, ALPHA, BETA, self.groups(prose, topics), self.strength)
        sampler = Sampler(stem, prose.post[sentence], prior)
        sweeps = min(SWEEPS, max(FEWEST_SWEEPS, WORK // (len(stem) * topics)))
        for _ in range(sweeps - sweeps // 10):
            sampler.sweep()
        # Only the last few sweeps are averaged, since topics swap their numbers over many.
        chances = sum((sampler.sweep() for _ in range(sweeps // 10)), start=np.zeros(1))
        result: list[int] = sentence_topics(chances, sentence, len(prose)).tolist()
        return result


def sentence_topics(chances: Floats, sentence: Ints, size: int) -> Ints:
    """The topic with the greatest product of its words' chances. A sentence without words follows on."""
    best: Ints = np.round(grouping(sentence, size) @ np.log(chances), DECIMALS).argmax(axis=1)
    last_with_words = np.maximum(np.searchsorted(sentence, np.arange(size), side="right") - 1, 0)
    return best[sentence[last_with_words]]
