"""Tells when prefixed lines that no message has are their quoter's own: a list, a console, a citation."""

import math
import re
from enum import Enum, auto
from itertools import pairwise

from fqgview.graph.matching.traced import Run, TracedLine
from fqgview.mail.phrases import any_phrase
from fqgview.quoting.lines import OWN, SAID, Zone
from fqgview.quoting.prompts import may_be_typed
from fqgview.quoting.zones.code_lines import is_log_line, looks_like_code
from fqgview.quoting.zones.shapes import FIRST_PERSON, FULL_LINE, is_plain_word, is_rule, reads_as_prose
from fqgview.text.archive_quirks import LOST_QUOTATION
from fqgview.text.patterns import URL

_SIGNS_OF_MAIL = (Zone.GREETING, Zone.SIGN_OFF, Zone.SIGNATURE)
_SPEAKS_OF_MAIL = re.compile(rf"\b{any_phrase('verbs', 'banner_subjects', 'reporting_words')}", re.IGNORECASE)
_FEWEST_WORDS = 4


class PrefixUse(Enum):
    """What the ">" before some lines is for."""

    QUOTE = auto()  # They are from a message, which is to be recovered.
    DISPLAY = auto()  # It sets off the writer's own list, or something that they cite.
    LITERAL = auto()  # It is part of the text: a prompt, a redirection, "greater than".


def use_of_prefix(
    run: Run, above: TracedLine | None, below: TracedLine | None, may_be_mail: bool, is_reply: bool
) -> PrefixUse:
    """For lines that no attribution introduces.

    `above` and `below` are the quoter's nearest lines with text, if the run stands next to them.
    `may_be_mail` says that the quoter answers an absent message and quotes it nowhere else.
    """
    worded = [line for line in run if line.words]
    new = sum(line.is_new for line in worded)
    if not worded or new < 0.8 * len(worded) or worded[0].zone in _SIGNS_OF_MAIL:
        return PrefixUse.QUOTE
    touching = below if below and run[-1].text and below.start <= _end(run[-1]) else None
    has_output = touching is not None and is_log_line(touching.text)
    if (has_output or not may_be_mail) and new == len(worded) and _are_commands(worded):
        return PrefixUse.LITERAL
    if worded[0].initials and reads_as_prose(worded[0].text):
        return PrefixUse.QUOTE
    is_announced = above is not None and above.text.endswith((":", "："))
    is_escaped_by_mbox = len(worded) == 1 and touching and worded[0].text.startswith("From ")
    if is_escaped_by_mbox or (is_announced and (_is_code(worded, is_reply) or _are_items(worded))):
        return PrefixUse.DISPLAY
    if may_be_mail or (not is_announced and _has_underlined_title(run)):
        return PrefixUse.QUOTE
    if above and _is_wrapped_before_angle(worded, above):
        return PrefixUse.LITERAL
    is_shown = _is_displayed(worded, above, touching, is_announced, is_reply)
    return PrefixUse.DISPLAY if is_shown else PrefixUse.QUOTE


def _is_code(lines: Run, is_reply: bool) -> bool:
    coded = sum(line.zone is Zone.CODE or looks_like_code(line.text) for line in lines)
    return coded > len(lines) * (0.5 if is_reply else 0.2)


def _has_underlined_title(run: Run) -> bool:
    """A tracker repeats the issue that somebody reported, under such a title."""
    return any(is_rule(line.text) for line in run[1:3])


def _is_wrapped_before_angle(lines: Run, above: TracedLine) -> bool:
    """Whether the writer's line was wrapped just before a ">" of its own."""
    goes_on = not _ends_sentence(above) or lines[0].text[0].isdigit()
    return len(lines) == 1 and lines[0].start <= _end(above) and goes_on


def _is_displayed(
    lines: Run, above: TracedLine | None, touching: TracedLine | None, is_announced: bool, is_reply: bool
) -> bool:
    """Whether the lines are code, a list or a citation that the writer sets off from their prose."""
    ends_below = touching and not _ends_sentence(lines[-1]) and touching.text.lstrip()[0].islower()
    is_wrapped = any(len(one.text) > FULL_LINE and other.text[0].islower() for one, other in pairwise(lines))
    is_list = not is_reply and above is not None and not is_wrapped
    is_heading = not is_reply and len(lines) == 1 and _may_be_heading(lines[0])
    is_impersonal = (is_announced or is_list) and not _is_personal(lines)
    is_own_list = is_list and is_announced and above and _are_own_points(lines, above)
    return bool(ends_below or is_heading or is_impersonal or is_own_list or _is_code(lines, is_reply))


def _may_be_heading(line: TracedLine) -> bool:
    """Newsletters set theirs off as ">> What is new?" or "> TOP STORY"."""
    return line.level > 1 or line.text.isupper() or line.text.istitle() or not _ends_sentence(line)


def first_source(lines: Run) -> float:
    """Where the writer first puts a link above prefixed lines, as to a log. Infinite if nowhere."""
    pairs = pairwise(line for line in lines if line.text)
    links = (
        one
        for one, other in pairs
        if one.voice == OWN != other.voice and URL.fullmatch(one.text.strip(" \t<>"))
    )
    return next((link.start for link in links), math.inf)


def may_be_cited(run: Run) -> bool:
    """Whether no message has any of the lines, and nobody speaks in them."""
    worded = [line for line in run if line.words]
    return all(line.is_new for line in worded) and not _is_personal(worded)


def _is_personal(lines: Run) -> bool:
    text = LOST_QUOTATION.sub("", " ".join(line.text for line in lines))
    return (
        bool(FIRST_PERSON.search(text)) or "? " in f"{text} " or any(x.zone in _SIGNS_OF_MAIL for x in lines)
    )


def says_something(lines: Run) -> bool:
    """Whether lines with no known author are worth a message, unlike a broken link or a stray word."""
    said = [line for line in lines if line.zone in SAID and line.is_new]
    plain = sum(
        is_plain_word(token) for line in said if line.zone is Zone.PROSE for token in line.text.split()
    )
    return (
        plain >= _FEWEST_WORDS
        or sum(len(line.words) for line in said if not line.text.isascii()) > 2 * _FEWEST_WORDS
    )


def _end(line: TracedLine) -> int:
    return line.start + len(line.raw) + 1


def _ends_sentence(line: TracedLine) -> bool:
    return line.text.endswith((".", "?", "!", ":", ")", '"', "--"))


def _are_commands(lines: Run) -> bool:
    return all(
        not line.wrapped
        and not is_log_line(line.text)
        and (line.zone is Zone.CODE or may_be_typed(line.text))
        for line in lines
    ) and any(may_be_typed(line.text) for line in lines)


def _are_own_points(lines: Run, announcement: TracedLine) -> bool:
    """Each line begins a point, and nothing says that they are from a message."""
    return (
        len(lines) > 1
        and not _SPEAKS_OF_MAIL.search(announcement.text)
        and not any(line.text[0].islower() or line.zone in _SIGNS_OF_MAIL for line in lines)
    )


def _are_items(lines: Run) -> bool:
    return len(lines) > 1 and not any(len(line.text) > FULL_LINE or _ends_sentence(line) for line in lines)
