"""Finds the clue words of each sentence, for showing to the reader."""

from collections import defaultdict

from fqgview.analysis.model import Clue
from fqgview.analysis.prose import Prose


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
