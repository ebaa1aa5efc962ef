"""Writes the lines of an HTML body, and notes where each span starts and ends."""

from dataclasses import dataclass

from fqgview import limits
from fqgview.mail.decode.body import RichText, normalise
from fqgview.mail.decode.html.styles import Format
from fqgview.mail.message import BodySpan, SpanKind

_WIDEST_GAP = 1000


@dataclass(slots=True)
class OpenSpan:
    """A span that is being written. It starts with the next words, and is dropped if none come."""

    kind: SpanKind
    value: str
    start: int = -1
    end: int = -1
    first_piece: int = 0


class BodyWriter:
    """Collapses white space as a browser does, and puts "> " before the lines of quotes.

    White space, bullets and quote marks are held back until words follow. So nothing that has been written
    is ever taken back, and an offset is final as soon as it is known.
    """

    def __init__(self) -> None:
        self.depth = 0  # Of quotation.
        self.bullet = ""  # Written before the next words.
        self._pieces: list[str] = []
        self._length = 0
        self._words_end = 0  # The offset after the last words.
        self._gap = ""  # White space that is written if words follow on this line.
        self._collapses = True  # Whether a space that comes now is dropped.
        self._line_has_words = False
        self._line_takes_room = False
        self._after_blank_line = True
        self._spans: list[OpenSpan] = []
        self._unstarted: list[OpenSpan] = []
        self._formats: tuple[Format, ...] = ()
        self._format_spans: dict[Format, OpenSpan] = {}

    def write(self, text: str, formats: tuple[Format, ...]) -> None:
        """Text in which any run of white space counts as one space."""
        if not (text := text.lstrip(" \n\t\r\f") if self._collapses else text):
            return
        if "\n" in text or "\t" in text or "\r" in text or "\f" in text:
            text = text.replace("\n", " ").replace("\t", " ").replace("\r", " ").replace("\f", " ")
        while "  " in text:
            text = text.replace("  ", " ")
        self.write_verbatim(text, formats)

    def write_verbatim(self, text: str, formats: tuple[Format, ...]) -> None:
        """A part of one line, with its white space kept."""
        self._collapses = text[-1] == " "
        self._line_takes_room = True
        if not text.isascii():
            text = normalise(text)
        words = text.strip()
        if not words:
            self._gap = (self._gap + text)[:_WIDEST_GAP]
            return
        lead, trail = ("", "") if len(words) == len(text) else text.split(words, 1)
        before = self._gap + lead
        if not self._line_has_words:
            before = "> " * self.depth + before
            self._line_has_words = True
        start = self._length + len(before)
        if self._unstarted:
            for span in self._unstarted:
                span.start = start + len(self.bullet) if span.kind is SpanKind.LINK else start
                span.first_piece = len(self._pieces) + 1
            self._unstarted.clear()
        if self.bullet:
            before, start, self.bullet = before + self.bullet, start + len(self.bullet), ""
        if formats != self._formats:
            self._change_formats(formats, start)
        self._pieces += (before, words)
        self._length = self._words_end = start + len(words)
        self._gap = trail

    def new_line(self) -> None:
        """End the line, even an empty one."""
        end = "\n" if self._line_has_words or not self.depth else "> " * (self.depth - 1) + ">\n"
        self._pieces.append(end)
        self._length += len(end)
        if self.depth:  # The marks of a deep quote can make the text far longer than its HTML.
            limits.require(self._length, limits.MARKUP_CHARACTERS, "characters of markup")
        self._after_blank_line = not self._line_has_words
        self._line_has_words = self._line_takes_room = False
        self._gap, self._collapses = "", True

    def break_lines(self, count: int) -> None:
        """Go to the start of a line; for a count of 2, of one below a blank line."""
        if self._line_takes_room:
            self.new_line()
        if count > 1 and not self._after_blank_line and not self.bullet:
            self.new_line()

    def next_cell(self, tabs: int) -> None:
        """Part two cells of a row: by so many tabs, or else by one if there are words on both sides."""
        if tabs or self._line_has_words:
            self._gap = "\t" * (self._gap.count("\t") + tabs if tabs else 1)
            self._collapses = True

    def open_span(self, kind: SpanKind, value: str = "") -> OpenSpan:
        span = OpenSpan(kind, value)
        self._spans.append(span)
        self._unstarted.append(span)
        return span

    def close_span(self, span: OpenSpan) -> None:
        """Spans close in the reverse order of their opening."""
        if span.start < 0:
            self._unstarted.pop()
        else:
            span.end = self._words_end

    def text_of(self, span: OpenSpan) -> str:
        """The beginning of its text: enough to tell whether a link's words are its address."""
        return "".join(self._pieces[span.first_piece : span.first_piece + 100]) if span.start >= 0 else ""

    def append_to_words(self, text: str, kind: SpanKind) -> None:
        """Write directly after the last words, under a span of its own."""
        gap, collapses = self._gap, self._collapses
        self._gap = " " * self._line_has_words
        span = self.open_span(kind)
        self.write_verbatim(text, self._formats)
        self.close_span(span)
        self._gap, self._collapses = gap, collapses

    def mark_place(self, kind: SpanKind, value: str) -> OpenSpan:
        """Add a span that covers no text, and keep a line for it."""
        self._line_takes_room = True
        place = self._length if self._line_has_words else self._length + max(2 * self.depth - 1, 0)
        self._spans.append(span := OpenSpan(kind, value, place, place))
        return span

    def last_words(self) -> str:
        """The words that were written last, if they are near."""
        return next((piece for piece in self._pieces[:-5:-1] if piece.strip("> \n\t")), "")

    def touches_words(self) -> bool:
        """Whether what is written next follows words with no space between."""
        return self._line_has_words and not self._gap

    def finish(self) -> RichText:
        self.break_lines(1)
        self._change_formats((), self._length)
        spans = sorted((span for span in self._spans if span.end >= 0), key=lambda s: (s.start, -s.end))
        text = "".join(self._pieces).removesuffix("\n")
        return RichText(text, tuple(BodySpan(span.start, span.end, span.kind, span.value) for span in spans))

    def _change_formats(self, formats: tuple[Format, ...], start: int) -> None:
        for old in self._formats:
            if old not in formats:
                self._format_spans.pop(old).end = self._words_end
        for new in formats:
            if new not in self._format_spans:
                span = self._format_spans[new] = OpenSpan(*new, start)
                self._spans.append(span)
        self._formats = formats
