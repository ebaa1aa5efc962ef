"""Turns formatted blocks into the rows of a page."""

import re
from collections.abc import Iterable, Iterator, Sequence

from fqgview.present.formatted.blocks import CodeBlock, Paragraph, PlacedPicture, ShownBlock, Table, TableCell
from fqgview.present.formatted.text import FormattedText
from fqgview.present.pages.rows import (
    CellPlace,
    CodeWidth,
    ColumnText,
    Command,
    CommandKind,
    HeadingLevel,
    ListIndent,
    Row,
    Style,
    TableLine,
    pieces,
    text_row,
)
from fqgview.text.display import counted

# A block of more lines than the first number shows as many as the second. A diff is there to be read.
_CODE_LINES, _DIFF_LINES = (30, 12), (150, 60)
_MEASURED_LINES = 500
_NUMBER = re.compile(r"[-−+(~<>]?\W{0,2}\d[\d.,' ]*\s?(?:\W{1,2}|[A-Za-z]{1,4})?")
_LONGEST_MEASURED = 200


def block_rows(blocks: Iterable[ShownBlock]) -> Iterator[Row]:
    for block in blocks:
        match block:
            case Paragraph(text, continues, heading, depth, marker):
                shape = HeadingLevel(heading) if heading else ListIndent(depth, marker) if depth else None
                yield from pieces(text_row(Style.PROSE, text, shape, continues=continues))
            case CodeBlock():
                yield from _code_rows(block)
            case Table():
                yield from _table_rows(block)
            case PlacedPicture():
                command = Command(CommandKind.PREVIEW_ATTACHMENT, block.post, block.attachment)
                yield Row(Style.PICTURE, block.description, shape=block, command=command)


def _code_rows(block: CodeBlock) -> Iterator[Row]:
    text = block.text.text
    lines = text.split("\n", _MEASURED_LINES)[:_MEASURED_LINES]
    width = CodeWidth(max(len(line.expandtabs()) for line in lines))
    most, shown = _DIFF_LINES if block.is_diff else _CODE_LINES
    if len(lines) <= most:
        yield from pieces(text_row(Style.CODE, block.text, width))
        return
    end = len("\n".join(lines[:shown]))
    head, rest = block.text.cut([(0, end), (end + 1, len(text))])
    yield from pieces(text_row(Style.CODE, head, width))
    label = counted(text.count("\n") + 1 - shown, "more line")
    yield Row(Style.FOLD, note=label, folded=(text_row(Style.CODE, rest, width),))


def _table_rows(table: Table) -> Iterator[Row]:
    columns = _column_texts(table)
    spanning = _longest(
        line for cell in table.cells if cell.columns > 1 for line in cell.text.text.split("\n")
    )
    for number, cells in enumerate(_lines(table.cells)):
        parts: list[FormattedText | str] = []
        places, length = [], 0
        for cell, following in zip(cells, [*cells[1:], None], strict=True):
            end, row = length + len(cell.text.text), cell.row - cells[0].row
            places.append(CellPlace(length, end, row, cell.column, cell.rows, cell.columns, cell.fill))
            parts += [cell.text, "" if following is None else "\t" if following.row == cell.row else "\n"]
            length = end + 1
        shape = TableLine(tuple(places), columns, spanning, table.has_header and number == 0)
        yield text_row(Style.TABLE, FormattedText.join(parts), shape, continues=number > 0)


def _lines(cells: Sequence[TableCell]) -> Iterator[list[TableCell]]:
    """The cells of each row, or of each group of rows that some cell spans."""
    line: list[TableCell] = []
    reached = 0
    for cell in cells:
        if line and cell.row >= reached:
            yield line
            line = []
        line.append(cell)
        reached = max(reached, cell.row + cell.rows)
    yield line


def _column_texts(table: Table) -> tuple[ColumnText, ...]:
    texts: list[list[str]] = [[] for _ in range(table.columns)]
    headings = [""] * table.columns
    for cell in table.cells:
        if cell.columns == 1:
            texts[cell.column].append(cell.text.text)
        if table.has_header and cell.row == 0 and cell.columns < table.columns:
            headings[cell.column : cell.column + cell.columns] = [
                " ".join(cell.text.text.split())
            ] * cell.columns
    return tuple(
        ColumnText(
            heading,
            _longest(word for text in own for word in text.split()),
            _longest(line for text in own for line in text.split("\n")),
            _is_numeric(own),
        )
        for heading, own in zip(headings, texts, strict=True)
    )


def _is_numeric(texts: list[str]) -> bool:
    """All but a heading and a few others are numbers, perhaps with a unit."""
    return sum(len(text) < 30 and bool(_NUMBER.fullmatch(text)) for text in texts) >= max(
        1, 0.8 * (len(texts) - 1)
    )


def _longest(texts: Iterable[str]) -> str:
    return max(texts, key=len, default="")[:_LONGEST_MEASURED]
