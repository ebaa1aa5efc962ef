"""Turns an HTML body into the text that its reader saw, with ">" before quoted lines, and its spans."""

import re
from collections import Counter
from collections.abc import Callable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fqgview import limits
from fqgview.errors import UnreadableError
from fqgview.mail.decode.body import RichText
from fqgview.mail.decode.charsets import as_drawn
from fqgview.mail.decode.html.css import sheet_declarations
from fqgview.mail.decode.html.elements import STRUCTURE, Element, describe_element, style_inside, tags
from fqgview.mail.decode.html.numbering import GridCell, ListCounter, table_grid
from fqgview.mail.decode.html.styles import PAGE_STYLE, TextStyle, pixels
from fqgview.mail.decode.html.writer import BodyWriter, OpenSpan
from fqgview.mail.links import may_hold_wrappers, unwrap_link, unwrap_links
from fqgview.mail.message import Picture, SpanKind

_NOT_TEXT = tags("-comment head script style title template noembed noframes iframe object svg xml")
# Word and Gmail strew these over every line. They do nothing, but cut the text into more pieces.
_EMPTY = ("<o:p></o:p>", "<u></u>", "<wbr>")
_SUPERSCRIPT, _SUBSCRIPT = (SpanKind.SUPERSCRIPT, ""), (SpanKind.SUBSCRIPT, "")
_NUMBER = re.compile(r"[-−+]?[0-9][-−+0-9]*\s*")
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_LOWERED = str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋")
_EXPONENT = re.compile(r"[-−+]?\w*[0-9][.,/]?\w*\s*|[-−+]?[knxyNT]\s*|\w+[-−+*/]\w+\s*")
_TRACKER_PIXELS = 2
_LONGEST_DESCRIPTION = 300

# What to do at the end of an element: its line breaks, whether a quote ends, and the span to close.
_Ending = tuple[Element, int, bool, OpenSpan | None]
_NEVER_NESTED = tags("area base br col dd dt embed hr img input li link meta option p td th tr wbr")
_TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]{0,40})")


def render_html(
    html: str, find_picture: Callable[[str], int | None] = lambda _: None
) -> tuple[RichText, str]:
    """The text that is seen, and the text that styles hide.

    `find_picture` gives the number of the attachment that a picture's address names, if there is one.
    Raises UnreadableError where a limit on styles or quotation keeps the two from being told apart.
    """
    for element in _EMPTY:
        html = html.replace(element, "")
    document = LexborHTMLParser(html)
    has_wrappers = may_hold_wrappers(html)
    try:
        body, unseen = _Renderer(find_picture, has_wrappers).render(document)
    except RecursionError as error:  # In the parser of styles.
        raise UnreadableError("over the limit of nested brackets in a style") from error
    if unseen and not any(map(str.isalnum, body.text)):
        # Text that is all white was written in a dark theme: with nothing beside it, it deceives nobody.
        return _Renderer(find_picture, has_wrappers, on_dark=True).render(document)
    return body, unseen


