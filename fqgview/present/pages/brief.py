"""The brief as rows: labels in the margin, and each sentence a click from its place."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from fqgview.graph.model import Graph
from fqgview.present.brief import BriefOutline, PatchGroup, Statement, shortened, with_gaps
from fqgview.present.pages.marks import Ink, Mark
from fqgview.present.pages.rows import Command, CommandKind, Destination, Hotspot, Row, Style, card
from fqgview.present.wording import credit, short_line, time_text

# Turns a command of the open conversation into one that the page can carry out.
Redirect = Callable[[Command], Command | Destination]


class PlacedRow(NamedTuple):
    """A row, and where it stands in an outline."""

    row: Row
    label: str
    depth: int

    def finished(self) -> Row:
        return replace(self.row, label=self.label, depth=self.depth, in_card=True)


def brief_card(graph: Graph, brief: BriefOutline | None) -> list[Row]:
    return card(Row(Style.BRIEF, brief.title), brief_rows(graph, brief, lambda same: same)) if brief else []


def brief_rows(graph: Graph, brief: BriefOutline, redirect: Redirect) -> Iterator[Row]:
    placed = placed_rows(graph, brief, lambda said: _statement_rows(graph, said, redirect), redirect)
    return (each.finished() for each in placed)


def placed_rows(
    graph: Graph,
    brief: BriefOutline,
    statement_rows: Callable[[Statement], Iterable[Row]],
    redirect: Redirect = lambda same: same,
) -> Iterator[PlacedRow]:
    """The rows of the statements, with topic headings and patches between them."""
    for label, parts in groupby(brief.parts, lambda part: part.label):
        rows: list[tuple[Row, int]] = []
        for part in parts:
            if topic := part.topic:
                heading = (Mark(0, len(topic.label), Ink.NAME),)
                rows.append((Row(Style.PROSE, topic.label, marks=heading, topic=topic.id), 0))
            rows += [(row, said.depth) for said in part.statements for row in statement_rows(said)]
            rows += [(_patch_row(graph, group, redirect), 0) for group in part.patches]
        yield from (
            PlacedRow(row, "" if number else label, depth) for number, (row, depth) in enumerate(rows)
        )


def _statement_rows(graph: Graph, statement: Statement, redirect: Redirect) -> Iterator[Row]:
    name = f"{statement.name}:"
    for number, paragraph in enumerate(statement.paragraphs):
        is_code = paragraph[0].kind == "code"
        row = Row(Style.CODE if is_code else Style.PROSE)
        if number == 0:
            named = Row(Style.PROSE) if is_code else row
            named.text, named.marks = f"{name} ", (Mark(0, len(name), Ink.NAME),)
            if is_code:
                yield named
        for gap, sentence in with_gaps(paragraph):
            start = len(row.text) + len(gap) if gap else 0
            row.text += gap + shortened(sentence)
            post = graph.post_of(sentence)
            command = redirect(Command(CommandKind.GO_TO_SENTENCE, sentence.index))
            row.hotspots += (Hotspot(start, len(row.text), command, time_text(post.date)),)
        yield row


def _patch_row(graph: Graph, group: PatchGroup, redirect: Redirect) -> Row:
    row = Row(Style.PROSE, f"{group.heading}: ", marks=(Mark(0, len(group.heading) + 1, Ink.NAME),))
    for text, patch in group.entries:
        row.text += ", " if row.hotspots else ""
        command, tip = (
            Command(CommandKind.GO_TO_POST, patch.post),
            short_line(f"{patch.number} {patch.title}"),
        )
        if patch.sentence is not None:
            verdict = graph.sentences[patch.sentence]
            command = Command(CommandKind.GO_TO_SENTENCE, verdict.index)
            tip += f"\n{credit(graph.post_of(verdict))}: {short_line(verdict.text)}"
        row.hotspots += (Hotspot(len(row.text), len(row.text) + len(text), redirect(command), tip),)
        row.text += text
    return row
