"""The colours that the window and the exports share, as "#rrggbb"."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Palette:
    """One theme's colours. A topic has a hue and the summary a highlight, so both can be read at once."""

    surface: str
    text: str
    muted: str  # Secondary text.
    line: str  # Edges, and the mark of a sentence with no topic.
    highlight: str  # Behind summary sentences. No topic is yellow, so the two never compete.
    hues: tuple[str, ...]  # Told apart with each kind of colour blindness.

    def topic(self, topic: int | None) -> str:
        """The colour of a topic's bar or swatch. It is not for text."""
        return self.line if topic is None else self.hues[topic % len(self.hues)]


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
