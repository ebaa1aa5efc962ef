"""Fragment graphs as SVG, drawn with attributes alone so that simple renderers and strict pages take it."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape

from fqgview.export.document import overview
from fqgview.export.protocol import Content
from fqgview.present import wording
from fqgview.present.citation import cite
from fqgview.present.graph.drawing import GraphDrawing
from fqgview.present.graph.look import GraphLook, key_shapes
from fqgview.present.graph.shapes import BoxShape, CurveShape, Shape, TextShape, Typeface
from fqgview.present.graph.sizes import Says
from fqgview.present.graph.tree import Port, PostTree, fragments_of
from fqgview.present.graph.words import GraphWords
from fqgview.present.graph.zoom import Zoom
from fqgview.present.palette import LIGHT, Palette
from fqgview.present.selection import Selection

_ROOM = 680, 900  # About a sheet of paper. A graph that could not be read in it gets more.
_MARGIN = 16
_HEAD = 44
_SMALL = 11
_SMALL_LINE = 14
_MOST_LINES = 20  # Of one paragraph under the graph.


class SvgExporter:
    """SVG picture: the graph as the window draws it, with its sources."""

    suffix = "svg"
    content = Content.GRAPH

    def render(self, selections: Iterable[Selection]) -> Iterator[str]:
        parts = []
        top, width = float(_MARGIN), float(_ROOM[0])
        for selection in selections:
            drawing = _drawing(selection, LIGHT)
            foot = _foot(drawing, _sources(selection, drawing))
            head = _elements(_head(selection, drawing))
            parts.append(
                f'<g transform="translate({_MARGIN} {top + _HEAD:.0f})">\n{head}\n'
                f"{_graph(selection, drawing)}{_elements(foot)}</g>"
            )
            top += _HEAD + _bottom(foot) + _MARGIN
            width = max(width, drawing.area.width)
        width += 2 * _MARGIN
        background = f'<rect width="{width:.0f}" height="{top:.0f}" fill="{LIGHT.surface}"/>'
        yield _picture(width, top, "\n".join([background, *parts]))


def linked_svg(selection: Selection, palette: Palette, anchor_of: Callable[[int], str]) -> str:
    """The graph and its key, for a page. `anchor_of` gives a fragment's place in the page, or nothing."""
    drawing = _drawing(selection, palette)
    foot = _foot(drawing)
    return _picture(
        drawing.area.width, _bottom(foot), _graph(selection, drawing, anchor_of) + _elements(foot)
    )


def _drawing(selection: Selection, palette: Palette) -> GraphDrawing:
    graph, focus = selection.graph, selection.focus
    words, face = GraphWords(selection.analysis, selection.shown), Typeface(_width)
    in_focus = fragments_of(graph, focus.sentences) if focus else None
    geometry = Zoom(PostTree.of(graph), words, face).legible(_ROOM)
    return GraphDrawing(geometry, GraphLook(words, face, palette, in_focus=in_focus))


def _head(selection: Selection, drawing: GraphDrawing) -> Iterator[Shape]:
    face, width = drawing.look.face, drawing.area.width
    subject = face.elided(wording.subject_of(selection.graph), width / 15, bold=True)
    yield TextShape(0, -34, subject, 15, LIGHT.text, bold=True)
    yield TextShape(0, -15, face.elided(overview(selection), width / _SMALL), _SMALL, LIGHT.muted)


def _sources(selection: Selection, drawing: GraphDrawing) -> list[str]:
    """Only a picture that shows sentences needs them. Otherwise they would dwarf it, and are tooltips."""
    citations = [citation.line() for _, citation in selection.sources()]
    return ["Sources", *citations] if citations and drawing.geometry.detail.says is Says.SENTENCES else []


