"""The thread reader that asks a language model. What does not fit its context is read by branches."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from fqgview.analysis.model import FoundTopic, Understanding
from fqgview.analysis.prose import Prose
from fqgview.closereading.prompt import Prompt
from fqgview.closereading.server import ChatServer, TooLongError
from fqgview.graph.model import Graph

_FEWEST_TO_SPLIT = 30  # Sentences. A context that cannot hold so many is of no use.
_OPENING_SENTENCES = 4  # They go with each branch, to say what it is about.


class CloseReader:
    """Has a language model pick the sentences."""

    def __init__(self, server: ChatServer) -> None:
        self._server = server
        self._too_long = math.inf  # In characters: the shortest prompt that did not fit.

    @property
    def name(self) -> str:
        return self._server.name

    def read(self, prose: Prose) -> Understanding:
        """Raises ReplyError if this thread cannot be read, and ModelError if none can."""
        return self._merged(prose.graph, [sentence.index for sentence in prose.sentences])

    def _merged(self, graph: Graph, sentences: list[int]) -> Understanding:
        """Reads the branches, and then what was picked from them as a whole."""
        opening = sentences[:_OPENING_SENTENCES]
        place = {post: place for place, post in enumerate(graph.reply_order)}
        rest = sorted(sentences[len(opening) :], key=lambda s: place[graph.post_of(graph.sentences[s]).index])
        branches = self._branches(graph, opening, rest)
        if len(branches) == 1:
            return branches[0]
        whole = self._merged(graph, sorted({*opening, *_best_of(branches, len(sentences) // 2)}))
        # The last reading has not seen every reply, so it can confirm a claim but not make one.
        still_open = {question for branch in branches for question in branch.open_questions}
        return replace(
            whole,
            ending=whole.ending if any(branch.ending == whole.ending for branch in branches) else None,
            open_questions=tuple(filter(still_open.__contains__, whole.open_questions)),
            requests=tuple(sorted({request for branch in branches for request in branch.requests})),
            topics=_joined_topics(whole.topics, [topic for branch in branches for topic in branch.topics]),
        )

    def _branches(self, graph: Graph, opening: list[int], rest: list[int]) -> list[Understanding]:
        """Halves `rest`, in which each branch stands together, until the parts fit."""
        prompt, is_short = Prompt(graph, sorted(opening + rest)), len(rest) < _FEWEST_TO_SPLIT
        if is_short or len(prompt.text) < self._too_long:
            try:
                return [prompt.put_to(self._server)]
            except TooLongError:
                if is_short:
                    raise
                self._too_long = len(prompt.text)
        half = _middle(graph, rest)
        return self._branches(graph, opening, rest[:half]) + self._branches(graph, opening, rest[half:])


def _middle(graph: Graph, sentences: Sequence[int]) -> int:
    """A place in the middle third: where a branch begins, or else a message."""
    posts, size = [graph.post_of(graph.sentences[sentence]) for sentence in sentences], len(sentences)

    def harm(place: int) -> tuple[bool, bool, int]:
        before, post = posts[place - 1], posts[place]
        return post is before, post.parent == before.index, abs(2 * place - size)

    return min(range(size // 3, 2 * size // 3), key=harm)


def _best_of(branches: Sequence[Understanding], most: int) -> list[int]:
    """Each branch's claims and best sentences, taken in turn."""
    picks = (
        [branch.ending, *branch.outcomes, *branch.open_questions, *branch.key_sentences]
        for branch in branches
    )
    in_turn = dict.fromkeys(chain.from_iterable(zip_longest(*picks)))
    return [sentence for sentence in in_turn if sentence is not None][:most]


def _joined_topics(whole: Sequence[FoundTopic], parts: Sequence[FoundTopic]) -> tuple[FoundTopic, ...]:
    """Each topic of a branch goes to the topic of the whole that has most of its picked sentences."""
    home = {sentence: number for number, topic in enumerate(whole) for sentence in topic.sentences}
    joined = dict(home)
    for part in parts:
        for number, _ in Counter(home[s] for s in part.sentences if s in home).most_common(1):
            joined = dict.fromkeys(part.sentences, number) | joined
    return tuple(
        replace(topic, sentences=tuple(sorted(sentence for sentence in joined if joined[sentence] == number)))
        for number, topic in enumerate(whole)
    )
