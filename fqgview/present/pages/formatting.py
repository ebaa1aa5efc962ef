"""A sentence as its writer formatted it: emphasis, colour, and the words that they struck out."""

from fqgview.graph.model import Graph, Sentence
from fqgview.mail.message import SpanKind
from fqgview.present.pages.marks import Ink, Mark

_INKS = {
    SpanKind.BOLD: Ink.BOLD,
    SpanKind.HEADING: Ink.BOLD,
    SpanKind.ITALIC: Ink.ITALIC,
    SpanKind.UNDERLINE: Ink.UNDERLINE,
    SpanKind.HIGHLIGHT: Ink.UNDERLINE,  # A background would pass for the summary's.
    SpanKind.MONOSPACE: Ink.MONOSPACE,
    SpanKind.SUPERSCRIPT: Ink.SUPERSCRIPT,
    SpanKind.SUBSCRIPT: Ink.SUBSCRIPT,
    SpanKind.COLOUR: Ink.COLOURED,
}


def formatted(graph: Graph, sentence: Sentence) -> tuple[str, list[Mark]]:
    """The sentence's text with its struck words put back, and the marks on that text."""
    marks = [
        Mark(span.start, span.end, _INKS[span.kind], span.value if span.kind is SpanKind.COLOUR else "")
        for span in graph.spans_of(sentence)
        if span.kind in _INKS
    ]
    text = sentence.text
    for struck in reversed(sentence.struck):
        at, words = struck.offset, " ".join(struck.text.split())
        before = " " if text[:at][-1:].strip() else ""
        after = " " if text[at : at + 1].isalnum() else ""
        text, grown = text[:at] + before + words + after + text[at:], len(before + words + after)
        marks = [
            m._replace(start=m.start + grown * (m.start >= at), end=m.end + grown * (m.end > at))
            for m in marks
        ]
        marks.append(Mark(at + len(before), at + len(before + words), Ink.STRUCK))
    return text, marks
