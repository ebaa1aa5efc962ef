"""Pins, drops and notes, found again among the sentences of a conversation."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from fqgview.graph.model import Graph, Quote
from fqgview.userdata.anchors import find_anchors, sentence_anchors, stored_names
from fqgview.userdata.model import Change, MarkKind, UserMark

SENTENCE_KINDS = (MarkKind.PIN, MarkKind.DROP, MarkKind.NOTE)


@dataclass(frozen=True, slots=True)
class Annotations:
    """What the user did to the sentences of one conversation."""

    pinned: frozenset[int] = frozenset()  # A note pins its sentence too.
    dropped: frozenset[int] = frozenset()
    notes: Mapping[int, str] = field(default_factory=dict)
    places: Mapping[UserMark, Sequence[int]] = field(default_factory=dict)  # Each mark's sentences.
    problem: str = ""  # Why the marks could not be read.

    @classmethod
    def locate(cls, graph: Graph, marks: Sequence[UserMark]) -> "Annotations":
        """The marks come oldest first. Between a pin and a drop, the later one holds."""
        if not marks:
            return cls()
        found = {anchor: [sentence] for sentence, anchor in enumerate(sentence_anchors(graph))}
        if moved := {anchor for mark in marks for anchor in mark.anchors} - found.keys():
            found |= find_anchors(graph, moved)
        places = {mark: [s for anchor in mark.anchors for s in found.get(anchor, ())] for mark in marks}
        kinds: dict[int, MarkKind] = {}
        notes: dict[int, dict[str, None]] = defaultdict(dict)
        for mark, sentences in places.items():
            if mark.kind is not MarkKind.NOTE:
                kinds |= dict.fromkeys(sentences, mark.kind)
            elif sentences:
                notes[sentences[0]][mark.value], kinds[sentences[0]] = None, MarkKind.PIN
        return cls(
            frozenset(sentence for sentence, kind in kinds.items() if kind is MarkKind.PIN),
            frozenset(sentence for sentence, kind in kinds.items() if kind is MarkKind.DROP),
            {sentence: "\n\n".join(texts) for sentence, texts in sorted(notes.items())},
            places,
        )

    @property
    def stray_notes(self) -> tuple[str, ...]:
        """Those whose sentence is not in the open mail."""
        return tuple(mark.value for mark in self._notes_on(None))

    def adjust(self, selected: Iterable[int]) -> frozenset[int]:
        """A summary's sentences, with the pinned ones and without the dropped ones."""
        return self.pinned.union(selected) - self.dropped

    def placing(self, graph: Graph, paths: Sequence[Path], sentence: int, kind: MarkKind | None) -> Change:
        """The change that pins or drops a sentence, or with None leaves it to the summarizer."""
        removed = [m for m, held in self.places.items() if m.kind is not MarkKind.NOTE and sentence in held]
        added = [_mark_on(graph, paths, sentence, kind)] if kind else []
        # A mark may span what has since become several sentences. The others keep it.
        for others, own_kind in (self.pinned, MarkKind.PIN), (self.dropped, MarkKind.DROP):
            spanned = {other for mark in removed for other in self.places[mark]} - {sentence}
            added += (_mark_on(graph, paths, other, own_kind) for other in sorted(spanned & others))
        return Change(tuple(added), tuple(removed))

    def noting(self, graph: Graph, paths: Sequence[Path], sentence: int, text: str) -> Change:
        """The change that replaces the note shown on a sentence. One written in another window stays."""
        text = text.strip()
        if text == self.notes.get(sentence, ""):
            return Change()
        added = (_mark_on(graph, paths, sentence, MarkKind.NOTE, text),) if text else ()
        return Change(added, self._notes_on(sentence))

    def without_stray_notes(self) -> Change:
        return Change(removed=self._notes_on(None))

    def _notes_on(self, sentence: int | None) -> tuple[UserMark, ...]:
        notes = ((mark, held) for mark, held in self.places.items() if mark.kind is MarkKind.NOTE)
        return tuple(mark for mark, held in notes if next(iter(held), None) == sentence)


UNMARKED = Annotations()


def message_keys(graph: Graph, posts: Collection[int] | None = None) -> list[str]:
    """Of the messages that are present: among these posts, or in all."""
    return [p.message.key for p in graph.posts if p.message and (posts is None or p.index in posts)]


def _mark_on(graph: Graph, paths: Sequence[Path], sentence: int, kind: MarkKind, text: str = "") -> UserMark:
    """It is held by every message that has the words, be it in a quote."""
    own = graph.sentences[sentence]
    post = graph.post_of(own)
    quotes = ((p.index, block) for p in graph.posts for block in p.blocks if isinstance(block, Quote))
    quoting = (number for number, quote in quotes if own.fragment in quote.fragments)
    holders = {post.index, *quoting, *([own.source.post] if own.source else [])}
    keys = message_keys(graph, holders) or message_keys(graph)
    # Without a Message-ID, a message's full name depends on how its body is decoded.
    names = [name for key in keys for name in stored_names(key)]
    return UserMark.new(kind, names, paths, text, [sentence_anchors(graph)[sentence]])
