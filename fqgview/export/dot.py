"""Fragment graphs for Graphviz: one digraph, with a cluster for each conversation."""

import textwrap
from collections.abc import Iterable, Iterator

from fqgview.graph.model import Fragment
from fqgview.present import captions
from fqgview.present.palette import LIGHT
from fqgview.present.selection import Selection

_HEAD = f"""digraph fqgview {{
  graph [rankdir=BT, labelloc=b, fontname="sans-serif", fontsize=16, nodesep=0.2, ranksep=0.4];
  node [shape=box, fontname="sans-serif", fontsize=10, margin="0.12,0.08"];
  edge [color="{LIGHT.line}", arrowsize=0.6];
"""


def render(selections: Iterable[Selection]) -> Iterator[str]:
    """Every fragment with its first words, and every edge, whatever the length of the summary."""
    yield _HEAD
    for number, selection in enumerate(selections):
        graph, prefix = selection.graph, f"c{number}f"
        lines = [f'label="{_escape(captions.clipped(captions.subject(graph), 120))}";', "penwidth=0;"]
        lines += [f"{prefix}{fragment.index} [{_node(selection, fragment)}];" for fragment in graph.fragments]
        lines += [
            f"{prefix}{edge.source} -> {prefix}{edge.target}{' [style=dotted]' * edge.weak};"
            for edge in graph.edges
        ]
        # Otherwise a fragment with no edges sinks to the bottom.
        roots = (f"{prefix}{index};" for index, parents in enumerate(graph.parents) if not parents)
        lines.append(f"{{ rank=same; {' '.join(roots)} }}")
        yield f"  subgraph cluster_{number} {{\n" + "".join(f"    {line}\n" for line in lines) + "  }\n"
    yield "}\n"


def _node(selection: Selection, fragment: Fragment) -> str:
    graph, topic = selection.graph, selection.topic_of(fragment)
    author = captions.clipped(captions.author(graph.posts[fragment.post]), 32)
    lines = [author, *textwrap.wrap(captions.opening(graph, fragment.index, 90), 32)]
    if fragment.hidden:
        lines.insert(1, "(known only from a quote)")
    if topic is not None and len(selection.analysis.topics) > 1:
        lines.append(f"[{captions.clipped(captions.topic(selection, topic), 30)}]")
    label = "".join(_escape(line) + r"\l" for line in lines)
    fill = LIGHT.highlight if selection.in_summary(fragment) else LIGHT.surface
    style = "rounded,filled" + ",dashed" * fragment.hidden
    return f'label="{label}", style="{style}", color="{LIGHT.topic(topic)}", fillcolor="{fill}", penwidth=2'


def _escape(text: str) -> str:
    # Graphviz expands both backslash sequences and HTML entities in a label.
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
