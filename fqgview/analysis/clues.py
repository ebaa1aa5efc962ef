"""Clue words: those of a sentence that recur in what it answers or in its replies."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
from scipy import sparse

from fqgview.analysis.arrays import Floats, Sparse, weighted_sums
from fqgview.analysis.model import Clue
from fqgview.analysis.prose import Prose

CELLS_AT_ONCE = 5_000_000


def clue_scores(prose: Prose) -> Floats:
    """The ClueScore of each sentence: Figure 3 of Carenini, Ng and Zhou (2007)."""
    return weighted_sums(prose.counts, prose.once(word_clue_scores), prose.fragment)


def word_clue_scores(prose: Prose) -> Sparse:
    """Fragments by stems: how often each stem of a fragment occurs in its parents and children."""
    return recurrences(prose, prose.answers + prose.answers.T)


def recurrences(prose: Prose, neighbours: Sparse) -> Sparse:
    """Fragments by stems: how often each stem of a fragment occurs in its neighbours."""
    (stems, own), neighbours = prose.once(_fragment_stems), neighbours.tocsr()
    # In batches, since the words of one long fragment are copied to each of its thousands of answers.
    batch = np.cumsum(neighbours @ np.diff(stems.indptr)) // CELLS_AT_ONCE
    if not batch[-1]:
        return own * (neighbours @ stems)
    bounds = [0, *(np.flatnonzero(np.diff(batch)) + 1), len(batch)]
    return sparse.vstack([own[a:b] * (neighbours[a:b] @ stems) for a, b in pairwise(bounds)], format="csr")


def _fragment_stems(prose: Prose) -> tuple[Sparse, Sparse]:
    """Fragments by stems: how often each occurs, and whether."""
    stems = prose.by_fragment @ prose.counts
    return stems, stems.sign()


def find_clues(prose: Prose) -> list[tuple[Clue, ...]]:
    """For each sentence, its words that recur in a parent or child fragment, each stem once."""
    graph = prose.graph
    spellings: list[dict[str, set[str]]] = [defaultdict(set) for _ in graph.fragments]
    for sentence, terms in zip(prose.sentences, prose.terms, strict=True):
        for word, stem in terms:
            spellings[sentence.fragment][stem].add(word.lower())

    def recurrences(fragment: int) -> dict[str, tuple[tuple[int, ...], tuple[str, ...]]]:
        places = defaultdict(list)
        for neighbour in sorted({*graph.parents[fragment], *graph.children[fragment]}):
            for stem in spellings[fragment].keys() & spellings[neighbour].keys():
                places[stem].append(neighbour)
        return {
            stem: (tuple(found), tuple(sorted({form for other in found for form in spellings[other][stem]})))
            for stem, found in places.items()
        }

    recurring = [recurrences(fragment.index) for fragment in graph.fragments]
    clues = []
    for sentence, terms in zip(prose.sentences, prose.terms, strict=True):
        known, own = recurring[sentence.fragment], {}
        for word, stem in terms:
            if stem in known and stem not in own:
                own[stem] = Clue(word, *known[stem])
        clues.append(tuple(own.values()))
    return clues
