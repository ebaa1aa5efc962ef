"""The subconversations of a graph: its paths, from the opening fragments down to the last answers."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from fqgview.analysis.prose import Prose
from fqgview.topics.chains import HIATUS

# Sentences on all paths together, up to which every path is listed.
BUDGET = 200_000


def sentence_paths(prose: Prose, budget: int = BUDGET) -> Iterator[list[int]]:
    """Every path as positions in the prose or, if they are too many, paths that cover every edge."""
    graph = prose.graph
    starts = np.searchsorted(prose.fragment, np.arange(len(graph.fragments) + 1)).tolist()
    spans = [range(start, end) for start, end in pairwise(starts)]
    if _fit(prose, spans, budget):
        return _all_paths(prose, spans)
    return _covering_paths(prose, spans, context=min(HIATUS, max(1, budget // (1 + len(graph.edges)))))


def _fit(prose: Prose, spans: list[range], budget: int) -> bool:
    """Counts the paths that reach each fragment, and their sentences, without listing them."""
    paths: list[int] = []
    sentences: list[int] = []
    total = 0
    for span, parents, children in zip(spans, prose.graph.parents, prose.graph.children, strict=True):
        paths.append(sum(paths[parent] for parent in parents) or 1)
        sentences.append(sum(sentences[parent] for parent in parents) + paths[-1] * max(1, len(span)))
        total += 0 if children else sentences[-1]
        if max(total, sentences[-1]) > budget:
            return False
    return True


def _all_paths(prose: Prose, spans: list[range]) -> Iterator[list[int]]:
    graph = prose.graph
    path: list[int] = []
    todo = [(fragment, 0) for fragment, parents in enumerate(graph.parents) if not parents][::-1]
    while todo:
        fragment, above = todo.pop()
        path[above:] = spans[fragment]
        todo += [(child, len(path)) for child in reversed(graph.children[fragment])]
        if not graph.children[fragment]:
            yield path.copy()


def _covering_paths(prose: Prose, spans: list[range], context: int) -> Iterator[list[int]]:
    """Each fragment lies whole on one path. Other paths that meet it take only `context` sentences."""
    graph = prose.graph
    unwalked = [list(reversed(children)) for children in graph.children]
    seen = [False] * len(spans)

    def walk(fragment: int, path: list[int]) -> list[int]:
        while True:
            if not seen[fragment]:
                seen[fragment] = True
                path += spans[fragment]
            if not unwalked[fragment]:
                return path
            fragment = unwalked[fragment].pop()
            if seen[fragment]:
                return [*path, *spans[fragment][:context]]

    for fragment, span in enumerate(spans):
        if not seen[fragment]:
            yield walk(fragment, [])
        while unwalked[fragment]:
            yield walk(fragment, list(span[-context:]))
