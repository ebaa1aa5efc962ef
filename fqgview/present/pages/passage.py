"""A fragment between what it answers and all that answers it, with their clue words lit."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice

from fqgview.analysis.model import Analysis
from fqgview.graph.model import Fragment, Graph
from fqgview.present.graph.tree import answering_posts
from fqgview.present.pages.rows import (
    Command,
    CommandKind,
    Row,
    Style,
    TableLine,
    author_row,
    card,
    pieces,
    text_row,
)
from fqgview.text.display import counted

_MOST_ROWS = 200  # Of one fragment.
_MOST_CODE = 8_000  # Characters.


def passage_title(graph: Graph, fragment: Fragment) -> str:
    answers = len(answering_posts(graph, fragment.index))
    return f"A passage with {counted(answers, 'answer') if answers else 'no answer'}"


def passage_page(
    analysis: Analysis, cards: Sequence[list[Row]], sentence: int, summary: Container[int]
) -> tuple[list[Row], list[Row]]:
    """The rows of what a sentence's fragment answers; and those of the fragment itself and of its answers."""
    graph = analysis.graph
    fragment = graph.fragments[graph.sentences[sentence].fragment]
    clues = [clue for own in fragment.sentences for clue in analysis.clues[own]]

    def neighbours(heading: str, indices: Sequence[int]) -> Iterator[Row]:
        if indices:
            yield Row(Style.HEADING, heading)
        for _, group in groupby(sorted(indices), lambda index: graph.fragments[index].post):
            own = list(group)
            shared = (
                form for clue in clues if not set(own).isdisjoint(clue.fragments) for form in clue.forms
            )
            yield from _card(graph, cards, [graph.fragments[index] for index in own], frozenset(shared))

    itself = _card(graph, cards, [fragment], frozenset(clue.word.lower() for clue in clues))
    if sentence in summary and (reasons := analysis.reasons[sentence]):
        itself = card(
            itself[0], [*itself[1:-1], Row(Style.NOTE, f"Why it is in the summary: {'; '.join(reasons)}")]
        )
    return (
        list(neighbours("In answer to", graph.parents[fragment.index])),
        [*itself, *neighbours("Answered by", graph.children[fragment.index])],
    )


def _card(
    graph: Graph, cards: Sequence[list[Row]], fragments: Sequence[Fragment], clue_words: frozenset[str]
) -> list[Row]:
    """Fragments of one post. It copies the rows of the post's card, as formatting could stall the window."""
    post = fragments[0].post
    opening = author_row(graph.posts[post])
    opening.command = Command(CommandKind.GO_TO_SENTENCE, fragments[0].sentences[0])
    rows = _rows_with({sentence for each in fragments for sentence in each.sentences}, cards[post])
    copies = [replace(row, clue_words=clue_words) for row in islice(rows, _MOST_ROWS)]
    if next(rows, None):
        copies.append(Row(Style.NOTE, "The rest is in the thread's text."))
    return card(opening, copies)


def _rows_with(sentences: set[int], rows: Sequence[Row]) -> Iterator[Row]:
    header: list[Row] = []
    for row in (part for each in rows for part in (each, *each.folded)):
        own = [span for span in row.spans if span.sentence in sentences]
        if not isinstance(row.shape, TableLine) or row.shape.is_header:
            header = [row] if row.style is Style.TABLE and not own else []
        if own and row.style is Style.CODE:  # A block of code may hold several fragments.
            start, end = own[0].start, min(own[-1].end, own[0].start + _MOST_CODE)
            (text,) = row.formatted.cut([(start, end)])
            yield from pieces(text_row(Style.CODE, text, row.shape, continues=row.continues))
            yield from [Row(Style.NOTE, "…")] if end < own[-1].end else []
        elif own:
            yield from (*header, row)
            header = []
