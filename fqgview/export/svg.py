"""Fragment graphs as SVG, drawn with attributes alone so that simple renderers and strict pages take it."""

import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from html import escape

from fqgview.export.document import overview
from fqgview.export.protocol import Content
from fqgview.present import wording
from fqgview.present.citation import cite
from fqgview.present.graph.drawing import GraphDrawing
from fqgview.present.graph.model import GraphOutline, GraphSource
from fqgview.present.graph.rows import NodeRow
from fqgview.present.graph.shapes import XY, BoxShape, LineShape, Shape, TextRun, TextShape
from fqgview.present.graph.state import GraphState
from fqgview.present.graph.style import GraphStyle
from fqgview.present.graph.typeface import SMALL, Typeface
from fqgview.present.palette import LIGHT, Palette
from fqgview.present.selection import Selection

_FONT_SIZE = 13
_WIDTH = 760
_WIDTH_IN_PAGE = 576  # It has half of the page.
_MARGIN = 16
_HEAD = 56
_SOURCE_LINE = 14
_SOURCE_CHARACTERS = 108


class SvgExporter:
    """SVG picture: the graph as the window draws it, with its sources."""

    suffix = "svg"
    content = Content.GRAPH

    def render(self, selections: Iterable[Selection]) -> Iterator[str]:
        parts = []
        top = 0.0
        for selection in selections:
            state = selection.graph_state or _confined(selection)
            drawing = _drawing(selection, state, LIGHT, _WIDTH, unfolded=selection.whole_thread)
            subject = drawing.style.face.elided(wording.subject_of(selection.graph), _WIDTH, bold=True)
            head = (
                TextShape(0, -28, (TextRun(subject, LIGHT.text, bold=True),)),
                TextShape(0, -10, (TextRun(overview(selection), LIGHT.muted),), small=True),
            )
            sources = [
                TextShape(
                    0, drawing.height + number * _SOURCE_LINE, (TextRun(line, LIGHT.muted),), small=True
                )
                for number, line in enumerate(_source_lines(drawing), 1)
            ]
            top += _HEAD
            content = f"{_elements(head)}\n{_graph(selection, drawing)}{_elements(sources)}"
            parts.append(f'<g transform="translate({_MARGIN} {top:.0f})">\n{content}</g>')
            top += drawing.height + len(sources) * _SOURCE_LINE
        width, height = _WIDTH + 2 * _MARGIN, top + _MARGIN
        background = f'<rect width="{width}" height="{height:.0f}" fill="{LIGHT.surface}"/>'
        yield _picture(width, height, "\n".join([background, *parts]))


def linked_svg(selection: Selection, palette: Palette, anchor_of: Callable[[int], str]) -> str:
    """The graph alone, for a page. `anchor_of` gives a fragment's place in the page, or nothing."""
    state = selection.graph_state if selection.whole_thread else None
    drawing = _drawing(selection, state or _confined(selection), palette, _WIDTH_IN_PAGE)
    return _picture(drawing.width, drawing.height, _graph(selection, drawing, anchor_of))


def _confined(selection: Selection) -> GraphState:
    """Draws no sentence that the text of an export would not show."""
    view = selection.graph_state or GraphState()
    return replace(view, opened=(), spread=frozenset(), pinned=None, only=selection.shown)


def _drawing(
    selection: Selection, state: GraphState, palette: Palette, width: float, *, unfolded: bool = False
) -> GraphDrawing:
    drawn = [
        sentence for sentence in selection.analysis.ranking if unfolded or sentence in selection.selected
    ]
    outline = GraphOutline(GraphSource(selection.analysis, state), state, drawn)
    outline.summary = selection.selected  # Only these are highlighted.
    return GraphDrawing(outline, GraphStyle(palette, palette.muted, Typeface(_FONT_SIZE, _width)), width)


def _source_lines(drawing: GraphDrawing) -> Iterator[str]:
    """The citation of each message that has a node, from top to bottom, in lines that fit the picture."""
    graph = drawing.outline.graph
    nodes = (row.content for row in drawing.outline.rows if isinstance(row.content, NodeRow))
    for number, post in enumerate(dict.fromkeys(node.post for node in nodes)):
        yield "" if number else "Sources"
        yield from textwrap.wrap(
            cite(graph, graph.posts[post]).line(), _SOURCE_CHARACTERS, break_on_hyphens=False
        )


