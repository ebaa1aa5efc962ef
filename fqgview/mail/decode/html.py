"""Turns an HTML body into the plain text that its reader saw, with ">" before quoted lines."""

import re
from collections import Counter
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fqgview import limits
from fqgview.mail.decode.styles import Styles, TextStyle


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


_NOT_TEXT = _tags("head script style title template noembed noframes iframe object svg xml")
_PARAGRAPHS = _tags("p h1 h2 h3 h4 h5 h6 ul ol dl table pre blockquote")
_LINES = _PARAGRAPHS | _tags(
    "div li tr dt dd section article header footer main aside nav address center figure form caption hr"
)
_NEVER_NESTED = _tags("area base br col dd dt embed hr img input li link meta option p td th tr wbr")
_TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]{0,40})")
_SPACES = re.compile(r"[ \t\r\n\f]+")
_QUOTE_WRAPPER = re.compile(r"yahoo_quoted|protonmail_quote|zmail_extra")
_INDENT_ONLY = re.compile(r"border: ?(none|0|medium)[^;]{0,40}(;|$)(?!.{0,200}border-left)")
_SIGNATURE = re.compile(r"(gmail_|moz-|protonmail_)signature(_block)?(\s|$)")
_TIGHT_PARAGRAPH = re.compile(r"mso(normal|plaintext|listparagraph)|margin(-top|-bottom)?: ?0(?![.\d])")


def html_to_text(html: str) -> tuple[str, str]:
    """The text that is seen, and the text that styles hide."""
    _check_nesting(html)
    document = LexborHTMLParser(html)
    styles, page = Styles(document), _Page()
    pending: list[tuple[LexborNode, TextStyle] | _Closing] = (
        [(document.root, TextStyle())] if document.root else []
    )
    while pending:
        step = pending.pop()
        if isinstance(step, _Closing):
            page.close(step)
            continue
        node, look = step
        if node.tag == "-text":
            page.write(node.text_content or "", look)
        elif node.is_element_node and node.tag not in _NOT_TEXT:
            look = styles.look(node, look)
            if not look.removed:
                pending.append(page.open(node))
            pending += [(child, look) for child in node.iter(include_text=True)][::-1]
    page.end_line()
    return "\n".join(page.lines), " ".join("".join(page.unseen).split())


def _check_nesting(html: str) -> None:
    """Parsing takes time in the square of the depth, so the depth is checked first."""
    if html.count("<") <= limits.HTML_DEPTH:
        return
    opened: list[str] = []
    counts: Counter[str] = Counter()
    for closes, name in _TAG.findall(html.lower()):
        if not closes and name not in _NEVER_NESTED:
            opened.append(name)
            counts[name] += 1
            limits.require(len(opened), limits.HTML_DEPTH, "nested HTML elements")
        elif closes and counts[name]:
            while (innermost := opened.pop()) != name:
                counts[innermost] -= 1
            counts[name] -= 1


@dataclass(frozen=True, slots=True)
class _Closing:
    breaks: int = 0
    quote: bool = False
    link: str = ""
    written_before: int = 0


class _Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.unseen: list[str] = []
        self._line: list[str] = []
        self._depth = 0
        self._lead = ""  # A bullet or cell separator, which is written only if text follows.
        self._written: list[str] = []
        self._item_numbers: Counter[int] = Counter()

    def open(self, node: LexborNode) -> _Closing:
        tag, attributes = node.tag, node.attributes
        marks = " ".join(attributes.get(name) or "" for name in ("class", "id", "type", "style")).lower()
        breaks = (tag in _LINES) + (
            tag in _PARAGRAPHS and not (tag == "p" and _TIGHT_PARAGRAPH.search(marks))
        )
        if _fills_cell(node):
            breaks = 0
        self._break(breaks)
        if tag == "br":
            self._emit()
        elif tag == "hr":
            self._line.append("_" * 32)
        elif tag == "li":
            self._lead = self._bullet(node)
        elif tag in ("td", "th") and self._line:
            self._lead = "\t"
        if breaks and _SIGNATURE.search(marks) and not node.text().lstrip().startswith("--"):
            self._start_signature()
        # Gmail's indent button also makes a blockquote, but one without the bar.
        quote = (tag == "blockquote" and ("cite" in marks or not _INDENT_ONLY.search(marks))) or (
            tag == "div" and bool(_QUOTE_WRAPPER.search(marks)) and not _holds_blockquote(node)
        )
        self._depth += quote
        limits.require(self._depth, limits.QUOTE_DEPTH, "levels of quotation")
        link = (attributes.get("href") or "").strip() if tag == "a" else ""
        return _Closing(breaks, quote, link, len(self._written))

    def close(self, closing: _Closing) -> None:
        if closing.link.lower().startswith(("http://", "https://")):
            label = "".join(self._written[closing.written_before :]).strip()
            if label and closing.link.partition("://")[2].rstrip("/") not in label:
                self._line.append(f" <{''.join(closing.link.split())}>")
        if closing.quote:
            self.end_line()
            self._depth -= 1
        self._break(closing.breaks)

    def write(self, text: str, look: TextStyle) -> None:
        if not look.seen:
            self.unseen += [text, " "]
            return
        self._written.append(text)
        if look.preformatted:
            *whole_lines, text = text.split("\n")
            for line in whole_lines:
                self._line.append(line)
                self._emit()
        else:
            text = _SPACES.sub(" ", text)
            if self._lead or not self._line or self._line[-1].endswith(" "):
                text = text.lstrip(" ")
        if text:
            self._line.append(self._lead + text)
            self._lead = ""

    def end_line(self) -> None:
        if self._line:
            self._emit()

    def _emit(self) -> None:
        text = "".join(self._line).replace("\xa0", " ")
        self.lines.append(("> " * self._depth + text).rstrip())
        self._line = []
        self._lead = self._lead.lstrip("\t")

    def _break(self, count: int) -> None:
        if count:
            self.end_line()
        if count > 1 and not self._lead and self.lines and self.lines[-1].strip("> "):
            self._emit()

    def _bullet(self, item: LexborNode) -> str:
        if item.parent is None or item.parent.tag != "ol":
            return "- "
        self._item_numbers[item.parent.mem_id] += 1
        return f"{self._item_numbers[item.parent.mem_id]}. "

    def _start_signature(self) -> None:
        if "--" not in (line.strip("> ") for line in self.lines[-2:]):
            self._line.append("--")
            self._emit()


def _fills_cell(node: LexborNode) -> bool:
    """Word puts the text of each cell into a paragraph, which must not break the row."""
    cell = node.parent
    if node.tag not in ("p", "div") or cell is None or cell.tag not in ("td", "th"):
        return False
    return all(child.mem_id == node.mem_id for child in cell.iter() if child.is_element_node)


def _holds_blockquote(wrapper: LexborNode) -> bool:
    return any(child.tag == "blockquote" for child in wrapper.iter())
