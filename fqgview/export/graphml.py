"""Fragment graphs as GraphML. All conversations share one graph, as most tools read only the first."""

from collections.abc import Iterable, Iterator
from html import escape

from fqgview.present import captions
from fqgview.present.selection import Selection
from fqgview.text.display import printable

_KEYS = {
    "node": {
        "conversation": "string",
        "subject": "string",
        "label": "string",
        "author": "string",
        "date": "string",
        "text": "string",
        "topic": "string",
        "hidden": "boolean",
        "quoted_by": "string",
        "selected": "boolean",
    },
    "edge": {"basis": "string", "weak": "boolean"},
}


def render(selections: Iterable[Selection]) -> Iterator[str]:
    """Every fragment with its whole text, and every edge."""
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, keys in _KEYS.items():
        for name, kind in keys.items():
            yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'
    yield '<graph edgedefault="directed">\n'
    for number, selection in enumerate(selections):
        yield "".join(_elements(selection, prefix=f"c{number}f"))
    yield "</graph>\n</graphml>\n"


def _elements(selection: Selection, prefix: str) -> Iterator[str]:
    graph = selection.graph
    subject = captions.clipped(captions.subject(graph), 200)
    for fragment in graph.fragments:
        post, topic = graph.posts[fragment.post], selection.topic_of(fragment)
        data = _data(
            conversation=graph.id,
            subject=subject,
            label="(from a quote) " * fragment.hidden + captions.opening(graph, fragment.index, 40),
            author=str(post.author) if post.author else None,
            date=post.date.isoformat() if post.date else None,
            text=graph.text_of(fragment),
            topic=None if topic is None else captions.topic(selection, topic),
            hidden=fragment.hidden,
            quoted_by=captions.authors(graph, post.quoted_by) if fragment.hidden else None,
            selected=selection.in_summary(fragment),
        )
        yield f'<node id="{prefix}{fragment.index}">{data}</node>\n'
    for edge in graph.edges:
        data = _data(basis=edge.basis, weak=edge.weak)
        yield f'<edge source="{prefix}{edge.source}" target="{prefix}{edge.target}">{data}</edge>\n'


def _data(**values: str | bool | None) -> str:
    return "".join(f'<data key="{key}">{_value(v)}</data>' for key, v in values.items() if v is not None)


def _value(value: str | bool) -> str:
    return escape(printable(value)) if isinstance(value, str) else str(value).lower()