def _picture(width: float, height: float, content: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" font-family="sans-serif" font-size="{_FONT_SIZE}">\n'
        f"{content}</svg>\n"
    )


def _graph(
    selection: Selection, drawing: GraphDrawing, anchor_of: Callable[[int], str] = lambda _: ""
) -> str:
    graph, rows = drawing.outline.graph, drawing.outline.rows
    lines = [_elements(drawing.edge_shapes(range(len(rows))))]
    for number, row in enumerate(rows):
        content, tooltip = row.content, ""
        # A count leads to the first text that it stands for.
        fragment = next((f for post in content.posts for f in graph.posts[post].fragments), None)
        if isinstance(content, NodeRow) and content.fragment is not None:
            fragment = content.fragment
            byline = wording.clipped(wording.byline(graph, graph.posts[content.post]), 200)
            text = wording.short_line(selection.shown_text(graph.fragments[fragment]), 400)
            tooltip = f"<title>{escape(byline)}\n{escape(text)}</title>"
        top, _ = drawing.extent(number)
        group = f'<g transform="translate(0 {top:.0f})">{tooltip}{_elements(drawing.row_shapes(number))}</g>'
        anchor = "" if fragment is None else anchor_of(fragment)
        lines.append(f'<a href="#{anchor}">{group}</a>' if anchor else group)
    return "\n".join(lines) + "\n"


def _elements(shapes: Iterable[Shape]) -> str:
    return "".join(map(_element, shapes))


def _element(shape: Shape) -> str:
    match shape:
        case BoxShape():
            stroke = f' stroke="{shape.stroke}"' if shape.stroke else ""
            dashes = ' stroke-dasharray="4 2"' if shape.dashed else ""
            opacity = f' fill-opacity="{shape.opacity}"' if shape.opacity < 1 else ""
            return (
                f'<rect x="{shape.x:.1f}" y="{shape.y:.1f}" width="{shape.width:.1f}" '
                f'height="{shape.height:.1f}" rx="{shape.radius:.1f}" '
                f'fill="{shape.fill or "none"}"{opacity}{stroke}{dashes}/>'
            )
        case LineShape():
            dashes = ' stroke-dasharray="2 2"' if shape.dashed else ""
            opacity = f' stroke-opacity="{shape.opacity}"' if shape.opacity < 1 else ""
            return (
                f'<path d="{_path(shape)}" fill="none" stroke="{shape.colour}" '
                f'stroke-width="{shape.width}"{opacity}{dashes}/>'
            )
        case TextShape():
            size = f' font-size="{_FONT_SIZE * SMALL:.0f}"' if shape.small else ""
            spans = "".join(map(_span, shape.runs))
            return f'<text x="{shape.x:.1f}" y="{shape.y:.0f}"{size} xml:space="preserve">{spans}</text>'


def _span(run: TextRun) -> str:
    weight = ' font-weight="bold"' if run.bold else ""
    return f'<tspan fill="{run.colour}"{weight}>{escape(run.text)}</tspan>'


def _path(line: LineShape) -> str:
    if not line.bend:
        return "M" + "L".join(map(_point, line.points))
    (start, corner, end), (before, after) = line.points, line.curve()
    return f"M{_point(start)}L{_point(before)}Q{_point(corner)} {_point(after)}L{_point(end)}"


def _point(point: XY) -> str:
    return f"{round(point[0], 1):.10g} {round(point[1], 1):.10g}"


def _width(bold: bool, small: bool, character: str) -> float:
    """An estimate on the wide side, since the viewer chooses the font."""
    if character in "mwMW@%…" or unicodedata.east_asian_width(character) in "WF":
        ems = 1.0
    elif character in " fijlrtI.,:;'!|()-/":
        ems = 0.36
    elif character in "<>=+#^~&":
        ems = 0.84
    else:
        ems = 0.74 if character.isupper() else 0.63
    return ems * _FONT_SIZE * (1.13 if bold else 1) * (SMALL if small else 1)
