"""Reads style sheets and style attributes, keeping the properties that matter to text."""

import re
from functools import lru_cache

import tinycss2
from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from fqgview import limits

Declaration = tuple[str, str, bool]  # Property, value, and whether it is !important.


def sheet_declarations(document: LexborHTMLParser) -> dict[int, tuple[Declaration, ...]]:
    """What the style sheets declare for each element, by its `mem_id`, the weakest declaration first."""
    rules = [rule for sheet in document.css("style") for rule in _rules(sheet.text())]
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


@lru_cache(maxsize=64)
def _rules(sheet: str) -> tuple[tuple[str, tuple[Declaration, ...]], ...]:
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
    return tuple(found)


def _specificity(selector: str) -> tuple[int, int]:
    return selector.count("#"), selector.count(".") + selector.count("[")


@lru_cache(maxsize=4096)
def parse_declarations(style: str) -> tuple[Declaration, ...]:
    return tuple(
        (item.lower_name, tinycss2.serialize(item.value).strip().lower(), item.important)
        for item in tinycss2.parse_blocks_contents(style, skip_comments=True, skip_whitespace=True)
        if item.type == "declaration"
    )
