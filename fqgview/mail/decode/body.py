"""Text with its spans, and the operations that keep the two in step."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fqgview.mail.message import BodySpan

_REPLACED = dict.fromkeys("\ufeff\u200b\u200e\u00ad\x00", "") | dict.fromkeys("\u202f\u2009", " ")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,40}[mK]")  # In text that was pasted from a terminal.


@dataclass(frozen=True, slots=True)
class RichText:
    """The text of one part of a message, or of several, with its formatting."""

    text: str
    spans: tuple[BodySpan, ...] = ()

    def stripped(self) -> "RichText":
        """Without blank lines on top and white space at the end."""
        text = self.text.lstrip("\n")
        cut = len(self.text) - len(text)
        text = text.rstrip()
        if not cut and all(span.end <= len(text) for span in self.spans):
            return RichText(text, self.spans)
        return RichText(text, self.moved_spans(lambda offset: min(max(offset - cut, 0), len(text))))

    def beginning(self, length: int) -> "RichText":
        return RichText(self.text[:length], tuple(span for span in self.spans if span.end <= length))

    def quoted(self) -> "RichText":
        """With "> " before each line."""
        line_ends = [match.start() for match in re.finditer("\n", self.text)] if self.spans else []
        spans = self.moved_spans(lambda offset: offset + 2 * (1 + bisect_left(line_ends, offset)))
        return RichText("> " + self.text.replace("\n", "\n> "), spans)

    def moved_spans(self, move: Callable[[int], int]) -> tuple[BodySpan, ...]:
        return tuple(BodySpan(move(span.start), move(span.end), span.kind, span.value) for span in self.spans)


def join_bodies(bodies: Sequence[RichText]) -> RichText:
    """One after the other, with a blank line between them."""
    if len(bodies) == 1:
        return bodies[0]
    spans: list[BodySpan] = []
    offset = 0
    for body in bodies:
        spans += body.moved_spans(offset.__add__) if offset else body.spans
        offset += len(body.text) + 2
    return RichText("\n\n".join(body.text for body in bodies), tuple(spans))


def normalise(text: str) -> str:
    """Composed accents, ordinary spaces and no zero-width characters, so that equal words compare equal."""
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    text = text.replace("\xa0", " ")  # Mostly the only character that is not ASCII.
    if text.isascii() and "\x00" not in text:
        return text
    for odd, usual in _REPLACED.items():
        text = text.replace(odd, usual)
    return unicodedata.normalize("NFC", text)
