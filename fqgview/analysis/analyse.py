"""Turns a graph into an analysis: a ranking of its sentences, and its topics."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from fqgview.analysis.arrays import best_first
from fqgview.analysis.clues import find_clues
from fqgview.analysis.discourse.context import needed_context
from fqgview.analysis.labels import label_topics
from fqgview.analysis.linear import linear_models
from fqgview.analysis.model import Analysis, FoundTopic, Options, Topic, Understanding
from fqgview.analysis.patches.series import TRAILER
from fqgview.analysis.prose import Prose
from fqgview.analysis.running import run_reader, run_segmenter, run_summarizer
from fqgview.graph.model import Graph
from fqgview.text.terms import stemmer

DEFAULTS = Options()

T = TypeVar("T")


def warm_up() -> None:
    """Do the slow imports now, so that the first conversation does not wait for them."""
    stemmer("en", False)
    linear_models("discourse", "en")
    analyse(Graph("", "", "en", posts=(), fragments=(), sentences=(), edges=()))


def analyse(
    graph: Graph,
    options: Options = DEFAULTS,
    understanding: Understanding | None = None,
    *,
    topics: bool = True,
    clues: bool = True,
) -> Analysis:
    """An `understanding` that was worked out before, for this graph, takes the place of the reader's.

    Without `topics` no sentence has a topic, and without `clues` none has clue words. That saves time.
    """
    prose = Prose(graph)
    understanding, reader_problems = run_reader(prose, options, understanding)
    prose.understanding = understanding
    scores, problems = run_summarizer(prose, options)
    ranking = [prose.sentences[place].index for place in best_first(scores.values)]
    ranking += [sentence.index for sentence in graph.sentences if sentence.kind == "code"]
    summarized = Analysis(
        graph,
        tuple(ranking),
        topics=(),
        topic_of=(None,) * len(graph.sentences),
        clues=_for_every_sentence(prose, find_clues(prose) if clues else [()] * len(prose), ()),
        reasons=_for_every_sentence(prose, [tuple(reasons) for reasons in scores.reasons], ()),
        problems=(*reader_problems, *problems),
        understanding=understanding,
        context=_context(prose, understanding),
        series=prose.series,
    )
    return _with_topics(summarized, prose, options) if topics else summarized


def _context(prose: Prose, understanding: Understanding) -> dict[int, tuple[int, ...]]:
    order = dict.fromkeys((*understanding.outcomes, *understanding.key_sentences))
    place = {sentence: place for place, sentence in enumerate(order)}
    worth = 1 / (1 + np.array([place[sentence.index] for sentence in prose.sentences]))
    return needed_context(prose, worth) if prose else {}


def _with_topics(analysis: Analysis, prose: Prose, options: Options) -> Analysis:
    """The reader's topics, if it has any and the options ask for no others."""
    found = analysis.understanding.topics
    if any(t.sentences for t in found) and (options.segmenter, options.topics) == (DEFAULTS.segmenter, None):
        topics, given = _spread(prose, found)
        labels = [own or other for own, other in zip(given, label_topics(prose, topics), strict=True)]
        problems: list[str] = []
    else:
        prose = _without_bare_acks(prose)
        topics, problems = run_segmenter(prose, options)
        labels = label_topics(prose, topics)
    return replace(
        analysis,
        topics=tuple(Topic(*numbered) for numbered in enumerate(labels)),
        topic_of=_filled_in(prose.graph, _for_every_sentence(prose, topics, None)),
        problems=(*analysis.problems, *problems),
    )


def _without_bare_acks(prose: Prose) -> Prose:
    """Replies that only say "Reviewed-by" are all alike, and would make a topic of their own."""
    posts = prose.post.tolist()
    saying = {post for post, text in zip(posts, prose.texts, strict=True) if not TRAILER.match(text)}
    acks = set(posts) - saying
    return Prose(prose.graph, without_posts=acks) if acks and saying else prose


def _spread(prose: Prose, found: Sequence[FoundTopic]) -> tuple[list[int], list[str]]:
    """A topic for each sentence of the prose, numbered in order of first appearance, and their labels."""
    named = {sentence: number for number, topic in enumerate(found) for sentence in topic.sentences}
    filled = _filled_in(prose.graph, [named.get(sentence.index) for sentence in prose.graph.sentences])
    first = named[min(named)]
    topics = [first if (topic := filled[sentence.index]) is None else topic for sentence in prose.sentences]
    order = list(dict.fromkeys(topics))
    return list(map(order.index, topics)), [found[topic].label for topic in order]


def _for_every_sentence(prose: Prose, values: Sequence[T], for_others: T) -> tuple[T, ...]:
    known = dict(zip((sentence.index for sentence in prose.sentences), values, strict=True))
    return tuple(known.get(sentence.index, for_others) for sentence in prose.graph.sentences)


def _filled_in(graph: Graph, topic_of: Sequence[int | None]) -> tuple[int | None, ...]:
    """Give a sentence without a topic that of what leads up to it, or follows it, or what it answers."""
    topics = list(topic_of)
    for fragment in graph.fragments:
        answered = (graph.fragments[parent].sentences[-1] for parent in graph.parents[fragment.index])
        near = (topics[index] for index in (*fragment.sentences, *answered))
        current = next((topic for topic in near if topic is not None), None)
        for index in fragment.sentences:
            current = topics[index] = current if topics[index] is None else topics[index]
    return tuple(topics)
