"""A summary as plain text."""

import textwrap

from fqgview.present import captions
from fqgview.present.selection import Selection
from fqgview.text.display import printable


def summary_text(selection: Selection) -> str:
    """The summary under its authors' names. Mail text is indented, so it cannot pass for a name."""
    graph = selection.graph
    lines = [captions.subject(graph), captions.overview(selection)]
    for post, sentences in selection.summary():
        lines += ["", captions.byline(graph, post)]
        lines += [textwrap.indent(printable(sentence.text), "  ") for sentence in sentences]
    return "\n".join(lines) + "\n"