def _foot(drawing: GraphDrawing, paragraphs: Sequence[str] = ()) -> list[Shape]:
    """The key, whom the initials stand for, and any further text."""
    look, (_, _, width, height) = drawing.look, drawing.area
    shapes = list(key_shapes(look, drawing.geometry.tree, width, height + 6))
    if drawing.geometry.detail.says < Says.NAMES:
        paragraphs = [" · ".join(look.words.cast()), *paragraphs]
    y = _bottom(shapes) - _SMALL
    for paragraph in paragraphs:
        for line in look.face.wrapped(paragraph, width / _SMALL, _MOST_LINES):
            shapes.append(TextShape(0, y := y + _SMALL_LINE, line, _SMALL, look.palette.muted))
    return shapes


def _bottom(shapes: Iterable[Shape]) -> float:
    return max(shape.y for shape in shapes if isinstance(shape, TextShape)) + _MARGIN


def _picture(width: float, height: float, content: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" font-family="sans-serif">\n{content}</svg>\n'
    )


def _graph(
    selection: Selection, drawing: GraphDrawing, anchor_of: Callable[[int], str] = lambda _: ""
) -> str:
    """Each capsule and cell has a tooltip, which the lights on top of them must not take away."""
    graph = selection.graph
    lines = [_elements(drawing.backdrop(drawing.area))]
    for post in graph.posts:
        byline = wording.dotted(wording.credit(post), wording.date_text(post.date))
        source = cite(graph, post).line() if post.index in selection.source_numbers else byline
        lines.append(_titled(source, drawing.capsule(post.index)))
        for fragment in post.fragments:
            text = wording.short_line(selection.shown_text(graph.fragments[fragment]), 400)
            cell = _titled(f"{byline}\n{text}".strip(), drawing.cell(Port(post.index, fragment)))
            lines.append(f'<a href="#{anchor}">{cell}</a>' if (anchor := anchor_of(fragment)) else cell)
    lights = drawing.lights(drawing.area, fragments_of(graph, selection.selected))
    return "\n".join([*lines, f'<g pointer-events="none">{_elements(lights)}</g>\n'])


def _titled(title: str, shapes: Iterable[Shape]) -> str:
    return f"<g><title>{escape(title)}</title>{_elements(shapes)}</g>"


def _elements(shapes: Iterable[Shape]) -> str:
    return "".join(map(_element, shapes))


def _element(shape: Shape) -> str:
    match shape:
        case BoxShape():
            x, y, width, height = shape.outline
            return (
                f'<rect{_role(shape)} x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" '
                f'rx="{shape.radius:.1f}" fill="{shape.fill or "none"}"'
                f"{_stroke(shape.stroke, shape.stroke_width, shape.dashed)}/>"
            )
        case CurveShape():
            start, *rest = (f"{x:.1f} {y:.1f}" for x, y in shape.points)
            ink = f'fill="none"{_stroke(shape.colour, shape.width, shape.dashed)}'
            paint = f'fill="{shape.colour}"' if shape.filled else ink
            return f'<path{_role(shape)} d="M{start}C{" ".join(rest)}" {paint}/>'
        case TextShape():
            weight = ' font-weight="bold"' if shape.bold else ""
            return (
                f'<text x="{shape.x:.1f}" y="{shape.baseline}" font-size="{shape.size}" '
                f'fill="{shape.colour}"{weight}>{escape(shape.text)}</text>'
            )


def _role(shape: BoxShape | CurveShape) -> str:
    return f' class="{shape.role}"' if shape.role else ""


def _stroke(colour: str, width: float, dashed: bool) -> str:
    dashes = ' stroke-dasharray="3 2"' if dashed else ""
    return f' stroke="{colour}" stroke-width="{width:.1f}"{dashes}' if colour else ""


def _width(character: str, bold: bool) -> float:
    """In ems. An estimate on the wide side, since the viewer chooses the font."""
    if character in "mwMW@%…" or unicodedata.east_asian_width(character) in "WF":
        ems = 0.96
    elif character in " \u00a0fijlrtIJ.,:;'!|()-/":
        ems = 0.34
    else:
        ems = 0.72 if character.isupper() or character in "<>=+#^~&" else 0.6
    return ems * (1.08 if bold else 1)
