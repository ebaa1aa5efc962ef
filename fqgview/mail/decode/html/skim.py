"""Takes the words out of HTML without rendering it, for the index.

The words are those of `render_html` but for the numbers of list items, in rough lines and with no spans. No
element is visited: the parsed document is written out again in its regular form, and each tag is replaced by
what it does to the text.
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
_TAG = re.compile(r"(<(?:!--.*?--|[^>]*+)>)", re.DOTALL)
_ATTRIBUTE = re.compile(r' ([^ ="]++)="([^"]*+)"')
_PREFORMATTED = re.compile(r"<pre[ >].*?</pre>", re.DOTALL)
_SPACES = re.compile("  +")
# Of a tag there remains "\n" for a line end, "\r" for the edge of a block and "\f" for that of a paragraph.
# Quotes and links leave marks in angle brackets, which the text itself has only as entities.
_EDGES = ("", "\r", "\f")
_MARKS = {"br": "\n", "td": " ", "/td": " ", "th": " ", "/th": " ", "li": "\r- ", "hr": f"\r{'_' * 32}\r"}
_MARKS |= {"/p": "\r", "/a": "</a>", "/blockquote": "</q>"}
_BREAKS = re.compile(r"([\n\r\f][\n\r\f ]*+)")
_LINK = re.compile(r"<a ([^>]*+)>((?:[^<]++|</?[qi]>)*+)(?:</a>)?|</a>")
_QUOTE_EDGE = re.compile(r"<(q|i|/q)>")  # "i" opens a blockquote that only indents.
_RAW_TEXT = tags("xmp plaintext")  # Their text is written out unescaped.


def skim_html(html: str) -> str | None:
    """None where only rendering can tell the words, such as where a style may hide some."""
    document = LexborHTMLParser(html)
    try:
        rules = style_rules(document)
        if not all(keeps_words(name, value) for _, declared in rules for name, value, _ in declared):
            return None
        document.strip_tags(list(NOT_TEXT))
        pieces = _TAG.split(_on_one_line(document.html or ""))
        marks = list(map(_mark, pieces[1::2]))
    except (UnreadableError, RecursionError):
        return None
    if None in marks or marks.count("<q>") > _MOST_QUOTES:
        return None
    pieces[1::2] = marks
    text = _LINK.sub(_with_target, _SPACES.sub(" ", "".join(pieces)))
    return unwrap_links(normalise(_unescaped(_with_quote_marks(text))))


def _on_one_line(html: str) -> str:
    if "<pre" in html:
        html = _PREFORMATTED.sub(lambda found: found[0].replace("\n", "<br>"), html)
    return html.replace("\n", " ").replace("\t", " ").replace("\r", " ").replace("\f", " ")


@lru_cache(maxsize=8192)
def _mark(tag: str) -> str | None:
    """What stands for a tag in the text. None if it calls for rendering."""
    name = tag[1:-1].partition(" ")[0]
    if name.startswith(("!", "?")):
        return ""
    if name.startswith("/"):
        return _MARKS.get(name, _EDGES[describe_element(name[1:], None).breaks])
    attributes = _ATTRIBUTE.findall(tag)
    element = describe_element(name, None, *((key, _unescaped(text)) for key, text in attributes))
    if name in _RAW_TEXT or not all(keeps_words(*item) for item in element.properties.items()):
        return None
    if element.is_quote or name == "blockquote":  # A quoting div is taken to run to the end.
        return "<q>" if element.is_quote else "<i>"
    if name == "a" and (target := link_target(dict(attributes).get("href", ""))):
        return f"<a {target}>"
    return "\r--\n" if element.is_signature else _MARKS.get(name, _EDGES[element.breaks])


def _with_target(link: re.Match[str]) -> str:
    if not link[1]:
        return ""
    label, target = link[2], unwrap_link(_unescaped(link[1]))
    if not needs_target(unwrap_links(_unescaped(label)).strip(), target):
        return label
    return f"{label} &lt;{target.replace('&', '&amp;').replace('<', '&lt;')}&gt;"


def _with_quote_marks(text: str) -> str:
    first, *rest = _QUOTE_EDGE.split(text)
    opened: list[str] = []
    blocks = [_in_lines(first)]
    for edge, inside in zip(rest[::2], rest[1::2], strict=True):
        opened = opened[:-1] if edge == "/q" else [*opened, edge]
        if lines := _in_lines(inside):
            marks = "> " * opened.count("q")
            blocks.append(marks + lines.replace("\n", f"\n{marks}"))
    return "\n\n".join(blocks)


def _in_lines(text: str) -> str:
    pieces = _BREAKS.split(text.replace("&nbsp;\r", "\n").strip())
    pieces[1::2] = map(_line_ends, pieces[1::2])
    return "".join(pieces)


@lru_cache(maxsize=1024)
def _line_ends(breaks: str) -> str:
    return "\n\n" if "\f" in breaks or "\n" in breaks[1:] else "\n"


def _unescaped(text: str) -> str:
    """The parser writes only these entities, and `html.unescape` takes ten times as long."""
    if "&" not in text:
        return text
    text = text.replace("&nbsp;", "\xa0").replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", '"')
    return text.replace("&amp;", "&")
