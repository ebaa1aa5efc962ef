"""Builds threads of a given shape, and their geometries."""

import random
from dataclasses import replace

from fqgview.analysis.model import Analysis, Topic
from fqgview.analysis.patches.model import Patch, Series, Version
from fqgview.graph.model import Edge, Fragment, Graph, Post, Sentence
from fqgview.mail.message import Message, Person
from fqgview.present.graph.shapes import Typeface
from fqgview.present.graph.tree import LineKind, PostTree
from fqgview.present.graph.words import GraphWords
from fqgview.present.graph.zoom import Zoom

FACE = Typeface(lambda character, bold: 0.6)
SIDE_PANE = 476, 596  # On a screen of 1366 by 768.


def thread(parents, fragments=1, sentences=1):
    """Post n is by "Pn" and replies to parents[n]. Each of its fragments answers all of the parent's."""
    people = [Person(f"P{n}", "") for n in range(len(parents))]
    own = [range(n * fragments, (n + 1) * fragments) for n in range(len(parents))]
    count = len(parents) * fragments
    return Graph(
        "id",
        "Fair",
        "en",
        tuple(
            Post(n, str(n), Message("Fair", p), p, None, parents[n], (), own[n]) for n, p in enumerate(people)
        ),
        tuple(
            Fragment(f, f // fragments, range(f * sentences, (f + 1) * sentences), False)
            for f in range(count)
        ),
        tuple(Sentence(s, s // sentences, f"Point {s}.", "prose", " ") for s in range(count * sentences)),
        tuple(
            Edge(source, target, "above", weak=(source + target) % 7 == 6)
            for n, parent in enumerate(parents)
            if parent is not None
            for source in own[n]
            for target in own[parent]
        ),
    )


def analysed(graph, best=(), topics=None):
    """The sentences in `best` rank first. `topics` has one for each sentence."""
    count = len(graph.sentences)
    ranking = tuple(dict.fromkeys((*best, *range(count))))
    names = tuple(Topic(n, f"T{n}") for n in sorted(set(topics or ()) - {None}))
    return Analysis(graph, ranking, names, tuple(topics or [None] * count), ((),) * count, ((),) * count)


def series(size):
    """A cover letter, so many patches, and a review of each."""
    numbers = range(1, size + 1)
    version = Version(1, 0, size, tuple(Patch(n, n, f"Fix part {n}") for n in numbers))
    return replace(analysed(thread([None, *[0] * size, *numbers])), series=Series((version,), False))


def lines_of(graph):
    """Those that stand for edges."""
    every = (line for lines in PostTree.of(graph).lines.values() for line in lines)
    return [line for line in every if line.kind is not LineKind.REPLY]


def zoom(analysis):
    return Zoom(PostTree.of(analysis.graph), GraphWords(analysis), FACE)


def _random(seed):
    chance = random.Random(seed)
    parents = [
        None if not n or chance.random() < 0.05 else chance.randrange(max(0, n - 6), n) for n in range(50)
    ]
    topics = [chance.choice([None, 0, 1, 2]) for _ in range(100)]
    return analysed(thread(parents, fragments=2), chance.sample(range(100), 100), topics)


THREADS = {
    "empty": analysed(thread([])),
    "unconnected": analysed(thread([None] * 20), best=[7]),
    "chain": analysed(thread([None, *range(199)])),
    "star": analysed(thread([None, *[0] * 100])),
    "comb": analysed(thread([None, *range(40), *range(40)]), best=[40]),
    "dense": analysed(thread([None, 0], fragments=15)),
    "series": series(44),
    **{f"random {seed}": _random(seed) for seed in range(4)},
}
