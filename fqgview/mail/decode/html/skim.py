"""Takes the words out of HTML without rendering it, for the index.

The words are those of `render_html` but for the numbers of list items, in rough lines and with no spans. No
element is visited: the parsed document is written out again in its regular form, and each tag is replaced by
a mark for what it does to the text.
"""

import re
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser

from fqgview.errors import UnreadableError
from fqgview.mail.decode.body import normalise
from fqgview.mail.decode.html.css import style_rules
from fqgview.mail.decode.html.elements import NOT_TEXT, describe_element, link_target, needs_target, tags
from fqgview.mail.decode.html.styles import keeps_words
from fqgview.mail.links import unwrap_link, unwrap_links

_MOST_QUOTES = 50
_RAW_TEXT = tags("xmp plaintext")  # Their text is written out unescaped.
_TAG = re.compile(r"(<(?:!--.*?(?:-->|\Z)|[^>]*+>))", re.DOTALL)
_ATTRIBUTE = re.compile(r' ([^ ][^ =]*+)="([^"]*+)"')

# Breaks are marked by control characters. Other marks are in angle brackets, which the text has as entities.
_LINE_END, _BLOCK_EDGE, _PARAGRAPH_EDGE = "\x1c", "\x1d", "\x1e"
_MARKS = dict.fromkeys(["td", "/td", "th", "/th"], " ") | {
    "br": _LINE_END,
    "hr": _BLOCK_EDGE + "_" * 32 + _BLOCK_EDGE,
    "li": f"{_BLOCK_EDGE}- ",
    "pre": f"{_PARAGRAPH_EDGE}<pre>",
    "/pre": f"</pre>{_PARAGRAPH_EDGE}",
    "/p": _BLOCK_EDGE,
    "/a": "</a>",
    "/blockquote": "</quote>",
}
_BREAKS = re.compile(r"([\x1c-\x1e][\x1c-\x1e ]*+)")
_PREFORMATTED = re.compile(r"<pre>(.*?)(?:</?pre>|\Z)|</pre>", re.DOTALL)
_LINK = re.compile(r"<a ([^>]*+)>((?:[^<]++|<(?:/?quote|indent)>)*+)(?:</a>)?|</a>")
_QUOTE_EDGE = re.compile(r"<(/?quote|indent)>")
_SPACES = re.compile("  +")


def skim_html(html: str) -> str | None:
    """None where only rendering can tell the words, such as where a style may hide some."""
    document = LexborHTMLParser(html)
    try:
        rules = style_rules(document)
        if not all(keeps_words(name, value) for _, declared in rules for name, value, _ in declared):
            return None
        document.strip_tags(list(NOT_TEXT))
        pieces = _TAG.split(document.html or "")
        marks = list(map(_mark, pieces[1::2]))
    except (UnreadableError, RecursionError):
        return None
    if None in marks or marks.count("<quote>") > _MOST_QUOTES:
        return None
    pieces[1::2] = marks
    text = _LINK.sub(_with_target, _with_single_spaces("".join(pieces)))
    return unwrap_links(normalise(_unescaped(_with_quote_marks(text))))


@lru_cache(maxsize=8192)
def _mark(tag: str) -> str | None:
    """What stands for a tag in the text. None if it calls for rendering."""
    name = tag[1:-1].partition(" ")[0]
    if name.startswith(("!", "?")):
        return ""
    attributes = _ATTRIBUTE.findall(tag)
    items = ((key, _unescaped(value)) for key, value in attributes)
    element = describe_element(name.removeprefix("/"), None, *items)
    if name in _RAW_TEXT or not all(keeps_words(*item) for item in element.properties.items()):
        return None
    if name == "a" and (target := link_target(dict(attributes).get("href", ""))):
        return f"<a {target}>"
    if name in _MARKS:
        return _MARKS[name]
    if element.is_quote or name == "blockquote":  # A div that quotes is taken to run to the end.
        return "<quote>" if element.is_quote else "<indent>"
    edge = ("", _BLOCK_EDGE, _PARAGRAPH_EDGE)[element.breaks]
    return f"{edge}--{_LINE_END}" if element.is_signature else edge


def _with_single_spaces(text: str) -> str:
    if "pre>" in text:
        text = _PREFORMATTED.sub(lambda found: (found[1] or "").replace("\n", _LINE_END), text)
    return _SPACES.sub(" ", text.replace("\n", " ").replace("\t", " ").replace("\r", " ").replace("\f", " "))


def _with_target(link: re.Match[str]) -> str:
    if not link[1]:
        return ""
    label, target = link[2], unwrap_link(_unescaped(link[1]))
    if not needs_target(unwrap_links(_unescaped(_QUOTE_EDGE.sub(" ", label))).strip(), target):
        return label
    return f"{label} &lt;{target.replace('&', '&amp;').replace('<', '&lt;')}&gt;"


def _with_quote_marks(text: str) -> str:
    first, *rest = _QUOTE_EDGE.split(text)
    opened: list[str] = []
    blocks = [_in_lines(first)]
    for edge, inside in zip(rest[::2], rest[1::2], strict=True):
        opened = opened[:-1] if edge == "/quote" else [*opened, edge]
        if lines := _in_lines(inside):
            marks = "> " * opened.count("quote")
            blocks.append(marks + lines.replace("\n", f"\n{marks}"))
    return "\n\n".join(blocks)


def _in_lines(text: str) -> str:
    # Outlook writes a blank line as a paragraph with one hard space.
    pieces = _BREAKS.split(text.replace(f"&nbsp;{_BLOCK_EDGE}", _LINE_END).strip())
    pieces[1::2] = map(_line_ends, pieces[1::2])
    return "".join(pieces)


@lru_cache(maxsize=1024)
def _line_ends(breaks: str) -> str:
    return "\n\n" if _PARAGRAPH_EDGE in breaks or _LINE_END in breaks[1:] else "\n"


def _unescaped(text: str) -> str:
    """The parser writes only these entities, and `html.unescape` is far slower."""
    if "&" not in text:
        return text
    text = text.replace("&nbsp;", "\xa0").replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", '"')
    return text.replace("&amp;", "&")
