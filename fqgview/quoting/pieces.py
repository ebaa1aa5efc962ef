"""Cuts zoned lines into sentences, blocks of code and asides."""

import textwrap
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from fqgview.mail.message import Person
from fqgview.quoting.lines import Line, Zone, paragraphs
from fqgview.quoting.wrapping import CJK_EDGE, typed_lines
from fqgview.quoting.zones.cards import run_in_signature
from fqgview.quoting.zones.greetings import is_name_of, is_sign_off
from fqgview.quoting.zones.shapes import ends_in_joining_word, reads_as_prose
from fqgview.text.sentences import sentence_ranges


@dataclass(slots=True)
class Piece:
    """A sentence, a block of code or an aside."""

    zone: Zone
    text: str
    gap: str  # What parts it from the piece before.
    start: int = 0  # Its range in the body.
    end: int = 0


class _Unwrapped:
    """Lines joined again into the one that their writer typed."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._starts: list[int] = []  # Of each line, in `text`.
        self._lines, self.is_trailer = lines, lines[0].is_certain
        parts: list[str] = []
        length = 0
        for line in lines:
            text = line.text.strip()
            if parts and not (CJK_EDGE.match(text) and CJK_EDGE.match(parts[-1][-1])):
                parts.append(" ")
                length += 1
            self._starts.append(length)
            parts.append(text)
            length += len(text)
        self.text = "".join(parts)

    def piece(self, zone: Zone, start: int, end: int, gap: str) -> Piece:
        text = " ".join(self.text[start:end].split())
        return Piece(zone, text, gap, self._in_body(start), self._in_body(end - 1) + 1)

    def _in_body(self, offset: int) -> int:
        number = bisect_right(self._starts, offset) - 1
        line = self._lines[number]
        return line.text_start + len(line.text) - len(line.text.lstrip()) + offset - self._starts[number]


def cut_pieces(lines: Sequence[Line], language: str, author: Person | None = None) -> list[Piece]:
    """The pieces hold the words of the lines, all and in order. With an author, "Thanks, Ada" ends apart."""
    pieces: list[Piece] = []
    last_prose = next((line for line in reversed(lines) if line.text and line.zone is Zone.PROSE), None)
    above: Line | None = None
    for paragraph in paragraphs(lines):
        gap = "\n\n"
        for zone, group in groupby(paragraph, key=lambda line: line.zone):
            run = list(group)
            if zone is Zone.PROSE:
                found = list(_sentences(run, gap, language, author if run[-1] is last_prose else None))
                if found and pieces and above and run[0] is paragraph[0] and _is_double_spaced(above, run[0]):
                    first = found.pop(0)
                    pieces[-1].text, pieces[-1].end = f"{pieces[-1].text} {first.text}", first.end
                pieces += found
            else:
                text = "\n".join(line.text for line in run)
                text = text if zone is Zone.CODE else textwrap.dedent(text)
                pieces.append(
                    Piece(zone, text, gap, run[0].text_start, run[-1].text_start + len(run[-1].text))
                )
            gap = "\n"
        above = paragraph[-1]
    if author:
        _part_sign_off(pieces, author)
    return pieces


def _sentences(lines: list[Line], gap: str, language: str, author: Person | None) -> Iterator[Piece]:
    """With an author, the lines end a message, and a signature may have run into the last of them."""
    typed = list(map(_Unwrapped, typed_lines(lines)))
    for line in typed:
        may_be_signed = line is typed[-1] and not line.is_trailer
        card = run_in_signature(line.text, author) if author and may_be_signed else len(line.text)
        for start, end in [(0, card)] if line.is_trailer else sentence_ranges(line.text[:card], language):
            yield line.piece(Zone.PROSE, start, end, gap)
            gap = "" if CJK_EDGE.match(line.text[end - 1]) else " "
        gap = "\n" if card else gap
        if card < len(line.text):
            yield line.piece(Zone.SIGNATURE, card, len(line.text), gap)


def _is_double_spaced(above: Line, line: Line) -> bool:
    """Whether a sentence goes on below a blank line, as some clients put one after every line."""
    first = line.text.split(None, 1)[0].rstrip(",.")
    is_open = above.zone is Zone.PROSE and len(above.text) > 55 and above.text[-1].isalpha()
    goes_on = first.isalpha() and (first.islower() or ends_in_joining_word(above.text))
    return (
        is_open
        and goes_on
        and reads_as_prose(above.text)
        and reads_as_prose(line.text)
        and "://" not in above.text
    )


def _part_sign_off(pieces: list[Piece], author: Person) -> None:
    prose = [piece for piece in pieces if piece.zone is Zone.PROSE]
    for piece in reversed(prose[1:][-2:]):
        if not (is_sign_off(piece.text, author) or is_name_of(piece.text, author)):
            break
        piece.zone = Zone.SIGN_OFF
