"""How much a capsule says, and how large that makes it. Lengths are pixels at a scale of 1."""

from enum import IntEnum
from typing import NamedTuple

from fqgview.graph.model import Post
from fqgview.present.graph.shapes import Area, Typeface
from fqgview.present.graph.words import GraphWords

TAG_SIZE, NAME_SIZE, NOTE_SIZE, TEXT_SIZE = 11, 12, 10, 12
LINE = 15
PADDING = 4
CELL_SHARE = 0.78  # Of the way from one cell to the next.
TEXT_INSET = 6  # Between a cell's edge and its sentence.
_LONGEST_NAME = 112
_NARROWEST_TEXT = 108, 132  # A cell among many is this wide: in the narrowest detail, and in the widest.
_EMPTY_CELL = 14  # In an export, for a fragment whose text it does not hold.


class Says(IntEnum):
    """What a capsule has room for."""

    INITIALS = 0
    GIVEN_NAMES = 1
    NAMES = 2  # With the day.
    SENTENCES = 3


class Detail(NamedTuple):
    """One way to draw capsules."""

    says: Says
    cell: int  # The width of a cell, in a post with few.
    gap: int  # Between neighbours in a row.
    row_gaps: tuple[int, int]  # The least, and the most where there is room.
    scales: tuple[float, float]  # From the least at which it can be read to the most that looks well.
    lines: int = 0  # Of a sentence.


INITIALS = Detail(Says.INITIALS, 6, 4, (7, 36), (0.8, 1.3))
CRAMPED = Detail(Says.INITIALS, 4, 3, (5, 24), (0.8, 1.3))  # Where even a wrapped tree is too large.
GIVEN_NAMES = Detail(Says.GIVEN_NAMES, 8, 6, (7, 40), (0.95, 1.25))
NAMES = Detail(Says.NAMES, 13, 10, (14, 48), (0.9, 1.25))
SENTENCES = Detail(Says.SENTENCES, 240, 14, (20, 44), (0.92, 1.7), 5)
# Those with more than initials, the fullest first.
DETAILS = (
    SENTENCES._replace(cell=300),
    SENTENCES,
    SENTENCES._replace(cell=160, lines=4, gap=10),
    SENTENCES._replace(cell=300, lines=2, row_gaps=(7, 30)),
    SENTENCES._replace(cell=300, lines=1, row_gaps=(10, 30)),
    NAMES,
    GIVEN_NAMES,
)


class Capsule(NamedTuple):
    """A post's size, its words, and where its cells lie from its top left corner."""

    width: float
    height: float
    name: str
    note: str
    cells: list[Area]
    sentences: list[list[str]]  # The lines in each cell, where they have room.


def measure(post: Post, words: GraphWords, detail: Detail, face: Typeface) -> Capsule:
    if detail.says is Says.SENTENCES:
        return _with_sentences(post, words, detail, face)
    if detail.says < Says.NAMES:
        name = words.tag(post) if detail.says is Says.INITIALS else words.given_name(post)
        name, note, height = face.elided(name, _LONGEST_NAME / 2 / TAG_SIZE + 1, bold=True), "", 17
        left = PADDING + TAG_SIZE * face.width(name, bold=True) + 3
    else:
        name = face.elided(words.name(post), _LONGEST_NAME / NAME_SIZE, bold=True)
        note, height = face.elided(words.note(post), _LONGEST_NAME / NOTE_SIZE), 34
        left = 3 * PADDING + max(NAME_SIZE * face.width(name, bold=True), NOTE_SIZE * face.width(note))
    count, inset = len(post.fragments), height / 5
    pitch = detail.cell * max(0.45, min(1, (5 / max(count, 1)) ** 0.6))  # Many cells grow narrower.
    cells = [Area(left + n * pitch, inset, CELL_SHARE * pitch, height - 2 * inset) for n in range(count)]
    return Capsule(left + count * pitch + inset - 1, height, name, note, cells, [])


def _cell_width(lines: list[str], widest: float, face: Typeface) -> float:
    if len(lines) == 1:
        return 2 * TEXT_INSET + TEXT_SIZE * face.width(lines[0])
    return widest if lines else _EMPTY_CELL


def _with_sentences(post: Post, words: GraphWords, detail: Detail, face: Typeface) -> Capsule:
    """The name and the day on one line, above the cells."""
    texts = [words.sentence(fragment) for fragment in post.fragments]
    least, most = _NARROWEST_TEXT
    widest = max(least, min(most, 0.6 * detail.cell), detail.cell / max(1, sum(map(bool, texts))))
    sentences = [face.wrapped(text, (widest - 2 * TEXT_INSET) / TEXT_SIZE, detail.lines) for text in texts]
    widths = [_cell_width(lines, widest, face) for lines in sentences]
    filled = sum(widths) + PADDING * (len(widths) - 1)
    room = max(filled, widest) - PADDING
    name = face.elided(words.name(post), room / NAME_SIZE, bold=True)
    used = NAME_SIZE * face.width(name, bold=True) + 2 * PADDING
    note = face.elided(words.note(post), (room - used) / NOTE_SIZE) if room - used > 5 * NOTE_SIZE else ""
    inner = max(filled, used + NOTE_SIZE * face.width(note) + PADDING * bool(note))
    top, height = LINE + 6, LINE * max([0.5, *map(len, sentences)]) + 6
    cells, x = [], float(PADDING)
    for width in widths:
        cells.append(Area(x, top, width + (inner - filled) / len(widths), height))
        x = cells[-1].right + PADDING
    return Capsule(
        inner + 2 * PADDING, top + (height + PADDING if cells else 1), name, note, cells, sentences
    )
