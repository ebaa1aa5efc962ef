"""Reads style sheets and style attributes, keeping the properties that matter to text.

The CSS parser is slow, and clients write the same few rules in ever new combinations. So the text is cut
into rules and declarations wherever that is plainly safe, and each piece is parsed once.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

import tinycss2
from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from fqgview import limits

Declaration = tuple[str, str, bool]  # Property, value, and whether it is !important.
_Rule = tuple[str, tuple[Declaration, ...]]  # A selector and what it declares.

# A comment, string, escape or simple bracket, inside which ";" and "}" end nothing.
_CLOSED = r"""/\*.*?\*/|/(?!\*)|"(?:[^"\\\n\r\f]|\\.)*+"|'(?:[^'\\\n\r\f]|\\.)*+'|\\.|\([\w\s,.%#-]*+\)"""
_RUN = rf"""(?:[^{{}}()\[\]"'\\/;]++|{_CLOSED})*+"""
_RULE = re.compile(rf"{_RUN}\{{(?:{_RUN};)*+{_RUN}\}}", re.DOTALL)
_DECLARATION = re.compile(rf"{_RUN};", re.DOTALL)
_IDLE_RULE = re.compile(r"\s*@(?:list|font-face|page)\s", re.IGNORECASE)
_IDLE_DECLARATION = re.compile(
    r"\s*(?:mso-(?!hide|list)|-webkit-|border|padding|line-height|letter-spacing|word-|box-)[\w-]*\s*:",
    re.IGNORECASE,
)


def sheet_declarations(document: LexborHTMLParser) -> dict[int, tuple[Declaration, ...]]:
    """What the style sheets declare for each element, by its `mem_id`, the weakest declaration first."""
    rules = [rule for sheet in document.css("style") for rule in _sheet_rules(sheet.text())]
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
    if _IDLE_RULE.match(sheet) and _RULE.fullmatch(sheet):
        return ()
    found = []
    pending = tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True)[::-1]
    while pending:
        rule = pending.pop()
        if rule.type == "qualified-rule":
            declarations = parse_declarations(tinycss2.serialize(rule.content))
            found += [(one.strip(), declarations) for one in tinycss2.serialize(rule.prelude).split(",")]
        elif rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
            # Rules for print, phones or dark themes are not what a desktop reader gets.
            applies = not re.search("print|max-|dark|speech", tinycss2.serialize(rule.prelude).lower())
            if applies:
                pending += tinycss2.parse_rule_list(rule.content, skip_comments=True, skip_whitespace=True)[
                    ::-1
                ]
    return tuple(rule for rule in found if rule[1])


def _specificity(selector: str) -> tuple[int, int]:
    return selector.count("#"), selector.count(".") + selector.count("[")


@lru_cache(maxsize=4096)
def parse_declarations(style: str) -> tuple[Declaration, ...]:
    """Those of a style attribute, or of one rule, in lower case."""
    return tuple(found for piece in _pieces(style + ";", _DECLARATION) for found in _declarations(piece))


@lru_cache(maxsize=8192)
def _declarations(style: str) -> tuple[Declaration, ...]:
    if not style or (_IDLE_DECLARATION.match(style) and _DECLARATION.fullmatch(style)):
        return ()
    return tuple(
        (item.lower_name, tinycss2.serialize(item.value).strip().lower(), item.important)
        for item in tinycss2.parse_blocks_contents(style, skip_comments=True, skip_whitespace=True)
        if item.type == "declaration"
    )
