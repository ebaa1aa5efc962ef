"""LCSeg along the paths of the graph, joined by normalised cut: section 4.6 of Joty et al. (2010)."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

import numpy as np
from scipy import sparse

from fqgview.analysis.arrays import Floats, Ints, Sparse, tally
from fqgview.analysis.prose import Prose
from fqgview.topics.chains import boundaries
from fqgview.topics.count import most_topics
from fqgview.topics.cut import divisions, extend, landmarks, products
from fqgview.topics.paths import sentence_paths

# With the count open, cutting stops at this Ncut.
GREATEST_NCUT = 0.15
# Segments that share no sentence could be grouped in any way at no cost. Their words decide, faintly.
WORD_WEIGHT = 0.01
PATHS_AT_ONCE = 5_000


class LcsegFqg:
    """Cuts each chain of replies where its vocabulary changes, and joins the parts into topics."""

    def segment(self, prose: Prose, count: int | None) -> Sequence[int]:
        prose = prose.with_porter_stems
        most = count or most_topics(len(prose))
        segments = path_segments(prose, most)
        vectors = prose.directions.sparse()
        marks = landmarks(len(prose))
        together, alike = products(segments, marks), products(vectors, marks)

        def affinity(rows: Ints) -> Floats:
            return together(rows) + WORD_WEIGHT * alike(rows)

        for cost, groups in islice(divisions(affinity(marks)), most):
            if count is None and cost > GREATEST_NCUT:
                break
            chosen = groups
        topics: list[int] = extend(affinity, len(prose), marks, chosen).tolist()
        return topics


def path_segments(prose: Prose, most: int) -> Sparse:
    """Sentences by segments: 1 where LCSeg, on some path, puts the sentence in the segment."""
    return sparse.hstack(list(_batches(prose, most)), format="csr")


def _batches(prose: Prose, most: int) -> Iterator[Sparse]:
    paths = filter(None, sentence_paths(prose))
    while batch := list(islice(paths, PATHS_AT_ONCE)):
        sentences = np.fromiter(chain.from_iterable(batch), np.intp)
        path = np.repeat(np.arange(len(batch)), [len(path) for path in batch])
        segment = np.cumsum(boundaries(prose.counts[sentences], path, most)) - 1
        yield tally(sentences, segment, (len(prose), segment[-1] + 1))
