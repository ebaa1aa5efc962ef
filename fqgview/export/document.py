"""What the formats that are documents share: their title, and the sections of a conversation."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from fqgview.present import wording
from fqgview.present.selection import Passages, Selection
from fqgview.text.counts import counted
from fqgview.text.display import one_line

WHOLE_THREAD = "The whole thread"


class DocumentHead(NamedTuple):
    """What a document is called, and the search that it answers."""

    title: str
    query: str
    is_digest: bool

    @property
    def search(self) -> str:
        return f"Search: {self.query}" if self.query else ""


def with_head(selections: Iterable[Selection]) -> tuple[DocumentHead, Iterator[Selection]]:
    """Looks at the first two selections, and hands all of them back."""
    remaining = iter(selections)
    first = list(islice(remaining, 2))
    title = wording.subject_of(first[0].graph) if len(first) == 1 else "Digest"
    query = one_line(first[0].query) if first else ""
    return DocumentHead(title, query, len(first) != 1), chain(first, remaining)


def in_sequence(
    selections: Iterable[Selection], write: Callable[[Selection], str], escape: Callable[[str], str] = str
) -> Iterator[str]:
    """A text document: the search, then each conversation, with a blank line between them."""
    head, selections = with_head(selections)
    if head.search:
        yield f"{escape(head.search)}\n\n"
    for number, selection in enumerate(selections):
        yield "\n" * bool(number) + write(selection)


def overview(selection: Selection) -> str:
    focus = f" · only: {one_line(selection.focus.label)}" if selection.focus else ""
    sentences = counted(len(selection.graph.sentences), "sentence")
    return f"{wording.headcount(selection.graph)} · {len(selection.selected):,} of {sentences}{focus}"


def sections(selection: Selection) -> Iterator[tuple[str, Passages]]:
    """The summary, which needs a heading only beside other sections, and the whole thread if it is wanted."""
    yield "Summary" if selection.brief or selection.whole_thread else "", selection.summary()
    if selection.whole_thread:
        yield WHOLE_THREAD, selection.by_post(selection.shown)
