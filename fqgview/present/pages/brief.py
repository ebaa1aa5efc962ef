"""The brief as rows: labels in the margin, and each sentence a click from its place."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

from fqgview.graph.model import Graph
from fqgview.present.brief import BriefOutline, Statement, shortened, with_gaps
from fqgview.present.formatted.text import Ink, Inked
from fqgview.present.pages.rows import Command, CommandKind, Hotspot, Row, Style, card
from fqgview.present.patches import PatchLine, patch_row
from fqgview.present.wording import time_text


class PlacedRow(NamedTuple):
    """A row, and where it stands in an outline."""

    row: Row
    label: str
    depth: int

    def finished(self) -> Row:
        return replace(self.row, label=self.label, depth=self.depth, in_card=True)


def brief_card(graph: Graph, brief: BriefOutline | None) -> list[Row]:
    if not brief:
        return []
    placed = placed_rows(brief, partial(_statement_rows, graph), patch_row)
    return card(Row(Style.BRIEF, brief.title), (each.finished() for each in placed))


def placed_rows(
    brief: BriefOutline,
    statement_rows: Callable[[Statement], Iterable[Row]],
    line_row: Callable[[PatchLine], Row],
) -> Iterator[PlacedRow]:
    """The rows of the statements, with topic headings and patches between them."""
    for label, parts in groupby(brief.parts, lambda part: part.label):
        rows: list[tuple[Row, int]] = []
        for part in parts:
            if topic := part.topic:
                heading = (Inked(0, len(topic.label), Ink.NAME),)
                rows.append((Row(Style.PROSE, topic.label, inks=heading, topic=topic.id), 0))
            rows += [(row, said.depth) for said in part.statements for row in statement_rows(said)]
            rows += [(line_row(line), 0) for line in part.patches]
        yield from (
            PlacedRow(row, "" if number else label, depth) for number, (row, depth) in enumerate(rows)
        )


def _statement_rows(graph: Graph, statement: Statement) -> Iterator[Row]:
    name = f"{statement.name}:"
    for number, paragraph in enumerate(statement.paragraphs):
        is_code = paragraph[0].kind == "code"
        row = Row(Style.CODE if is_code else Style.PROSE)
        if number == 0:
            named = Row(Style.PROSE) if is_code else row
            named.text, named.inks = f"{name} ", (Inked(0, len(name), Ink.NAME),)
            if is_code:
                yield named
        for gap, sentence in with_gaps(paragraph):
            start = len(row.text) + len(gap) if gap else 0
            row.text += gap + shortened(sentence)
            post = graph.post_of(sentence)
            command = Command(CommandKind.GO_TO_SENTENCE, sentence.index)
            row.hotspots += (Hotspot(start, len(row.text), command, time_text(post.date)),)
        yield row
