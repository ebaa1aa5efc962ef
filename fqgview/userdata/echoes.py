"""Finds parts of withheld text that no edge leads to: in partial quotes, other threads and pasted copies."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property

from fqgview.graph.model import Graph
from fqgview.text.words import words
from fqgview.userdata.anchors import PASSAGE_WORDS, Anchor, lasting_name, phrase_hashes, word_count
from fqgview.userdata.model import UserMark

_QUOTATION = re.compile(r"[\"“„«»「『]([^\"“”«»」』]+)|(?<!\w)['‘](.+?)['’](?!\w)")


class Echoes:
    """The phrases of one conversation, to be compared with those that a mark withholds."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._names = {lasting_name(post.key) for post in graph.posts}

    def may_have(self, mark: UserMark) -> bool:
        """A quick test, since every mark that withholds is tried on every conversation."""
        if not (
            self._names.isdisjoint(mark.messages) and self._phrases.keys().isdisjoint(mark.value.split())
        ):
            return True
        anchor = Anchor.parse(mark.anchors[0]) if mark.anchors else None
        posts = self._graph.posts
        return anchor is not None and any(
            anchor.same_time(p) == 1 and anchor.same_writer(p) >= 0 for p in posts
        )

    def of(self, mark: UserMark, found: Collection[int]) -> tuple[list[int], list[int]]:
        """The sentences that are a part of the withheld text itself, and other ones that repeat it.

        `found` holds those that its anchors lead to.
        """
        graph, anchor = self._graph, Anchor.parse(mark.anchors[0]) if mark.anchors else None
        shared: dict[int, set[int]] = defaultdict(set)
        secret = set(mark.value.split())
        for hash in self._phrases.keys() & secret:
            for index, places in self._phrases[hash]:
                shared[index].update(places)
        is_own_thread = bool(found) or not self._names.isdisjoint(mark.messages)
        whole_in = {graph.post_of(graph.sentences[index]).index for index in found}
        parts, repeats = [], []
        for index in sorted(shared.keys() - found):
            sentence = graph.sentences[index]
            post, said = graph.post_of(sentence), words(sentence.text)
            size = word_count(said[place] for place in shared[index])
            signs = (anchor.same_writer(post), anchor.same_time(post)) if anchor else (0, 0)
            is_mostly_shared = 2 * len(shared[index]) >= len(said)
            may_be_its_post = (post.recovered or bool(anchor and anchor.is_recovered)) and min(signs) >= 0
            is_its_post = may_be_its_post and (signs == (1, 1) or (is_own_thread and not found))
            is_quotation = not secret.isdisjoint(_quoted_phrases(sentence.text))
            if is_its_post and is_mostly_shared and post.index not in whole_in:
                parts.append(index)
            elif size >= PASSAGE_WORDS or is_quotation or (may_be_its_post and is_mostly_shared):
                repeats.append(index)
        return parts, repeats

    @cached_property
    def _phrases(self) -> dict[str, list[tuple[int, range]]]:
        """By hash, the sentences that have the phrase, and the places of its words there."""
        found = defaultdict(list)
        for sentence in self._graph.sentences:
            for hash, places in phrase_hashes(words(sentence.text)):
                found[hash].append((sentence.index, places))
        return dict(found)


def _quoted_phrases(text: str) -> Iterator[str]:
    for double, single in _QUOTATION.findall(text):
        yield from (hash for hash, _ in phrase_hashes(words(double or single)))
