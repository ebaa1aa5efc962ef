"""Fragment graphs as SVG, drawn with attributes alone so that simple renderers and strict pages take it."""

import unicodedata
from collections.abc import Iterable, Iterator
from html import escape

from fqgview.graph.model import Fragment
from fqgview.present import captions
from fqgview.present.graph.layout import Layout, layout
from fqgview.present.graph.routing import Point, Route, rounded_corners
from fqgview.present.palette import LIGHT, Palette
from fqgview.present.selection import Selection

_FONT_SIZE = 12
_LINE = 16
_INDENT = 14
_MARGIN = 16
_NARROWEST = 480
_LEGEND_LINE = 20


def render(selections: Iterable[Selection]) -> Iterator[str]:
    """One picture, with each conversation's subject and topics above its graph."""
    parts = []
    width, top = float(_NARROWEST), 0.0
    for selection in selections:
        placed = layout(selection.graph)
        room = max(placed.width, _NARROWEST) - 2 * _MARGIN
        title = _fit(captions.subject(selection.graph), room * 0.7)
        top += 2 * _MARGIN
        parts.append(_text(_MARGIN, top, title, LIGHT.text, 'font-size="16" font-weight="bold"'))
        key = [(LIGHT.topic(t.id), captions.topic(selection, t.id)) for t in selection.analysis.topics]
        for colour, label in [*key, (LIGHT.highlight, "in the summary")]:
            top += _LEGEND_LINE
            parts.append(f'<rect x="{_MARGIN}" y="{top - 10:.0f}" width="12" height="12" fill="{colour}"/>')
            parts.append(_text(_MARGIN + 18, top, _fit(label, room - 18), LIGHT.text))
        parts.append(f'<g transform="translate(0 {top:.0f})">\n{_drawing(selection, placed, LIGHT)}</g>')
        width, top = max(width, placed.width), top + placed.height
    background = f'<rect width="{width:.0f}" height="{top:.0f}" fill="{LIGHT.surface}"/>'
    yield _picture(width, max(top, 1), "\n".join([background, *parts]))


def linked_svg(selection: Selection, palette: Palette, anchor_prefix: str) -> str:
    """The graph alone, for a page that has an anchor for each fragment: the prefix and its number."""
    placed = layout(selection.graph, node_width=160)  # It has half of the page.
    return _picture(placed.width, placed.height, _drawing(selection, placed, palette, anchor_prefix))


def _picture(width: float, height: float, content: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}" font-family="sans-serif" font-size="{_FONT_SIZE}">\n'
        f"{content}</svg>\n"
    )


def _drawing(selection: Selection, placed: Layout, palette: Palette, anchor_prefix: str = "") -> str:
    graph = selection.graph
    lines = [f'<g fill="none" stroke="{palette.line}" stroke-width="1.3">']
    for edge, route in zip(graph.edges, placed.routes, strict=True):
        dashes = ' stroke-dasharray="2 4"' if edge.weak else ""
        lines.append(f'<path d="{_path(route)}"{dashes}/>')
    lines.append("</g>")
    for tip in dict.fromkeys(route[-1] for route in placed.routes):
        lines.append(f'<path d="M{_point(tip)}l4 7h-8z" fill="{palette.line}"/>')
    for fragment, corner in zip(graph.fragments, placed.positions, strict=True):
        node = f'<g transform="translate({_point(corner)})">{_node(selection, fragment, placed, palette)}</g>'
        lines.append(f'<a href="#{anchor_prefix}{fragment.index}">{node}</a>' if anchor_prefix else node)
    return "\n".join(lines) + "\n"


def _node(selection: Selection, fragment: Fragment, placed: Layout, palette: Palette) -> str:
    graph = selection.graph
    post = graph.posts[fragment.post]
    fill = palette.highlight if selection.in_summary(fragment) else palette.surface
    dashes = ' stroke-dasharray="5 3"' if fragment.hidden else ""
    room = placed.node_width - _INDENT - 6
    opening = captions.opening(graph, fragment.index, 400)
    first = _prefix(opening, room)
    if first != opening and " " in first:
        first = first.rpartition(" ")[0]
    rest = _fit(opening[len(first) :].lstrip(), room)
    mark = " (from a quote)" if fragment.hidden else ""
    # Bold is about a tenth wider.
    name = _fit(captions.author(post), (room - 0.75 * _width(mark)) / 1.1)
    return (
        f"<title>{escape(captions.clipped(captions.byline(graph, post), 200))}\n{escape(opening)}</title>"
        f'<rect width="{placed.node_width}" height="{placed.node_height}" rx="6" fill="{fill}" '
        f'stroke="{palette.line}"{dashes}/>'
        f'<rect x="4" y="6" width="4" height="{placed.node_height - 12}" rx="2" '
        f'fill="{palette.topic(selection.topic_of(fragment))}"/>'
        f'<text x="{_INDENT}" y="{_LINE + 3}" fill="{palette.text}">'
        f'<tspan font-weight="bold">{escape(name)}</tspan><tspan font-size="9">{mark}</tspan></text>'
        + _text(_INDENT, 2 * _LINE + 4, first, palette.text)
        + _text(_INDENT, 3 * _LINE + 4, rest, palette.text)
    )


def _text(x: float, y: float, text: str, colour: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" fill="{colour}" {attributes}>{escape(text)}</text>'


def _path(route: Route) -> str:
    bends = "".join(f"L{_point(a)}Q{_point(b)} {_point(c)}" for a, b, c in rounded_corners(route))
    return f"M{_point(route[0])}{bends}L{_point(route[-1])}"


def _point(point: Point) -> str:
    return f"{round(point[0], 1):.10g} {round(point[1], 1):.10g}"


def _fit(text: str, room: float) -> str:
    return text if _prefix(text, room) == text else _prefix(text, room - _FONT_SIZE).rstrip() + "…"


def _prefix(text: str, room: float) -> str:
    for length, character in enumerate(text):
        if (room := room - _width(character)) < 0:
            return text[:length]
    return text


def _width(text: str) -> float:
    """An estimate on the wide side, since the viewer chooses the font."""
    ems = 0.0
    for character in text:
        if character in "mwMW@%" or unicodedata.east_asian_width(character) in "WF":
            ems += 1
        elif character in " fijlrtI.,:;'!|()-/":
            ems += 0.35
        else:
            ems += 0.74 if character.isupper() else 0.62
    return ems * _FONT_SIZE
