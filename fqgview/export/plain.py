"""A summary as plain text."""

import textwrap
from collections.abc import Iterable, Iterator

from fqgview.present import captions
from fqgview.present.selection import Selection
from fqgview.text.display import printable


def render(selections: Iterable[Selection]) -> Iterator[str]:
    for number, selection in enumerate(selections):
        yield "\n\n" * bool(number) + summary_text(selection)


def summary_text(selection: Selection) -> str:
    """The summary under its authors' names. Mail text is indented, so it cannot pass for a name."""
    graph = selection.graph
    lines = [captions.subject(graph), captions.overview(selection)]
    for post, sentences in selection.summary():
        lines += ["", captions.byline(graph, post)]
        lines += [textwrap.indent(printable(sentence.text), "  ") for sentence in sentences]
    return "\n".join(lines) + "\n"
