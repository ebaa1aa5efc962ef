"""Names for sentences, under which the user's marks are stored.

An anchor holds the key of the post, the place and number of the words, and a hash of them, as in
"7d65290536851560-1c9e02aa/12/9/5e0d3a61c47b90f2e8". It is found again by its words and not by sentence
boundaries, so it outlives new mail, another sentence splitter and the arrival of a recovered message.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from zlib import crc32

from fqgview.graph.model import Graph
from fqgview.text.words import words
from fqgview.userdata import format_1

_ANCHOR = re.compile(r"([^/]*)/(\d+)/(\d+)/([0-9a-f]{18})")


def lasting_name(key: str) -> str:
    """The part of a key that comes from the headers, and so is the same however the body is decoded."""
    return key.partition("-")[0]


def stored_names(key: str) -> tuple[str, str]:
    """The names that a mark on this message may be stored under, today's first."""
    return lasting_name(key), key[: format_1.KEY_LENGTH]


def sentence_anchors(graph: Graph) -> tuple[str, ...]:
    """The anchor of each sentence. It holds none of the text."""
    places: Counter[int] = Counter()
    anchors = []
    for sentence in graph.sentences:
        post, said = graph.post_of(sentence), _words(sentence.text)
        anchors.append(f"{post.key}/{places[post.index]}/{len(said)}/{_hash(said)}")
        places[post.index] += len(said)
    return tuple(anchors)


def find_anchors(graph: Graph, anchors: Iterable[str]) -> dict[str, list[int]]:
    """For each anchor whose words are in the conversation, the sentences that now hold them."""
    text = _WordIndex(graph)
    found, bare_hashes = {}, set()
    for anchor in anchors:
        if not (parts := _ANCHOR.fullmatch(anchor)):
            bare_hashes.add(anchor)
        elif sentences := text.find(parts[1], int(parts[2]), int(parts[3]), parts[4]):
            found[anchor] = sentences
    if bare_hashes:
        for post in graph.posts:
            possible = format_1.possible_anchors(graph, post)
            found |= {name: held for name, held in possible if name in bare_hashes}
    return found


class _WordIndex:
    """The words of each post, looked up by the first two digits of the hash that starts at them."""

    def __init__(self, graph: Graph) -> None:
        self._posts = graph.posts
        self._words: dict[int, list[str]] = defaultdict(list)
        self._sentences: dict[int, list[int]] = defaultdict(list)
        self._starts: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for sentence in graph.sentences:
            post = graph.post_of(sentence).index
            for word in _words(sentence.text):
                self._starts[_lead(word)].append((post, len(self._words[post])))
                self._words[post].append(word)
                self._sentences[post].append(sentence.index)

    def find(self, key: str, place: int, count: int, wanted: str) -> list[int]:
        posts = self._possible_posts(key)
        matches = [
            (abs(start - place), post, start)
            for post, start in self._starts[wanted[:2]]
            if post in posts and _hash(self._words[post][start : start + count]) == wanted
        ]
        if not matches:
            return []
        _, post, start = min(matches)
        return list(dict.fromkeys(self._sentences[post][start : start + count]))

    def _possible_posts(self, key: str) -> set[int]:
        for name in stored_names(key):
            if own := {post.index for post in self._posts if name in stored_names(post.key)}:
                return own
        # A recovered message may have arrived, and a message that has gone may survive in quotes.
        return {post.index for post in self._posts if post.recovered or key.startswith("r")}


def _words(text: str) -> list[str]:
    return words(text) or [text]


def _lead(word: str) -> str:
    return f"{crc32(word.encode(errors='replace')) & 0xFF:02x}"


def _hash(said: Sequence[str]) -> str:
    return _lead(said[0]) + blake2b(" ".join(said).encode(errors="replace"), digest_size=8).hexdigest()
