"""The brief: what was asked, who said what, how it ended and what is still open.

It is put together from a finished analysis, quickly enough to follow every change of focus.
"""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import dataclass
from itertools import accumulate

from fqgview.analysis.length import WORDS_A_MINUTE
from fqgview.analysis.model import Analysis, Patch, Role, Status
from fqgview.graph.model import Post
from fqgview.text.questions import is_question
from fqgview.text.words import words

# A conversation needs a brief from MANY_POSTS on, and from LEAST_POSTS on if it has LEAST_WORDS.
LEAST_POSTS, MANY_POSTS = 3, 6
LEAST_WORDS = 150
LEAST_POSITIONS, ENOUGH_POSITIONS, MOST_POSITIONS = 2, 3, 5
TRIED_POSITIONS = 16
MOST_OPEN_QUESTIONS = 2
# A second sentence joins the ask or the outcome only while that part stays within so many words.
ASK_WORDS, OUTCOME_WORDS = 70, 50
BEST_OF_THE_OPENING = 2
# A position that needs more words than this, with its context, gives way to the next.
EXCERPT_WORDS = 60
LEAST_TELLING_WORDS = 7
WORDS_OF_CODE = 12  # Only the first lines of a block are shown.
CONTEXT_DEPTH = 2
LAST_POSTS = 3


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A sentence, with the sentences that it cannot be understood without."""

    sentence: int
    sentences: tuple[int, ...]  # In reading order, itself included. They may be code, or of an earlier post.


@dataclass(frozen=True, slots=True)
class Brief:
    """A thread in about a minute, in its writers' own sentences. Any part may be empty."""

    status: Status
    asked: tuple[Excerpt, ...]
    positions: tuple[Excerpt, ...]  # In reading order.
    outcome: tuple[Excerpt, ...]  # Empty unless the thread is clearly settled.
    latest: tuple[Excerpt, ...]  # The latest word if there is no outcome, or a result that came after it.
    open_questions: tuple[Excerpt, ...]
    patches: tuple[Patch, ...] = ()

    @property
    def headline(self) -> Excerpt | None:
        """The one excerpt to show where there is room for no more: how it ended, if that is known."""
        return next(iter((*self.outcome, *self.latest, *self.asked)), None)


def needs_brief(analysis: Analysis) -> bool:
    """False for a conversation that is as quickly read whole."""
    graph = analysis.graph
    if len(graph.posts) < LEAST_POSTS:
        return False
    prose = (sentence.text for sentence in graph.sentences if sentence.kind == "prose")
    totals = accumulate(len(words(text)) for text in prose)
    return len(graph.posts) >= MANY_POSTS or any(total >= LEAST_WORDS for total in totals)


def make_brief(analysis: Analysis, among: Container[int] | None = None) -> Brief:
    """The brief of a conversation, or of the part of it that `among` gives the sentences of."""
    writer = _BriefWriter(analysis, among)
    asked = writer.asked()
    outcome = writer.outcome() if analysis.discourse.has_clear_outcome else ()
    still_open = writer.open_questions()
    latest = writer.sequel(outcome) if outcome else writer.latest()
    positions = writer.positions()
    return Brief(analysis.status, asked, positions, outcome, latest, still_open, analysis.discourse.patches)


