"""The registry of export formats, which the command line and the window's file dialogs both read."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from fqgview.export import dot, graphml, html, jsonl, markdown, plain, svg
from fqgview.present.selection import Selection


class Content(Enum):
    """What a format is for."""

    SUMMARY = auto()
    GRAPH = auto()
    DATA = auto()


@dataclass(frozen=True, slots=True)
class ExportFormat:
    """A kind of file. One with no `render` is painted with Qt, so only the window offers it."""

    name: str
    suffix: str
    label: str
    content: Content
    render: Callable[[Iterable[Selection]], Iterator[str]] | None = None


REGISTRY = (
    ExportFormat("jsonl", "jsonl", "JSON lines", Content.DATA, jsonl.render),
    ExportFormat("html", "html", "Web page", Content.SUMMARY, html.render),
    ExportFormat("markdown", "md", "Markdown", Content.SUMMARY, markdown.render),
    ExportFormat("pdf", "pdf", "PDF", Content.SUMMARY),
    ExportFormat("text", "txt", "Plain text", Content.SUMMARY, plain.render),
    ExportFormat("svg", "svg", "SVG picture", Content.GRAPH, svg.render),
    ExportFormat("png", "png", "PNG picture", Content.GRAPH),
    ExportFormat("graphml", "graphml", "GraphML", Content.GRAPH, graphml.render),
    ExportFormat("dot", "dot", "Graphviz", Content.GRAPH, dot.render),
)

# The formats that are text, by name.
FORMATS = {format.name: format.render for format in REGISTRY if format.render}


def render(format: str, selections: Iterable[Selection]) -> Iterator[str]:
    """One document in pieces, to be written as UTF-8. It holds any number of conversations."""
    return FORMATS[format](selections)
