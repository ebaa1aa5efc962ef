"""Cuts zoned lines into sentences, blocks of code and asides."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from fqgview.mail.message import Person
from fqgview.quoting.lines import Line, paragraphs
from fqgview.quoting.zones.greetings import is_name_of, is_sign_off
from fqgview.quoting.zones.model import Zone
from fqgview.quoting.zones.run_ins import run_in_signature
from fqgview.quoting.zones.shapes import BULLET, is_rule
from fqgview.text.sentences import split_sentences
from fqgview.text.words import CJK

_CJK_EDGE = re.compile(f"[{CJK}。、，？！]")
_WIDEST_WRAP = 100


@dataclass(slots=True)
class Piece:
    zone: Zone
    text: str
    gap: str  # What parts it from the piece before.


def cut_pieces(lines: Sequence[Line], language: str, author: Person | None = None) -> list[Piece]:
    """The pieces hold the words of the lines, all and in order. With an author, "Thanks, Ada" ends apart."""
    pieces: list[Piece] = []
    last_prose = next((line for line in reversed(lines) if line.text and line.zone is Zone.PROSE), None)
    for paragraph in paragraphs(lines):
        gap = "\n\n"
        for zone, run in groupby(paragraph, key=lambda line: line.zone):
            if zone is Zone.PROSE:
                prose = list(run)
                texts, card = list(_unwrapped(prose)), ""
                if author and texts and prose[-1] is last_prose:
                    start = run_in_signature(texts[-1], author)
                    texts[-1], card = texts[-1][:start], texts[-1][start:]
                for text in filter(None, texts):
                    for sentence in split_sentences(text, language):
                        pieces.append(Piece(zone, sentence, gap))
                        gap = "" if _CJK_EDGE.match(sentence[-1]) else " "
                    gap = "\n"
                if card:
                    pieces.append(Piece(Zone.SIGNATURE, card, gap))
            else:
                text = "\n".join(line.text for line in run)
                pieces.append(Piece(zone, textwrap.dedent(text) if zone is not Zone.CODE else text, gap))
            gap = "\n"
    if author:
        _part_sign_off(pieces, author)
    return pieces


def _part_sign_off(pieces: list[Piece], author: Person) -> None:
    prose = [piece for piece in pieces if piece.zone is Zone.PROSE]
    for piece in reversed(prose[1:][-2:]):
        if not (is_sign_off(piece.text, author) or is_name_of(piece.text, author)):
            break
        piece.zone = Zone.SIGN_OFF


def _unwrapped(lines: list[Line]) -> Iterator[str]:
    """Join the lines that a client wrapped, and keep apart those that the writer broke."""
    width = min(max(len(line.text) for line in lines), 72)
    parts: list[str] = []
    above = None
    for line in lines:
        if parts and above and (is_rule(line.text) or not _runs_on(above, line, width)):
            yield "".join(parts)
            parts = []
        if not is_rule(line.text):
            text = line.text.strip()
            is_tight = not parts or (_CJK_EDGE.match(text) and _CJK_EDGE.match(parts[-1][-1]))
            parts.append(text if is_tight else f" {text}")
        above = line
    if parts:
        yield "".join(parts)


def _runs_on(above: Line, line: Line, width: int) -> bool:
    text = line.text.lstrip()
    if line.wrapped:
        return True
    if BULLET.match(text) and not (
        text[0] in "-–+"
        and above.text[-1].isalpha()
        and len(above.text) > 60
        and not BULLET.match(above.text)
    ):
        return False
    if text[0].islower() or above.text.endswith((",", "、", "，")) or _CJK_EDGE.match(above.text[-1]):
        return True
    if above.wrapped:
        return not above.text.endswith(":")
    room_needed = len(above.text) + 1 + len(text.split(None, 1)[0])
    return max(45, 0.8 * width) <= room_needed and len(above.text) <= _WIDEST_WRAP
