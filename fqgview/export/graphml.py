"""Fragment graphs as GraphML. All conversations share one graph, as most tools read only the first."""

from collections.abc import Iterable, Iterator
from html import escape

from fqgview.export.protocol import Content
from fqgview.present import wording
from fqgview.present.citation import Citation, cite
from fqgview.present.selection import Selection
from fqgview.text.display import one_line, printable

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
        "to": "string",
        "cc": "string",
        "bcc": "string",
        "message_id": "string",
        "quoted_in": "string",
        "source": "string",
    },
    "edge": {"basis": "string", "weak": "boolean"},
}


class GraphmlExporter:
    """GraphML: every fragment and edge, with the text that the summary shows."""

    suffix = "graphml"
    content = Content.GRAPH

    def render(self, selections: Iterable[Selection]) -> Iterator[str]:
        yield '<?xml version="1.0" encoding="UTF-8"?>\n'
        yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        for owner, keys in _KEYS.items():
            for name, kind in keys.items():
                yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'
        yield '<graph edgedefault="directed">\n'
        for number, selection in enumerate(selections):
            yield "".join(_elements(selection, prefix=f"c{number}f"))
        yield "</graph>\n</graphml>\n"


def _elements(selection: Selection, prefix: str) -> Iterator[str]:
    graph = selection.graph
    subject = wording.clipped(wording.subject_of(graph), 200)
    for fragment in graph.fragments:
        post, topic = graph.posts[fragment.post], selection.analysis.fragment_topic(fragment)
        text = selection.shown_text(fragment)
        data = _data(
            conversation=graph.id,
            subject=subject,
            label="(from a quote) " * fragment.hidden
            + wording.clipped(one_line(text) or wording.author_name(post), 40),
            author=str(post.author) if post.author else None,
            date=post.date.isoformat() if post.date else None,
            text=text,
            topic=None if topic is None else one_line(selection.analysis.topics[topic].label),
            hidden=fragment.hidden,
            quoted_by=wording.authors(graph, post.quoted_by) if fragment.hidden else None,
            selected=selection.in_summary(fragment),
        )
        if text:
            data += _citation_data(cite(graph, post))
        yield f'<node id="{prefix}{fragment.index}">{data}</node>\n'
    for edge in graph.edges:
        data = _data(basis=edge.basis, weak=edge.weak)
        yield f'<edge source="{prefix}{edge.source}" target="{prefix}{edge.target}">{data}</edge>\n'


def _citation_data(cited: Citation) -> str:
    """Every fragment of a message repeats it, so a long list of recipients is cut short."""
    recipients = {name.lower(): wording.clipped(people, 2_000) for name, people in cited.recipients()}
    return _data(
        **recipients,
        message_id=cited.message_id,
        quoted_in=cited.quoted_in.message_id if cited.quoted_in else None,
        source="\n".join(cited.on_file.files) or None,
    )


def _data(**values: str | bool | None) -> str:
    return "".join(f'<data key="{key}">{_value(v)}</data>' for key, v in values.items() if v is not None)


def _value(value: str | bool) -> str:
    return escape(printable(value)) if isinstance(value, str) else str(value).lower()
