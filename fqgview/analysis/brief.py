"""The brief: the sentences of a summary, set out as the story of their conversation.

It is put together from a finished analysis, quickly enough to follow the slider and every change of focus.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from itertools import accumulate

from fqgview.analysis.length import MOST_WORDS, WORDS_A_MINUTE, fitting
from fqgview.analysis.model import Analysis, Status, patch_posts
from fqgview.analysis.patches.model import Patch
from fqgview.graph.model import Graph
from fqgview.text.words import words

# A conversation needs a brief from MANY_POSTS on, and from LEAST_POSTS on if it has LEAST_WORDS.
LEAST_POSTS, MANY_POSTS = 3, 6
LEAST_WORDS = 150
# From so many posts on it is told by topic, and from so many on each main topic gets its last word.
BY_TOPIC_POSTS, VERY_LONG_POSTS = 15, 40
MAIN_TOPICS = 3
BEST_OF_A_TOPIC = 5  # A topic's last word is the latest of so many.
MOST_OPEN_QUESTIONS = 2
DEEPEST = 3
USUAL_SHARE = 0.35  # Of the prose, in a thread too short for a summary of a whole minute.


class StoryPart(StrEnum):
    """The parts of a brief, in their order."""

    ASKED = auto()
    SAID = auto()
    ENDED = auto()
    LATEST = auto()
    OPEN = auto()


@dataclass(frozen=True, slots=True)
class Excerpt:
    """Sentences of one message that stand together."""

    sentence: int  # The one that it is there for.
    sentences: tuple[int, ...]  # In reading order, that one included. Some may be code.
    part: StoryPart = StoryPart.SAID
    depth: int = 0  # Above 0, it answers the nearest excerpt before it that is less deep.
    topic: int | None = None  # Where the conversation is told by topic, the one that it stands under.


@dataclass(frozen=True, slots=True)
class Brief:
    """A thread in its writers' own sentences. Any part may be empty."""

    status: Status
    excerpts: tuple[Excerpt, ...]  # As they are shown.
    patches: tuple[Patch, ...] = ()  # Those of the latest version.

    def part(self, part: StoryPart) -> tuple[Excerpt, ...]:
        return tuple(excerpt for excerpt in self.excerpts if excerpt.part is part)

    @property
    def asked(self) -> tuple[Excerpt, ...]:
        return self.part(StoryPart.ASKED)

    @property
    def positions(self) -> tuple[Excerpt, ...]:
        return self.part(StoryPart.SAID)

    @property
    def outcome(self) -> tuple[Excerpt, ...]:
        return self.part(StoryPart.ENDED)

    @property
    def latest(self) -> tuple[Excerpt, ...]:
        return self.part(StoryPart.LATEST)

    @property
    def open_questions(self) -> tuple[Excerpt, ...]:
        return self.part(StoryPart.OPEN)


def needs_brief(analysis: Analysis) -> bool:
    """False for a conversation that is as quickly read whole."""
    graph = analysis.graph
    if len(graph.posts) < LEAST_POSTS:
        return False
    prose = (sentence.text for sentence in graph.sentences if sentence.kind == "prose")
    totals = accumulate(len(words(text)) for text in prose)
    return len(graph.posts) >= MANY_POSTS or any(total >= LEAST_WORDS for total in totals)


def needs_topics(graph: Graph) -> bool:
    """Whether its brief is told by topic."""
    return len(graph.posts) >= BY_TOPIC_POSTS


def make_brief(
    analysis: Analysis, among: Container[int] | None = None, lit: Iterable[int] | None = None
) -> Brief:
    """Set out the `lit` sentences, by default the usual summary, with what they need to be understood.

    They are set between the ask and the ending, or the last word and the open questions. From the usual
    length on, the likeliest results are there too. `among` confines it to some sentences.
    """
    ranking = [sentence for sentence in analysis.ranking if among is None or sentence in among]
    usual = usual_summary(analysis, ranking)
    frame = _frame(analysis, ranking, usual)
    chosen = set(usual if lit is None else lit)
    if chosen.issuperset(usual):
        chosen.update(_results(analysis, ranking))
    chosen.update(frame, _last_words_of_topics(analysis, ranking))
    parts = _parts(analysis, frame, chosen)
    exchanges = _Exchanges(analysis, leading=[*frame, *filter(chosen.__contains__, analysis.ranking)])
    excerpts: list[Excerpt] = []
    for part in StoryPart:
        own = sorted(sentence for sentence, its_part in parts.items() if its_part is part)
        for topic, sentences in _by_topic(analysis, own) if part is StoryPart.SAID else [(None, own)]:
            excerpts += exchanges.of(sentences, part, topic)
    return Brief(analysis.status, tuple(excerpts), analysis.series.latest.patches if analysis.series else ())


