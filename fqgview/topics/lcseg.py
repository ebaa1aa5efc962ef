"""LCSeg on the messages in order of time: section 4.2 of Joty et al. (2010)."""

from collections.abc import Sequence

import numpy as np

from fqgview.analysis.arrays import best_first
from fqgview.analysis.prose import Prose
from fqgview.topics.chains import boundaries, cohesion, depths
from fqgview.topics.count import most_topics


class Lcseg:
    """Cuts the conversation, in order of time, where its vocabulary changes."""

    def segment(self, prose: Prose, count: int | None) -> Sequence[int]:
        prose = prose.with_porter_stems
        one_text = np.zeros(len(prose), np.intp)
        if count is None:
            opens = boundaries(prose.counts, one_text, most_topics(len(prose)))
        else:
            level = cohesion(prose.counts, one_text)
            depth = depths(level, one_text)
            # Where the minima run out, the least cohesive gaps follow.
            merit = np.where(depth > 0, depth, -level)
            opens = np.zeros(len(prose), bool)
            opens[1 + best_first(merit[1:])[: count - 1]] = True
        topics: list[int] = (np.cumsum(opens) - opens[0]).tolist()
        return topics
