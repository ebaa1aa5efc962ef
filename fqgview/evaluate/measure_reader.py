"""Scores what a user gets from any thread reader: its ranking, its brief, its claims and its topics."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from fqgview.analysis.analyse import analyse
from fqgview.analysis.brief import make_brief
from fqgview.analysis.length import Length, LengthUnit
from fqgview.analysis.model import BUILT_IN, Analysis, Status
from fqgview.analysis.protocols import ThreadReader
from fqgview.errors import FqgviewError
from fqgview.evaluate.extra_threads import TEST_PART, read_extra_threads
from fqgview.evaluate.long_threads import LongThread
from fqgview.evaluate.tables import Figure, collect, result_tables
from fqgview.evaluate.topics import metrics
from fqgview.evaluate.topics.reference import topic_references

POINTS, CLAIMS, ROLES, TOPICS = "Key points", "Claims", "Roles", "Topics"
BUDGETS = (200, 400)
BRIEF_WORDS = 250
BEST_MARKED = 3
# Of a thread with fewer words, any summary holds most. Only its claims and roles count.
LONG_WORDS = 450


class MissingTestPartError(FqgviewError):
    """The data folder lacks the mail of the test part."""


def report_test_part(data: Path, reader: ThreadReader | None = None, most: int | None = None) -> str:
    """Markdown tables of the built-in reader's figures on the test part, and of another reader's beside them.

    `most` takes only so many threads, evenly spread. Where the other reader raises FqgviewError, the built-in
    one stands in, as it does for a user.
    """
    if not (threads := read_extra_threads(data, TEST_PART)):
        raise MissingTestPartError(f"{data} has none of the test part's archives: see docs/evaluation.md")
    count = min(most or len(threads), len(threads))
    threads = [threads[number * len(threads) // count] for number in range(count)]
    analyses = [analyse(thread.prose.graph, clues=False) for thread in threads]
    figures, notes = list(reader_figures(BUILT_IN, zip(threads, analyses, strict=True))), []
    if reader:
        names = []
        for number, thread in enumerate(threads):
            try:
                analyses[number] = analyse(thread.prose.graph, understanding=reader.read(thread.prose))
                names.append(analyses[number].understanding.read_by)
            except FqgviewError as error:
                notes.append(f"The built-in reader stands in for {thread.name}: {error}")
        name = next((name for name in names if name != BUILT_IN), "the other reader")
        figures += reader_figures(name, zip(threads, analyses, strict=True))
    long = sum(map(is_long, threads))
    heading = f"{len(threads)} threads of the test part, {long} of them with at least {LONG_WORDS} words."
    return "\n\n".join([heading, *result_tables(collect(figures)), *notes])


def reader_figures(name: str, analysed: Iterable[tuple[LongThread, Analysis]]) -> Iterator[Figure]:
    for thread, analysis in analysed:
        if is_long(thread):
            yield from ranking_figures(name, thread, analysis.ranking)
            yield from _brief_figures(name, thread, analysis)
            yield from _topic_figures(name, thread, analysis)
        yield from _claim_figures(name, thread, analysis)
        yield from _role_figures(name, thread, analysis)


def is_long(thread: LongThread) -> bool:
    return sum(map(len, thread.prose.words)) >= LONG_WORDS


def ranking_figures(name: str, thread: LongThread, ranking: Sequence[int]) -> Iterator[Figure]:
    got = {budget: _conveyed(thread, ranking, budget) for budget in BUDGETS}
    for budget in BUDGETS:
        yield POINTS, name, f"{budget} words", _covered(thread, got[budget])
    if outcome := _weightiest(thread, "outcome"):
        yield POINTS, name, f"outcome in {BUDGETS[0]}", bool(got[BUDGETS[0]] & outcome)


def _brief_figures(name: str, thread: LongThread, analysis: Analysis) -> Iterator[Figure]:
    shown = [sentence for excerpt in make_brief(analysis).excerpts for sentence in excerpt.sentences]
    got = _conveyed(thread, shown, BRIEF_WORDS)
    yield POINTS, name, "brief", _covered(thread, got)
    if outcome := _weightiest(thread, "outcome"):
        yield POINTS, name, "outcome in the brief", bool(got & outcome)


def _claim_figures(name: str, thread: LongThread, analysis: Analysis) -> Iterator[Figure]:
    has_tick, is_settled = analysis.status is Status.SETTLED, thread.status is Status.SETTLED
    if has_tick:
        yield CLAIMS, name, "ticks right", is_settled
    if is_settled:
        yield CLAIMS, name, "settled found", has_tick
    questions = analysis.understanding.open_questions
    yield from _right_and_found(CLAIMS, name, "open questions", thread, questions, thread.open_questions)


def _role_figures(name: str, thread: LongThread, analysis: Analysis) -> Iterator[Figure]:
    found = analysis.understanding
    for role, marked in ("ask", found.asks), ("outcome", found.outcomes):
        if wanted := _weightiest(thread, role):
            yield ROLES, name, role, bool(wanted & _conveyed(thread, marked[:BEST_MARKED]))
    yield from _right_and_found(ROLES, name, "requests", thread, found.requests, thread.requests)


def _topic_figures(name: str, thread: LongThread, analysis: Analysis) -> Iterator[Figure]:
    for reference in topic_references([thread]) if analysis.topics else ():
        topics = [analysis.topic_of[sentence.index] or 0 for sentence in thread.prose.sentences]
        wanted, got = reference.labellings[0], reference.unit_topics(topics)
        yield TOPICS, name, "1-to-1", metrics.one_to_one(wanted, got)
        yield TOPICS, name, "label F1", reference.label_f1(topics, [topic.label for topic in analysis.topics])
        yield TOPICS, name, "too many or few", float(np.abs(len(analysis.topics) - reference.topic_count))


def _right_and_found(
    table: str, name: str, what: str, thread: LongThread, marked: Sequence[int], wanted: frozenset[int]
) -> Iterator[Figure]:
    """A figure for each sentence that is marked, and for each that should be."""
    for sentence in marked:
        yield table, name, f"{what} right", bool(wanted & _conveyed(thread, [sentence]))
    got = _conveyed(thread, marked) if wanted else set()
    for labelled in wanted:
        yield table, name, f"{what} found", labelled in got


def _conveyed(thread: LongThread, sentences: Sequence[int], budget: int | None = None) -> set[int]:
    """The labelled sentences that these get across, or the first of them up to a number of words."""
    texts = [thread.prose.graph.sentences[index].text for index in sentences]
    if budget:
        texts = texts[: Length(budget, LengthUnit.WORDS).of([len(text.split()) for text in texts])]
    return thread.conveyed(texts)


def _covered(thread: LongThread, got: set[int]) -> float:
    """The share of the key points, by weight, that some labelled sentences carry."""
    return sum(p.weight for p in thread.points if got & p.sentences) / sum(p.weight for p in thread.points)


def _weightiest(thread: LongThread, role: str) -> set[int]:
    """The sentences of the weightiest points that have a role."""
    points = [point for point in thread.points if point.role == role]
    most = max((point.weight for point in points), default=0)
    return {number for point in points if point.weight == most for number in point.sentences}