def usual_summary(analysis: Analysis, ranking: Sequence[int]) -> Sequence[int]:
    """The start of a ranking whose brief takes a minute to read, or less in a short thread."""
    sentences, shown = analysis.graph.sentences, set[int]()

    @cache
    def size(sentence: int) -> int:
        return min(len(words(sentences[sentence].text)), MOST_WORDS)

    def added(sentence: int) -> int:
        new = with_context(analysis, sentence) - shown
        shown.update(new)
        return sum(map(size, new))

    left = WORDS_A_MINUTE - sum(map(added, (*_frame(analysis, ranking, ()), *_results(analysis, ranking))))
    # A thread with more words than these has a share of over a minute, so the rest need no counting.
    best = ranking[: 1 + fitting(map(size, ranking), WORDS_A_MINUTE / USUAL_SHARE)]
    share = USUAL_SHARE * sum(size(sentence) for sentence in best if sentences[sentence].kind == "prose")
    count = min(fitting(map(added, best), left), fitting(map(size, best), share))
    return ranking[: max(1, count)]


def headline(analysis: Analysis) -> int | None:
    """The one sentence to show where there is room for no more: the ending, the last word or the ask."""
    frame = _frame(analysis, analysis.ranking, usual_summary(analysis, analysis.ranking))
    closing = (sentence for sentence, part in frame.items() if part in (StoryPart.ENDED, StoryPart.LATEST))
    return next(closing, next(iter((*frame, *analysis.ranking)), None))


def with_context(analysis: Analysis, sentence: int) -> set[int]:
    """The sentence, what it needs, and what completes that in turn."""
    graph, needed = analysis.graph, analysis.context.get(sentence, ())
    # A lead-in brings no more of its list, and going further back would lead through the whole thread.
    unfinished = (
        known for known in needed if known > sentence or _post(graph, known) != _post(graph, sentence)
    )
    return {
        sentence,
        *needed,
        *(s for known in unfinished for s in analysis.context.get(known, ()) if s > known),
    }


def _frame(analysis: Analysis, ranking: Sequence[int], usual: Sequence[int]) -> dict[int, StoryPart]:
    """The sentences that every summary is set between, as far as the ranking has them."""
    found, allowed = analysis.understanding, set(ranking)
    frame: dict[int, StoryPart] = {}
    if found.ending is not None and found.ending in allowed:
        frame[found.ending] = StoryPart.ENDED
    for ask in allowed.intersection(found.asks[:1]):
        frame = {ask: StoryPart.ASKED} | frame
    for question in [s for s in found.open_questions if s in allowed][:MOST_OPEN_QUESTIONS]:
        frame.setdefault(question, StoryPart.OPEN)
    if StoryPart.ENDED not in frame.values():
        opening = _post(analysis.graph, found.asks[0]) if found.asks else 0
        no_replies = patch_posts(analysis.series).union(range(opening + 1))
        replies = [s for s in usual if s not in frame and _post(analysis.graph, s) not in no_replies]
        last = found.last_word if found.last_word in allowed else max(replies, default=None)
        if last is not None:
            frame.setdefault(last, StoryPart.LATEST)
    return frame


def _results(analysis: Analysis, ranking: Sequence[int]) -> list[int]:
    return [sentence for sentence in analysis.understanding.outcomes if sentence in ranking]


def _last_words_of_topics(analysis: Analysis, ranking: Sequence[int]) -> Iterator[int]:
    """For each main topic of a very long thread, its decision or else the latest of its best sentences."""
    if len(analysis.graph.posts) < VERY_LONG_POSTS or len(analysis.topics) < 2:
        return
    for _, own in _by_topic(analysis, ranking)[:MAIN_TOPICS]:
        decisions = (sentence for sentence in analysis.understanding.outcomes if sentence in own)
        yield next(decisions, max(own[:BEST_OF_A_TOPIC]))


