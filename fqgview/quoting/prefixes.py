"""Takes the quote prefixes off lines."""

import re
from itertools import groupby, takewhile

from fqgview.mail.phrases import any_phrase
from fqgview.quoting.lines import Line, next_with_text, paragraphs
from fqgview.quoting.zones.code_lines import looks_like_code
from fqgview.quoting.zones.shapes import reads_as_prose
from fqgview.text.archive_quirks import LOST_BLANK_LINE, LOST_SPACE

_INITIALS = r"[A-ZÀ-ÞА-Я][A-Za-zÀ-ÿА-я]{1,14}(?=>+(?:\s|$))"
_INDENT = rf"(?:[ \t]|{LOST_SPACE}){{0,12}}"
_PREFIX = re.compile(rf"(?>{_INDENT}(?:{_INITIALS})?>)++ ?")
_PREFIX_OR_BARS = re.compile(rf"(?>{_INDENT}(?:{_INITIALS})?>| ?\|(?=[ |>]|$))++ ?")
_BAR_QUOTE = re.compile(r"(?:wrote|writes|\d|>):[ \t]*\n(?:[> |]{0,40}\n){0,2}[> |]{0,40}\| [^|\n]{0,200}\n")
_FIRST_INITIALS = re.compile(r"[^\W\d_]+")
_RARE_PREFIX = re.compile(
    r"\s{0,8}([^\W\d_]|[a-z]{2,3}|(?:[A-Z]\.){1,3})>(?: |$|(?<=[A-Z.]>)(?=[^\W\d_])|(?=[A-Z]))"
)
_SYMBOL_PREFIX = re.compile(r"\n[|:}│＞»%#] ?[^\W\d_]")
_AMBIGUOUS_SYMBOLS = "»%#"  # Also bullets and comments.
_ENDS_ATTRIBUTION = re.compile(rf"(?:{any_phrase('verbs')}|\d\d|>) ?:$")
_SHORT_SENTENCE = re.compile(r"(?:[^\W\d_]{1,30},? ){1,6}[^\W\d_]{1,30}[.?!]")
_OPEN_ADDRESS = re.compile(r"<[^<>]{1,200}(?:@| at )[^<>\s]{1,200}(?: ?<mailto:[^<>\s]{1,200}>?)?$")
_COMPARISON = re.compile(r"\d|= ?\d|From ")
_SUPERCITE_LEVEL = 5
_LONGEST_SIGNATURE = 12
_INDENTS = ("    ", "\t")


def split_prefixes(body: str) -> list[Line]:
    """The lines of a body, each with its quote prefixes counted and taken off."""
    pattern = _PREFIX_OR_BARS if "| " in body and _BAR_QUOTE.search(body) else _PREFIX
    lines: list[Line] = []
    prefixes: dict[str, int] = {}  # A body has few, and the pattern is slow.
    has_bars = pattern is _PREFIX_OR_BARS
    unusual: list[Line] = []
    start = 0
    for raw in body.split("\n"):
        before, angle, text = raw.rpartition(">")
        level = prefixes.get(before) if angle else 0
        if level is None or has_bars:
            lines.append(line := _with_any_prefix(raw, pattern))
            line.start = start
            if line.text == text.removeprefix(" ").rstrip() and not line.initials:
                prefixes[before] = line.level
            else:
                unusual.append(line)
        else:
            lines.append(Line(raw, (text.removeprefix(" ") if angle else raw).rstrip(), level, start))
        start += len(raw) + 1
    _take_rare_initials(unusual)
    if symbols := {found[1] for found in _SYMBOL_PREFIX.findall(f"\n{body}")}:
        _take_symbols(lines, symbols)
    _restore_literal_prefixes(lines)
    damaged_blanks = [
        line for line in lines if line.text[-1:] == "?" and LOST_BLANK_LINE.fullmatch(line.text)
    ]
    for line in damaged_blanks if len(damaged_blanks) > 1 else ():
        line.text = ""
    _restore_mottos(lines)
    if ">" * _SUPERCITE_LEVEL in body:
        _lift_supercite_attributions(lines)
    return lines


def _with_any_prefix(raw: str, pattern: re.Pattern[str]) -> Line:
    if not (match := pattern.match(raw)):
        return Line(raw, raw.rstrip(), 0)
    prefix = match[0]
    line = Line(raw, raw[len(prefix) :].rstrip(), prefix.count(">") + prefix.count("|"))
    if initials := _FIRST_INITIALS.search(prefix):
        line.initials = initials[0]
    return line


def _take_rare_initials(lines: list[Line]) -> None:
    """A prefix such as "C> " or "cp> " opens a quote if prose follows it. "R> " before code is a prompt."""
    prefixed: dict[str, list[tuple[Line, int]]] = {}
    for line in lines:
        if match := _RARE_PREFIX.match(line.text):
            prefixed.setdefault(match[1], []).append((line, match.end()))
    for initials, found in prefixed.items():
        texts = [line.text[end:] for line, end in found if line.text[end:]]
        if _are_mostly_prose(texts):
            for line, end in found:
                line.text, line.level, line.initials = line.text[end:], line.level + 1, initials


