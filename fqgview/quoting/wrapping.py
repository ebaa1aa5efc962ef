"""Tells the line breaks that a writer typed from those that a client added."""

import re
from collections.abc import Iterator
from itertools import groupby

from fqgview.quoting.lines import Line
from fqgview.quoting.zones.shapes import ends_in_joining_word, is_rule, reads_as_prose
from fqgview.text.patterns import BULLET
from fqgview.text.words import CJK

CJK_EDGE = re.compile(f"[{CJK}。、，？！]")
_WIDEST_WRAP = 100
_LONGEST_ITEM = 50
_FILLER = re.compile(r'\s*(?:\.+|--|"""|[…—*/\\|#•·_-])')  # It says nothing.


def typed_lines(lines: list[Line]) -> Iterator[list[Line]]:
    """Group the lines that a client wrapped, and keep apart those that the writer broke. Rules go."""
    width = min(max(len(line.text) for line in lines), 72)
    group: list[Line] = []
    items = _hanging_items(lines) or _list_items(lines)
    for line in lines:
        is_divider = is_rule(line.text) or bool(_FILLER.fullmatch(line.text))
        if group and (is_divider or line in items or not _runs_on(group, line, width)):
            yield group
            group = []
        if not is_divider:
            group.append(line)
    if group:
        yield group


def _list_items(lines: list[Line]) -> set[Line]:
    """Short lines with no punctuation, one item on each: three or more, or two after a colon."""
    items: set[Line] = set()
    end = 0
    for is_item, group in groupby(lines, key=_may_be_item):
        run = list(group)
        start, end = end, end + len(run)
        is_announced = start > 0 and lines[start - 1].text.endswith(":")
        is_finished_below = end < len(lines) and lines[end].text.lstrip()[0].islower()
        is_begun_above = start > 0 and not lines[start - 1].text.endswith((":", ".", "?", "!"))
        if is_item and len(run) >= 3 - is_announced and not (is_finished_below or is_begun_above):
            items.update(run)
    return items


def _hanging_items(lines: list[Line]) -> set[Line]:
    """The first lines of an indented list with no bullets, whose items go on at a deeper indent."""
    if len(lines) < 3 or not lines[-2].text[0].isspace():
        return set()
    indents = [len(line.text) - len(line.text.lstrip()) for line in lines]
    for number in range(1, len(lines) - 1):
        above, own, below = indents[number - 1 : number + 2]
        before, text = lines[number - 1].text, lines[number].text
        if (
            0 < above == below < own - 1
            and len(before) > 0.8 * len(text)
            and (text.lstrip()[0].islower() or ends_in_joining_word(before))
        ):
            return {line for line, indent in zip(lines, indents, strict=True) if indent == above}
    return set()


def _may_be_item(line: Line) -> bool:
    text = line.text
    return not (
        len(text) > _LONGEST_ITEM
        or line.wrapped
        or text[-1] in ".,:?!"
        or ". " in text
        or ends_in_joining_word(text)
        or CJK_EDGE.match(text[-1])
    )


def _only_looks_like_item(group: list[Line], text: str) -> bool:
    """A dash or a number in a sentence can be wrapped to the start of a line."""
    above = group[-1].text
    if len(above) <= 60 or not above[-1].isalpha() or BULLET.match(above):
        return False
    return text[0] in "-–+" or (
        text[0].isdigit() and ends_in_joining_word(above) and not BULLET.match(group[0].text)
    )


def _runs_on(group: list[Line], line: Line, width: int) -> bool:
    """Whether the line goes on from those in the group, as their client ran out of room."""
    above, text = group[-1], line.text.lstrip()
    if line.wrapped:
        return True
    if line.is_certain or (above.is_certain and text[0] != "<"):  # A trailer, whose address may be wrapped.
        return False
    if BULLET.match(text) and not _only_looks_like_item(group, text):
        return False
    if text[0].islower() or above.text.endswith((",", "、", "，")) or CJK_EDGE.match(above.text[-1]):
        return True
    if ends_in_joining_word(above.text) and reads_as_prose(above.text):
        return True
    # Text that was wrapped twice has long and short lines in turn.
    is_tail = len(group) > 1 and above.text[-1].isalpha() and above.text.lstrip()[0].islower()
    if is_tail and len(text) >= 0.8 * width > len(above.text) and text[-1].isalpha():
        return True
    if above.wrapped:
        return not above.text.endswith(":")
    room_needed = len(above.text) + 1 + len(text.split(None, 1)[0])
    return max(45, 0.8 * width) <= room_needed and len(above.text) <= _WIDEST_WRAP
