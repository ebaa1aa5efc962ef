"""Scores the built-in reader on its training threads, each with models that saw no thread of its list."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from fqgview.analysis.analyse import analyse
from fqgview.analysis.brief import VERY_LONG_POSTS
from fqgview.analysis.discourse.reader import BuiltInReader
from fqgview.analysis.evidence import conversation, vocabulary
from fqgview.analysis.model import Options
from fqgview.analysis.prose import Prose
from fqgview.evaluate.data import DataSets
from fqgview.evaluate.long_threads import LongThread
from fqgview.evaluate.measure_reader import POINTS, is_long, ranking_figures, reader_figures
from fqgview.evaluate.tables import Figure, Results, collect
from fqgview.evaluate.train import train_votes
from fqgview.evaluate.train_roles import train_roles

NO_CLUE_WORDS, NO_GRAPH = "cws-plus without clue words", "cws-plus without the graph"
MOST_FOLDS = 5


@dataclass(frozen=True, slots=True)
class _Variant:
    wording: bool = True
    without: frozenset[str] = frozenset()


def measure_long_threads(data: DataSets) -> Results:
    """All figures of the reader, and the rankings of lesser variants and of baselines."""
    threads, figures = data.long_threads + data.extra_threads, list[Figure]()
    for fold in folds(threads):
        left_out = {thread.mailing_list for thread in fold}
        training = [thread for thread in threads if thread.mailing_list not in left_out]
        for name, variant in _variants(fold[0].prose).items():
            models = train_roles(training, wording=variant.wording, without=variant.without)
            reader = BuiltInReader(models, train_votes(data.voted, models["key point"], variant.without))
            figures += _figures(name, fold, reader)
        figures += (figure for thread in filter(is_long, fold) for figure in _baseline_figures(thread))
    return collect(figures)


def folds(threads: Sequence[LongThread]) -> list[list[LongThread]]:
    """One for each of the largest lists, and one for the rest."""
    largest = [name for name, _ in Counter(t.mailing_list for t in threads).most_common(MOST_FOLDS - 1)]
    own = [[thread for thread in threads if thread.mailing_list == name] for name in largest]
    return [fold for fold in (*own, [t for t in threads if t.mailing_list not in largest]) if fold]


def _figures(name: str, threads: Sequence[LongThread], reader: BuiltInReader) -> Iterator[Figure]:
    if name == "cws-plus":  # Topics have a cross-validation of their own.
        found = (analyse(t.prose.graph, understanding=reader.read(t.prose), topics=False) for t in threads)
        for thread, analysis in zip(threads, found, strict=True):
            for table, _, column, value in reader_figures(name, [(thread, analysis)]):
                yield table, name, column, value
                if table == POINTS and len(analysis.graph.posts) >= VERY_LONG_POSTS:
                    yield table, f"{name}, from {VERY_LONG_POSTS} messages on", column, value
    else:
        for thread in filter(is_long, threads):
            yield from ranking_figures(name, thread, reader.read(thread.prose).key_sentences)


def _baseline_figures(thread: LongThread) -> Iterator[Figure]:
    prose = thread.prose
    yield from ranking_figures("cws", thread, analyse(prose.graph, Options("cws"), topics=False).ranking)
    drawn = np.random.RandomState(len(prose)).permutation([sentence.index for sentence in prose.sentences])
    yield from ranking_figures("random sentences", thread, drawn.tolist())


def _variants(prose: Prose) -> dict[str, _Variant]:
    clue_words = frozenset(vocabulary.clue_features(prose))
    graph = clue_words.union(conversation.graph_features(prose), conversation.reply_features(prose))
    return {
        "cws-plus": _Variant(),
        NO_CLUE_WORDS: _Variant(without=clue_words),
        NO_GRAPH: _Variant(without=graph),
        "cws-plus without wording": _Variant(wording=False),
    }
