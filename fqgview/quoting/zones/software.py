"""Finds the words that software leaves in a body, by the templates in resources/software.toml."""

import re
import tomllib
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from fqgview.mail.message import BodySpan, SpanKind
from fqgview.mail.phrases import one_pattern
from fqgview.paths import resource
from fqgview.quoting.lines import Line, Zone, label
from fqgview.quoting.zones.shapes import FIRST_PERSON, FULL_LINE, is_divider, reads_as_prose
from fqgview.text.archive_quirks import without_lost_indent
from fqgview.text.patterns import BULLET, has_url
from fqgview.text.words import words

_ARMOUR = re.compile(r"(?:- ){0,9}-----(BEGIN|END) PGP ([A-Z ]{1,20})-----")
_ARMOUR_LINE = re.compile(r"[A-Za-z0-9+/=]*$|(?:Version|Comment|Hash|Charset|MessageID): ")
_LONGEST_LINE = 1000
_LONGEST_BLOCK = 100  # Lines.
_LONGEST_FOOTER = 30  # Lines.
_LINES_OF_PREVIEW = 3


class Template(NamedTuple):
    """What one program writes. The head of resources/software.toml explains the fields."""

    opens: str
    zone: str = Zone.NOTICE
    unless: str = ""
    above: str = ""
    cues: str = ""
    needs: int = 0
    gap: int = 0
    closes: str = ""
    extent: str = "line"
    place: str = "anywhere"

    @classmethod
    def of(cls, table: dict[str, Any]) -> "Template":
        opens = [*table.pop("opens", ()), *(f"({line})$" for line in table.pop("lines", ()))]
        opening = table.pop("indent", "") + one_pattern(opens)
        fields: dict[str, Any] = {k: one_pattern(v) if isinstance(v, list) else v for k, v in table.items()}
        return cls(opening, **fields)


_TEMPLATES = list(map(Template.of, tomllib.loads(resource("software.toml").read_text("utf-8")).values()))
_ANY_OPENING = re.compile("|".join(template.opens for template in _TEMPLATES if template.place != "top"))


def label_software(lines: list[Line], has_spoken: bool) -> None:
    """Label every block that fits a template. `has_spoken` says whether the writer said anything earlier."""
    top = None if has_spoken else next((number for number, line in enumerate(lines) if line.text), None)
    unread, prose_follows = len(lines), False
    for number in reversed(range(len(lines))):  # A footer is in place if only footers follow it.
        for template in _opened_by(lines[number].text, number == top) if lines[number].text else ():
            if not (end := _end(template, lines, number)):
                continue
            prose_follows |= any(x.zone is Zone.PROSE and reads_as_prose(x.text) for x in lines[end:unread])
            unread = min(unread, end)
            start = _start(template, lines, number, end)
            if template.place != "bottom" or _is_at_bottom(lines, start, end, start == top or prose_follows):
                label([line for line in lines[start:end] if line.text], Zone(template.zone))
                break


@lru_cache(maxsize=8192)  # Signatures and quoted lines come again and again.
def _opened_by(text: str, is_at_top: bool) -> tuple[Template, ...]:
    if len(text) > _LONGEST_LINE or not (_ANY_OPENING.match(_plain(text)) or is_at_top):
        return ()
    in_place = (template for template in _TEMPLATES if is_at_top or template.place != "top")
    return tuple(t for t in in_place if re.match(t.opens, _plain(text)) and not _has(t.unless, text))


def _plain(text: str) -> str:
    """In lower case, which is much faster than ignoring case."""
    return without_lost_indent(text[:_LONGEST_LINE]).lower()


def _has(pattern: str, text: str) -> bool:
    return bool(pattern and re.search(pattern, _plain(text)))


def _end(template: Template, lines: list[Line], first: int) -> int:
    """Where the block ends that opens on this line, or 0 if the lines around it do not fit."""
    if lines[first].is_certain or (first and _runs_on(lines[first - 1].text, lines[first].text)):
        return 0
    if template.above and not _has(template.above, lines[_text_above(lines, first)].text):
        return 0
    below = range(first, min(len(lines), first + _LONGEST_BLOCK))
    if template.closes:
        end = next((n + 1 for n in below if _has(template.closes, lines[n].text)), 0)
    else:
        end = _end_of_cues(template, lines, below) if template.cues else first + 1
    if not end or template.extent == "rest":
        said = (n for n in range(end, below.stop) if not template.closes and _speaks(lines[n].text))
        return end and next(said, len(lines))
    if template.extent == "paragraph":
        gaps = (n for n in range(end, end + _LONGEST_FOOTER) if n == len(lines) or not lines[n].text)
        return next(gaps, 0)
    is_cut_short = end == first + 1 < len(lines) and _runs_on(lines[first].text, lines[end].text)
    return 0 if is_cut_short else end