class _Renderer:
    """Walks the tree once, without recursion, and tells a BodyWriter what it finds."""

    def __init__(
        self, find_picture: Callable[[str], int | None], has_wrappers: bool, on_dark: bool = False
    ) -> None:
        self._find_picture = find_picture
        self._has_wrappers = has_wrappers
        self._on_dark = on_dark
        self._writer = BodyWriter()
        self._unseen: list[str] = []
        self._lists: list[ListCounter] = []
        self._open_cells = 0
        self._last_picture: OpenSpan | None = None  # Since the start of the last link.
        self._cells: dict[int, GridCell] = {}

    def render(self, document: LexborHTMLParser) -> tuple[RichText, str]:
        from_sheets = sheet_declarations(document)
        writer, style, node = self._writer, PAGE_STYLE, document.root
        # With the style around each, and its ending: mostly just a number of line breaks.
        ancestors: list[tuple[LexborNode, TextStyle, _Ending | int]] = []
        while node is not None or ancestors:
            if node is None:
                node, style, ending = ancestors.pop()
                if isinstance(ending, tuple):
                    self._close(*ending)
                elif ending:
                    writer.break_lines(ending)
            elif (tag := node.tag) == "-text":
                text = node.text_content or ""
                if style.is_ordinary and not (self._has_wrappers and "://" in text):
                    writer.write(text, style.formats)
                else:
                    self._write(text, style)
            elif tag == "br":
                if not style.removed:
                    writer.new_line()
            elif tag and tag not in _NOT_TEXT:
                declared = from_sheets.get(node.mem_id) if from_sheets else None
                element = describe_element(tag, declared, *node.attributes.items())
                inner = style_inside(element, style) if element.properties else style
                if inner.removed:
                    ending = 0
                elif not element.only_breaks or (element.breaks and self._open_cells):
                    ending = self._open(node, element, inner)
                elif ending := element.breaks:
                    writer.break_lines(ending)
                ancestors.append((node, style, ending))
                node, style = node.first_child, inner
                continue
            node = node.next
        return writer.finish(), " ".join(" ".join(self._unseen).split())

    def _write(self, text: str, style: TextStyle) -> None:
        formats = style.formats
        if not style.seen:
            if not (self._on_dark and style.seen_on_dark):
                self._unseen.append(text)
                return
            formats = tuple(item for item in formats if item[0] != SpanKind.COLOUR)
        if style.symbol_font:
            text = as_drawn(text, style.symbol_font)
        if self._has_wrappers and "://" in text:
            text = unwrap_links(text)
        if formats and (_SUPERSCRIPT in formats or _SUBSCRIPT in formats):
            spelled = self._spell_script(text, _SUPERSCRIPT in formats)
            if spelled != text:
                text, formats = spelled, tuple(f for f in formats if f not in (_SUPERSCRIPT, _SUBSCRIPT))
        if not style.preformatted:
            self._writer.write(text, formats)
            return
        for number, line in enumerate(text.split("\n")):
            if number:
                self._writer.new_line()
            if line:
                self._writer.write_verbatim(line, formats)

    def _spell_script(self, text: str, is_raised: bool) -> str:
        """Keep 10² from reading as 102, and 2^n as 2n. "1st" and "H2O" are clear as they are."""
        before = self._writer.last_words()[-1:] if self._writer.touches_words() else ""
        if _NUMBER.fullmatch(text) and (is_raised or before.isdigit()):
            return text.translate(_RAISED if is_raised else _LOWERED)
        return f"^{text}" if is_raised and before and _EXPONENT.fullmatch(text) else text

    def _open(self, node: LexborNode, element: Element, style: TextStyle) -> _Ending:
        writer, tag, breaks = self._writer, element.tag, element.breaks
        if self._open_cells and _fills_cell(node, tag):
            breaks = 0
        if breaks:
            writer.break_lines(breaks)
            if element.is_signature and writer.last_words() != "--" and _lacks_delimiter(node):
                writer.write("--", ())
                writer.new_line()
        is_quote = element.is_quote and not (tag == "div" and _holds_blockquote(node))
        if is_quote:
            writer.depth += 1
            limits.require(writer.depth, limits.QUOTE_DEPTH, "levels of quotation")
        span = self._open_structure(node, element, style) if tag in STRUCTURE else element.span
        return element, breaks, is_quote, span and writer.open_span(*span)

    def _open_structure(
        self, node: LexborNode, element: Element, style: TextStyle
    ) -> tuple[SpanKind, str] | None:
        """Begin a link, list, table or picture. Returns the kind and value of its span, if it has one."""
        match element.tag:
            case "a":
                self._last_picture = None
                target = "".join((node.attributes.get("href") or "").split())
                if target.lower().startswith(("http://", "https://", "mailto:")):
                    return SpanKind.LINK, unwrap_link(target) if self._has_wrappers else target
            case "hr":
                self._writer.write("_" * 32, ())
            case "img" if style.seen_on_dark:
                self._add_picture(node.attributes, element)
            case "ul" | "ol":
                self._lists.append(ListCounter(node, element.properties))
            case "li":
                self._writer.bullet = self._lists[-1].marker(node) if self._lists else "- "
                return SpanKind.LIST_ITEM, str(len(self._lists) or 1)
            case "table" if grid := table_grid(node):
                self._cells |= grid
                rows = max(cell.row + cell.rows for cell in grid.values())
                return SpanKind.TABLE, f"{rows} {max(cell.column + cell.columns for cell in grid.values())}"
            case "td" | "th":
                self._open_cells += 1
                cell = self._cells.get(node.mem_id)
                self._writer.next_cell(cell.tabs if cell else 0)
                if cell:
                    place = f"{cell.row} {cell.column} {cell.rows} {cell.columns}"
                    return SpanKind.TABLE_CELL, f"{place} {style.fill}".rstrip()
        return None

    def _close(self, element: Element, breaks: int, is_quote: bool, span: OpenSpan | None) -> None:
        writer = self._writer
        if span:
            writer.close_span(span)
            if span.kind == SpanKind.LINK:
                self._spell_target(span)
                if span.start < 0 and self._last_picture:  # A picture stands in for the link's words.
                    span.start = span.end = self._last_picture.start
        if element.tag in STRUCTURE:
            self._close_structure(element.tag)
        if is_quote:
            writer.break_lines(1)
            writer.depth -= 1
        if breaks:
            writer.break_lines(breaks)

    def _close_structure(self, tag: str) -> None:
        match tag:
            case "ul" | "ol":
                self._lists.pop()
            case "li":
                self._writer.bullet = ""
            case "td" | "th":
                self._open_cells -= 1

    def _spell_target(self, link: OpenSpan) -> None:
        """Write "the plan <https://…>", as the plain text of a reply will quote it."""
        label = self._writer.text_of(link)
        if label and link.value[0] in "hH" and link.value.partition("://")[2].rstrip("/") not in label:
            self._writer.append_to_words(f"<{link.value}>", SpanKind.LINK_TARGET)

    def _add_picture(self, attributes: dict[str, str | None], element: Element) -> None:
        width, height = (
            pixels(element.properties.get(name) or attributes.get(name) or "", 0)
            for name in ("width", "height")
        )
        if any(size and size <= _TRACKER_PIXELS for size in (width, height)):
            return
        attachment = self._find_picture((attributes.get("src") or "").strip())
        description = " ".join((attributes.get("alt") or "").split())[:_LONGEST_DESCRIPTION]
        picture = Picture(attachment, round(width or 0), round(height or 0), description)
        self._last_picture = self._writer.mark_place(SpanKind.PICTURE, str(picture))


