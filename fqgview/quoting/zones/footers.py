"""Finds by their shape the footers of lists and free mail services that no template knows."""

import re

from fqgview.mail.phrases import any_pattern
from fqgview.quoting.lines import Line, Zone, label
from fqgview.quoting.zones.shapes import FIRST_PERSON, is_divider, is_rule
from fqgview.text.patterns import URL

_LIST_CUE = re.compile(any_pattern("footer_cues"), re.IGNORECASE)
_LINK = re.compile(rf"{URL.pattern}|\w@\w")
_REFERENCE = re.compile(r"\s*[\[(]?\d{1,2}[\]).] ")
_LONGEST_FOOTER = 30  # Lines.
_LONGEST_ADVERTISEMENT = 8
_LONGEST_JUDGED = 400


def label_footers(run: list[Line], has_spoken: bool) -> None:
    """From the end upward, label each section under a rule that is about the list or advertises something.

    `has_spoken` says whether the writer said anything before these lines.
    """
    lines = [line for line in run if line.text]
    end, advertisements = len(lines), 0
    for start in reversed(range(0 if has_spoken else 1, len(lines))):
        if end - start > _LONGEST_FOOTER:
            return
        if not is_divider(lines[start].text) or (start and _is_underlined(lines[start - 1], lines[start])):
            continue
        section = lines[start:end]
        left = [line for line in section[1:] if line.zone is Zone.PROSE and not is_rule(line.text)]
        if any(line.zone is Zone.NOTICE or (line.zone is Zone.CODE and "|" in line.text) for line in section):
            return
        if left:
            is_about_list = bool(_LIST_CUE.search(" ".join(line.text[:_LONGEST_JUDGED] for line in left)))
            advertisements += not is_about_list
            is_announced = (
                start and lines[start - 1].text.endswith(":") and lines[start - 1].zone is Zone.PROSE
            )
            if is_announced or advertisements > 2 or _is_said(left) or not _has_its_link(left, is_about_list):
                return
            label([line for line in section if line.zone is Zone.PROSE], Zone.FOOTER)
        elif any(line.zone is Zone.CODE for line in section):
            return
        end = start


def _has_its_link(lines: list[Line], is_about_list: bool) -> bool:
    """A list's footer has a link anywhere. An advertisement is short, and ends with one."""
    if not is_about_list:
        lines = lines[-2:] if len(lines) <= _LONGEST_ADVERTISEMENT else []
    return any(_LINK.search(line.text[:_LONGEST_JUDGED]) for line in lines)


def _is_underlined(heading: Line, rule: Line) -> bool:
    return abs(len(heading.text) - len(rule.text)) <= 1 and not is_rule(heading.text) and len(rule.text) < 60


def _is_said(lines: list[Line]) -> bool:
    return any(FIRST_PERSON.search(line.text) or _REFERENCE.match(line.text) for line in lines)
