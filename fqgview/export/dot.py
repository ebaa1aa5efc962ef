"""Fragment graphs for Graphviz: one digraph, with a cluster for each conversation."""

import textwrap
from collections.abc import Iterable, Iterator

from fqgview.export.protocol import Content
from fqgview.graph.model import Fragment
from fqgview.present import wording
from fqgview.present.citation import cite
from fqgview.present.palette import LIGHT
from fqgview.present.selection import Selection

_LONGEST_FIELD = 3_000  # Graphviz refuses a string of more than 16,384 bytes.
_HEAD = f"""digraph fqgview {{
  graph [rankdir=BT, labelloc=b, fontname="sans-serif", fontsize=16, nodesep=0.2, ranksep=0.4];
  node [shape=box, fontname="sans-serif", fontsize=10, margin="0.12,0.08"];
  edge [color="{LIGHT.line}", arrowsize=0.6];
"""


class DotExporter:
    """Graphviz: every fragment and edge, with the first words of what the summary shows."""

    suffix = "dot"
    content = Content.GRAPH

    def render(self, selections: Iterable[Selection]) -> Iterator[str]:
        yield _HEAD
        for number, selection in enumerate(selections):
            lines = "".join(f"    {line}\n" for line in _statements(selection, prefix=f"c{number}f"))
            yield f"  subgraph cluster_{number} {{\n{lines}  }}\n"
        yield "}\n"


def _statements(selection: Selection, prefix: str) -> Iterator[str]:
    graph = selection.graph
    yield f'label="{_escape(wording.clipped(wording.subject_of(graph), 120))}";'
    yield "penwidth=0;"
    yield from (f"{prefix}{fragment.index} [{_node(selection, fragment)}];" for fragment in graph.fragments)
    for edge in graph.edges:
        yield f"{prefix}{edge.source} -> {prefix}{edge.target}{' [style=dotted]' * edge.weak};"
    # Otherwise a fragment with no edges sinks to the bottom.
    roots = (f"{prefix}{index};" for index, parents in enumerate(graph.parents) if not parents)
    yield f"{{ rank=same; {' '.join(roots)} }}"


def _node(selection: Selection, fragment: Fragment) -> str:
    post, topic = selection.graph.posts[fragment.post], selection.analysis.fragment_topic(fragment)
    text = wording.short_line(selection.shown_text(fragment), 90)
    lines = [wording.clipped(wording.author_name(post), 32), *textwrap.wrap(text, 32)]
    if fragment.hidden:
        lines.insert(1, "(known only from a quote)")
    if text and topic is not None and len(selection.analysis.topics) > 1:
        lines.append(f"[{wording.short_line(selection.analysis.topics[topic].label, 30)}]")
    label = "".join(_escape(line) + r"\l" for line in lines)
    fill = LIGHT.highlight if selection.in_summary(fragment) else LIGHT.surface
    style = "rounded,filled" + ",dashed" * fragment.hidden
    look = f'style="{style}", color="{LIGHT.topic(topic)}", fillcolor="{fill}", penwidth=2'
    if not text:
        return f'label="{label}", {look}'
    fields = (
        f"{name}: {wording.clipped(value, _LONGEST_FIELD)}"
        for name, value in cite(selection.graph, post).fields()
    )
    tooltip = " + ".join(f'"{_escape(field)}\\n"' for field in fields)
    return f'label="{label}", {look}, tooltip={tooltip}'


def _escape(text: str) -> str:
    # Graphviz expands both backslash sequences and HTML entities in a label.
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
