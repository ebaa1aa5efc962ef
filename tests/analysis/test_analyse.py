import math
import os
import pickle
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from sketch import sketch

from fqgview import plugins
from fqgview.analysis.analyse import analyse
from fqgview.analysis.model import Clue, Options
from fqgview.analysis.protocols import Scores
from fqgview.errors import FqgviewError
from fqgview.plugins import Kind, PluginError

SUMMARIZERS = ["cws", "cws-plus", "hybrid", "mead", "ripper"]
SEGMENTERS = ["lcseg", "lcseg-fqg", "lda", "lda-fqg", "pairwise"]
METHODS = list(zip(SUMMARIZERS, SEGMENTERS, strict=True))

THREAD = sketch(
    "$ make hall | Which Halls have a piano? | The ferry leaves at noon. | $ make ferry",
    "The town hall has two pianos, and the hall is free.",
    "$ ferry --late",
    edges=[(1, 0), (2, 0)],
)


@pytest.mark.parametrize(("summarizer", "segmenter"), METHODS)
@pytest.mark.parametrize("topics", [None, 1, 2, 99])
@pytest.mark.parametrize(
    "graph",
    [sketch(), sketch("Hall."), sketch("$ ls"), sketch("So it is. | ?!", "No.", edges=[(1, 0)]), THREAD],
    ids=["empty", "one sentence", "code only", "stop words only", "thread"],
)
def test_every_method_analyses_any_graph(graph, summarizer, segmenter, topics):
    analysis = analyse(graph, Options(summarizer, segmenter, topics))
    kinds = [graph.sentences[index].kind for index in analysis.ranking]
    assert analysis.problems == ()
    assert sorted(analysis.ranking) == list(range(len(graph.sentences)))
    assert kinds == sorted(kinds, reverse=True)
    assert len(analysis.topic_of) == len(analysis.clues) == len(analysis.reasons) == len(graph.sentences)
    appearing = [topic for topic in dict.fromkeys(analysis.topic_of) if topic is not None]
    assert [topic.id for topic in analysis.topics] == appearing
    assert len({topic.label for topic in analysis.topics if topic.label}) == len(appearing)


def test_clues_name_the_fragments_and_spellings_in_which_a_word_recurs():
    clues = analyse(THREAD).clues
    assert clues[1] == (Clue("Halls", (1,), ("hall",)), Clue("piano", (1,), ("pianos",)))
    assert clues[4] == (Clue("hall", (0,), ("halls",)), Clue("pianos", (0,), ("piano",)))
    assert clues[0] == clues[2] == ()


def test_code_takes_the_topic_of_the_prose_beside_it_or_that_it_answers():
    assert analyse(THREAD, Options(topics=3)).topic_of == (0, 0, 1, 1, 2, 1)


def test_an_analysis_survives_the_trip_from_a_worker():
    assert pickle.loads(pickle.dumps(analyse(THREAD))) == analyse(THREAD)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        (Options(summarizer="nope"), PluginError, "summarizer 'nope' is not installed"),
        (Options(segmenter="nope"), PluginError, "segmenter 'nope' is not installed"),
        (Options(topics=0), FqgviewError, "at least 1"),
        (Options(hybrid_weight=math.nan), FqgviewError, "from 0 to 1"),
    ],
)
def test_bad_options_are_refused_even_for_an_empty_graph(options, error, message):
    with pytest.raises(error, match=message):
        analyse(sketch(), options)


@pytest.fixture
def install(monkeypatch):
    def install(kind, method):
        plugin = SimpleNamespace(score=method, segment=method)
        point = SimpleNamespace(load=lambda: (lambda: plugin) if method else 1 / 0)
        monkeypatch.setitem(plugins.installed(kind), "odd", point)

    return install


@pytest.mark.parametrize(
    ("score", "fault"),
    [
        (None, "failed to load: ZeroDivisionError"),
        (lambda prose: 1 / 0, "failed: ZeroDivisionError"),
        (lambda prose: sys.exit(), "failed: SystemExit"),
        (lambda prose: None, "returned NoneType instead of Scores"),
        (lambda prose: Scores([1]), "returned 1 scores for 3 sentences"),
        (lambda prose: Scores([1, None, 2]), "returned scores of the wrong type"),
        (lambda prose: Scores([1, math.nan, 2]), "returned scores that are not finite"),
        (lambda prose: Scores([1, 2, 3], ["a", "b", "c"]), "returned lists of reasons of the wrong type"),
    ],
)
def test_the_default_stands_in_for_a_faulty_summarizer(install, score, fault):
    install(Kind.SUMMARIZER, score)
    analysis = analyse(THREAD, Options(summarizer="odd"))
    (problem,) = analysis.problems
    assert problem.startswith(f"the summarizer 'odd' {fault}")
    assert problem.endswith("'cws-plus' stands in")
    assert analysis.ranking == analyse(THREAD).ranking


@pytest.mark.parametrize(
    ("topics", "fault"),
    [(None, "of the wrong type"), ([0, 0.5, 1], "of the wrong type"), ([5, 6, 7], "3 topics where 2")],
)
def test_the_default_stands_in_for_a_faulty_segmenter(install, topics, fault):
    install(Kind.SEGMENTER, lambda prose, count: topics)
    analysis = analyse(THREAD, Options(segmenter="odd", topics=2))
    (problem,) = analysis.problems
    assert "the segmenter 'odd' returned" in problem
    assert fault in problem
    assert analysis.topic_of == analyse(THREAD, Options(topics=2)).topic_of


def test_results_do_not_depend_on_the_hash_seed():
    script = f"""
import random
from sketch import sketch
from fqgview.analysis.analyse import Options, analyse
random.seed(0)
words = "hall halls piano ferry ferries river ticket noon the a of town map".split()
fragments = ["|".join(" ".join(random.choices(words, k=5)) for _ in range(4)) for _ in range(12)]
graph = sketch(*fragments, edges=[(n, random.randrange(n)) for n in range(1, 12)])
print([analyse(graph, Options(*methods)) for methods in {METHODS}])
"""
    tests = Path(__file__).parents[1]
    runs = [
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=tests, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    ]
    assert runs[0] == runs[1]
