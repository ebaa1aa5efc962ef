"""The text formats, by name."""

from collections.abc import Callable, Iterable, Iterator

from fqgview.export import dot, graphml, html, jsonl, markdown, svg
from fqgview.present.selection import Selection

FORMATS: dict[str, Callable[[Iterable[Selection]], Iterator[str]]] = {
    "jsonl": jsonl.render,
    "markdown": markdown.render,
    "html": html.render,
    "graphml": graphml.render,
    "dot": dot.render,
    "svg": svg.render,
}


def render(format: str, selections: Iterable[Selection]) -> Iterator[str]:
    """One document in pieces, to be written as UTF-8. It holds any number of conversations."""
    return FORMATS[format](selections)
