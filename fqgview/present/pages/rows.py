"""The rows that pages are made of, and the shapes of those that are more than a paragraph."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from fqgview.graph.model import Post
from fqgview.present.formatted.blocks import PlacedPicture
from fqgview.present.formatted.text import FormattedText, Inked, SentenceSpan
from fqgview.present.links import Link
from fqgview.present.wording import author_name, time_text

# Rows are laid out one at a time, when they come into view, so none may be long.
ROW_CHARACTERS = 2_000
_ROW_LINES = 40


class Style(IntEnum):  # Unlike a plain Enum, it hashes in C, and every row is measured by its style.
    """What a row is, which decides its font and spacing."""

    AUTHOR = auto()  # Opens a card.
    TITLE = auto()  # So does this.
    BRIEF = auto()  # And this.
    END = auto()  # Closes it.
    HEADING = auto()
    PROSE = auto()
    CODE = auto()
    TABLE = auto()  # One line of a table, or several that cells span.
    PICTURE = auto()  # Its text describes it.
    ATTACHMENT = auto()
    RECIPIENTS = auto()
    QUOTED = auto()
    NOTE = auto()
    OWN_NOTE = auto()  # The reader's, on a pinned sentence.
    FOLD = auto()
    QUOTE = auto()  # A fold above its answer. It takes the lines that its last words need.
    BUTTON = auto()
    BRANCH = auto()  # Between cards: folds the replies to the one above.


FOLDS = (Style.FOLD, Style.QUOTE)
OPENINGS = (Style.AUTHOR, Style.TITLE, Style.BRIEF)


class CommandKind(Enum):
    """What a click on a row asks for."""

    GO_TO_SENTENCE = auto()
    GO_TO_POST = auto()
    FOLD = auto()
    UNFOLD = auto()
    SHOW_MESSAGE = auto()
    SAVE_ATTACHMENT = auto()
    PREVIEW_ATTACHMENT = auto()
    OPEN_ATTACHMENT = auto()
    EDIT_NOTE = auto()  # Of a sentence.


class Command(NamedTuple):
    """What a click on a row does in the open conversation."""

    kind: CommandKind
    target: int  # A sentence or a post.
    attachment: int = 0


class Destination(NamedTuple):
    """A command to open a conversation, which may have gained mail since the row was made."""

    conversation: str
    anchor: str = ""  # Of a sentence.


class Hotspot(NamedTuple):
    """A stretch of a row's text with a command of its own."""

    start: int
    end: int
    command: Command | Destination
    tip: str


class HeadingLevel(NamedTuple):
    """The row is a heading of the writer's."""

    level: int


class ListIndent(NamedTuple):
    """The row is in a list. Its first characters may be a bullet or number, which hangs in the margin."""

    depth: int
    marker: int


class CodeWidth(NamedTuple):
    """The longest line of the whole block that the row is a piece of, so that all pieces get one size."""

    characters: int


class ColumnText(NamedTuple):
    """The texts that decide how wide a table's column is."""

    heading: str  # Empty if it has none.
    longest_word: str
    longest_line: str
    is_numeric: bool


class CellPlace(NamedTuple):
    """Where a cell stands in its row's text, and in the table. `row` counts from the row's first line."""

    start: int
    end: int
    row: int
    column: int
    rows: int
    columns: int
    fill: str


class TableLine(NamedTuple):
    """The row is a line of a table. One character parts each cell from the next in its text."""

    cells: tuple[CellPlace, ...]
    columns: tuple[ColumnText, ...]  # The same for all lines, so that they agree on the widths.
    longest_spanning: str  # The longest line of any cell that spans columns.
    is_header: bool


RowShape = HeadingLevel | ListIndent | CodeWidth | TableLine | PlacedPicture


@dataclass(slots=True, eq=False)
class Row:
    """A paragraph or a line of a page. Rows are equal only to themselves."""

    style: Style
    text: str = ""
    post: int | None = None
    in_card: bool = False
    recovered: bool = False
    spans: tuple[SentenceSpan, ...] = ()
    inks: tuple[Inked, ...] = ()
    hotspots: tuple[Hotspot, ...] = ()
    label: str | None = None  # In a brief's margin. A row with none, not even "", is not in a brief.
    depth: int = 0  # In a brief, how far it is indented under what it answers.
    topic: int | None = None  # In a brief, the topic that it is the heading of.
    clue_words: frozenset[str] = frozenset()  # In lower case. They are marked when the row is laid out.
    note: str = ""  # Follows the text, muted.
    date: str = ""
    warning: str = ""
    command: Command | Destination | None = None
    folded: tuple["Row", ...] = ()  # Shown on a click, and only then cut into pieces.
    continues: bool = False  # No gap parts it from the row above.
    indented: bool = False
    links: tuple[Link, ...] = ()  # Those with words of their own. Bare URLs are found in the layout.
    shape: RowShape | None = None

    @property
    def formatted(self) -> FormattedText:
        return FormattedText(self.text, self.inks, self.links, self.spans)


def text_row(
    style: Style, text: FormattedText, shape: RowShape | None = None, *, continues: bool = False
) -> Row:
    return Row(
        style, text.text, spans=text.spans, inks=text.inks, links=text.links, shape=shape, continues=continues
    )


def card(opening: Row, rows: Iterable[Row]) -> list[Row]:
    members = [opening, *rows, Row(Style.END)]
    for member in members:
        for row in (member, *member.folded):
            row.post, row.in_card, row.recovered = opening.post, True, opening.recovered
    return members


def author_row(post: Post) -> Row:
    return Row(
        Style.AUTHOR,
        author_name(post),
        post.index,
        recovered=post.recovered,
        date=time_text(post.date),
        warning="forwarded" if post.forwarded_by else "recovered from quotes" if post.recovered else "",
    )


def pieces(row: Row) -> Iterator[Row]:
    """The row, cut at line ends or spaces until each piece is short."""
    if row.style is Style.TABLE or (len(row.text) <= ROW_CHARACTERS and row.text.count("\n") < _ROW_LINES):
        yield row
        return
    ranges, start = [], 0
    while start < len(row.text):
        end, following = _cut(row.text, start)
        ranges.append((start, end))
        start = following
    for text in row.formatted.cut(ranges):
        row = replace(row, text=text.text, inks=text.inks, links=text.links, spans=text.spans)
        yield row
        shape = row.shape._replace(marker=0) if isinstance(row.shape, ListIndent) else row.shape
        row = replace(row, continues=True, shape=shape)


def _cut(text: str, start: int) -> tuple[int, int]:
    """Where the piece ends and where the next begins."""
    window = text[start : start + ROW_CHARACTERS]
    lines = window.split("\n", _ROW_LINES)
    if len(lines) <= _ROW_LINES and start + len(window) == len(text):
        return len(text), len(text)
    at = len(window) - len(lines[-1]) - 1 if len(lines) > 1 else window.rfind(" ")
    return (start + at, start + at + 1) if at > 0 else (start + len(window), start + len(window))
