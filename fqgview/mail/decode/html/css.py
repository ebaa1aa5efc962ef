"""Reads style sheets and style attributes, keeping the properties that matter to text.

The CSS parser is slow, and clients write the same few rules in ever new combinations. So the text is cut
into rules and declarations wherever that is plainly safe, and each piece is read once. A piece with no
comment, escape or nesting needs no parser.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from fqgview import limits
from fqgview.mail.decode.html.styles import pixels

Declaration = tuple[str, str, bool]  # Property, value, and whether it is !important.
_Rule = tuple[str, tuple[Declaration, ...]]  # A selector and what it declares.

# A comment, string, escape or simple bracket, inside which ";" and "}" end nothing.
_CLOSED = r"""/\*.*?\*/|/(?!\*)|"(?>[^"\\\n\r\f]|\\.)*+"|'(?>[^'\\\n\r\f]|\\.)*+'|\\.|\([\w\s,.%#-]*+\)"""
_RUN = rf"""(?>[^{{}}()\[\]"'\\/;]++|{_CLOSED})*+"""
_RULE = re.compile(rf"{_RUN}\{{(?>{_RUN};)*+{_RUN}\}}", re.DOTALL)
_DECLARATION = re.compile(rf"{_RUN};", re.DOTALL)
_IDLE_RULE = re.compile(r"\s*@(?:list|font-face|page)\s", re.IGNORECASE)
_PLAIN_DECLARATION = re.compile(
    r"""\s*([\w-]+)\s*:((?>[\w\s,.%#+-]|"[\w -]*"|'[\w -]*'|\([\w\s,.%-]*\))*+);"""
)
_PLAIN_RULE = re.compile(r"([\w\s,.#:>-]++)\{([^{}]*+)\}")
_PROPERTIES = re.compile(
    r"(?:font|background|text-decoration|list-style|overflow|margin-(?:left|top)).*|(?:m(?:in|ax)-)?(?:width|height)"
    r"|color|display|visibility|opacity|animation|position|left|top|clip|transform|text-indent|white-space"
    r"|vertical-align|mso-list"
)
_WINDOW_PIXELS = 800  # Between a phone's width and the least that rules for desktops assume.
_MEDIA_WIDTH = re.compile(r"\( ?(?:(min|max)-(?:device-)?width ?:|width ?([<>])=?) ?([\d.]+)(px|r?em)? ?\)")
_OTHER_MEDIA = re.compile(r"print|speech|handheld|dark")


def sheet_declarations(document: LexborHTMLParser) -> dict[int, tuple[Declaration, ...]]:
    """What the style sheets declare for each element, by its `mem_id`, the weakest declaration first."""
    sheets = ((_sheet_rules(sheet.text()), sheet.attributes.get("media")) for sheet in document.tags("style"))
    rules = [rule for found, media in sheets for rule in (_under_media(found, media) if media else found)]
    limits.require(len(rules), limits.STYLE_RULES, "style rules")
    declared: dict[int, tuple[Declaration, ...]] = {}
    for selector, declarations in sorted(rules, key=lambda rule: _specificity(rule[0])):
        try:
            selected = document.css(selector)
        except SelectolaxError:  # Browsers skip such a rule too.
            continue
        for node in selected:
            declared[node.mem_id] = declared.get(node.mem_id, ()) + declarations
    return declared


def _pieces(text: str, piece: re.Pattern[str]) -> Iterator[str]:
    """The pieces that the text begins with, and then the rest of it."""
    at = 0
    while found := piece.match(text, at):
        yield found[0]
        at = found.end()
    yield text[at:]


@lru_cache(maxsize=64)
def _sheet_rules(sheet: str) -> tuple[_Rule, ...]:
    return tuple(rule for piece in _pieces(sheet, _RULE) for rule in _rules(piece))


@lru_cache(maxsize=2048)
def _rules(sheet: str) -> tuple[_Rule, ...]:
    if not sheet.strip() or (_IDLE_RULE.match(sheet) and _RULE.fullmatch(sheet)):
        return ()
    if (plain := _PLAIN_RULE.fullmatch(sheet)) and "-->" not in sheet and _RULE.fullmatch(sheet):
        return tuple(_for_each_selector(plain[1], plain[2]))
    return tuple(_parsed_rules(tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True)))


def _parsed_rules(rules: Iterable[Any]) -> Iterator[_Rule]:
    for rule in rules:
        if rule.type == "qualified-rule":
            yield from _for_each_selector(tinycss2.serialize(rule.prelude), tinycss2.serialize(rule.content))
        elif rule.type == "at-rule" and rule.lower_at_keyword in ("media", "supports") and rule.content:
            inner = tinycss2.parse_rule_list(rule.content, skip_comments=True, skip_whitespace=True)
            yield from _under_media(_parsed_rules(inner), tinycss2.serialize(rule.prelude))


def _for_each_selector(selectors: str, style: str) -> list[_Rule]:
    declarations = parse_declarations(style)
    return [(selector.strip(), declarations) for selector in selectors.split(",") if declarations]


def _under_media(rules: Iterable[_Rule], media: str) -> Iterable[_Rule]:
    """Those that a reader at a desktop gets. Under an unknown condition, only what shows text."""
    verdicts = set(map(_suits_desktop, " ".join(media.lower().split()).split(",")))
    if True in verdicts:
        return rules
    if None in verdicts:
        return [(selector, tuple(filter(_reveals, declarations))) for selector, declarations in rules]
    return ()


def _suits_desktop(query: str) -> bool | None:
    """None if the query is not understood."""
    if query.strip().startswith("not "):
        return None
    for bound, sign, number, unit in _MEDIA_WIDTH.findall(query):
        width = pixels(number + unit, 16) or 0
        if (width > _WINDOW_PIXELS) == (bound == "min" or sign == ">"):
            return None if width > _WINDOW_PIXELS else False  # A window may well be wider.
    if _OTHER_MEDIA.search(query):
        return False
    return set(_MEDIA_WIDTH.sub("", query).split()) <= {"only", "screen", "all", "and"} or None


def _reveals(declaration: Declaration) -> bool:
    name, value, _ = declaration
    return (
        (name == "display" and value != "none")
        or value == "visible"
        or (name, value) == ("max-height", "none")
    )


@lru_cache(maxsize=2048)
def _specificity(selector: str) -> tuple[int, int, int]:
    classes = sum(map(selector.count, ".[:"))
    return selector.count("#"), classes, len(re.findall(r"(?:^|[\s>+~])[A-Za-z]", selector))


@lru_cache(maxsize=4096)
def parse_declarations(style: str) -> tuple[Declaration, ...]:
    """Those of a style attribute, or of one rule, in lower case."""
    return tuple(found for piece in _pieces(style + ";", _DECLARATION) for found in _declarations(piece))


@lru_cache(maxsize=8192)
def _declarations(style: str) -> tuple[Declaration, ...]:
    if plain := _PLAIN_DECLARATION.fullmatch(style.lower()):
        found = [(plain[1], plain[2].strip(), False)]
    else:
        found = [
            (item.lower_name, tinycss2.serialize(item.value).strip().lower(), item.important)
            for item in tinycss2.parse_blocks_contents(style, skip_comments=True, skip_whitespace=True)
            if item.type == "declaration"
        ]
    return tuple(declaration for declaration in found if _PROPERTIES.fullmatch(declaration[0]))
