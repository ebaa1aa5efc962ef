"""Works out how HTML text looks, and whether it is seen. A style that is not understood hides nothing."""

import math
import re
from dataclasses import dataclass, field
from functools import lru_cache

import tinycss2
from tinycss2.color3 import parse_color

from fqgview.mail.decode.charsets import symbol_font
from fqgview.mail.message import SpanKind

Colour = tuple[float, float, float]
Format = tuple[SpanKind, str]  # A span's kind and value.

_LENGTH = re.compile(r"([-+]?(?:\d{1,9}\.?\d{0,9}|\.\d{1,9}))([a-z%]*)")
_PIXELS_PER_UNIT = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 37.8, "mm": 3.78, "rem": 16}
_SMALLEST_LEGIBLE_PIXELS = 3
_OFF_SCREEN_PIXELS = 500
_LEAST_COLOUR_DISTANCE = 0.1
_USUAL_FONT_PIXELS = 16
_INHERITED = ("", "inherit", "unset")
_NO_BACKGROUND = re.compile(r"(?>\s|none|inherit|initial|unset|repeat|no-repeat|scroll|left|top|[\d%]|px)*+")
_SIZE_IN_FONT = re.compile(r"(?:^|\s)((?:[\d.]+[a-z%]+|0)(?=[\s/]))")  # "bold 12px/2 serif"
_BOLD = re.compile(r"\b(bold|bolder|[6-9]00)\b")
_MONOSPACE = re.compile(r"mono(?!type)|courier|consolas|menlo|monaco|lucida console")
_NO_COLOURS = ("#000000", "#500050")  # Gmail itself gives the second to repeated text.
_BLACK, _WHITE = (0, 0, 0), (1, 1, 1)


@dataclass(frozen=True, slots=True, eq=False)
class TextStyle:
    """What an element hands down to its content. Styles compare by identity, which keeps caches fast."""

    removed: bool = False  # Takes no room on the page.
    invisible: bool = False
    font_pixels: float = _USUAL_FONT_PIXELS
    opacity: float = 1
    colour: Colour = _BLACK
    colour_opacity: float = 1
    background: Colour | None = _WHITE  # None over a picture, and where a colour is not understood.
    preformatted: bool = False
    in_link: bool = False
    symbol_font: str = ""
    formats: tuple[Format, ...] = ()
    seen: bool = field(init=False)
    seen_on_dark: bool = field(init=False)  # Also where only the colour of the page hides it.
    is_ordinary: bool = field(init=False)  # Seen, and written as it stands.

    def __post_init__(self) -> None:
        hidden = self.removed or self.invisible or self.font_pixels < _SMALLEST_LEGIBLE_PIXELS
        strength = 0 if hidden else self.opacity * self.colour_opacity
        distance = math.dist(self.colour, self.background) if self.background else 1
        object.__setattr__(self, "seen", distance * strength >= _LEAST_COLOUR_DISTANCE)
        object.__setattr__(self, "seen_on_dark", strength >= _LEAST_COLOUR_DISTANCE)
        is_script = any(kind in (SpanKind.SUPERSCRIPT, SpanKind.SUBSCRIPT) for kind, _ in self.formats)
        is_special = self.preformatted or is_script or self.symbol_font
        object.__setattr__(self, "is_ordinary", self.seen and not is_special)

    @property
    def fill(self) -> str:
        """The background as "#rrggbb"; empty for white or a picture."""
        return _hexadecimal(self.background) if self.background and self.background != _WHITE else ""


PAGE_STYLE = TextStyle()
_shared_style = lru_cache(maxsize=4096)(TextStyle)


def apply_style(style: dict[str, str], outer: TextStyle, is_inline: bool, is_link: bool) -> TextStyle:
    """The style inside an element that has these CSS properties."""
    opacity = None if "animation" in style else pixels(style.get("opacity", ""), 1)
    colour = _colour(written := style.get("color", ""))
    is_understood = colour or written in (*_INHERITED, "currentcolor")
    background = _background(style, outer.background) if is_understood else None
    if style.get("background-clip") == "text":  # The background shows through the letters.
        colour, background = (_BLACK, 1), None
    visibility = style.get("visibility", "")
    family = style.get("font-family") or _SIZE_IN_FONT.split(style.get("font", ""))[-1]
    formats = dict(outer.formats) | _font_formats(style)
    if not (is_link or outer.in_link):  # A link's own colour and underline only say that it is a link.
        if colour:
            formats[SpanKind.COLOUR] = None if (code := _hexadecimal(colour[0])) in _NO_COLOURS else code
        if "underline" in _decoration(style):
            formats[SpanKind.UNDERLINE] = ""
    if is_inline and background and background != outer.background:
        formats[SpanKind.HIGHLIGHT] = None if background == _WHITE else _hexadecimal(background)
    return _shared_style(
        removed=outer.removed or _takes_no_room(style),
        invisible=outer.invisible if visibility in _INHERITED else visibility in ("hidden", "collapse"),
        font_pixels=_font_pixels(style, outer.font_pixels),
        opacity=outer.opacity * (1 if opacity is None else min(opacity, 1)),
        colour=colour[0] if colour else outer.colour,
        colour_opacity=colour[1] if colour else outer.colour_opacity if is_understood else 1,
        background=background,
        preformatted=style["white-space"].startswith("pre") if "white-space" in style else outer.preformatted,
        in_link=is_link or outer.in_link,
        symbol_font=outer.symbol_font if family in _INHERITED else symbol_font(family),
        formats=tuple(sorted((kind, value) for kind, value in formats.items() if value is not None)),
    )