def _parts(analysis: Analysis, frame: Mapping[int, StoryPart], chosen: Iterable[int]) -> dict[int, StoryPart]:
    """The part of each sentence that is shown. The frame's sentences draw their neighbours into theirs."""
    graph, parts = analysis.graph, dict(frame)
    for sentence, part in frame.items():
        parts = dict.fromkeys(with_context(analysis, sentence), part) | parts
    shown = set[int]().union(*(with_context(analysis, sentence) for sentence in chosen))
    of_fragment: dict[int, StoryPart] = {
        graph.sentences[s].fragment: part for s, part in frame.items() if part is not StoryPart.OPEN
    }
    opening = {
        f for s, part in frame.items() if part is StoryPart.ASKED for f in _fragments_of_post(graph, s)
    }
    # A passage of the opening that has an answer of its own stands with that answer.
    for fragment in {graph.sentences[sentence].fragment for sentence in shown - parts.keys()}:
        if len(graph.parents[fragment]) == 1:
            opening.discard(graph.parents[fragment][0])
    of_fragment = dict.fromkeys(opening, StoryPart.ASKED) | of_fragment
    return {s: of_fragment.get(graph.sentences[s].fragment, StoryPart.SAID) for s in shown} | parts


def _by_topic(analysis: Analysis, sentences: Sequence[int]) -> list[tuple[int | None, Sequence[int]]]:
    """The sentences under their topics, the opening one first and then by size. One group, without topics."""
    graph, groups = analysis.graph, defaultdict(list)
    for sentence in sentences if needs_topics(graph) else ():
        groups[analysis.topic_of[sentence]].append(sentence)
    if len(groups) < 2:
        return [(None, sentences)]
    sizes = Counter(analysis.topic_of[s.index] for s in graph.sentences if s.kind == "prose")
    opening = next(iter(sizes), None)
    return sorted(groups.items(), key=lambda group: (group[0] is None, group[0] != opening, -sizes[group[0]]))


class _Exchanges:
    """Puts each answer under what it answers, along the graph's edges."""

    def __init__(self, analysis: Analysis, leading: Iterable[int]) -> None:
        """`leading` holds the sentences that may lead an excerpt, the best first."""
        self._graph, self._context = analysis.graph, analysis.context
        self._weak = {(edge.source, edge.target) for edge in analysis.graph.edges if edge.weak}
        self._rank = {sentence: rank for rank, sentence in enumerate(dict.fromkeys(leading))}

    def of(self, sentences: Iterable[int], part: StoryPart, topic: int | None) -> Iterator[Excerpt]:
        for depth, own in self._runs(sentences):
            best = min(own, key=lambda sentence: self._rank.get(sentence, len(self._rank)))
            yield Excerpt(best, tuple(own), part, min(depth, DEEPEST), topic)

    def _runs(self, sentences: Iterable[int]) -> list[tuple[int, list[int]]]:
        """Depth first. Passages of one message join where no answer comes between them."""
        passages: dict[int, list[int]] = defaultdict(list)
        for sentence in sentences:
            passages[self._graph.sentences[sentence].fragment].append(sentence)
        answers: dict[int | None, list[int]] = defaultdict(list)
        for fragment, own in passages.items():
            answers[max(passages.keys() & self._answered(fragment, own), default=None)].append(fragment)
        runs: list[tuple[int, list[int]]] = []
        waiting, last = [(0, fragment) for fragment in reversed(answers[None])], None
        while waiting:
            depth, fragment = waiting.pop()
            place = depth, self._graph.fragments[fragment].post
            if place != last:
                runs.append((depth, []))
            runs[-1][1].extend(passages[fragment])
            waiting += [(depth + 1, answer) for answer in reversed(answers[fragment])]
            last = place
        return runs

    def _answered(self, fragment: int, sentences: Iterable[int]) -> set[int]:
        """The fragments of earlier messages that it replies to, or that its sentences lean on."""
        graph = self._graph
        found = {parent for parent in graph.parents[fragment] if (fragment, parent) not in self._weak}
        found.update(graph.sentences[other].fragment for s in sentences for other in self._context.get(s, ()))
        return {other for other in found if graph.fragments[other].post < graph.fragments[fragment].post}


def _post(graph: Graph, sentence: int) -> int:
    return graph.post_of(graph.sentences[sentence]).index


def _fragments_of_post(graph: Graph, sentence: int) -> range:
    return graph.posts[_post(graph, sentence)].fragments
