"""What an HTML element does to the text inside it, judged from its tag, attributes and styles."""

import re
from dataclasses import dataclass
from functools import lru_cache

from fqgview.mail.decode.html.css import Declaration, parse_declarations
from fqgview.mail.decode.html.styles import TextStyle, apply_style
from fqgview.mail.message import SpanKind


def tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


STRUCTURE = tags("a hr img li ol table td th ul")
_HEADINGS = tags("h1 h2 h3 h4 h5 h6")
_PARAGRAPHS = _HEADINGS | tags("p ul ol dl table pre blockquote")
_LINES = _PARAGRAPHS | tags(
    "div li tr dt dd section article header footer main aside nav address center figure form caption hr"
)
_BOXES = _LINES | tags("html body td th tbody thead tfoot")
_TAG_STYLES = {
    tag: declaration
    for names, declaration in {
        "b strong th": ("font-weight", "bold"),
        "i em cite dfn var": ("font-style", "italic"),
        "u ins": ("text-decoration", "underline"),
        "s strike del": ("text-decoration", "line-through"),
        "code tt kbd samp": ("font-family", "monospace"),
        "sup": ("vertical-align", "super"),
        "sub": ("vertical-align", "sub"),
        "a": ("color", "blue"),
        "mark": ("background-color", "yellow"),
        "pre": ("white-space", "pre"),
    }.items()
    for tag in names.split()
}
_ATTRIBUTE_STYLES = {"bgcolor": "background-color", "color": "color", "text": "color", "face": "font-family"}
_LONGHANDS = {"background": ("background-color",), "font": ("font-size", "font-family")}
_QUOTE_WRAPPER = re.compile(r"yahoo_quoted|protonmail_quote|zmail_extra")
_INDENT_ONLY = re.compile(r"border: ?(none|0|medium)[^;]{0,40}(;|$)(?!.{0,200}border-left)")
_SIGNATURE = re.compile(
    r"(?:(?:gmail_|moz-|protonmail_|ymail_android_|ms-outlook-mobile-|composer_|mail-app-auto-default-)"
    r"signature(?:_block)?|messagesignaturesection)(?:\s|$)"
)
_LINK_PREVIEW = "lpborder_gt"  # Begins its id. A reply may put more in front.
_TIGHT_PARAGRAPH = re.compile(r"mso(normal|plaintext|listparagraph)|margin(-top|-bottom)?: ?0(?![.\d])")
_WORD_LIST_LEVEL = re.compile(r"level(\d)")


@dataclass(frozen=True, slots=True, eq=False)
class Element:
    """All elements that do the same share one of these."""

    tag: str
    properties: dict[str, str]  # CSS, after the cascade.
    breaks: int  # 1 if it stands on lines of its own, 2 if also between blank lines.
    is_quote: bool
    is_signature: bool
    span: tuple[SpanKind, str] | None
    only_breaks: bool  # Whether its line breaks are all that it does to the layout.


@lru_cache(maxsize=8192)
def describe_element(
    tag: str, from_sheets: tuple[Declaration, ...] | None, *attribute_items: tuple[str, str | None]
) -> Element:
    """`from_sheets` is what the style sheets declare for it."""
    attributes = {name: value or "" for name, value in attribute_items}
    properties = _cascade(tag, attributes, from_sheets or ())
    hints = " ".join(attributes.get(name, "") for name in ("class", "id", "name", "type", "style")).lower()
    is_paragraph = tag in _PARAGRAPHS and not (tag == "p" and _TIGHT_PARAGRAPH.search(hints))
    # Gmail's indent button also makes a blockquote, but one without the bar.
    is_quote = (tag == "blockquote" and ("cite" in hints or not _INDENT_ONLY.search(hints))) or (
        tag == "div" and (attributes.get("name") == "quote" or bool(_QUOTE_WRAPPER.search(hints)))
    )
    is_signature = tag in _LINES and bool(_SIGNATURE.search(hints))
    breaks = (tag in _LINES) + is_paragraph
    return _shared_element(
        tag, tuple(properties.items()), breaks, is_quote, is_signature, _span(tag, properties, hints)
    )


@lru_cache(maxsize=4096)
def _shared_element(
    tag: str,
    properties: tuple[tuple[str, str], ...],
    breaks: int,
    is_quote: bool,
    is_signature: bool,
    span: tuple[SpanKind, str] | None,
) -> Element:
    only_breaks = not (is_quote or is_signature or span or tag in STRUCTURE)
    return Element(tag, dict(properties), breaks, is_quote, is_signature, span, only_breaks)


@lru_cache(maxsize=16384)
def style_inside(element: Element, outer: TextStyle) -> TextStyle:
    return apply_style(element.properties, outer, element.tag not in _BOXES, element.tag == "a")


def _cascade(tag: str, attributes: dict[str, str], from_sheets: tuple[Declaration, ...]) -> dict[str, str]:
    properties = dict([_TAG_STYLES[tag]]) if tag in _TAG_STYLES else {}
    for attribute, name in _ATTRIBUTE_STYLES.items():
        if value := attributes.get(attribute):
            properties[name] = value.lower()
    if "hidden" in attributes:
        properties["display"] = "none"
    if attributes.get("background"):
        properties["background-image"] = "url()"
    if tag == "font" and "size" in attributes:
        properties["font-size"] = "medium"
    declarations = from_sheets + parse_declarations(attributes.get("style", ""))
    for name, value, _ in sorted(declarations, key=lambda item: item[2]):
        for longhand in _LONGHANDS.get(name, ()):
            properties.pop(longhand, None)
        properties[name] = value
    return properties


def _span(tag: str, properties: dict[str, str], hints: str) -> tuple[SpanKind, str] | None:
    if tag == "div" and _LINK_PREVIEW in hints:
        return SpanKind.LINK_PREVIEW, ""
    if tag in _HEADINGS:
        return SpanKind.HEADING, tag[1]
    if tag == "pre":
        return SpanKind.PREFORMATTED, ""
    # Word writes a list as paragraphs that begin with their bullets.
    if tag == "p" and (level := _WORD_LIST_LEVEL.search(properties.get("mso-list", ""))):
        return SpanKind.LIST_ITEM, level[1]
    return None
