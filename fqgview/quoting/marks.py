"""Takes the quote marks off lines, and repairs lines that lost theirs to wrapping."""

import re
from itertools import takewhile

from fqgview import limits
from fqgview.quoting.lines import Line, next_with_text
from fqgview.text.archive_quirks import LOST_BLANK_LINE, LOST_SPACE

_INITIALS = r"[A-ZÀ-ÞА-Я][A-Za-zÀ-ÿА-я]{1,14}(?=>+(?:\s|$))"
_INDENT = rf"(?:[ \t]|{LOST_SPACE}){{0,12}}"
_MARKS = re.compile(rf"(?:{_INDENT}(?:{_INITIALS})?>)++ ?")
_MARKS_OR_BARS = re.compile(rf"(?:{_INDENT}(?:{_INITIALS})?>| ?\|(?=[ |>]|$))++ ?")
_BAR_QUOTE = re.compile(r"(?:wrote|writes|\d|>):[ \t]*\n(?:[> |]{0,40}\n){0,2}[> |]{0,40}\| [^|\n]{0,200}\n")
_TOO_DEEP = re.compile(rf"\n(?:[ \t]{{0,12}}>){{{limits.QUOTE_DEPTH + 1}}}")
_FIRST_INITIALS = re.compile(r"[^\W\d_]+")
_COMPARISON = re.compile(r"\d|= ?\d|From ")
_BULLET = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)])\s")
_SUPERCITE_MARKS = 5
_LONGEST_SIGNATURE = 12
_NARROWEST_WRAP = 64
_ENDINGS = tuple(".?!:。？！")


def check_depth(body: str) -> None:
    """Refuse at once what would later stop its whole conversation."""
    if body.count(">") > limits.QUOTE_DEPTH and _TOO_DEEP.search("\n" + body):
        limits.require(limits.QUOTE_DEPTH + 1, limits.QUOTE_DEPTH, "levels of quotation")


def split_marks(body: str) -> list[Line]:
    pattern = _MARKS_OR_BARS if "| " in body and _BAR_QUOTE.search(body) else _MARKS
    lines = []
    prefixes: dict[str, int] = {}  # A body has few, and the pattern is slow.
    has_bars = pattern is _MARKS_OR_BARS
    start = 0
    for raw in body.split("\n"):
        before, mark, text = raw.rpartition(">")
        marks = prefixes.get(before) if mark else 0
        if marks is None or has_bars:
            lines.append(line := _with_any_marks(raw, pattern))
            if line.text == text.removeprefix(" ").rstrip() and not line.initials:
                prefixes[before] = line.marks
        else:
            lines.append(Line(raw, (text.removeprefix(" ") if mark else raw).rstrip(), marks))
        lines[-1].start = start
        start += len(raw) + 1
    _restore_literal_marks(lines)
    damaged_blanks = [
        line for line in lines if line.text[-1:] == "?" and LOST_BLANK_LINE.fullmatch(line.text)
    ]
    for line in damaged_blanks if len(damaged_blanks) > 1 else ():
        line.text = ""
    _restore_signature_marks(lines)
    if ">" * _SUPERCITE_MARKS in body:
        _lift_supercite_attributions(lines)
    return lines


def _with_any_marks(raw: str, pattern: re.Pattern[str]) -> Line:
    if not (match := pattern.match(raw)):
        return Line(raw, raw.rstrip(), 0)
    prefix = match[0]
    line = Line(raw, raw[len(prefix) :].rstrip(), prefix.count(">") + prefix.count("|"))
    if initials := _FIRST_INITIALS.search(prefix):
        line.initials = initials[0]
    return line