def _speaks(text: str) -> bool:
    """A list in a template may hold people's words, such as the subjects of commits."""
    return bool(FIRST_PERSON.search(text) or text.endswith("?")) and not BULLET.match(text)


def _runs_on(above: str, text: str) -> bool:
    """Whether the two lines are parts of one wrapped sentence."""
    return len(above) > FULL_LINE and above[-1].isalpha() and text[:1].islower() and reads_as_prose(text)


def _end_of_cues(template: Template, lines: list[Line], block: range) -> int:
    """After the last line with a cue, or the twin of the rule above the block. 0 if the cues are too few."""
    rule = lines[_text_above(lines, block[0])].text
    fence = rule if is_divider(rule) else None
    end, cues, gap = block[0] + 1, 0, 0
    for number in block[1:]:
        text = lines[number].text
        if text == fence and (cues or any(has_url(line.text) for line in lines[block[0] : number])):
            return number + 1
        if _has(template.cues, text):
            end, cues, gap = number + 1, cues + 1, 0
        elif text:
            gap += 1
            is_said = FIRST_PERSON.search(text) or (not fence and text[-1] in ".?" and reads_as_prose(text))
            if is_said or gap > template.gap * (3 if fence else 1):
                break
    return end if cues >= template.needs else 0


def _start(template: Template, lines: list[Line], first: int, end: int) -> int:
    """A block takes in the rule that sets it off, and any preview of the message that stands above it."""
    if template.closes and first < _LINES_OF_PREVIEW * 2:
        preview = words(" ".join(line.text for line in lines[:first]))[:4]
        if preview == words(" ".join(line.text for line in lines[end : end + 9]))[: len(preview)]:
            return 0
    if template.extent == "line" and not template.needs:
        return first
    number = first
    for _ in range(4 if template.place == "bottom" else 1):
        number, previous = _text_above(lines, number), number
        if _is_rule_of_block(lines[number].text):
            return number
        if previous - number != 1:
            break
    return first


def _is_rule_of_block(text: str) -> bool:
    return is_divider(text) or text in ("--", "---", "—")


def _text_above(lines: list[Line], number: int) -> int:
    """The nearest line above that has text, or the line itself."""
    return next((above for above in range(number - 1, -1, -1) if lines[above].text), number)


def _is_at_bottom(lines: list[Line], start: int, end: int, needs_rule: bool) -> bool:
    opens_paragraph = not (start and lines[start - 1].text)
    is_set_off = _is_rule_of_block(lines[start].text) or (opens_paragraph and not needs_rule)
    return is_set_off and not any(FIRST_PERSON.search(line.text) for line in lines[start:end])


def label_armour(lines: list[Line]) -> None:
    """Also takes the escapes off the lines of signed text."""
    state = ""
    for line in lines:
        if line.text.startswith("-") and (match := _ARMOUR.match(line.text)):
            line.zone, state = Zone.ARMOUR, match[2] if match[1] == "BEGIN" else ""
        elif state == "SIGNED MESSAGE":
            if line.text.startswith("Hash: "):
                line.zone = Zone.ARMOUR
            # From the raw line, since a voice may be zoned twice.
            if line.text.startswith("- ") and not line.raw.rstrip().endswith(f"- {line.text}"):
                line.text = line.text[2:]
        elif state and _ARMOUR_LINE.match(line.text):
            line.zone = Zone.ARMOUR
        else:
            state = ""


def label_link_previews(lines: list[Line], spans: Sequence[BodySpan]) -> None:
    """A preview has a title, a description and a host. One with more lines has been typed into."""
    for span in spans:
        if span.kind is SpanKind.LINK_PREVIEW and span.end - span.start <= _LONGEST_LINE:
            first = bisect_right(lines, span.start, key=lambda line: line.start) - 1
            end = bisect_left(lines, span.end, key=lambda line: line.start)
            worded = [line for line in lines[first:end] if line.text]
            label(worded if len(worded) <= _LINES_OF_PREVIEW else [], Zone.NOTICE)
