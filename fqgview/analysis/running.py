"""Runs a summarizer or segmenter, checks what it returns, and lets a built-in stand in if it fails."""

import math
import operator
from collections.abc import Callable
from typing import Any, TypeVar

from fqgview import plugins
from fqgview.analysis.model import Options
from fqgview.analysis.prose import Prose
from fqgview.analysis.protocols import Scores, Segmenter, Summarizer
from fqgview.errors import FqgviewError
from fqgview.plugins import Kind, PluginError

STAND_INS = {Kind.SUMMARIZER: ("cws-plus", "cws"), Kind.SEGMENTER: ("pairwise", "lcseg-fqg")}

T = TypeVar("T")


class _NonsenseError(Exception):
    pass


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
