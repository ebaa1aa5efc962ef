"""The blocks that formatted mail is made of."""

import re
from dataclasses import dataclass

from fqgview.graph.model import Aside, Quote
from fqgview.present.formatted.text import FormattedText, Ink, Inked

_START = re.compile(r"^(?:diff -|Index: \S+$|@@ -\d|--- \S.*\n\+\+\+ \S)", re.MULTILINE)
_LINE = re.compile(
    r"^(?:(?P<heading>(?:diff -|index \w+\.\.|Index: |@@ |--- \S.*\n\+\+\+ \S).*)"
    r"|(?P<added>\+.*)|(?P<removed>-.*))",
    re.MULTILINE,
)
_INKS = {"heading": Ink.DIFF_HEADING, "added": Ink.DIFF_ADDED, "removed": Ink.DIFF_REMOVED}
_NOT_IN_A_HUNK = re.compile(r"^(?:[^-+\s]|\+[-=]{3}|\+\+ |-- |--?\w+[ =].*\n--?\w)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Paragraph:
    """Prose: a paragraph, a line that its writer broke, a heading or an item of a list."""

    text: FormattedText
    continues: bool = False  # No blank line parts it from the block above.
    heading: int = 0  # The level, from 1 to 6.
    depth: int = 0  # In nested lists, from 1.
    marker: int = 0  # How many characters of the text are its bullet or number, with the space after it.


@dataclass(frozen=True, slots=True)
class CodeBlock:
    """Code, a log or a diff, blank lines included. A diff's lines are marked with the inks for them."""

    text: FormattedText
    is_diff: bool = False


def code_block(text: FormattedText) -> CodeBlock:
    if start := _START.search(text.text):
        lines = list(_LINE.finditer(text.text, start.start()))
    else:  # A piece of a hunk, as a review quotes or suggests it.
        lines = [] if _NOT_IN_A_HUNK.search(text.text) else list(_LINE.finditer(text.text))
        if len(lines) < 2 or not any(line["added"] for line in lines):
            return CodeBlock(text)
    inks = (Inked(*line.span(), _INKS[line.lastgroup or ""]) for line in lines)
    return CodeBlock(text._replace(inks=(*text.inks, *inks)), is_diff=True)


@dataclass(frozen=True, slots=True)
class TableCell:
    """A cell with text. Rows and columns count from 0."""

    text: FormattedText
    row: int
    column: int
    rows: int = 1
    columns: int = 1
    fill: str = ""  # The writer's colour behind it, as "#rrggbb".


@dataclass(frozen=True, slots=True)
class Table:
    """A table of data. Its cells come row by row, and the empty ones are left out."""

    cells: tuple[TableCell, ...]
    rows: int
    columns: int
    has_header: bool = False  # The first row holds headings.


@dataclass(frozen=True, slots=True)
class PlacedPicture:
    """A picture that the mail contains: `graph.posts[post].message.attachments[attachment]`."""

    post: int
    attachment: int
    description: str
    width: int = 0  # In pixels, as it is meant to be shown; 0 if that is not known.
    height: int = 0


ShownBlock = Paragraph | CodeBlock | Table | PlacedPicture


@dataclass(frozen=True, slots=True)
class FoldedAside:
    """A signature, a greeting or the like, with its logos."""

    aside: Aside
    blocks: tuple[ShownBlock, ...]


@dataclass(frozen=True, slots=True)
class FoldedQuote:
    """A quote, and the pictures in it that no recovered message shows."""

    quote: Quote
    pictures: tuple[ShownBlock, ...]


CardBlock = ShownBlock | FoldedAside | FoldedQuote
