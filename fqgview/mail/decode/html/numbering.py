"""The bullets and numbers of HTML lists, and the rows and columns of HTML tables."""

from dataclasses import dataclass
from string import ascii_lowercase

from selectolax.lexbor import LexborNode

_LIST_TYPES = {
    "lower-alpha": "a", "lower-latin": "a", "upper-alpha": "A", "upper-latin": "A", "lower-roman": "i",
    "upper-roman": "I",
}  # fmt: skip
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_MOST_COLUMNS = 100


class ListCounter:
    """Gives the items of one list their markers: "- ", or for `<ol start=4 type=a>`, "d. ", "e. " and on."""

    def __init__(self, node: LexborNode, properties: dict[str, str]) -> None:
        attributes = node.attributes
        style = properties.get("list-style-type") or properties.get("list-style", "")
        self._type = (_LIST_TYPES.get(style) or attributes.get("type") or "1") if node.tag == "ol" else ""
        self._step = -1 if "reversed" in attributes else 1
        first = sum(child.tag == "li" for child in node.iter()) if self._step < 0 else 1
        self._next = _integer(attributes.get("start"), first)

    def marker(self, item: LexborNode) -> str:
        if not self._type:
            return "- "
        number = _integer(item.attributes.get("value"), self._next)
        self._next = number + self._step
        if self._type in ("a", "A") and 0 < number <= len(ascii_lowercase):
            label = ascii_lowercase[number - 1]
        elif self._type in ("i", "I") and 0 < number < 40:
            label = "x" * (number // 10) + _ROMAN_UNITS[number % 10]
        else:
            label = str(number)
        return f"{label.upper() if self._type.isupper() else label}. "


@dataclass(frozen=True, slots=True)
class GridCell:
    """Where a cell begins, from 0, and how many rows and columns it spans."""

    row: int
    column: int
    rows: int
    columns: int
    tabs: int  # How many columns it stands to the right of the cell before it, or of the margin.


def table_grid(table: LexborNode) -> dict[int, GridCell]:
    """The cells of a table of data, by `mem_id`. Empty for a table that only lays out the page.

    A table holds data if at least two rows have text in several cells, and no cell holds a table or a quote.
    """
    if table.attributes.get("role") == "presentation":
        return {}
    rows = [
        [cell for cell in row.iter() if cell.tag in ("td", "th")]
        for section in table.iter()
        for row in section.iter()
        if row.tag == "tr"
    ]
    if len(rows) < 2 or any(section.css_first("table, blockquote") for section in table.iter()):
        return {}
    if sum(sum(bool(cell.text().strip()) for cell in row) > 1 for row in rows) < 2:
        return {}
    grid = {}
    free_from: dict[int, int] = {}  # For each column, the first row that no cell above reaches into.
    for row, cells in enumerate(rows):
        column = previous = 0
        for cell in cells:
            while free_from.get(column, 0) > row:
                column += 1
            attributes = cell.attributes
            height = min(max(_integer(attributes.get("rowspan"), 1), 1), len(rows) - row)
            width = max(_integer(attributes.get("colspan"), 1), 1)
            if column + width > _MOST_COLUMNS:
                return {}
            grid[cell.mem_id] = GridCell(row, column, height, width, column - previous)
            free_from |= dict.fromkeys(range(column, column + width), row + height)
            previous, column = column, column + width
    return grid


def _integer(text: str | None, default: int) -> int:
    text = (text or "").strip()
    return int(text) if len(text) < 10 and text.removeprefix("-").isdecimal() else default
