"""Scores summaries and roles on the long threads, each with models that saw no thread of its list."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from fqgview.analysis.arrays import Ints, best_first
from fqgview.analysis.discourse.chances import predict, written_by_people
from fqgview.analysis.discourse.roles import assign_roles
from fqgview.analysis.evidence import conversation, vocabulary
from fqgview.analysis.length import Length, LengthUnit
from fqgview.analysis.model import Discourse
from fqgview.analysis.prose import Prose
from fqgview.evaluate.data import DataSets
from fqgview.evaluate.long_threads import LongThread
from fqgview.evaluate.tables import Figure, Results, collect
from fqgview.evaluate.train import train_votes
from fqgview.evaluate.train_roles import train_roles
from fqgview.summarize.cws import Cws
from fqgview.summarize.cws_plus import CwsPlus

POINTS, ROLES = "Key points of long threads", "Roles in long threads"
NO_CLUE_WORDS, NO_GRAPH = "cws-plus without clue words", "cws-plus without the graph"
BUDGETS = (200, 400)
BEST_MARKED = 3


@dataclass(frozen=True, slots=True)
class _Variant:
    wording: bool = True
    without: frozenset[str] = frozenset()


def measure_long_threads(data: DataSets) -> tuple[Results, dict[str, float]]:
    """The figures of each thread, and the F1 of requests and of open questions over all threads."""
    figures: list[Figure] = []
    found: list[tuple[LongThread, Discourse]] = []
    for left_out in sorted({thread.mailing_list for thread in data.long_threads}):
        training = [t for t in data.long_threads + data.extra_threads if t.mailing_list != left_out]
        tested = [thread for thread in data.long_threads if thread.mailing_list == left_out]
        for name, variant in _variants(tested[0].prose).items():
            models = train_roles(training, wording=variant.wording, without=variant.without)
            summarizer = CwsPlus(models, train_votes(data.voted, models["key point"], variant.without))
            for thread in tested:
                figures += _point_figures(name, thread, best_first(summarizer.score(thread.prose).values))
                if name != NO_CLUE_WORDS:
                    written = thread.prose.once(written_by_people)
                    discourse = assign_roles(written, predict(written, models))
                    figures += _role_figures(name, thread, discourse)
                    found += [(thread, discourse)] * (name == "cws-plus")
        for thread in tested:
            size = len(thread.prose)
            figures += _point_figures("cws", thread, best_first(Cws().score(thread.prose).values))
            figures += _point_figures(
                "random sentences", thread, np.random.RandomState(size).permutation(size)
            )
    return collect(figures), {
        "requests": _f1([(thread, thread.requests, own.requests) for thread, own in found]),
        "open questions": _f1([(thread, thread.open_questions, own.open_questions) for thread, own in found]),
    }


def _variants(prose: Prose) -> dict[str, _Variant]:
    clue_words = frozenset(vocabulary.clue_features(prose))
    graph = clue_words.union(conversation.graph_features(prose), conversation.reply_features(prose))
    return {
        "cws-plus": _Variant(),
        NO_CLUE_WORDS: _Variant(without=clue_words),
        NO_GRAPH: _Variant(without=graph),
        "cws-plus without wording": _Variant(wording=False),
    }


def _point_figures(name: str, thread: LongThread, order: Ints) -> Iterator[Figure]:
    texts = [thread.prose.sentences[place].text for place in order]
    sizes = [len(text.split()) for text in texts]
    got = {b: thread.conveyed(texts[: Length(b, LengthUnit.WORDS).of(sizes)]) for b in BUDGETS}
    for budget in BUDGETS:
        covered = sum(point.weight for point in thread.points if got[budget] & point.sentences)
        yield POINTS, name, f"{budget} words", covered / sum(point.weight for point in thread.points)
    if outcome := _weightiest(thread, "outcome"):
        yield POINTS, name, f"outcome in {BUDGETS[0]}", bool(got[BUDGETS[0]] & outcome)


def _role_figures(name: str, thread: LongThread, discourse: Discourse) -> Iterator[Figure]:
    yield ROLES, name, "status", discourse.status == thread.status
    for role, marked in ("ask", discourse.asks), ("outcome", discourse.outcomes):
        if wanted := _weightiest(thread, role):
            yield ROLES, name, role, bool(wanted & _conveyed(thread, marked[:BEST_MARKED]))


def _f1(threads: Sequence[tuple[LongThread, frozenset[int], Sequence[int]]]) -> float:
    right = sum(min(len(got), len(wanted & _conveyed(thread, got))) for thread, wanted, got in threads)
    return 2 * right / max(1, sum(len(wanted) + len(got) for _, wanted, got in threads))


def _conveyed(thread: LongThread, sentences: Sequence[int]) -> set[int]:
    return thread.conveyed(thread.prose.graph.sentences[index].text for index in sentences)


def _weightiest(thread: LongThread, role: str) -> set[int]:
    """The sentences of the weightiest points that have a role."""
    points = [point for point in thread.points if point.role == role]
    most = max((point.weight for point in points), default=0)
    return {number for point in points if point.weight == most for number in point.sentences}
