"""What a row needs to be laid out, where it is more than a paragraph."""

from typing import NamedTuple

from fqgview.present.formatted.blocks import PlacedPicture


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
