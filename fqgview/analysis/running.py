"""Runs a plugin of the analysis, checks what it returns, and lets a built-in stand in if it fails."""

import math
import operator
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from fqgview import plugins
from fqgview.analysis.discourse.reader import BuiltInReader
from fqgview.analysis.model import BUILT_IN, Options, Understanding
from fqgview.analysis.prose import Prose
from fqgview.analysis.protocols import Scores, Segmenter, Summarizer, ThreadReader
from fqgview.errors import FqgviewError
from fqgview.plugins import Kind, PluginError

STAND_INS = {
    Kind.READER: (BUILT_IN,),
    Kind.SUMMARIZER: ("cws-plus", "cws"),
    Kind.SEGMENTER: ("pairwise", "lcseg-fqg"),
}

T = TypeVar("T")


class _NonsenseError(Exception):
    pass


def run_reader(
    prose: Prose, options: Options, finished: Understanding | None
) -> tuple[Understanding, list[str]]:
    """An understanding that has every sentence among its key sentences, and what went wrong."""

    def read(reader: ThreadReader) -> Understanding:
        return _completed(reader.read(prose), prose) if prose else Understanding()

    faults = []
    if finished:
        try:
            return _completed(finished, prose), []
        except _NonsenseError as error:
            faults.append(f"the reader '{finished.read_by}' returned {error}; '{options.reader}' stands in")
    understanding, problems = _run(Kind.READER, options.reader, read, {})
    return understanding, faults + problems


def run_summarizer(prose: Prose, options: Options) -> tuple[Scores, list[str]]:
    """The scores, with reasons for every sentence, and what went wrong."""

    def score(summarizer: Summarizer) -> Scores:
        return _checked_scores(summarizer.score(prose), len(prose)) if prose else Scores(())

    if not 0 <= options.hybrid_weight <= 1:
        raise FqgviewError(f"the hybrid weight must be from 0 to 1, not {options.hybrid_weight}")
    return _run(Kind.SUMMARIZER, options.summarizer, score, {"hybrid": {"weight": options.hybrid_weight}})


def run_segmenter(prose: Prose, options: Options) -> tuple[list[int], list[str]]:
    """A topic for each sentence, numbered from 0 in order of first appearance, and what went wrong."""

    def segment(segmenter: Segmenter) -> list[int]:
        count = options.topics and min(options.topics, len(prose))
        return _checked_topics(segmenter.segment(prose, count), len(prose), count) if prose else []

    if options.topics is not None and options.topics < 1:
        raise FqgviewError(f"the number of topics must be at least 1, not {options.topics}")
    return _run(Kind.SEGMENTER, options.segmenter, segment, {})


def _run(
    kind: Kind, name: str, use: Callable[[Any], T], settings: dict[str, dict[str, object]]
) -> tuple[T, list[str]]:
    faults: list[PluginError] = []
    for candidate in dict.fromkeys((name, *STAND_INS[kind])):
        try:
            result = use(plugins.create(kind, candidate, **settings.get(candidate, {})))
        except PluginError as error:
            if name not in plugins.installed(kind):
                raise
            faults.append(error)
        except _NonsenseError as error:
            faults.append(PluginError(kind, candidate, f"returned {error}"))
        except (Exception, SystemExit) as error:
            faults.append(PluginError(kind, candidate, f"failed: {error!r}"))
        else:
            return result, [f"{fault}; '{candidate}' stands in" for fault in faults]
    raise faults[0]


def _completed(found: object, prose: Prose) -> Understanding:
    """Checked, and with the key sentences that it leaves out in the built-in reader's order."""
    if not isinstance(found, Understanding):
        raise _NonsenseError(f"{type(found).__name__} instead of Understanding")
    marked = {
        *found.asks,
        *found.outcomes,
        *found.open_questions,
        *found.requests,
        found.ending,
        found.last_word,
    }
    worded = set(found.key_sentences).union(*(topic.sentences for topic in found.topics))
    if unknown := marked - {None, *range(len(prose.graph.sentences))}:
        raise _NonsenseError(f"{unknown.pop()!r}, which is not the number of a sentence")
    if code := worded - {sentence.index for sentence in prose.sentences}:
        raise _NonsenseError(f"{code.pop()!r}, which is not the number of a prose sentence")
    rest = BuiltInReader().read(prose).key_sentences if len(set(found.key_sentences)) < len(prose) else ()
    return replace(found, key_sentences=tuple(dict.fromkeys((*found.key_sentences, *rest))))


def _checked_scores(scores: object, size: int) -> Scores:
    if not isinstance(scores, Scores):
        raise _NonsenseError(f"{type(scores).__name__} instead of Scores")
    values = _items(scores.values, float, size, "scores")
    if not all(map(math.isfinite, values)):
        raise _NonsenseError("scores that are not finite")
    return Scores(values, _items(scores.reasons or [()] * size, _phrases, size, "lists of reasons"))


def _phrases(reasons: Any) -> tuple[str, ...]:
    phrases = tuple(reasons)
    if isinstance(reasons, str) or not all(isinstance(phrase, str) for phrase in phrases):
        raise TypeError
    return phrases


def _checked_topics(topics: object, size: int, count: int | None) -> list[int]:
    numbers: dict[int, int] = {}
    renumbered = [numbers.setdefault(t, len(numbers)) for t in _items(topics, operator.index, size, "topics")]
    if count and len(numbers) > count:
        raise _NonsenseError(f"{len(numbers)} topics where {count} were asked for")
    return renumbered


def _items(items: Any, convert: Callable[[Any], T], size: int, what: str) -> list[T]:
    try:
        if len(items) != size:
            raise _NonsenseError(f"{len(items)} {what} for {size} sentences")
        return [convert(item) for item in items]
    except (TypeError, ValueError) as error:
        raise _NonsenseError(f"{what} of the wrong type") from error
