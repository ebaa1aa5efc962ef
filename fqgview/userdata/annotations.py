"""Pins, drops, notes and what is withheld, found again among the sentences of a conversation."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fqgview.errors import FqgviewError
from fqgview.graph.model import Graph, Post
from fqgview.text.words import words
from fqgview.userdata.anchors import (
    AnchorFinder,
    anchors_with_ends,
    lasting_name,
    phrase_hashes,
    post_anchors,
    quoters,
)
from fqgview.userdata.echoes import Echoes
from fqgview.userdata.model import WITHHELD_KINDS, Change, MarkKind, UserMark

SENTENCE_KINDS = (MarkKind.PIN, MarkKind.DROP, MarkKind.NOTE, *WITHHELD_KINDS)
_PLACING_KINDS = (MarkKind.PIN, MarkKind.DROP)


@dataclass(frozen=True, slots=True)
class Annotations:
    """What the user did to the sentences of one conversation."""

    pinned: frozenset[int] = frozenset()  # A note pins its sentence too.
    dropped: frozenset[int] = frozenset()
    notes: Mapping[int, str] = field(default_factory=dict)
    withheld: frozenset[int] = frozenset()  # With those of withheld posts, and those that repeat the words.
    withheld_posts: frozenset[int] = frozenset()
    places: Mapping[UserMark, Sequence[int]] = field(default_factory=dict)  # Each mark's own sentences.
    problem: str = ""  # Why the marks could not be read.

    @classmethod
    def locate(cls, graph: Graph, marks: Sequence[UserMark]) -> "Annotations":
        """The marks come oldest first. Between a pin and a drop, the later one holds.

        Those that withhold may be from any conversation, and are kept only if they bear on this one.
        """
        if not marks:
            return cls()
        finder, echoes = AnchorFinder(graph), Echoes(graph)
        names = set(map(lasting_name, message_keys(graph)))
        places: dict[UserMark, Sequence[int]] = {}
        kinds: dict[int, MarkKind] = {}
        notes: dict[int, dict[str, None]] = defaultdict(dict)
        withheld: set[int] = set()
        posts: set[int] = set()
        for mark in marks:
            if mark.kind in WITHHELD_KINDS and not echoes.may_have(mark):
                continue
            is_one_sentence = mark.kind is not MarkKind.WITHHOLD_MESSAGE
            groups = [mark.anchors] if is_one_sentence else [[anchor] for anchor in mark.anchors]
            sentences = [index for anchors in groups for index in finder.find(anchors, mark.messages)]
            if mark.kind in WITHHELD_KINDS:
                quoting, repeating = echoes.of(mark, sentences)
                sentences += quoting
                if not (sentences or repeating) and names.isdisjoint(mark.messages):
                    continue
                withheld.update(sentences, repeating)
                if mark.kind is MarkKind.WITHHOLD_MESSAGE:
                    posts |= _posts_of(graph, mark, sentences)
            elif mark.kind in _PLACING_KINDS:
                kinds |= dict.fromkeys(sentences, mark.kind)
            elif sentences:
                notes[sentences[0]][mark.value], kinds[sentences[0]] = None, MarkKind.PIN
            places[mark] = sentences
        return cls(
            frozenset(sentence for sentence, kind in kinds.items() if kind is MarkKind.PIN),
            frozenset(sentence for sentence, kind in kinds.items() if kind is MarkKind.DROP),
            {sentence: "\n\n".join(texts) for sentence, texts in sorted(notes.items())},
            frozenset(withheld.union(*(graph.sentences_of(graph.posts[post]) for post in posts))),
            frozenset(posts),
            places,
        )

    @property
    def stray_notes(self) -> tuple[str, ...]:
        """Those whose sentence is not in the open mail."""
        return tuple(mark.value for mark in self._notes_on(None))

    def require_readable(self) -> None:
        """Call before anything is handed over."""
        if self.problem:
            raise FqgviewError(
                f"nothing is handed over, since what you withhold is not known: {self.problem}"
            )

    def adjust(self, selected: Iterable[int]) -> frozenset[int]:
        """A summary's sentences, with the pinned ones and without the dropped ones."""
        return self.pinned.union(selected) - self.dropped

    def placing(self, graph: Graph, paths: Sequence[Path], sentence: int, kind: MarkKind | None) -> Change:
        """The change that pins or drops a sentence, or with None leaves it to the summarizer."""
        removed = self._marks_on(sentence, *_PLACING_KINDS)
        added = [_mark_on(graph, paths, sentence, kind)] if kind else []
        for others, own_kind in (self.pinned, MarkKind.PIN), (self.dropped, MarkKind.DROP):
            kept = self._also_spanned(removed, sentence) & others
            added += (_mark_on(graph, paths, other, own_kind) for other in sorted(kept))
        return Change(tuple(added), removed)

    def noting(self, graph: Graph, paths: Sequence[Path], sentence: int, text: str) -> Change:
        """The change that replaces the note shown on a sentence. One written in another window stays."""
        text = text.strip()
        if text == self.notes.get(sentence, ""):
            return Change()
        added = (_mark_on(graph, paths, sentence, MarkKind.NOTE, text),) if text else ()
        return Change(added, self._notes_on(sentence))

    def withholding(self, graph: Graph, sentence: int) -> Change:
        """The change that withholds a sentence, or releases it.

        It is empty for one that is withheld only with its message, or as a repeat of another.
        """
        if sentence not in self.withheld:
            return Change((_withhold(graph, MarkKind.WITHHOLD, [sentence]),))
        removed = self._marks_on(sentence, MarkKind.WITHHOLD)
        kept = sorted(self._also_spanned(removed, sentence))
        return Change(tuple(_withhold(graph, MarkKind.WITHHOLD, [other]) for other in kept), removed)

    def withholding_message(self, graph: Graph, post: Post) -> Change:
        """The change that withholds a whole message, or releases it."""
        if post.index not in self.withheld_posts:
            return Change((_withhold(graph, MarkKind.WITHHOLD_MESSAGE, graph.sentences_of(post), post),))
        whole = ((mark, held) for mark, held in self.places.items() if mark.kind is MarkKind.WITHHOLD_MESSAGE)
        return Change(removed=tuple(m for m, held in whole if post.index in _posts_of(graph, m, held)))

    def without_stray_notes(self) -> Change:
        return Change(removed=self._notes_on(None))

    def _marks_on(self, sentence: int, *kinds: MarkKind) -> tuple[UserMark, ...]:
        return tuple(mark for mark, held in self.places.items() if mark.kind in kinds and sentence in held)

    def _also_spanned(self, marks: Iterable[UserMark], sentence: int) -> set[int]:
        """A mark may span what has since become several sentences. The others keep it."""
        return {other for mark in marks for other in self.places[mark]} - {sentence}

    def _notes_on(self, sentence: int | None) -> tuple[UserMark, ...]:
        notes = ((mark, held) for mark, held in self.places.items() if mark.kind is MarkKind.NOTE)
        return tuple(mark for mark, held in notes if next(iter(held), None) == sentence)


