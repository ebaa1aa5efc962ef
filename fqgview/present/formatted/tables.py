"""Builds a table from the cells in a body, however its lines were cut into sentences."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from fqgview.graph.model import Aside, BodyRange, Sentence
from fqgview.mail.message import BodySpan, SpanKind
from fqgview.present.formatted.blocks import Paragraph, ShownBlock, Table, TableCell
from fqgview.present.formatted.passages import Passages
from fqgview.present.formatted.text import FormattedText, Ink, Inked, SentenceSpan

_TALLEST_CELL = 40  # In rows, which have to be laid out together.
_LONGEST_CELL = 3_000  # More is a page that is laid out in columns.

_Holders = list[tuple[BodyRange, Sentence | Aside]]


def table_around(passages: Passages, source: BodyRange | None) -> BodyRange | None:
    """The table that holds all of this text."""
    if source is None:
        return None
    body = passages.message(source.post).body
    for span in passages.spans(source):
        if (
            span.kind is SpanKind.TABLE
            and not (body[source.start : span.start] + body[span.end : source.end]).strip()
        ):
            return BodyRange(source.post, span.start, span.end)
    return None


class BodyTable:
    """One table of a body, from which any of its rows can be drawn."""

    def __init__(self, passages: Passages, table: BodyRange) -> None:
        self._passages, self._post = passages, table.post
        body = passages.message(table.post).body
        spans = [span for span in passages.spans(table) if span.kind is SpanKind.TABLE_CELL]
        self._cells = {self._range(span.start, span.end): _empty_cell(span) for span in spans}
        self.is_drawn = bool(spans) and all(span.end - span.start <= _LONGEST_CELL for span in spans)
        gaps = zip(
            [table.start, *(s.end for s in spans)], [*(s.start for s in spans), table.end], strict=True
        )
        captions = [self._range(start, end) for start, end in gaps if body[start:end].strip("> \t\n")]
        self._stretches = sorted([*self._cells, *captions], key=lambda stretch: stretch.start)
        self._in_row: dict[int, list[BodyRange]] = defaultdict(list)
        for stretch, cell in self._cells.items():
            for row in range(cell.row, cell.row + cell.rows):
                self._in_row[row].append(stretch)
        self._columns = max((cell.column + cell.columns for cell in self._cells.values()), default=0)
        self._header = min(self._in_row) if spans and self._has_header(body) else None

    def blocks(self, parts: Sequence[Sentence | Aside]) -> list[ShownBlock]:
        """The rows that hold these parts, under the headings. Other cells are muted: they may be quoted."""
        holders: dict[BodyRange, _Holders] = defaultdict(list)
        for source, part in ((part.source, part) for part in parts if part.source):
            number = bisect_right(self._stretches, source.start, key=lambda stretch: stretch.end)
            while number < len(self._stretches) and self._stretches[number].start < source.end:
                holders[self._stretches[number]].append((source, part))
                number += 1
        blocks: list[ShownBlock] = [
            Paragraph(self._text(s, own)) for s, own in holders.items() if s not in self._cells
        ]
        if rows := {self._cells[stretch].row for stretch in holders if stretch in self._cells}:
            rows.update(() if self._header is None else [self._header])
            cells: dict[BodyRange, TableCell] = {}
            for number, row in enumerate(sorted(rows)):
                for stretch in sorted(self._in_row[row], key=lambda each: self._cells[each].column):
                    if stretch in cells:
                        cells[stretch] = replace(cells[stretch], rows=cells[stretch].rows + 1)
                    else:
                        text = self._text(stretch, holders.get(stretch, []))
                        cells[stretch] = replace(self._cells[stretch], text=text, row=number, rows=1)
            blocks.append(Table(tuple(cells.values()), len(rows), self._columns, self._header is not None))
        return blocks

    def _range(self, start: int, end: int) -> BodyRange:
        return BodyRange(self._post, start, end)

    def _has_header(self, body: str) -> bool:
        """Whether the first row is all bold or filled, or else is all words above numbers."""
        first, *below = list(self._in_row.values())[:4]

        def numbers(row: list[BodyRange]) -> int:
            return sum(any(map(str.isdigit, body[cell.start : cell.end][:2])) for cell in row)

        return (
            all(any(span.kind is SpanKind.BOLD for span in self._passages.spans(cell)) for cell in first)
            or all(self._cells[cell].fill for cell in first)
            or (len(first) > 2 and not numbers(first) and sum(map(numbers, below)) > 1)
        )

    def _text(self, cell: BodyRange, holders: _Holders) -> FormattedText:
        text = self._passages.stretch(cell)
        if not holders:
            return text._replace(inks=(*text.inks, Inked(0, len(text.text), Ink.REMARK)))
        # Exact but for a cell with quote marks or links, where a highlight may end some letters off.
        scale = len(text.text) / (cell.end - cell.start)
        spans = (
            SentenceSpan(
                round((max(source.start, cell.start) - cell.start) * scale),
                round((min(source.end, cell.end) - cell.start) * scale),
                part.index,
            )
            for source, part in holders
            if isinstance(part, Sentence)
        )
        return text._replace(spans=tuple(spans))


def _empty_cell(span: BodySpan) -> TableCell:
    row, column, rows, columns, *fill = span.value.split()
    return TableCell(
        FormattedText(), int(row), int(column), min(int(rows), _TALLEST_CELL), int(columns), *fill
    )