def _take_symbols(lines: list[Line], symbols: set[str]) -> None:
    """Some people quote with ":", "|" or "}". That takes two lines of prose, or an attribution above."""
    above = ""
    for symbol, group in groupby(lines, key=lambda line: "" if line.level else line.text[:1]):
        run = list(group)
        if symbol in symbols:
            texts = [line.text[1:].removeprefix(" ") for line in run]
            worded = list(filter(None, texts))
            is_introduced = bool(_ENDS_ATTRIBUTION.search(above[-40:]))
            is_clear = symbol not in _AMBIGUOUS_SYMBOLS and (len(worded) > 1 or symbol == "＞")
            is_boxed = any(text.endswith(symbol) for text in worded if symbol != ":")
            if (is_introduced or is_clear) and not is_boxed and _are_mostly_prose(worded):
                for line, text in zip(run, texts, strict=True):
                    line.text, line.level = text, 1
        above = run[-1].text or above


def _are_mostly_prose(texts: list[str]) -> bool:
    sentences = (text for text in texts if reads_as_prose(text) or _SHORT_SENTENCE.fullmatch(text))
    return 2 * sum(not looks_like_code(text) for text in sentences) > len(texts)


def _restore_literal_prefixes(lines: list[Line]) -> None:
    """A lone ">30 kg" is a comparison, and a lone ">From" was escaped by an mbox."""
    for number, line in enumerate(lines):
        if not line.level:
            continue
        if line.level >= 3 and line.text.endswith(" >>>"):  # GroupWise's attribution.
            line.level -= 3
        elif 1 < (width := len(line.text) - len(line.text.rstrip("<"))) <= line.level:  # ">>> NEWS <<<"
            line.level, line.text = line.level - width, f"{'>' * width} {line.text}"
        elif (
            number
            and 0 < (extra := line.level - lines[number - 1].level) <= 2
            and _closes_address(lines[max(0, number - 2) : number], line)
        ):
            line.level, line.text = line.level - extra, f"{'>' * extra} {line.text}".rstrip()
        elif line.initials and not line.text:
            if not any(other.level and other.text for other in lines[max(0, number - 1) : number + 2]):
                line.level, line.text = 0, line.raw.rstrip()
        elif _COMPARISON.match(line.text) and _is_tight(line):
            near = [other for other in lines[max(0, number - 2) : number + 2] if other is not line]
            if not any(other.level >= line.level or other.text.endswith("wrote:") for other in near):
                line.level -= 1
                line.text = line.text if line.text.startswith("From ") else f">{line.text}"


def _is_tight(line: Line) -> bool:
    """Whether no space follows the last prefix. A client that quotes ">From" may add one."""
    return line.raw.rstrip().endswith(f">{line.text}") or (line.level > 1 and line.text.startswith("From "))


def _closes_address(above: list[Line], line: Line) -> bool:
    """Gmail may wrap an attribution just before the ">" of its address."""
    is_tail = not line.text or (line.text.endswith((":", "：")) and len(line.text.split()) <= 4)
    text = "".join(earlier.text[-400:] for earlier in above) if is_tail and above[-1].text else ""
    return "<" in text and bool(_OPEN_ADDRESS.search(text))


def _restore_mottos(lines: list[Line]) -> None:
    """A prefix on the last line of a signature decorates a motto."""
    for number in [number for number, line in enumerate(lines) if line.text == "--"]:
        card = list(takewhile(lambda line: line.text, lines[number : number + _LONGEST_SIGNATURE]))
        level = card[0].level
        prefixed = [place for place, line in enumerate(card) if line.level != level]
        if (
            len(prefixed) == 1
            and prefixed[0] >= max(3, len(card) - 2)
            and not card[prefixed[0] - 1].text.endswith(":")
        ):
            motto = card[prefixed[0]]
            if motto.level == level + 1 and not motto.initials:
                motto.level, motto.text = level, f"> {motto.text}"


def _lift_supercite_attributions(lines: list[Line]) -> None:
    """Supercite puts five prefixes before its attribution, however deep the quote is."""
    for number, line in enumerate(lines):
        if line.level >= _SUPERCITE_LEVEL and line.text.endswith(("writes:", "wrote:")):
            quoted, level = next_with_text(lines, number + 1), line.level
            if quoted and quoted.level <= level - _SUPERCITE_LEVEL + 2:
                for part in reversed(lines[max(0, number - 2) : number + 1]):
                    if part.level != level:
                        break
                    part.level -= _SUPERCITE_LEVEL


def quote_indented(lines: list[Line], start: int) -> None:
    """Outlook for Mac indents a quote under its attribution. If this text is so, give it a prefix."""
    attribution = lines[start - 1]
    rest = list(takewhile(lambda line: line.level >= attribution.level or not line.text, lines[start:]))
    found = list(paragraphs(rest))
    indented = [paragraph for paragraph in found if paragraph[0].text.startswith(_INDENTS)]
    if not found or found[0][0].level != attribution.level or attribution.text.startswith(_INDENTS):
        return
    if (
        found[0] in indented[:1]
        and all(line.text.startswith(_INDENTS) for line in found[0])
        and 3 * len(indented) > 2 * len(found)
    ):
        for line in (line for paragraph in indented for line in paragraph):
            line.level += 1
            line.text = line.text[1:] if line.text[0] == "\t" else line.text.removeprefix(_INDENTS[0])
