"""Names for sentences, under which the user's marks are stored.

An anchor holds the key of the post, the place and number of the words, a hash of them, hashes of the writer's
names, and the date: "7d65290536851560-1c9e02aa/12/9/5e0d3a61c47b90f2e8/0be1.77c2/2025-03-03T09:00+01:00".
It is found again by its words and not by sentence boundaries, so it outlives new mail and another sentence
splitter. The writer and the date let it pass between a message and its quotes, and no further.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime, time, timedelta
from functools import cached_property
from hashlib import blake2b
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

from fqgview.graph.model import Graph, Post, Quote
from fqgview.mail.people import name_words
from fqgview.text.archive_quirks import GARBLED_AT, garbled
from fqgview.text.words import CJK, words

HEADER_NAME = 16  # So much of a message's key comes from its headers alone.
PHRASE_WORDS = 5  # So many words in a row are seldom written twice by chance,
PASSAGE_WORDS = 10  # and so many hardly ever.

_ANCHOR = re.compile(r"([^/]*)/(\d+)/(\d+)/([0-9a-f]{18})(?:/([0-9a-f.]*)/(.*))?")
_CJK = re.compile(f"[{CJK}]")
_CJK_SHARE = 0.375  # Of a word, for each character.
_ENOUGH_EVIDENCE = 2
_WIDEST_ZONES = timedelta(hours=26)


def lasting_name(key: str) -> str:
    """The part of a key that a footer, or another way of decoding the body, does not change."""
    return key.partition("-")[0]


def sentence_anchors(graph: Graph) -> tuple[str, ...]:
    """The anchor of each sentence. It holds none of the text."""
    return tuple(anchor for post in graph.posts for anchor in post_anchors(graph, post).values())


def post_anchors(graph: Graph, post: Post) -> dict[int, str]:
    """By sentence, the anchors of one post."""
    date = post.date.isoformat(timespec="minutes") if post.date else ""
    signature, place, anchors = f"{'.'.join(sorted(_writer(post)))}/{date}", 0, {}
    for index in graph.sentences_of(post):
        said = _words(graph.sentences[index].text)
        anchors[index] = f"{post.key}/{place}/{len(said)}/{_hash(said)}/{signature}"
        place += len(said)
    return anchors


def anchors_with_ends(graph: Graph, sentence: int) -> list[str]:
    """A sentence's anchor and, if it is long, those of its beginning and its end.

    One of them is still found where a quote cuts the sentence, or an archive has rewritten a link in it.
    """
    whole = post_anchors(graph, graph.post_of(graph.sentences[sentence]))[sentence]
    key, place, _, _, signature = whole.split("/", 4)
    said = _words(graph.sentences[sentence].text)
    size = min(len(said) // 2, PASSAGE_WORDS)
    ends = ((start, said[start : start + size]) for start in (0, len(said) - size))
    return [whole] + [
        f"{key}/{int(place) + start}/{size}/{_hash(end)}/{signature}"
        for start, end in ends
        if word_count(end) >= PHRASE_WORDS
    ]


def find_anchors(graph: Graph, anchors: Iterable[str]) -> dict[str, list[int]]:
    """For each anchor that was made in this conversation and is still there, the sentences that hold it."""
    finder, holders = AnchorFinder(graph), {lasting_name(post.key) for post in graph.posts}
    return {anchor: found for anchor in anchors if (found := finder.find([anchor], holders))}


def word_count(said: Iterable[str]) -> float:
    return sum(map(_size, said))


def phrase_hashes(said: Sequence[str]) -> Iterator[tuple[str, range]]:
    """A hash of each run of `PHRASE_WORDS` words, with its places. They find a part of a sentence."""
    counts = [0, *accumulate(map(_size, said))]
    for start in range(len(said)):
        if (end := bisect_left(counts, counts[start] + PHRASE_WORDS)) <= len(said):
            yield _hash(said[start:end])[2:], range(start, end)


class Anchor(NamedTuple):
    """What the text of an anchor says. One that version 2 stored has no writer and no date."""

    key: str
    place: int
    size: int
    hash: str
    writer: frozenset[str]
    date: datetime | None

    @classmethod
    def parse(cls, text: str) -> "Anchor | None":
        if not (parts := _ANCHOR.fullmatch(text)):
            return None
        key, place, size, hash, writer, date = parts.groups("")
        try:
            written = datetime.fromisoformat(date)
        except ValueError:
            written = None
        return cls(key, int(place), int(size), hash, frozenset(writer.split(".")) - {""}, written)

    @property
    def is_recovered(self) -> bool:
        return self.key.startswith("r")

    def same_writer(self, post: Post) -> int:
        """1 for yes, -1 for no, and 0 where either is unknown."""
        theirs = _writer(post)
        return 0 if not (self.writer and theirs) else -1 if self.writer.isdisjoint(theirs) else 1

    def same_time(self, post: Post) -> int:
        """Likewise. Of a time with no zone, only the day and the minute of the quarter hour are known."""
        if not (self.date and post.date):
            return 0
        dates = self.date, post.date
        if all(date.tzinfo for date in dates):
            return 1 if abs(self.date - post.date) < timedelta(minutes=2) else -1
        apart = abs(self.date.replace(tzinfo=None) - post.date.replace(tzinfo=None))
        if any(not date.tzinfo and date.time() == time() for date in dates):  # Only the day is given.
            return 0 if apart <= 2 * _WIDEST_ZONES else -1
        return 1 if apart <= _WIDEST_ZONES and (self.date.minute - post.date.minute + 1) % 15 <= 2 else -1


class AnchorFinder:
    """Finds anchors among the words of a conversation."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._words: dict[int, list[str]] = defaultdict(list)  # By post.
        self._sentences: dict[int, list[int]] = defaultdict(list)  # That of each of those words.
        self._starts: dict[str, list[tuple[int, int]]] = defaultdict(list)  # By a hash's first two digits.
        for sentence in graph.sentences:
            post = graph.post_of(sentence).index
            for word in _words(sentence.text):
                self._starts[_lead(word)].append((post, len(self._words[post])))
                self._words[post].append(word)
                self._sentences[post].append(sentence.index)

    def find(self, texts: Iterable[str], holders: Collection[str]) -> list[int]:
        """The sentences that hold the fullest of one sentence's anchors, if it is sure whose words they are.

        `holders` names the messages that are known to have these words, be it in a quote.
        """
        anchors = sorted(filter(None, map(Anchor.parse, texts)), key=lambda a: (-a.size, a.place))
        return next(filter(None, (self._find(anchor, holders) for anchor in anchors)), [])

    def _find(self, anchor: Anchor, holders: Collection[str]) -> list[int]:
        ranked = sorted(
            (tuple(-part for part in evidence), abs(start - anchor.place), post, start)
            for post, start in self._starts[anchor.hash[:2]]
            if _hash(self._words[post][start : start + anchor.size]) == anchor.hash
            and (evidence := self._evidence(anchor, self._graph.posts[post], start, holders))
        )
        if not ranked:
            return []
        best, _, post, start = ranked[0]
        if any(evidence == best and other != post for evidence, _, other, _ in ranked):
            return []
        return list(dict.fromkeys(self._sentences[post][start : start + anchor.size]))

    def _evidence(
        self, anchor: Anchor, post: Post, start: int, holders: Collection[str]
    ) -> tuple[float, ...]:
        """How well these words fit the anchor, the weightiest part first. Empty if they are not its words."""
        end, sentences = start + anchor.size, self._sentences[post.index]
        around = sentences[start - 1 : start] + sentences[end : end + 1]
        is_whole = set(around).isdisjoint(sentences[start:end])
        writer, when = anchor.same_writer(post), anchor.same_time(post)
        is_own_post = lasting_name(post.key) == lasting_name(anchor.key)
        if is_own_post and not post.recovered:
            return (2,)
        size = word_count(self._words[post.index][start:end])
        length = (size >= PHRASE_WORDS) + (size >= PASSAGE_WORDS)
        is_quoted = not self._quoters[self._graph.sentences[sentences[start]].fragment].isdisjoint(holders)
        is_other_message = not (anchor.is_recovered or post.recovered) and (
            post.key[:HEADER_NAME] != anchor.key[:HEADER_NAME]
        )
        is_held = is_quoted or (lasting_name(post.key) in holders and not is_other_message and when >= 0)
        # An attribution can be wrong, so a long quote outweighs it.
        is_somebody_elses = writer < 0 and not (is_quoted and size >= PASSAGE_WORDS)
        is_another_time = when < 0 and not is_quoted
        is_chance_part = not (is_whole or length or (anchor.is_recovered and is_held))
        is_repeat = is_other_message and when < 1 and not (is_quoted and length)
        if is_somebody_elses or is_another_time or is_chance_part or is_repeat:
            return ()
        weight = writer + when + 2 * (is_held or is_own_post) + length
        if weight < _ENOUGH_EVIDENCE:
            return ()
        clocks = (date.replace(tzinfo=None) for date in (anchor.date, post.date) if date)
        apart = abs(next(clocks) - next(clocks)).total_seconds() if when else 0
        return 1, writer, when, is_own_post, is_quoted, is_held, is_whole, -apart

    @cached_property
    def _quoters(self) -> dict[int, set[str]]:
        return quoters(self._graph)


