"""Turns a graph into an analysis: a ranking of its sentences, and its topics."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from fqgview.analysis.arrays import best_first
from fqgview.analysis.clues import find_clues
from fqgview.analysis.discourse.roles import find_discourse
from fqgview.analysis.labels import label_topics
from fqgview.analysis.model import Analysis, Options, Topic
from fqgview.analysis.prose import Prose
from fqgview.analysis.running import run_segmenter, run_summarizer
from fqgview.analysis.weights import linear_models
from fqgview.graph.model import Graph
from fqgview.text.terms import stemmer

DEFAULTS = Options()

T = TypeVar("T")


def warm_up() -> None:
    """Do the slow imports now, so that the first conversation does not wait for them."""
    stemmer("en")
    linear_models("discourse", "en")
    analyse(Graph("", "", "en", posts=(), fragments=(), sentences=(), edges=()))


def analyse(graph: Graph, options: Options = DEFAULTS) -> Analysis:
    prose = Prose(graph)
    scores, problems = run_summarizer(prose, options)
    ranking = [prose.sentences[place].index for place in best_first(scores.values)]
    ranking += [sentence.index for sentence in graph.sentences if sentence.kind == "code"]
    summarized = Analysis(
        graph,
        tuple(ranking),
        topics=(),
        topic_of=(),
        clues=_for_every_sentence(prose, find_clues(prose), ()),
        reasons=_for_every_sentence(prose, [tuple(reasons) for reasons in scores.reasons], ()),
        problems=tuple(problems),
        discourse=find_discourse(prose),
    )
    return _with_topics(summarized, prose, options)


def _with_topics(analysis: Analysis, prose: Prose, options: Options) -> Analysis:
    topics, problems = run_segmenter(prose, options)
    return replace(
        analysis,
        topics=tuple(Topic(*numbered) for numbered in enumerate(label_topics(prose, topics))),
        topic_of=_with_code(prose.graph, _for_every_sentence(prose, topics, None)),
        problems=(*analysis.problems, *problems),
    )


def _for_every_sentence(prose: Prose, values: Sequence[T], for_code: T) -> tuple[T, ...]:
    remaining = iter(values)
    return tuple(next(remaining) if s.kind == "prose" else for_code for s in prose.graph.sentences)


def _with_code(graph: Graph, topic_of: Sequence[int | None]) -> tuple[int | None, ...]:
    """Give code the topic of the prose that leads up to it, or that follows it, or that it answers."""
    topics = list(topic_of)
    for fragment in graph.fragments:
        answered = (graph.fragments[parent].sentences[-1] for parent in graph.parents[fragment.index])
        near = (topics[index] for index in (*fragment.sentences, *answered))
        current = next((topic for topic in near if topic is not None), None)
        for index in fragment.sentences:
            current = topics[index] = current if topics[index] is None else topics[index]
    return tuple(topics)
