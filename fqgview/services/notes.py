"""Lists every mark on a sentence with its place, so that none is out of reach when its mail has gone."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from fqgview.paths import overlap
from fqgview.services.batch import for_each
from fqgview.services.cache import CachedConversation
from fqgview.services.serving import Paths, open_library
from fqgview.userdata import store
from fqgview.userdata.anchors import post_anchors
from fqgview.userdata.annotations import SENTENCE_KINDS
from fqgview.userdata.model import MarkKind, UserMark

if TYPE_CHECKING:
    from fqgview.library.library import Library


class ListedMark(NamedTuple):
    """A note, pin, drop or withholding. The rest is empty if it is on no sentence of the open mail."""

    mark: UserMark
    conversation: str = ""  # Its id.
    subject: str = ""
    sentence: str = ""
    anchor: str = ""


def listed_marks(paths: Paths) -> list[ListedMark]:
    """Newest first."""
    marks = store.marks_of(*SENTENCE_KINDS)
    placed = {}
    if paths:
        with open_library(paths) as library:
            placed = {each.mark.id: each for each in _placed(library, marks)}
    return [placed.get(mark.id, ListedMark(mark)) for mark in reversed(marks)]


def notes_without_mail(library: "Library") -> list[str]:
    """The texts of those that were written with this mail open, and whose messages have all gone."""
    notes = store.marks_of(MarkKind.NOTE)
    present = library.threads_with(name for note in notes for name in note.messages)
    return [
        note.value
        for note in notes
        if present.keys().isdisjoint(note.messages)
        and any(overlap(Path(folder), root) for folder in note.folders for root in library.roots)
    ]


def _placed(library: "Library", marks: Sequence[UserMark]) -> Iterator[ListedMark]:
    threads = library.threads_with(name for mark in marks for name in mark.messages)
    for _, found in for_each(library, sorted({thread.id for thread in threads.values()}), _marks_in):
        yield from () if isinstance(found, str) else found


def _marks_in(conversation: CachedConversation) -> list[ListedMark]:
    graph, found = conversation.graph, []
    annotations = store.annotations_in(graph)
    for mark, sentences in annotations.places.items():
        if sentences:
            sentence = graph.sentences[sentences[0]]
            anchor = post_anchors(graph, graph.post_of(sentence))[sentence.index]
            found.append(ListedMark(mark, graph.id, graph.subject, sentence.text, anchor))
        elif mark.kind is MarkKind.WITHHOLD_MESSAGE and annotations.withheld_posts:
            found.append(ListedMark(mark, graph.id, graph.subject))
    return found
