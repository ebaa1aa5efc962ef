"""Short pages: a selected sentence in its context, and what could not be read."""

from collections.abc import Iterator, Sequence

from fqgview.analysis.model import Analysis
from fqgview.errors import Problem
from fqgview.present.formatted.formatter import Formatter
from fqgview.present.pages.block_rows import block_rows
from fqgview.present.pages.rows import (
    Command,
    CommandKind,
    Row,
    Style,
    author_row,
    card,
    pieces,
)
from fqgview.present.wording import credit, dotted, one_line, some_names
from fqgview.text.counts import counted

_MOST_NEIGHBOURS = 40


def selection_page(analysis: Analysis, sentence: int) -> list[Row]:
    graph = analysis.graph
    fragment = graph.fragments[graph.sentences[sentence].fragment]
    clues = [clue for own in fragment.sentences for clue in analysis.clues[own]]
    own_words = frozenset(clue.word.lower() for clue in clues)
    formatter = Formatter(graph)
    rows = [*_why(analysis, sentence), *_fragment_card(formatter, fragment.index, own_words)]
    for heading, neighbours in (
        ("In answer to", graph.parents[fragment.index]),
        ("Answered by", graph.children[fragment.index]),
    ):
        if neighbours:
            rows.append(Row(Style.HEADING, heading))
        for neighbour in neighbours[:_MOST_NEIGHBOURS]:
            shared = frozenset(form for clue in clues if neighbour in clue.fragments for form in clue.forms)
            rows += _fragment_card(formatter, neighbour, shared)
        if (rest := len(neighbours) - _MOST_NEIGHBOURS) > 0:
            rows.append(Row(Style.NOTE, f"and {counted(rest, 'more fragment')}, shown in the graph"))
    return rows


def rank_text(analysis: Analysis, sentence: int) -> str:
    topic = analysis.topic_of[sentence]
    rank = f"Ranked {analysis.ranking.index(sentence) + 1:,} of {len(analysis.ranking):,}"
    return dotted(rank, "" if topic is None else f"topic: {one_line(analysis.topics[topic].label)}")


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


def _fragment_card(formatter: Formatter, index: int, clue_words: frozenset[str]) -> list[Row]:
    graph = formatter.graph
    fragment = graph.fragments[index]
    opening = author_row(graph.posts[fragment.post])
    opening.command = Command(CommandKind.GO_TO_SENTENCE, fragment.sentences[0])
    rows = list(block_rows(formatter.sentences(fragment.sentences)))
    for row in rows:
        row.clue_words = clue_words
    return card(opening, rows)


def problems_page(problems: Sequence[Problem]) -> list[Row]:
    rows = []
    for problem in problems:
        rows += [Row(Style.HEADING, problem.where), *pieces(Row(Style.PROSE, problem.reason, continues=True))]
    return rows or [Row(Style.NOTE, "Everything was read.")]
