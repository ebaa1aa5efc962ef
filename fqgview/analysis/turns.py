"""The conversation as turns: the posts that have prose, and who answers whom."""

import numpy as np

from fqgview.analysis.arrays import Bools, Ints
from fqgview.analysis.prose import Prose

# An opening with fewer words and no question only passes on, or points to, what follows.
LEAST_OPENING_WORDS = 6


class Turns:
    """Turns are numbered from 0 in reading order. Each array has one item for each, but where noted."""

    def __init__(self, prose: Prose) -> None:
        self.post: Ints
        self.of_sentence: Ints  # For each sentence.
        self.post, first, self.of_sentence = np.unique(prose.post, return_index=True, return_inverse=True)
        self.count = len(self.post)
        self.speaker: Ints = prose.speaker[first]
        self.parent = self._parents(prose)  # -1 for none.
        self.opening = self._opening(prose)
        self.in_reply: Bools = self.of_sentence > self.opening  # For each sentence.
        self.by_asker: Bools = self.speaker == self.speaker[self.opening]

    def any_reply(self, marked: Bools) -> Bools:
        """Whether somebody else replies to the turn with one of the marked turns."""
        replies = marked & (self.parent >= 0) & (self.speaker != self.speaker[self.parent])
        return np.bincount(self.parent[replies], minlength=self.count) > 0

    def _parents(self, prose: Prose) -> Ints:
        """A post without prose is passed over, for the one that it replies to."""
        turn_of = {post: turn for turn, post in enumerate(self.post.tolist())}
        above: list[int] = []
        for post in prose.graph.posts:
            above.append(-1 if post.parent is None else turn_of.get(post.parent, above[post.parent]))
        return np.array(above, np.intp)[self.post]

    def _opening(self, prose: Prose) -> int:
        """The first turn that says something. A quote from nobody that precedes it is pasted text."""
        words = np.bincount(self.of_sentence, [len(words) for words in prose.words])
        posts = (prose.graph.posts[post] for post in self.post)
        first = first_post(prose)
        known = (t for t, post in enumerate(posts) if (post.author or post.message) and post.index >= first)
        asks = np.bincount(self.of_sentence, prose.is_question) > 0
        return next((turn for turn in known if words[turn] >= LEAST_OPENING_WORDS or asks[turn]), 0)


def first_post(prose: Prose) -> int:
    """A series starts with its cover letter, also where reviewers quote older mail."""
    if not prose.series or not (version := prose.series.versions[0]).has_cover:
        return 0
    return version.post if all(post.recovered for post in prose.graph.posts[: version.post]) else 0
