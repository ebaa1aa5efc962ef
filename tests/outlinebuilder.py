"""Builds threads of a given shape, and the outlines of their graphs."""

import random
from dataclasses import replace

from fqgview.analysis.model import Analysis, Discourse, Patch, Topic, Verdict
from fqgview.graph.model import Edge, Fragment, Graph, Post, Sentence
from fqgview.mail.message import Message, Person
from fqgview.present.graph.model import GraphOutline, GraphSource
from fqgview.present.graph.rows import CountRow, NodeRow, is_closer
from fqgview.present.graph.state import GraphState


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


def series(size, best=()):
    """A cover letter, so many patches, and a review of each. The odd ones were applied."""
    numbers = range(1, size + 1)
    verdicts = Verdict.ACKED, Verdict.APPLIED
    patches = tuple(Patch(n, f"{n}/{size}", f"Fix part {n}", verdicts[n % 2]) for n in numbers)
    analysis = analysed(thread([None, *[0] * size, *numbers]), best)
    return replace(analysis, discourse=Discourse(patches=patches))


def outline(analysis, length, **settings):
    """For a summary of so many sentences. Only the roles that the analysis states are landmarks."""
    state = GraphState(**settings)
    source = GraphSource(analysis, state)
    if not analysis.discourse.asks:
        source.landmarks = {}
    return GraphOutline(source, state, analysis.ranking[:length])


def picture(drawn):
    """Each row, indented by its lane: a node's post, a count's posts in brackets, or a topic."""

    def label(content):
        if isinstance(content, NodeRow):
            return str(content.post)
        if isinstance(content, CountRow):
            return "close" if is_closer(content) else f"[{' '.join(map(str, content.posts))}]"
        return f"T{content.topic}"

    return [" " * row.lane + label(row.content) for row in drawn.rows]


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
    "chain": analysed(thread([None, *range(30)]), best=[20]),
    "star": analysed(thread([None, *[0] * 30]), best=[9, 20]),
    "comb": analysed(thread([None, *range(40), *range(40)]), best=[40]),
    "dense": analysed(thread([None, 0], fragments=15)),
    "series": series(20, best=[25, 40]),
    **{f"random {seed}": _random(seed) for seed in range(4)},
}
