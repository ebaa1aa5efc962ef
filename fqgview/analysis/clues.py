"""Clue words: those of a sentence that recur in what it answers or in its replies."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from fqgview.analysis.arrays import Floats, Ints, place_in_run
from fqgview.analysis.cells import Cells
from fqgview.analysis.model import Clue
from fqgview.analysis.prose import Prose

CELLS_AT_ONCE = 2_000_000


class Recurrences(NamedTuple):
    """For each stem of each fragment, how often it occurs in the fragment's parents and in its children."""

    in_parents: Floats
    in_children: Floats
    of_use: Ints  # For each cell of `Prose.stem_uses`, its place in those.


def clue_scores(prose: Prose) -> Floats:
    """The ClueScore of each sentence: Figure 3 of Carenini, Ng and Zhou (2007)."""
    uses, found = prose.stem_uses, prose.once(recurrences)
    return uses.by_row(uses.value * (found.in_parents + found.in_children)[found.of_use])


def recurrences(prose: Prose) -> Recurrences:
    """Along each edge, the stems of the shorter fragment are looked up in the longer."""
    uses, fragments, width = prose.stem_uses, len(prose.graph.fragments), len(prose.columns)
    stems, of_use = Cells.summed(prose.fragment[uses.row], uses.column, uses.value, (fragments, width))
    places, starts = stems.row * width + stems.column, stems.row.searchsorted(np.arange(fragments + 1))
    child, parent = np.array([(e.source, e.target) for e in prose.graph.edges], np.intp).reshape(-1, 2).T
    sizes = starts[1:] - starts[:-1]
    shorter = np.where(sizes[child] < sizes[parent], child, parent)
    in_parents, in_children = np.zeros((2, len(places)))
    batch = sizes[shorter].cumsum() // CELLS_AT_ONCE
    for number in range(batch.max(initial=-1) + 1):
        edge = np.repeat(np.flatnonzero(batch == number), sizes[shorter[batch == number]])
        column = stems.column[starts[shorter[edge]] + place_in_run(edge)]
        wanted = np.array([child[edge], parent[edge]]) * width + column
        cells = np.minimum(places.searchsorted(wanted), len(places) - 1)
        below, above = cells[:, (places[cells] == wanted).all(axis=0)]
        in_parents += np.bincount(below, stems.value[above], len(places))
        in_children += np.bincount(above, stems.value[below], len(places))
    return Recurrences(in_parents, in_children, of_use)


def find_clues(prose: Prose) -> list[tuple[Clue, ...]]:
    """For each sentence, its words that recur in a parent or child fragment, each stem once."""
    graph = prose.graph
    spellings: list[dict[str, set[str]]] = [defaultdict(set) for _ in graph.fragments]
    for sentence, terms in zip(prose.sentences, prose.terms, strict=True):
        for word, stem in terms:
            spellings[sentence.fragment][stem].add(word.lower())

    def recurring_in(fragment: int) -> dict[str, tuple[tuple[int, ...], tuple[str, ...]]]:
        places = defaultdict(list)
        for neighbour in sorted({*graph.parents[fragment], *graph.children[fragment]}):
            for stem in spellings[fragment].keys() & spellings[neighbour].keys():
                places[stem].append(neighbour)
        return {
            stem: (tuple(found), tuple(sorted({form for other in found for form in spellings[other][stem]})))
            for stem, found in places.items()
        }

    recurring = [recurring_in(fragment.index) for fragment in graph.fragments]
    clues = []
    for sentence, terms in zip(prose.sentences, prose.terms, strict=True):
        known, own = recurring[sentence.fragment], {}
        for word, stem in terms:
            if stem in known and stem not in own:
                own[stem] = Clue(word, *known[stem])
        clues.append(tuple(own.values()))
    return clues
