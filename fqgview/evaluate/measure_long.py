"""Scores summaries and roles on the long threads, each with models that saw no thread of its list."""

from collections.abc import Iterator, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass

import numpy as np

from fqgview.analysis.analyse import analyse
from fqgview.analysis.arrays import Ints, best_first
from fqgview.analysis.brief import Excerpt, make_brief
from fqgview.analysis.discourse.ranking import SHORT
from fqgview.analysis.discourse.reader import BuiltInReader
from fqgview.analysis.evidence import conversation, vocabulary
from fqgview.analysis.length import Length, LengthUnit
from fqgview.analysis.model import Analysis, Discourse
from fqgview.analysis.prose import Prose
from fqgview.evaluate.data import DataSets
from fqgview.evaluate.long_threads import LongThread
from fqgview.evaluate.tables import Figure, Results, collect
from fqgview.evaluate.train import train_votes
from fqgview.evaluate.train_roles import train_roles
from fqgview.summarize.cws import Cws
from fqgview.summarize.cws_plus import CwsPlus

POINTS, ROLES, BRIEFS = "Key points of long threads", "Roles in long threads", "Briefs of long threads"
NO_CLUE_WORDS, NO_GRAPH = "cws-plus without clue words", "cws-plus without the graph"
FURTHER = "cws-plus, on the further long threads"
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
            reader = BuiltInReader(models, train_votes(data.voted, models["key point"], variant.without))
            if name == "cws-plus":
                further = [t for t in data.extra_threads if t.mailing_list == left_out and _is_long(t.prose)]
                figures += _further_figures(further, reader)
            for thread in tested:
                order, discourse = _read(thread.prose, reader)
                figures += _point_figures(name, thread, order)
                if name != NO_CLUE_WORDS:
                    figures += _role_figures(name, thread, discourse)
                if name == "cws-plus":
                    found.append((thread, discourse))
                    figures += _brief_figures(thread, order, discourse)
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


def _further_figures(threads: Sequence[LongThread], reader: BuiltInReader) -> Iterator[Figure]:
    """A check on the figures of the long threads, with the many more that are labelled for training."""
    for thread in threads:
        order, discourse = _read(thread.prose, reader)
        yield from _point_figures(FURTHER, thread, order)
        yield from _role_figures(FURTHER, thread, discourse)
        yield from _brief_figures(thread, order, discourse)


def _is_long(prose: Prose) -> bool:
    return sum(map(len, prose.words)) > SHORT


def _read(prose: Prose, reader: BuiltInReader) -> tuple[Ints, Discourse]:
    prose.understanding = reader.read(prose)
    analysis = analyse(prose.graph, understanding=prose.understanding, topics=False, clues=False)
    return best_first(CwsPlus().score(prose).values), analysis.discourse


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


def _brief_figures(thread: LongThread, order: Ints, discourse: Discourse) -> Iterator[Figure]:
    """Whether each part of the brief is there, and then whether it holds what it should."""
    ranking = tuple(thread.prose.sentences[place].index for place in order)
    brief = make_brief(Analysis(thread.prose.graph, ranking, (), (), (), (), discourse=discourse))

    def of_role(*roles: str) -> set[int]:
        return {number for point in thread.points if point.role in roles for number in point.sentences}

    parts: dict[str, tuple[Sequence[Excerpt], AbstractSet[int]]] = {
        "Asked": (brief.asked, of_role("ask")),
        "Said": (brief.positions, of_role("position", "outcome")),
        "Ended": (brief.outcome, of_role("outcome")),
        "Latest": (brief.latest, of_role("position", "outcome")),
        "Open": (brief.open_questions, thread.open_questions),
    }
    for name, (excerpts, wanted) in parts.items():
        yield BRIEFS, name, "shown", bool(excerpts)
        if right := [bool(wanted & _conveyed(thread, excerpt.sentences)) for excerpt in excerpts]:
            yield BRIEFS, name, "an excerpt is labelled so", any(right)
            yield BRIEFS, name, "share of such excerpts", float(np.mean(right))
    if outcome := _weightiest(thread, "outcome"):
        whole = [s for excerpts, _ in parts.values() for excerpt in excerpts for s in excerpt.sentences]
        yield BRIEFS, "The weightiest outcome, in any part", "shown", bool(outcome & _conveyed(thread, whole))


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
