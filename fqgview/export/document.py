"""What the formats that are documents share: their title, and the sections of a conversation."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from fqgview.analysis.model import BUILT_IN
from fqgview.graph.model import Post, Sentence
from fqgview.present import wording
from fqgview.present.brief import Statement, shortened
from fqgview.present.selection import Selection
from fqgview.text.display import counted, one_line

WHOLE_THREAD = "The whole thread"


class DocumentHead(NamedTuple):
    """What a document is called, and the search that it answers."""

    title: str
    query: str
    is_digest: bool

    @property
    def search(self) -> str:
        return f"Search: {self.query}" if self.query else ""


class Quotation(NamedTuple):
    """Sentences of one message, to stand under its writer's name."""

    post: Post
    sentences: list[Sentence]
    after_gaps: set[int]  # Those that get "[…]" before them.
    depth: int = 0  # How far it is indented under what it answers.


class Section(NamedTuple):
    """What stands under one heading. Any part may be empty."""

    heading: str
    level: int = 1
    passages: tuple[Quotation, ...] = ()
    patches: tuple[tuple[str, str], ...] = ()  # Such as ("Applied by Ben", "1–3").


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
    sentences = counted(len(selection.graph.sentences), "sentence")
    reader = selection.analysis.understanding.read_by
    return wording.dotted(
        wording.headcount(selection.graph),
        f"{len(selection.selected):,} of {sentences}",
        f"only: {one_line(selection.focus.label)}" if selection.focus else "",
        f"read by {one_line(reader)}" if reader != BUILT_IN else "",
    )


def outline_sections(selection: Selection) -> Iterator[Section]:
    """The summary: as the brief's story or, in a short conversation, message by message."""
    if not (story := selection.story):
        gaps = selection.after_gaps(selection.selected)
        passages = (Quotation(post, own, gaps) for post, own in selection.by_post(selection.selected))
        yield Section("Summary" * selection.whole_thread, passages=tuple(passages))
        return
    yield Section(one_line(story.title))
    gaps, label = selection.after_gaps(story.sentences), ""
    for part in story.parts:
        passages = (_passage(selection, statement, gaps) for statement in part.statements)
        patches = tuple((one_line(group.heading), one_line(group.text)) for group in part.patches)
        section = Section(part.label * (part.label != label), 2, tuple(passages), patches)
        if part.topic:
            yield Section(section.heading, 2)
            section = section._replace(heading=one_line(part.topic.label), level=3)
        yield section
        label = part.label


def sections(selection: Selection) -> Iterator[Section]:
    """The summary, and the whole thread if it is wanted."""
    yield from outline_sections(selection)
    if selection.whole_thread:
        passages = (Quotation(post, own, set()) for post, own in selection.by_post(selection.shown))
        yield Section(WHOLE_THREAD, passages=tuple(passages))


def _passage(selection: Selection, statement: Statement, gaps: set[int]) -> Quotation:
    """A sentence that is there only to make another understood is cut short, as a log would be too long."""
    sentences = [
        sentence if sentence.index in selection.selected else replace(sentence, text=shortened(sentence))
        for sentence in statement.sentences
    ]
    own_gaps = selection.after_gaps(sentence.index for sentence in sentences)
    return Quotation(selection.graph.post_of(sentences[0]), sentences, gaps | own_gaps, statement.depth)