UNMARKED = Annotations()


def message_keys(graph: Graph, posts: Collection[int] | None = None) -> list[str]:
    """Of the messages that are present: among these posts, or in all."""
    return [p.message.key for p in graph.posts if p.message and (posts is None or p.index in posts)]


def holders_of(graph: Graph, sentences: Iterable[int]) -> set[str]:
    """The names of the messages that have any of these sentences, be it in a quote."""
    fragments, quoting = {graph.sentences[index].fragment for index in sentences}, quoters(graph)
    writers = message_keys(graph, {graph.fragments[fragment].post for fragment in fragments})
    return set(map(lasting_name, writers)).union(*(quoting[fragment] for fragment in fragments))


def _mark_on(graph: Graph, paths: Sequence[Path], sentence: int, kind: MarkKind, text: str = "") -> UserMark:
    holders = holders_of(graph, [sentence]) or message_keys(graph)
    return UserMark.new(kind, holders, paths, text, anchors_with_ends(graph, sentence))


def _withhold(graph: Graph, kind: MarkKind, sentences: Sequence[int], post: Post | None = None) -> UserMark:
    post = post or graph.post_of(graph.sentences[sentences[0]])
    anchors = post_anchors(graph, post)
    phrases = {hash for index in sentences for hash, _ in phrase_hashes(words(graph.sentences[index].text))}
    holders = holders_of(graph, sentences) or message_keys(graph, {post.index}) or message_keys(graph)
    # A message with no text of its own is known by its key alone.
    own = [anchors[index] for index in sentences] or [post.key]
    return UserMark.new(kind, holders, (), " ".join(sorted(phrases)), own)


def _posts_of(graph: Graph, mark: UserMark, sentences: Iterable[int]) -> set[int]:
    """Those that are the message which a mark withholds: itself, or what is recovered of it."""
    name = lasting_name(mark.anchors[0].partition("/")[0]) if mark.anchors else None
    own = {post.index for post in graph.posts if lasting_name(post.key) == name}
    return own or {graph.post_of(graph.sentences[index]).index for index in sentences}
