"""The writers' formatting as HTML. Every tag is made here, from spans; none comes from the mail."""

import base64
from collections.abc import Callable, Container, Iterator
from html import escape
from itertools import groupby, product

from fqgview.errors import FqgviewError
from fqgview.export.html.stylesheets import DEEPEST_LIST, colour_class
from fqgview.mail.images import require_drawable
from fqgview.present.formatted.blocks import CodeBlock, Paragraph, PlacedPicture, ShownBlock, Table
from fqgview.present.formatted.text import FormattedRun, FormattedText, Ink
from fqgview.present.selection import Selection
from fqgview.text.display import one_line, printable

_TAGS = {
    Ink.BOLD: "b",
    Ink.NAME: "b",
    Ink.ITALIC: "i",
    Ink.UNDERLINE: "u",
    Ink.STRUCK: "s",
    Ink.MONOSPACE: "code",
    Ink.SUPERSCRIPT: "sup",
    Ink.SUBSCRIPT: "sub",
}
_CLASSES = {
    Ink.REMARK: "remark",
    Ink.CAUTION: "caution",
    Ink.DIFF_ADDED: "added",
    Ink.DIFF_REMOVED: "removed",
    Ink.DIFF_HEADING: "remark",
}
_COLOUR_KINDS = {Ink.COLOURED: "ink", Ink.MARKER_PEN: "pen"}
_LARGEST_PICTURE = (600, 800)  # In pixels. It fits a page.


class BlockHtml:
    """Writes the blocks of one conversation. On paper a link's target follows its words."""

    def __init__(
        self,
        selection: Selection,
        on_paper: bool,
        highlighted: Container[int] = (),
        anchor_of: Callable[[int], str] = lambda _: "",
    ) -> None:
        """`anchor_of` gives the place in the page that a click on a sentence leads to, if any."""
        self._selection, self._on_paper, self._anchor_of = selection, on_paper, anchor_of
        self._highlighted = highlighted

    def block(self, block: ShownBlock, lead: str = "") -> str:
        """`lead` is HTML to put before a paragraph's text."""
        match block:
            case Paragraph():
                classes = ["line" if block.continues else "prose"]
                if block.heading:
                    classes.append("title" if block.heading < 3 else "subtitle")
                if block.depth:
                    classes.append(f"{'item' if block.marker else 'under'}{min(block.depth, DEEPEST_LIST)}")
                text = self.text(block.text).replace("\n", "<br>")
                return f'<p class="{" ".join(classes)}" dir="auto">{lead}{text}</p>'
            case CodeBlock():
                return f"<pre>{self.text(block.text)}</pre>"
            case Table():
                return "".join(self._table(block))
            case PlacedPicture():
                return self._picture(block)

    def text(self, text: FormattedText) -> str:
        parts = []
        for sentence, runs in groupby(text.runs(), lambda run: run.sentence):
            anchor = "" if sentence is None else self._anchor_of(sentence)
            html = "".join(
                self._link(link, list(own), anchor) for link, own in groupby(runs, lambda run: run.link)
            )
            parts.append(f'<span class="marked">{html}</span>' if sentence in self._highlighted else html)
        return "".join(parts)

    def _link(self, link: str, runs: list[FormattedRun], anchor: str) -> str:
        """Words lead to their own target, or else to their sentence's place in the page."""
        html = "".join(map(_inked, runs))
        if not link:
            return f'<a href="#{anchor}">{html}</a>' if anchor else html
        target, words = escape(one_line(link)), "".join(run.text for run in runs).strip().rstrip("/")
        html = f'<a class="out" href="{target}" title="{target}">{html}</a>'
        if self._on_paper and words not in (link.rstrip("/"), link.partition(":")[2].strip("/")):
            html += f' <span class="note">&lt;{target}&gt;</span>'
        return html

    def _table(self, table: Table) -> Iterator[str]:
        cells = {(cell.row, cell.column): cell for cell in table.cells}
        covered: set[tuple[int, int]] = set()
        yield '<div class="scrolls"><table class="data" cellspacing="0">'
        for row in sorted(
            {row for cell in table.cells for row in range(cell.row, min(cell.row + cell.rows, table.rows))}
        ):
            tag = "th" if table.has_header and row == 0 else "td"
            yield "<tr>"
            for column in range(table.columns):
                if cell := cells.get((row, column)):
                    covered.update(product(range(row, row + cell.rows), range(column, column + cell.columns)))
                    extent = f' rowspan="{cell.rows}"' * (cell.rows > 1)
                    extent += f' colspan="{cell.columns}"' * (cell.columns > 1)
                    classes = f"cell {colour_class('fill', cell.fill)}".strip()
                    text = self.text(cell.text).replace("\n", "<br>")
                    yield f'<{tag} class="{classes}" align="left" valign="top"{extent}>{text}</{tag}>'
                elif (row, column) not in covered:
                    yield '<td class="cell"></td>'
            yield "</tr>"
        yield "</table></div>"

    def _picture(self, picture: PlacedPicture) -> str:
        """Inside the page itself, if its bytes are those of a raster picture within the limits."""
        message, read = self._selection.graph.posts[picture.post].message, self._selection.read_attachment
        description = escape(one_line(picture.description))
        try:
            if not (message and read):
                raise FqgviewError("its message is not at hand")
            content = read(message, picture.attachment)
            header = require_drawable(content)
        except FqgviewError as error:
            return f'<p class="note">[{description or "Picture"}: {escape(one_line(str(error)))}]</p>'
        width = min(picture.width or header.width, _LARGEST_PICTURE[0])
        height = width * header.height / max(1, header.width)
        shrink = min(1, _LARGEST_PICTURE[1] / max(1, height))
        size = f'width="{max(1, width * shrink):.0f}" height="{max(1, height * shrink):.0f}"'
        source = f"data:{header.media_type};base64,{base64.b64encode(content).decode()}"
        return f'<p class="prose"><img alt="{description}" {size} src="{source}"></p>'


def sentences_in(block: ShownBlock) -> list[int]:
    """Those that the block holds a part of, in order."""
    if isinstance(block, PlacedPicture):
        return []
    texts = [cell.text for cell in block.cells] if isinstance(block, Table) else [block.text]
    return sorted({span.sentence for text in texts for span in text.spans})


def _inked(run: FormattedRun) -> str:
    html = escape(printable(run.text))
    for ink, colour in run.inks.items():
        if ink in _TAGS:
            html = f"<{_TAGS[ink]}>{html}</{_TAGS[ink]}>"
        elif name := colour_class(_COLOUR_KINDS[ink], colour) if ink in _COLOUR_KINDS else _CLASSES.get(ink):
            html = f'<span class="{name}">{html}</span>'
    return html