def _lacks_delimiter(signature: LexborNode) -> bool:
    """An empty signature needs none, and its writer may have gone on below it."""
    text = signature.text().strip()
    return not text.startswith("--") and bool(text or signature.css_first("img"))


def _fills_cell(node: LexborNode, tag: str) -> bool:
    """Word puts the text of each cell into a paragraph, which must not break the row."""
    cell = node.parent
    if tag not in ("p", "div") or cell is None or cell.tag not in ("td", "th"):
        return False
    return all(child.mem_id == node.mem_id for child in cell.iter() if child.is_element_node)


def _holds_blockquote(wrapper: LexborNode) -> bool:
    return any(child.tag == "blockquote" for child in wrapper.iter())


def too_deep_at(html: str) -> int | None:
    """The offset of the first tag that is nested beyond the limit. Parsing takes the square of the depth."""
    if html.count("<") <= limits.HTML_DEPTH:
        return None
    opened: list[str] = []
    counts: Counter[str] = Counter()
    for tag in _TAG.finditer(html):
        closes, name = tag[1], tag[2].lower()
        if not closes and name not in _NEVER_NESTED:
            opened.append(name)
            counts[name] += 1
            if len(opened) > limits.HTML_DEPTH:
                return tag.start()
        elif closes and counts[name]:
            while (innermost := opened.pop()) != name:
                counts[innermost] -= 1
            counts[name] -= 1
    return None
