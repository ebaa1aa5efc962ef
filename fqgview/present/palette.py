"""The colours that the window and the exports share, as "#rrggbb"."""

import colorsys
from dataclasses import dataclass
from functools import lru_cache

_LEAST_CHROMA = 24  # Of 255. Greys and near-blacks are only a mail client's idea of plain text.
ADDED, REMOVED = "#00ff30", "#ff0010"  # Their tints lie behind the lines of a diff.
GLOW = "#ffc928"  # Around a summary's cell in the graph, which is too small for the text's pale highlight.
FOUND = "#f0247f"  # Around a cell that a search hit.
SETTLED = "#1f9048"  # Behind a white tick.


@dataclass(frozen=True, slots=True)
class Palette:
    """One theme's colours. A topic has a hue and the summary a highlight, so both can be read at once."""

    surface: str
    text: str
    muted: str  # Secondary text.
    line: str  # Edges, and the mark of a sentence with no topic.
    highlight: str  # Behind summary sentences. No topic is yellow, so the two never compete.
    hues: tuple[str, ...]  # Told apart with each kind of colour blindness.

    @property
    def is_dark(self) -> bool:
        return max(bytes.fromhex(self.surface[1:])) < 128

    def topic(self, topic: int | None) -> str:
        """The colour of a topic's bar or swatch. It is not for text."""
        return self.line if topic is None else self.hues[topic % len(self.hues)]

    def faded(self, colour: str, strength: float) -> str:
        """A share of the colour in the surface's. It is opaque, so shapes that overlap merge into one."""
        return _mixed(colour, self.surface, strength)

    def lettering(self, hue: str) -> str:
        """A topic's hue, near enough to the text's colour to be read on its own tint."""
        return _mixed(hue, self.text, 0.6)

    def readable(self, colour: str) -> str:
        """A writer's colour for text: its hue, as light or dark as this theme needs to keep it legible."""
        if not has_hue(colour):
            return self.text
        return _legible(colour, self.is_dark)

    def tint(self, colour: str) -> str:
        """A writer's colour behind text: its hue, as pale or deep as this theme needs. Empty for a grey."""
        return _shade(colour, *((0.19, 0.55) if self.is_dark else (0.88, 0.85))) if has_hue(colour) else ""

    def marker_pen(self, colour: str) -> str:
        """For a band under words. A whole background would pass for the summary's."""
        return _shade(colour, 0.42 if self.is_dark else 0.5, 0.95)


def has_hue(colour: str) -> bool:
    channels = bytes.fromhex(colour[1:]) or b"\0"
    return max(channels) - min(channels) >= _LEAST_CHROMA


@lru_cache(maxsize=512)
def _mixed(colour: str, other: str, share: float) -> str:
    if not colour.startswith("#"):  # A web page names its colours, to follow the reader's theme.
        return f"color-mix(in srgb, {colour} {share:.0%}, {other})"
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(share * own + (1 - share) * theirs) for own, theirs in pairs).hex()


@lru_cache(maxsize=512)
def _legible(colour: str, on_dark: bool) -> str:
    """The strongest shade of its hue that has enough contrast, also on highlights and tints."""
    shades = (_shade(colour, step / 50, 0.9) for step in (range(30, 50) if on_dark else range(22, 0, -1)))
    return next(
        shade for shade in shades if (_luminance(shade) > 0.5 if on_dark else _luminance(shade) < 0.09)
    )


def _luminance(colour: str) -> float:
    channels = (((channel / 255 + 0.055) / 1.055) ** 2.4 for channel in bytes.fromhex(colour[1:]))
    return float(
        sum(weight * channel for weight, channel in zip((0.2126, 0.7152, 0.0722), channels, strict=True))
    )


def _hue(colour: str) -> float:
    return colorsys.rgb_to_hls(*(channel / 255 for channel in bytes.fromhex(colour[1:])))[0]


def _shade(colour: str, lightness: float, saturation: float) -> str:
    channels = colorsys.hls_to_rgb(_hue(colour), lightness, saturation)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


LIGHT = Palette(
    surface="#ffffff",
    text="#1c2128",
    muted="#555e69",
    line="#8a939e",
    highlight="#ffefa8",
    hues=("#0662cb", "#e76511", "#00a59f", "#7f1c52", "#a583d9", "#465708", "#382586", "#be4c6e"),
)
DARK = Palette(
    surface="#1e2227",
    text="#e6e9ed",
    muted="#b0b8c2",
    line="#707a86",
    highlight="#514516",
    hues=("#4f9cff", "#f78f2e", "#5cf0d2", "#cd4577", "#d4c2ff", "#648434", "#575be3", "#e19f93"),
)
