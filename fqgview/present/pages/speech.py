"""A row in the words that a screen reader speaks."""

from fqgview.present.pages.inks import Ink
from fqgview.present.pages.rows import Row, Style
from fqgview.present.pages.shapes import TableLine
from fqgview.present.wording import dotted


def spoken(row: Row) -> str:
    """What a sighted reader takes from the look is said: a cell's heading, and that words are struck out."""
    if isinstance(line := row.shape, TableLine):
        headings = ["" if line.is_header else column.heading for column in line.columns]
        cells = ((headings[cell.column], _words(row, cell.start, cell.end)) for cell in line.cells)
        return "; ".join(f"{heading}: {words}" if heading else words for heading, words in cells)
    text = f"Picture: {row.text}" if row.style is Style.PICTURE else _words(row, 0, len(row.text))
    return dotted(row.label or "", text, row.note, row.date, row.warning)


def _words(row: Row, start: int, end: int) -> str:
    parts = []
    for inked in sorted(inked for inked in row.inks if inked.ink is Ink.STRUCK):
        if start <= inked.start and inked.end <= end:
            parts += [row.text[start : inked.start], f"(struck out: {row.text[inked.start : inked.end]})"]
            start = inked.end
    return "".join(parts) + row.text[start:end]
