"""Tells when marked lines that no message has are their quoter's own: bullets, a console, a log, a manual."""

import math
import re
from enum import Enum, auto
from itertools import pairwise

from fqgview.graph.matching.traced import Run, TracedLine
from fqgview.mail.phrases import any_phrase
from fqgview.quoting.lines import OWN
from fqgview.quoting.prompts import may_be_typed
from fqgview.quoting.zones.code_lines import is_log_line, looks_like_code
from fqgview.quoting.zones.model import SAID, Zone
from fqgview.quoting.zones.shapes import FIRST_PERSON, is_plain_word, is_rule, reads_as_prose
from fqgview.text.archive_quirks import LOST_QUOTATION

_SIGNS_OF_MAIL = (Zone.GREETING, Zone.SIGN_OFF, Zone.SIGNATURE)
_SPEAKS_OF_MAIL = re.compile(rf"\b{any_phrase('verbs', 'banner_subjects', 'reporting_words')}", re.IGNORECASE)
_LONE_LINK = re.compile(r"<?https?://\S+")
_FULL_LINE = 55
_FEWEST_WORDS = 4


class MarkUse(Enum):
    """What the ">" before some lines is for."""

    QUOTE = auto()  # They are from a message, which is to be recovered.
    DISPLAY = auto()  # It sets off the writer's own list, or something that they cite.
    LITERAL = auto()  # It is part of the text: a prompt, a redirection, "greater than".


def use_of_marks(
    run: Run, above: TracedLine | None, below: TracedLine | None, may_be_mail: bool, is_reply: bool
) -> MarkUse:
    """For lines that no attribution introduces.

    `above` and `below` are the quoter's nearest lines with text, if the run stands next to them.
    `may_be_mail` says that the quoter answers an absent message and quotes it nowhere else.
    """
    worded = [line for line in run if line.words]
    new = [line for line in worded if line.is_new]
    if not worded or len(new) < 0.8 * len(worded) or any(line.zone in _SIGNS_OF_MAIL for line in worded[:1]):
        return MarkUse.QUOTE
    touches_below = below is not None and bool(run[-1].text) and below.start <= _end(run[-1])
    has_output = touches_below and below is not None and is_log_line(below.text)
    if (has_output or not may_be_mail) and len(new) == len(worded) and _are_commands(worded):
        return MarkUse.LITERAL
    if worded[0].initials and reads_as_prose(worded[0].text):
        return MarkUse.QUOTE
    is_announced = above is not None and above.text.endswith((":", "："))
    coded = sum(line.zone is Zone.CODE or looks_like_code(line.text) for line in worded)
    is_code = coded > len(worded) * (0.5 if is_reply else 0.2)
    if len(worded) == 1 and touches_below and worded[0].text.startswith("From "):
        return MarkUse.DISPLAY  # An mbox escaped it.
    if is_announced and (is_code or _are_items(worded)):
        return MarkUse.DISPLAY
    # A tracker repeats the issue that somebody reported, under its underlined title.
    if may_be_mail or (not is_announced and any(is_rule(line.text) for line in run[1:3])):
        return MarkUse.QUOTE
    if (
        len(worded) == 1
        and above
        and worded[0].start <= _end(above)
        and (not _ends_sentence(above) or worded[0].text[0].isdigit())
    ):
        return MarkUse.LITERAL  # The writer's line was wrapped just before a ">".
    if touches_below and below and not _ends_sentence(worded[-1]) and below.text.lstrip()[0].islower():
        return MarkUse.DISPLAY  # Its sentence ends in the writer's next line.
    is_wrapped = any(
        len(one.text) > _FULL_LINE and other.text[0].islower() for one, other in pairwise(worded)
    )
    is_list = not is_reply and above is not None and not is_wrapped
    if is_code or (not _is_personal(worded) and (is_announced or is_list)):
        return MarkUse.DISPLAY
    if is_list and is_announced and above and _are_own_points(worded, above):
        return MarkUse.DISPLAY
    return MarkUse.QUOTE


def first_source(lines: Run) -> float:
    """Where the writer first puts a link above marked lines, as to a log on the web. Infinite if nowhere."""
    pairs = pairwise(line for line in lines if line.text)
    links = (
        one
        for one, other in pairs
        if one.voice == OWN != other.voice and _LONE_LINK.fullmatch(one.text.strip())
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
    return len(lines) > 1 and not any(len(line.text) > _FULL_LINE or _ends_sentence(line) for line in lines)
