"""A brief and a summary as plain text."""

import textwrap
from collections.abc import Iterable, Iterator
from functools import partial

from fqgview.export.document import in_sequence, overview, sections
from fqgview.export.protocol import Content
from fqgview.graph.model import Sentence
from fqgview.present import wording
from fqgview.present.chronology import ChronologyEntry
from fqgview.present.selection import GAP, Selection
from fqgview.text.display import one_line, printable


class TextExporter:
    """Plain text: the brief and the summary, with their sources."""

    suffix = "txt"
    content = Content.SUMMARY

    def render(self, selections: Iterable[Selection]) -> Iterator[str]:
        return in_sequence(selections, partial(summary_text, cited=True))


def summary_text(selection: Selection, *, cited: bool = False) -> str:
    """The summary under its authors' names. Mail text is indented, so it cannot pass for a name."""
    graph, notes = selection.graph, selection.annotations.notes
    lines = [wording.subject_of(graph), overview(selection)]
    for section in sections(selection):
        lines += ["", section.heading] if section.heading else []
        for post, sentences, after_gaps, depth in section.passages:
            byline = wording.dotted(wording.author_name(post), wording.circumstances(graph, post))
            lines += ["", "↳ " * depth + byline + f" [{selection.source_numbers[post.index]}]" * cited]
            for sentence in sentences:
                own = _sentence_lines(sentence, sentence.index in after_gaps, notes.get(sentence.index, ""))
                lines += (textwrap.indent(line, "  " * depth) for line in own)
        lines += (f"  {heading}: {text}" for heading, text in section.patches)
    if cited and selection.source_numbers:
        lines += ["", "Sources"]
        for number, citation in selection.sources():
            lines += ["", f"[{number}]", *(f"  {name}: {value}" for name, value in citation.fields())]
    return "\n".join(lines) + "\n"


def chronology_text(listed: Iterable[ChronologyEntry]) -> str:
    lines = []
    for number, entry in enumerate(listed, 1):
        cited = entry.citation
        about = (*entry.when(), cited.sender.label if cited.sender else "", entry.subject)
        cautions = "known only from a quote" * cited.recovered, entry.caution
        lines += ["", f"{number}. {one_line(wording.dotted(*about, *cautions))}"]
        for line in entry.lines:
            lines += _sentence_lines(line.sentence, line.is_after_gap, line.note)
    return "\n".join(lines[1:]) + "\n"


def _sentence_lines(sentence: Sentence, is_after_gap: bool, note: str) -> Iterator[str]:
    if is_after_gap:
        yield f"  {GAP}"
    yield textwrap.indent(printable(sentence.text), "  ")
    if note:
        yield f"Note: {one_line(note)}"
