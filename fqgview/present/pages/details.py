"""Short pages: a selected sentence in its context, and what could not be read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from fqgview.analysis.model import Analysis
from fqgview.errors import Problem
from fqgview.graph.model import Graph
from fqgview.present.formatted.text import FormattedText
from fqgview.present.pages.rows import (
    Command,
    CommandKind,
    Row,
    Style,
    author_row,
    card,
    pieces,
    text_row,
)
from fqgview.present.pages.shapes import TableLine
from fqgview.present.wording import credit, dotted, short_line, some_names
from fqgview.text.counts import counted

_MOST_NEIGHBOURS = 40
_MOST_ROWS = 200
_MOST_CODE = 8_000  # Characters.


def selection_page(analysis: Analysis, cards: Sequence[list[Row]], sentence: int) -> list[Row]:
    graph = analysis.graph
    fragment = graph.fragments[graph.sentences[sentence].fragment]
    clues = [clue for own in fragment.sentences for clue in analysis.clues[own]]
    own_words = frozenset(clue.word.lower() for clue in clues)
    rows = [*_why(analysis, sentence), *_fragment_card(graph, cards, fragment.index, own_words)]
    for heading, neighbours in (
        ("In answer to", graph.parents[fragment.index]),
        ("Answered by", graph.children[fragment.index]),
    ):
        if neighbours:
            rows.append(Row(Style.HEADING, heading))
        for neighbour in neighbours[:_MOST_NEIGHBOURS]:
            shared = frozenset(form for clue in clues if neighbour in clue.fragments for form in clue.forms)
            rows += _fragment_card(graph, cards, neighbour, shared)
        if (rest := len(neighbours) - _MOST_NEIGHBOURS) > 0:
            rows.append(Row(Style.NOTE, f"and {counted(rest, 'more fragment')}, shown in the graph"))
    return rows


def rank_text(analysis: Analysis, sentence: int) -> str:
    topic = analysis.topic_of[sentence]
    rank = f"Ranked {analysis.ranking.index(sentence) + 1:,} of {len(analysis.ranking):,}"
    return dotted(rank, "" if topic is None else f"topic: {short_line(analysis.topics[topic].label)}")


def _why(analysis: Analysis, sentence: int) -> Iterator[Row]:
    graph = analysis.graph
    if reasons := analysis.reasons[sentence]:
        yield Row(Style.NOTE, f"Why: {'; '.join(reasons)}")
    if clues := analysis.clues[sentence]:
        words = some_names((clue.word for clue in clues), most=12)
        places = sorted({fragment for clue in clues for fragment in clue.fragments})
        writers = some_names(credit(graph.posts[graph.fragments[place].post]) for place in places)
        yield Row(
            Style.NOTE, f"Clue words: {words} (also in {counted(len(places), 'fragment')} by {writers})"
        )


def _fragment_card(
    graph: Graph, cards: Sequence[list[Row]], index: int, clue_words: frozenset[str]
) -> list[Row]:
    """It copies the rows of the post's card, as formatting them again could stall the window."""
    fragment = graph.fragments[index]
    opening = author_row(graph.posts[fragment.post])
    opening.command = Command(CommandKind.GO_TO_SENTENCE, fragment.sentences[0])
    rows = _rows_with(fragment.sentences, cards[fragment.post])
    copies = [replace(row, clue_words=clue_words) for row in islice(rows, _MOST_ROWS)]
    if next(rows, None):
        copies.append(Row(Style.NOTE, "The rest is in the thread's text."))
    return card(opening, copies)


def _rows_with(sentences: range, rows: Sequence[Row]) -> Iterator[Row]:
    header: list[Row] = []
    for row in (part for each in rows for part in (each, *each.folded)):
        own = [span for span in row.spans if span.sentence in sentences]
        if not isinstance(row.shape, TableLine) or row.shape.is_header:
            header = [row] if row.style is Style.TABLE and not own else []
        if own and row.style is Style.CODE:  # A block of code may hold several fragments.
            text = FormattedText(row.text, row.marks, row.links, row.spans)
            start, end = own[0].start, min(own[-1].end, own[0].start + _MOST_CODE)
            yield from pieces(
                text_row(Style.CODE, text.cut([(start, end)])[0], row.shape, continues=row.continues)
            )
            yield from [Row(Style.NOTE, "…")] if end < own[-1].end else []
        elif own:
            yield from (*header, row)
            header = []


def problems_page(problems: Sequence[Problem]) -> list[Row]:
    rows = []
    for problem in problems:
        rows += [Row(Style.HEADING, problem.where), *pieces(Row(Style.PROSE, problem.reason, continues=True))]
    return rows or [Row(Style.NOTE, "Everything was read.")]