def quoters(graph: Graph) -> dict[int, set[str]]:
    """By fragment, the names of the present messages that quote it."""
    found: dict[int, set[str]] = defaultdict(set)
    for post in graph.posts:
        for block in post.blocks:
            for fragment in block.fragments if isinstance(block, Quote) else ():
                found[fragment].add(lasting_name(post.key))
    for sentence in graph.sentences:
        if sentence.source and graph.post_of(sentence).recovered:
            found[sentence.fragment].add(lasting_name(graph.posts[sentence.source.post].key))
    return found


def _writer(post: Post) -> set[str]:
    """Short hashes of the words of the name and of the mailbox, since a quote often gives only one."""
    if not post.author:
        return set()
    mailbox, is_garbled, _ = post.author.address.partition(GARBLED_AT)
    mailbox = mailbox if is_garbled else mailbox.partition("@")[0]
    parts = [] if is_garbled else [word for word in words(mailbox) if word[1:]]
    names = {*name_words(post.author), *parts, garbled(mailbox).lower()} - {""}
    return {f"{crc32(name.encode(errors='replace')) & 0xFFFF:04x}" for name in names}


def _size(word: str) -> float:
    return 1 if word.isascii() or not _CJK.match(word) else _CJK_SHARE


def _words(text: str) -> list[str]:
    return words(text) or [text]


def _lead(word: str) -> str:
    return f"{crc32(word.encode(errors='replace')) & 0xFF:02x}"


def _hash(said: Sequence[str]) -> str:
    return _lead(said[0]) + blake2b(" ".join(said).encode(errors="replace"), digest_size=8).hexdigest()
