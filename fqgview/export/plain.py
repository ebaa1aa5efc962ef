"""A brief and a summary as plain text."""

import textwrap
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from fqgview.export.document import in_sequence, overview, sections
from fqgview.export.protocol import Content
from fqgview.graph.model import Sentence
from fqgview.present import wording
from fqgview.present.brief import BriefOutline, joined
from fqgview.present.chronology import ChronologyEntry
from fqgview.present.selection import Selection
from fqgview.present.wording import date_text, dotted
from fqgview.text.display import one_line, printable


class TextExporter:
    """Plain text: the brief and the summary, with their sources."""

    suffix = "txt"
    content = Content.SUMMARY

    def render(self, selections: Iterable[Selection]) -> Iterator[str]:
        return in_sequence(selections, partial(summary_text, cited=True))


def summary_text(selection: Selection, *, cited: bool = False) -> str:
    """The summary under its authors' names. Mail text is indented, so it cannot pass for a name."""
    graph = selection.graph

    def references(sentences: Iterable[Sentence]) -> str:
        return "".join(f" [{number}]" for number in selection.references(sentences)) if cited else ""

    lines = [wording.subject_of(graph), overview(selection)]
    if selection.brief:
        lines += ["", *_brief_lines(selection.brief, references)]
    for heading, passages in sections(selection):
        lines += ["", heading] if heading else []
        for post, sentences in passages:
            lines += ["", wording.byline(graph, post) + references(sentences)]
            for sentence in sentences:
                lines += _sentence_lines(sentence, selection.annotations.notes.get(sentence.index, ""))
    if cited and selection.source_numbers:
        lines += ["", "Sources"]
        for number, citation in selection.sources():
            lines += ["", f"[{number}]", *(f"  {name}: {value}" for name, value in citation.fields())]
    return "\n".join(lines) + "\n"


def chronology_text(listed: Iterable[ChronologyEntry]) -> str:
    lines = []
    for entry in listed:
        cited = entry.citation
        about = (date_text(cited.date), cited.sender.label if cited.sender else "", entry.subject)
        lines += ["", one_line(dotted(*about, "known only from a quote" * cited.recovered, entry.caution))]
        for line in entry.lines:
            lines += _sentence_lines(line.sentence, line.note)
    return "\n".join(lines[1:]) + "\n"


def _sentence_lines(sentence: Sentence, note: str) -> Iterator[str]:
    yield textwrap.indent(printable(sentence.text), "  ")
    if note:
        yield f"Note: {one_line(note)}"


def _brief_lines(brief: BriefOutline, references: Callable[[Iterable[Sentence]], str]) -> Iterator[str]:
    yield one_line(brief.title)
    for part in brief.parts:
        yield from ("", part.label)
        if part.remark:
            yield f"  {part.remark}"
        for statement in part.statements:
            yield f"  {statement.name}{references(statement.sentences)}:"
            yield from (textwrap.indent(joined(paragraph), "    ") for paragraph in statement.paragraphs)
        yield from (f"  {group.heading}: {group.text}" for group in part.patches)
