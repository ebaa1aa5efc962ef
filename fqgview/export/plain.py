"""A brief and a summary as plain text."""

import textwrap
from collections.abc import Iterable, Iterator

from fqgview.present import captions
from fqgview.present.brief import BriefOutline, joined
from fqgview.present.selection import Selection
from fqgview.text.display import one_line, printable


def render(selections: Iterable[Selection]) -> Iterator[str]:
    for number, selection in enumerate(selections):
        yield "\n\n" * bool(number) + summary_text(selection)


def summary_text(selection: Selection) -> str:
    """The summary under its authors' names. Mail text is indented, so it cannot pass for a name."""
    graph = selection.graph
    lines = [captions.subject(graph), captions.overview(selection)]
    if brief := selection.brief():
        lines += ["", *_brief_lines(brief), "", "Summary"]
    for post, sentences in selection.summary():
        lines += ["", captions.byline(graph, post)]
        lines += [textwrap.indent(printable(sentence.text), "  ") for sentence in sentences]
    return "\n".join(lines) + "\n"


def _brief_lines(brief: BriefOutline) -> Iterator[str]:
    yield one_line(brief.title)
    for part in brief.parts:
        yield from ("", part.label)
        if part.remark:
            yield f"  {part.remark}"
        for statement in part.statements:
            yield f"  {statement.name}:"
            yield from (textwrap.indent(joined(paragraph), "    ") for paragraph in statement.paragraphs)
        yield from (f"  {group.heading}: {group.text}" for group in part.patches)
