"""Undoes the wrapping of clients: gives quoted lines their lost prefixes, and finds the typed line breaks."""

import re
from collections.abc import Iterator
from itertools import groupby

from fqgview.quoting.lines import Line
from fqgview.quoting.zones.code_lines import function_words
from fqgview.quoting.zones.greetings import REPLY_WORDS
from fqgview.quoting.zones.shapes import ends_in_joining_word, is_rule, reads_as_prose
from fqgview.text.patterns import BULLET
from fqgview.text.words import CJK

CJK_EDGE = re.compile(f"[{CJK}。、，？！]")
_WIDEST_WRAP = 100
_LONGEST_ITEM = 50
_FILLER = re.compile(r'\s*(?:\.+|--|"""|[…—*/\\|#•·_-])')  # It says nothing.
_NARROWEST_WRAP = 64
_WIDE_LINE = 70
_ENDINGS = tuple(".?!:。？！")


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


def rejoin_orphans(lines: list[Line]) -> None:
    """Give the prefixes of a full quoted line to the words that a client pushed off its end."""
    for number in range(1, len(lines)):
        before, line = lines[number - 1], lines[number]
        if line.level != before.level and line.text and before.text and before.zone == line.zone:
            after = lines[number + 1] if number + 1 < len(lines) else None
            if _is_ragged(before, line) or (line.level < before.level and _is_orphan(before, line, after)):
                line.level, line.wrapped = before.level, True


def _is_ragged(before: Line, line: Line) -> bool:
    """After several rounds of wrapping, the depth jumps about in the middle of a sentence."""
    runs_on = before.level and line.level and line.text[0].islower() and before.text[-1] not in ".?!:)\"'"
    if line.level > before.level:
        return bool(runs_on) and before.level > 1 and len(before.raw) > _NARROWEST_WRAP - 10
    is_mid_sentence = before.text[-1].isalpha() and reads_as_prose(before.text)
    is_tail = is_mid_sentence or len(line.text.split()) <= 3
    return bool(runs_on) and is_tail and len(before.raw) > _NARROWEST_WRAP - 20


def _is_orphan(before: Line, line: Line, after: Line | None) -> bool:
    """Whether a line with fewer prefixes is the end of the full line before it, and not an answer."""
    tokens = line.text.split(None, 12)
    was_full = before.wrapped or len(before.raw) + len(tokens[0]) >= _NARROWEST_WRAP
    if not was_full or len(before.raw) > 100 or BULLET.match(line.text) or line.text.startswith("["):
        return False
    unfinished = not before.text.endswith(_ENDINGS)
    lower_case = not tokens[0][0].isupper()
    if len(before.raw) + len(tokens[0]) >= _WIDE_LINE and _finishes_sentence(before.text, tokens[0]):
        return True
    if after and after.text and after.level > line.level:
        if unfinished:
            return lower_case or len(tokens) <= 3 or not line.text.endswith(_ENDINGS)
        # After a full stop it is an answer, unless it runs on into the next quoted line.
        return len(tokens) <= 4 and line.text.rstrip(",")[-1:].isalnum() and after.text[0].islower()
    ends_here = after is None or not after.text
    if unfinished and ends_here and after and after.level > line.level and len(before.raw) >= _WIDE_LINE:
        return True  # Even the blank line below it is quoted.
    return ends_here and unfinished and (len(tokens) <= 6 if lower_case else _ends_quote(line, after))


def _finishes_sentence(above: str, first_token: str) -> bool:
    """Whether the line above breaks off in a sentence, and no answer would begin with this token."""
    word = first_token.rstrip(",.!:").lower()
    if ends_in_joining_word(above) and not first_token[0].isupper():
        return True
    if word in REPLY_WORDS or word.partition("'")[0] == "i" or not reads_as_prose(above):
        return False
    if first_token[0].isupper():
        return ends_in_joining_word(above) and word.isalpha() and word not in function_words()
    return first_token[0].isalpha() and (above[-1].isalpha() or above[-1] == ",")


def _ends_quote(line: Line, after: Line | None) -> bool:
    return after is not None and after.level > line.level and len(line.text.split()) <= 2
