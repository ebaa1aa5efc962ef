"""The brief as rows: labels in the margin, and each sentence a click from its place."""

from collections.abc import Callable, Iterator

from fqgview.graph.model import Graph
from fqgview.present.brief import BriefOutline, BriefPart, PatchGroup, Statement, shortened, with_gaps
from fqgview.present.pages.marks import Ink, Mark
from fqgview.present.pages.rows import Command, CommandKind, Destination, Hotspot, Row, Style, card
from fqgview.present.wording import credit, short_line, time_text

# Turns a command of the open conversation into one that the page can carry out.
Redirect = Callable[[Command], Command | Destination]


def brief_card(graph: Graph, brief: BriefOutline | None) -> list[Row]:
    return card(Row(Style.BRIEF, brief.title), brief_rows(graph, brief, lambda same: same)) if brief else []


def brief_rows(graph: Graph, brief: BriefOutline, redirect: Redirect) -> Iterator[Row]:
    for part in brief.parts:
        for number, row in enumerate(_part_rows(graph, part, redirect)):
            row.label = "" if number else part.label
            yield row


def _part_rows(graph: Graph, part: BriefPart, redirect: Redirect) -> Iterator[Row]:
    if part.remark:
        yield Row(Style.PROSE, part.remark, marks=(Mark(0, len(part.remark), Ink.REMARK),))
    for statement in part.statements:
        yield from _statement_rows(graph, statement, redirect)
    for group in part.patches:
        yield _patch_row(graph, group, redirect)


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