def _font_pixels(style: dict[str, str], outer: float) -> float:
    size = style.get("font-size") or style.get("font", "")
    if size in (*_INHERITED, "smaller", "larger"):
        return outer
    if "font-size" not in style:
        size = found[1] if (found := _SIZE_IN_FONT.search(size)) else ""
    measured = pixels(size, outer)
    return _USUAL_FONT_PIXELS if measured is None or measured < 0 else measured


def _font_formats(style: dict[str, str]) -> dict[SpanKind, str | None]:
    """The formats that the properties switch on (""), or off (None)."""
    formats: dict[SpanKind, str | None] = {}
    font = style.get("font", "")
    if (weight := style.get("font-weight", font)) not in ("", "inherit"):
        formats[SpanKind.BOLD] = "" if _BOLD.search(weight) else None
    if (slant := style.get("font-style", font)) not in ("", "inherit"):
        formats[SpanKind.ITALIC] = "" if "italic" in slant or "oblique" in slant else None
    if (family := style.get("font-family", font)) not in ("", "inherit"):
        formats[SpanKind.MONOSPACE] = "" if _MONOSPACE.search(family) else None
    if "line-through" in _decoration(style):  # As in browsers, nothing inside can switch it off.
        formats[SpanKind.STRUCK] = ""
    if kind := {"super": SpanKind.SUPERSCRIPT, "sub": SpanKind.SUBSCRIPT}.get(
        style.get("vertical-align", "")
    ):
        formats[kind] = ""
    return formats


def _decoration(style: dict[str, str]) -> str:
    return style.get("text-decoration-line") or style.get("text-decoration", "")


def _hexadecimal(colour: Colour) -> str:
    return "#" + bytes(round(255 * min(max(channel, 0), 1)) for channel in colour).hex()


def _takes_no_room(style: dict[str, str]) -> bool:
    def at_most(limit: float, *names: str) -> bool:
        # What a percentage is of is not known, so it counts only as 0%.
        values = (style[name] for name in names if "%" not in style.get(name, "%") or style.get(name) == "0%")
        sizes = (pixels(value, _USUAL_FONT_PIXELS) for value in values)
        return any(size is not None and size <= limit for size in sizes)

    def at_least(limit: float, name: str) -> bool:
        return name in style and not at_most(limit - 1, name)

    is_clipped = "hidden" in style.get("overflow", "") + style.get("overflow-y", "")
    is_placed = style.get("position") in ("absolute", "fixed", "relative")
    return (
        style.get("display") == "none"
        or (is_clipped and not at_least(2, "min-height") and at_most(1, "height", "max-height"))
        or (is_clipped and not at_least(2, "min-width") and at_most(1, "width", "max-width"))
        or at_most(-_OFF_SCREEN_PIXELS, "text-indent", "margin-left", "margin-top")
        or (is_placed and at_most(-_OFF_SCREEN_PIXELS, "left", "top"))
        or (is_placed and bool(re.match(r"rect\((?:[01](?:px)?[ ,]*){4}\)", style.get("clip", ""))))
        or bool(re.match(r"scale[xy]?\(0\)", style.get("transform", "")))
    )


def pixels(value: str, relative_to: float) -> float | None:
    """A CSS length in pixels, given what 100% is; None if the value is no length."""
    if not (match := _LENGTH.match(value)):
        return None
    units = _PIXELS_PER_UNIT | {"em": relative_to, "%": relative_to / 100}
    return float(match[1]) * units.get(match[2], 16)


@lru_cache(maxsize=1024)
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
    if not colour:
        return outer if _NO_BACKGROUND.fullmatch(value) else None
    return colour[0] if colour[1] > 0.5 else None if colour[1] > _LEAST_COLOUR_DISTANCE else outer
