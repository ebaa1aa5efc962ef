"""Finds the sentence in which somebody with the standing to close a matter does so.

One false ending costs the reader's trust in all the others, so every doubt counts against.
"""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

import numpy as np

from fqgview.analysis.arrays import Bools
from fqgview.analysis.patches.applied import says_applied
from fqgview.analysis.patches.series import is_about_patches
from fqgview.analysis.prose import Prose
from fqgview.analysis.turns import Turns
from fqgview.mail.people import same_person
from fqgview.text.cues import Cue, cues_in

# A message with more sentences than this goes on discussing, whatever assent one of them gives.
SHORT_MESSAGE = 10
FEW_MESSAGES = 4
FEW_WORDS = 4  # As in "Fixed in the trunk."
PLAIN_SENTENCE = 20  # Words. In a longer one, "is fine" or "works now" may be about anything.
LABEL_CHARACTERS = 16  # Before the colon, as in "Agreed: …".


class _Closing(NamedTuple):
    """One kind of closing statement."""

    sentences: Bools
    most_later: float = inf  # After more messages than this, it evidently closed nothing.
    is_decision: bool = False  # It stands until it is contested. The others fall if the asker asks on.


def find_ending(prose: Prose, is_request: Bools) -> int | None:
    """The graph's number of the sentence that settles the conversation, if there is one."""
    applied = _patch_ending(prose)
    if applied is not None or is_about_patches(prose.graph):
        return applied
    conversation = _Conversation(prose, is_request)
    for closing in conversation.closings():
        places = np.flatnonzero(closing.sentences).tolist()
        if places := [place for place in places if not conversation.is_reopened(place, closing)]:
            # Of the last message that closes it, the first sentence that does.
            return prose.sentences[min(p for p in places if prose.post[p] == prose.post[places[-1]])].index
    return None


def _patch_ending(prose: Prose) -> int | None:
    """Where the patches were applied. An ack, or a fix for the next version, ends nothing."""
    ending = None
    if prose.series:
        ending = prose.series.ending
    elif is_about_patches(prose.graph):  # The patch itself went to another list.
        replies = (prose.sentences[place] for place in np.flatnonzero(prose.post > prose.post[0]))
        ending = max((sentence.index for sentence in replies if says_applied(sentence)), default=None)
    if ending is None:
        return None
    later = prose.post > prose.graph.post_of(prose.graph.sentences[ending]).index
    return None if (later & prose.cues[Cue.REVERSAL]).any() else ending


class _Conversation:
    """Who may say what. Each array has one item for each sentence."""

    def __init__(self, prose: Prose, is_request: Bools) -> None:
        self._prose, self._turns, cues = prose, prose.once(Turns), prose.cues
        self._turn = self._turns.of_sentence
        self._by_asker: Bools = self._turns.by_asker[self._turn]
        self._asks: Bools = is_request | prose.is_question
        self._contests: Bools = cues[Cue.REOPENING] | cues[Cue.REVERSAL]
        self._complains: Bools = self._contests | cues[Cue.FAILURE]
        self._has_reservation: Bools = cues[Cue.CONTRAST] & cues[Cue.PROBLEM]

    def closings(self) -> Iterator[_Closing]:
        """The kinds of closing statement, the plainest first."""
        prose, cues, turns, turn = self._prose, self._prose.cues, self._turns, self._turn
        length = np.array([len(words) for words in prose.words])
        has_a_but = cues[Cue.CONTRAST].copy()
        for place in np.flatnonzero(has_a_but):  # One at the start qualifies what came before.
            has_a_but[place] = Cue.CONTRAST in cues_in(prose.words[place][1:], prose.graph.language)
        is_plain = turns.in_reply & ~(has_a_but | cues[Cue.HEDGE] | prose.is_question | self._complains)
        asker, other = is_plain & self._by_asker, is_plain & ~self._by_asker
        # Whoever is told of a decision, and asked nothing, only passes it on.
        in_opening = turn == turns.opening
        is_news = cues[Cue.RULING][in_opening].any() and not self._asks[in_opening].any()
        person_asked = is_plain & self._was_asked()[turn] & (not is_news)
        in_short_message = np.bincount(turn)[turn] <= SHORT_MESSAGE
        has_answer = turn > np.flatnonzero(~turns.by_asker).min(initial=turns.count)
        is_short = length <= PLAIN_SENTENCE
        works_now = cues[Cue.WORKING] & cues[Cue.NOW] & is_short
        announces = cues[Cue.VERDICT] & [":" in text[:LABEL_CHARACTERS] for text in prose.texts]
        says_done = cues[Cue.VERDICT] & (length <= FEW_WORDS) & ~cues[Cue.AGREEMENT]

        yield _Closing(asker & (cues[Cue.CONFIRMATION] | works_now))
        yield _Closing((asker | person_asked) & (cues[Cue.RULING] | announces), is_decision=True)
        yield _Closing(other & (cues[Cue.COMPLETION] | says_done) & in_short_message, FEW_MESSAGES)
        yield _Closing(person_asked & cues[Cue.CONSENT] & is_short & in_short_message, FEW_MESSAGES)
        yield _Closing(asker & cues[Cue.WITHDRAWAL] & in_short_message)
        yield _Closing(asker & cues[Cue.ACCEPTANCE] & in_short_message & has_answer)

    def is_reopened(self, place: int, closing: _Closing) -> bool:
        """Whether its writer takes it back, the asker is not content, or anybody contests it."""
        cues, turn = self._prose.cues, self._turn[place]
        own, later = self._turn == turn, self._turn > turn
        rest_of_own = own & (np.arange(len(own)) > place)
        askers_later = later & self._by_asker
        is_taken_back = rest_of_own & (self._complains | self._has_reservation)
        is_contested = later & self._contests | askers_later & (self._complains | self._has_reservation)
        if self._turns.count - 1 - turn > closing.most_later:
            return True
        if closing.is_decision:
            return bool((is_taken_back | is_contested).any())
        asks_on = own & self._prose.is_question | (own | later) & self._by_asker & self._asks
        has_trouble = askers_later & cues[Cue.PROBLEM] & ~cues[Cue.CONFIRMATION]
        return bool((is_taken_back | is_contested | asks_on | has_trouble).any())

    def _was_asked(self) -> Bools:
        """For each turn, whether it answers what the asker addressed to its writer, off any list."""
        posts, turns = self._prose.graph.posts, self._turns
        found = np.zeros(turns.count, bool)
        if any(post.message and post.message.list_id for post in posts):
            return found
        for turn in np.flatnonzero((turns.parent >= 0) & turns.by_asker[turns.parent] & ~turns.by_asker):
            writer, asked = posts[turns.post[turn]].author, posts[turns.post[turns.parent[turn]]]
            addressees = asked.message.to if asked.message else asked.to
            found[turn] = writer is not None and any(same_person(writer, person) for person in addressees)
        return found