def _restore_literal_marks(lines: list[Line]) -> None:
    """A lone ">30 kg" is a comparison, and a lone ">From" was escaped by an mbox."""
    for number, line in enumerate(lines):
        if not line.marks:
            continue
        if line.marks >= 3 and line.text.endswith(" >>>"):  # GroupWise's attribution.
            line.marks -= 3
        elif line.initials and not line.text:
            if not any(other.marks and other.text for other in lines[max(0, number - 1) : number + 2]):
                line.marks, line.text = 0, line.raw.rstrip()
        elif _COMPARISON.match(line.text) and line.raw.rstrip().endswith(f">{line.text}"):
            near = [other for other in lines[max(0, number - 2) : number + 2] if other is not line]
            if not any(other.marks >= line.marks or other.text.endswith("wrote:") for other in near):
                line.marks -= 1
                line.text = line.text if line.text.startswith("From ") else f">{line.text}"


def _restore_signature_marks(lines: list[Line]) -> None:
    """A mark on the last line of a signature decorates a motto."""
    for number in [number for number, line in enumerate(lines) if line.text == "--"]:
        card = list(takewhile(lambda line: line.text, lines[number : number + _LONGEST_SIGNATURE]))
        marks = card[0].marks
        marked = [place for place, line in enumerate(card) if line.marks != marks]
        if (
            len(marked) == 1
            and marked[0] >= max(3, len(card) - 2)
            and not card[marked[0] - 1].text.endswith(":")
        ):
            motto = card[marked[0]]
            if motto.marks == marks + 1 and not motto.initials:
                motto.marks, motto.text = marks, f"> {motto.text}"


def _lift_supercite_attributions(lines: list[Line]) -> None:
    """Supercite puts five marks before its attribution, however deep the quote is."""
    for number, line in enumerate(lines):
        if line.marks >= _SUPERCITE_MARKS and line.text.endswith(("writes:", "wrote:")):
            quoted, marks = next_with_text(lines, number + 1), line.marks
            if quoted and quoted.marks <= marks - _SUPERCITE_MARKS + 2:
                for part in reversed(lines[max(0, number - 2) : number + 1]):
                    if part.marks != marks:
                        break
                    part.marks -= _SUPERCITE_MARKS


def rejoin_orphans(lines: list[Line]) -> None:
    """Give the marks of a full quoted line to the words that a client pushed off its end."""
    for number in range(1, len(lines)):
        before, line = lines[number - 1], lines[number]
        if line.marks != before.marks and line.text and before.text and before.zone == line.zone:
            after = lines[number + 1] if number + 1 < len(lines) else None
            if _is_ragged(before, line) or (line.marks < before.marks and _is_orphan(before, line, after)):
                line.marks, line.wrapped = before.marks, True


def _is_ragged(before: Line, line: Line) -> bool:
    """After several rounds of wrapping, the depth jumps about in the middle of a sentence."""
    runs_on = before.marks and line.marks and line.text[0].islower() and before.text[-1] not in ".?!:)\"'"
    if line.marks > before.marks:
        return bool(runs_on) and before.marks > 1 and len(before.raw) > _NARROWEST_WRAP - 10
    return bool(runs_on) and len(line.text.split()) <= 3 and len(before.raw) > _NARROWEST_WRAP - 20


def _is_orphan(before: Line, line: Line, after: Line | None) -> bool:
    tokens = line.text.split(None, 12)
    was_full = before.wrapped or len(before.raw) + len(tokens[0]) >= _NARROWEST_WRAP
    if not was_full or len(before.raw) > 100 or _BULLET.match(line.text) or line.text.startswith("["):
        return False
    unfinished = not before.text.endswith(_ENDINGS)
    lower_case = not tokens[0][0].isupper()
    if after and after.text and after.marks > line.marks:
        if unfinished:
            return lower_case or len(tokens) <= 3 or not line.text.endswith(_ENDINGS)
        # After a full stop it is an answer, unless it runs on into the next quoted line.
        return len(tokens) <= 4 and line.text[-1].isalnum() and after.text[0].islower()
    ends_here = after is None or not after.text
    return ends_here and unfinished and (len(tokens) <= 6 if lower_case else _ends_quote(line, after))


def _ends_quote(line: Line, after: Line | None) -> bool:
    return after is not None and after.marks > line.marks and len(line.text.split()) <= 2
