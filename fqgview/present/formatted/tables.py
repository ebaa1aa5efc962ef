"""Builds a table from the cells in a body, however its lines were cut into sentences."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fqgview.graph.model import Aside, BodyRange, Sentence
from fqgview.mail.message import BodySpan, SpanKind
from fqgview.present.formatted.blocks import Paragraph, ShownBlock, Table, TableCell
from fqgview.present.formatted.passages import Passages
from fqgview.present.formatted.text import FormattedText, SentenceSpan
from fqgview.present.pages.marks import Ink, Mark

_LONGEST_CELL = 3_000  # More is a page that is laid out in columns.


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


def table_blocks(passages: Passages, table: BodyRange, parts: Sequence[Sentence | Aside]) -> list[ShownBlock]:
    """The rows that hold these parts of the table, under its headings. Empty if it cannot be drawn as one.

    Other cells are muted, as they may be somebody else's words.
    """
    spans = [span for span in passages.spans(table) if span.kind is SpanKind.TABLE_CELL]
    if not spans or any(span.end - span.start > _LONGEST_CELL for span in spans):
        return []
    ends = [span.end for span in spans]
    holders: dict[int, list[tuple[BodyRange, Sentence | Aside]]] = {}
    for part in parts:
        assert part.source
        number = bisect_right(ends, part.source.start)
        while number < len(spans) and spans[number].start < part.source.end:
            holders.setdefault(number, []).append((part.source, part))
            number += 1
    places = [_empty_cell(span) for span in spans]
    has_header = _has_header(passages, table, spans, places)
    rows = {places[number].row for number in holders} | ({places[0].row} if has_header else set())
    renumbered = {row: number for number, row in enumerate(sorted(rows))}
    cells = []
    for number, (span, place) in enumerate(zip(spans, places, strict=True)):
        if own := [renumbered[row] for row in range(place.row, place.row + place.rows) if row in rows]:
            text = _cell_text(passages, BodyRange(table.post, span.start, span.end), holders.get(number, []))
            cells.append(replace(place, text=text, row=own[0], rows=len(own)))
    cells.sort(key=lambda cell: (cell.row, cell.column))
    columns = max(place.column + place.columns for place in places)
    captions = _captions(passages, table, spans, parts)
    return [*captions, Table(tuple(cells), len(rows), columns, has_header)] if holders else list(captions)


def _empty_cell(span: BodySpan) -> TableCell:
    row, column, rows, columns, *fill = span.value.split()
    return TableCell(FormattedText(), int(row), int(column), int(rows), int(columns), *fill)


def _has_header(passages: Passages, table: BodyRange, spans: list[BodySpan], places: list[TableCell]) -> bool:
    """Whether the first row is all bold or filled, or else is all words above numbers."""
    body = passages.message(table.post).body
    first = [span for span, place in zip(spans, places, strict=True) if place.row == places[0].row]
    is_bold = all(
        any(
            inner.kind is SpanKind.BOLD
            for inner in passages.spans(BodyRange(table.post, span.start, span.end))
        )
        for span in first
    )
    is_filled = all(place.fill for place in places[: len(first)])
    has_numbers = [
        any(map(str.isdigit, body[span.start : span.end][:2])) for span in spans[: 3 * len(first) + 3]
    ]
    return (
        is_bold
        or is_filled
        or (not any(has_numbers[: len(first)]) and sum(has_numbers) > 1 and len(first) > 2)
    )


def _cell_text(
    passages: Passages, cell: BodyRange, holders: list[tuple[BodyRange, Sentence | Aside]]
) -> FormattedText:
    text = passages.stretch(cell)
    if not holders:
        return text._replace(marks=(*text.marks, Mark(0, len(text.text), Ink.REMARK)))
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


def _captions(
    passages: Passages, table: BodyRange, cells: list[BodySpan], parts: Sequence[Sentence | Aside]
) -> Iterator[Paragraph]:
    """What the parts hold outside the cells."""
    body = passages.message(table.post).body
    for start, end in zip(
        [table.start, *(c.end for c in cells)], [*(c.start for c in cells), table.end], strict=True
    ):
        if body[start:end].strip("> \t\n"):
            holders = [
                (p.source, p) for p in parts if p.source and p.source.start < end and p.source.end > start
            ]
            if holders:
                yield Paragraph(_cell_text(passages, BodyRange(table.post, start, end), holders))