class _BriefWriter:
    """Fills the parts of a brief in turn, so that no sentence leads two excerpts."""

    def __init__(self, analysis: Analysis, among: Container[int] | None) -> None:
        self._analysis, self._discourse = analysis, analysis.discourse
        self._is_whole = among is None
        self._ranking = [
            sentence
            for sentence in analysis.ranking
            if (among is None or sentence in among) and self._is_somebodys_prose(sentence)
        ]
        self._rank = {sentence: rank for rank, sentence in enumerate(self._ranking)}
        self._shown: set[int] = set()
        self._words = 0

    def asked(self) -> tuple[Excerpt, ...]:
        """The likeliest ask, and from its message the problem behind a question, or the reverse."""
        asks = self._available(self._discourse.asks[: 1 if self._is_whole else None])
        if not asks:
            return ()
        ask, post = asks[0], self._post(asks[0])
        best = [s for s in self._ranking if self._post(s) is post and s != ask][:BEST_OF_THE_OPENING]
        others = [s for s in (*self._discourse.asks[1:], *best) if self._post(s) is post]
        if self._is_request(ask):
            others.sort(key=self._is_request)
        else:
            requests = [s for s in self._discourse.requests if self._post(s) is post]
            others = sorted([*others, *requests[:1]], key=lambda sentence: sentence not in requests)
        telling = (s for s in others if self._cost(self._excerpt(s)) >= LEAST_TELLING_WORDS)
        return self._part(ask, telling, ASK_WORDS)

    def outcome(self) -> tuple[Excerpt, ...]:
        """The likeliest outcome, with another of the same message or of the one that it answers."""
        outcomes = self._available(self._discourse.outcomes)
        if not outcomes or outcomes[0] != self._discourse.outcomes[0]:
            return ()  # It ended outside the part in focus.
        post = self._post(outcomes[0])
        near = [s for s in outcomes[1:] if self._post(s).index in (post.index, post.parent)]
        statements = (s for s in near if not is_question(self._analysis.graph.sentences[s].text))
        return self._part(outcomes[0], statements, OUTCOME_WORDS)

    def sequel(self, outcome: Iterable[Excerpt]) -> tuple[Excerpt, ...]:
        """A likely outcome of a later message, which may overturn the ending."""
        ended = max(self._post(excerpt.sentence).index for excerpt in outcome)
        later = [s for s in self._available(self._discourse.outcomes) if self._post(s).index > ended]
        telling = [s for s in later if s in self._discourse.positions]
        return tuple(self._take(self._excerpt(sentence)) for sentence in telling[:1])

    def latest(self) -> tuple[Excerpt, ...]:
        """The best that the last message says. If that is only "Thanks!", one of those before it."""
        posts = sorted({self._post(sentence).index for sentence in self._ranking})
        late = posts[max(1, len(posts) - LAST_POSTS) :] or ([] if self._is_whole else posts)
        stating = set(self._discourse.positions)
        concluding = [s for s in self._discourse.outcomes if s in stating]
        candidates = self._available([*concluding, *self._discourse.positions, *self._ranking])
        candidates = [sentence for sentence in candidates if self._post(sentence).index in late]
        candidates.sort(key=lambda sentence: (sentence not in stating, -self._post(sentence).index))
        return tuple(self._take(self._excerpt(sentence)) for sentence in candidates[:1])

    def open_questions(self) -> tuple[Excerpt, ...]:
        taken: list[Excerpt] = []
        for sentence in self._discourse.open_questions:
            excerpt = self._excerpt(sentence)
            if self._available([sentence]) and self._fits(excerpt, EXCERPT_WORDS):
                taken.append(self._take(excerpt))
            if len(taken) == MOST_OPEN_QUESTIONS:
                break
        return _in_reading_order(taken)

    def positions(self) -> tuple[Excerpt, ...]:
        """The best statements of the replies, from as many people as possible, until the minute is full."""
        statements = self._weightiest_statements()
        taken = list(map(self._take, self._unclaimed_outcome()))
        # One of each writer. Only where that gives too few, a second.
        for allowed, most in (1, MOST_POSITIONS), (2, ENOUGH_POSITIONS):
            for sentence in self._available(statements[:TRIED_POSITIONS]):
                post, heard = self._post(sentence), [self._post(excerpt.sentence) for excerpt in taken]
                of_writer = sum(post.author is not None and other.author == post.author for other in heard)
                if len(taken) < most and of_writer < allowed and all(other is not post for other in heard):
                    excerpt = self._excerpt(sentence)
                    room = EXCERPT_WORDS if len(taken) < LEAST_POSITIONS else WORDS_A_MINUTE - self._words
                    is_own = all(self._post(other) is post for other in excerpt.sentences)
                    if is_own and self._fits(excerpt, min(room, EXCERPT_WORDS)):
                        taken.append(self._take(excerpt))
        return _in_reading_order(taken)

    def _unclaimed_outcome(self) -> list[Excerpt]:
        """What probably settled the thread, where that is too unsure to be given as its ending."""
        if self._discourse.has_clear_outcome or self._discourse.status != Status.SETTLED:
            return []
        likeliest = map(self._excerpt, self._available(self._discourse.outcomes[:1]))
        return [own for own in likeliest if LEAST_TELLING_WORDS <= self._cost(own) <= EXCERPT_WORDS]

    def _weightiest_statements(self) -> list[int]:
        """By their places among the positions and in the ranking, so that brief and summary mostly agree."""
        likeliest = self._available(self._discourse.positions)
        places = Counter({sentence: place for place, sentence in enumerate(likeliest)})
        places.update({s: place for place, s in enumerate(sorted(likeliest, key=self._rank.__getitem__))})
        return sorted(likeliest, key=places.__getitem__)

    def _part(self, first: int, others: Iterable[int], most_words: int) -> tuple[Excerpt, ...]:
        """The first sentence, and one of the others if it fits."""
        before = self._words
        taken = [self._take(self._excerpt(first))]
        for excerpt in map(self._excerpt, self._available(others)):
            if self._fits(excerpt, most_words - (self._words - before)):
                taken.append(self._take(excerpt))
                break
        return tuple(taken)

    def _excerpt(self, sentence: int) -> Excerpt:
        """With what it needs, and with what completes that in turn."""
        needed = {sentence}
        for depth in range(CONTEXT_DEPTH):
            for known in list(needed):
                # Going further back would lead through the whole thread.
                needed.update(s for s in self._discourse.context.get(known, ()) if not depth or s > known)
        return Excerpt(sentence, tuple(sorted(needed)))

    def _take(self, excerpt: Excerpt) -> Excerpt:
        self._words += self._cost(excerpt)
        self._shown.update(excerpt.sentences)
        return excerpt

    def _fits(self, excerpt: Excerpt, words: int) -> bool:
        return self._cost(excerpt) <= words

    def _cost(self, excerpt: Excerpt) -> int:
        """The words that it adds to the brief."""
        added = (self._analysis.graph.sentences[s] for s in excerpt.sentences if s not in self._shown)
        return sum(len(words(s.text)) if s.kind == "prose" else WORDS_OF_CODE for s in added)

    def _available(self, sentences: Iterable[int]) -> list[int]:
        return [sentence for sentence in sentences if sentence in self._rank and sentence not in self._shown]

    def _is_request(self, sentence: int) -> bool:
        return Role.REQUEST in self._analysis.roles[sentence]

    def _is_somebodys_prose(self, sentence: int) -> bool:
        message = self._post(sentence).message
        return self._analysis.graph.sentences[sentence].kind == "prose" and not (
            message and message.automatic
        )

    def _post(self, sentence: int) -> Post:
        graph = self._analysis.graph
        return graph.post_of(graph.sentences[sentence])


def _in_reading_order(excerpts: Iterable[Excerpt]) -> tuple[Excerpt, ...]:
    return tuple(sorted(excerpts, key=lambda excerpt: excerpt.sentence))
