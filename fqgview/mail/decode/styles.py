"""Works out, from inline styles and style sheets, which HTML text a reader would not see."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError
from tinycss2.color3 import parse_color

from fqgview import limits

Colour = tuple[float, float, float]
Declaration = tuple[str, str, bool]  # Property, value, and whether it is !important.

_LENGTH = re.compile(r"([-+]?(?:\d{1,9}\.?\d{0,9}|\.\d{1,9}))([a-z%]*)")
_PIXELS_PER_UNIT = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 37.8, "mm": 3.78, "rem": 16}
_SMALLEST_LEGIBLE_PIXELS = 3
_OFF_SCREEN_PIXELS = 500
_LEAST_COLOUR_DISTANCE = 0.1
_OFFSETS = ("left", "top", "text-indent", "margin-left", "margin-top")
_ATTRIBUTE_STYLES = {"bgcolor": "background-color", "color": "color", "text": "color"}


@dataclass(frozen=True, slots=True)
class TextStyle:
    """What an element hands down to its content."""

    removed: bool = False
    invisible: bool = False
    font_pixels: float = 16
    opacity: float = 1
    colour: Colour = (0, 0, 0)
    colour_opacity: float = 1
    background: Colour | None = (1, 1, 1)  # None over a picture.
    preformatted: bool = False

    @property
    def seen(self) -> bool:
        if self.removed or self.invisible or self.font_pixels < _SMALLEST_LEGIBLE_PIXELS:
            return False
        distance = math.dist(self.colour, self.background) if self.background else 1
        return distance * self.opacity * self.colour_opacity >= _LEAST_COLOUR_DISTANCE


class Styles:
    def __init__(self, document: LexborHTMLParser) -> None:
        rules = [rule for sheet in document.css("style") for rule in _rules(sheet.text())]
        limits.require(len(rules), limits.STYLE_RULES, "style rules")
        self._declared: dict[int, list[Declaration]] = defaultdict(list)
        for selector, declarations in sorted(rules, key=lambda rule: _specificity(rule[0])):
            try:
                selected = document.css(selector)
            except SelectolaxError:  # Browsers skip such a rule too.
                continue
            for node in selected:
                self._declared[node.mem_id] += declarations

    def look(self, node: LexborNode, outer: TextStyle) -> TextStyle:
        attributes = node.attributes
        declarations = [
            (style, value.lower(), False)
            for name, style in _ATTRIBUTE_STYLES.items()
            if (value := attributes.get(name))
        ]
        if "hidden" in attributes:
            declarations.append(("display", "none", False))
        if attributes.get("background"):
            declarations.append(("background", "url()", False))
        if node.tag == "pre":
            declarations.append(("white-space", "pre", False))
        declarations += self._declared.get(node.mem_id, ())
        declarations += _declarations(attributes.get("style") or "")
        return _apply(tuple(declarations), outer) if declarations else outer


@lru_cache(maxsize=64)
def _rules(sheet: str) -> tuple[tuple[str, tuple[Declaration, ...]], ...]:
    found = []
    pending = tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True)[::-1]
    while pending:
        rule = pending.pop()
        if rule.type == "qualified-rule":
            declarations = _declarations(tinycss2.serialize(rule.content))
            found += [(one.strip(), declarations) for one in tinycss2.serialize(rule.prelude).split(",")]
        elif rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
            # Rules for print, phones or dark themes are not what a desktop reader gets.
            applies = not re.search("print|max-|dark|speech", tinycss2.serialize(rule.prelude).lower())
            if applies:
                pending += tinycss2.parse_rule_list(rule.content, skip_comments=True, skip_whitespace=True)[
                    ::-1
                ]
    return tuple(found)


def _specificity(selector: str) -> tuple[int, int]:
    return selector.count("#"), selector.count(".") + selector.count("[")


@lru_cache(maxsize=4096)
def _declarations(style: str) -> tuple[Declaration, ...]:
    return tuple(
        (item.lower_name, tinycss2.serialize(item.value).strip().lower(), item.important)
        for item in tinycss2.parse_blocks_contents(style, skip_comments=True, skip_whitespace=True)
        if item.type == "declaration"
    )


@lru_cache(maxsize=4096)
def _apply(declarations: tuple[Declaration, ...], outer: TextStyle) -> TextStyle:
    style = {name: value for name, value, _ in sorted(declarations, key=lambda item: item[2])}
    font_pixels = _pixels(style.get("font-size") or style.get("font", ""), outer.font_pixels)
    opacity = _pixels(style.get("opacity", ""), 1)
    colour = _colour(style.get("color", ""))
    return TextStyle(
        removed=outer.removed or _takes_no_room(style),
        invisible=style["visibility"] != "visible" if "visibility" in style else outer.invisible,
        font_pixels=outer.font_pixels if font_pixels is None else font_pixels,
        opacity=outer.opacity * (1 if opacity is None else min(opacity, 1)),
        colour=colour[0] if colour else outer.colour,
        colour_opacity=colour[1] if colour else outer.colour_opacity,
        background=_background(style, outer.background),
        preformatted=style["white-space"].startswith("pre") if "white-space" in style else outer.preformatted,
    )


def _takes_no_room(style: dict[str, str]) -> bool:
    def at_most(limit: float, *names: str) -> bool:
        sizes = (_pixels(style[name], 1000) for name in names if name in style)
        return any(size is not None and size <= limit for size in sizes)

    clipped = "hidden" in style.get("overflow", "") + style.get("overflow-y", "")
    return (
        style.get("display") == "none"
        or style.get("mso-hide") == "all"
        or (clipped and at_most(1, "height", "max-height", "width", "max-width"))
        or at_most(-_OFF_SCREEN_PIXELS, *_OFFSETS)
        or bool(re.match(r"rect\((?:[01](?:px)?[ ,]*){4}\)", style.get("clip", "")))
        or bool(re.match(r"scale[xy]?\(0\)", style.get("transform", "")))
    )


def _pixels(value: str, relative_to: float) -> float | None:
    if not (match := _LENGTH.match(value)):
        return None
    units = _PIXELS_PER_UNIT | {"em": relative_to, "%": relative_to / 100}
    return float(match[1]) * units.get(match[2], 16)


def _colour(value: str) -> tuple[Colour, float] | None:
    """The first colour in a value, with its opacity."""
    value = re.sub(r"^(?=[0-9a-f]{6}$)", "#", value.replace("windowtext", "black"))
    for token in tinycss2.parse_component_value_list(value):
        if isinstance(colour := parse_color(token), tuple):
            return (colour[0], colour[1], colour[2]), colour[3]
    return None


def _background(style: dict[str, str], outer: Colour | None) -> Colour | None:
    value = " ".join(style.get(name, "") for name in ("background-color", "background", "background-image"))
    if "url(" in value or "gradient(" in value:
        return None
    colour = _colour(value.strip())
    return colour[0] if colour and colour[1] > 0.5 else outer
