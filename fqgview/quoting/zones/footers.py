"""Finds what lists, trackers and free mail services append to a message."""

import re

from fqgview.quoting.lines import Line, Zone, label, paragraphs
from fqgview.quoting.patterns import any_pattern
from fqgview.quoting.zones.shapes import FIRST_PERSON, is_rule, reads_as_prose
from fqgview.text.patterns import URL

_OPENING = re.compile(rf"[\s*<>-]{{0,40}}{any_pattern('footers')}")  # For text in lower case.
_LIST_CUE = re.compile(any_pattern("footer_cues"), re.IGNORECASE)
_LINK = re.compile(rf"{URL.pattern}|\w@\w")
_REFERENCE = re.compile(r"\s*[\[(]?\d{1,2}[\]).] ")
_SHORTEST_RULE = 20
_LONGEST_FOOTER = 30  # Lines.
_LONGEST_ADVERTISEMENT = 8
_LONGEST_JUDGED = 400


def label_footers(lines: list[Line], has_spoken: bool) -> None:
    """`has_spoken` says whether the writer said anything before these lines."""
    found = list(paragraphs(lines))
    _label_by_opening(found, has_spoken)
    _label_ruled_off([line for paragraph in found for line in paragraph], has_spoken)


def _label_by_opening(found: list[list[Line]], has_spoken: bool) -> None:
    prose_follows = False
    for number in reversed(range(len(found))):
        paragraph = found[number]
        openings = (
            i for i, line in enumerate(paragraph) if _OPENING.match(line.text[:_LONGEST_JUDGED].lower())
        )
        if (start := next(openings, None)) is not None and len(paragraph) - start < _LONGEST_FOOTER:
            above = [*(found[number - 1][-1:] if number else []), *paragraph[:start]][-4:]
            rules = [
                i for i, line in enumerate(above) if _is_divider(line) or line.text in ("--", "---", "—")
            ]
            footer = [*above[rules[-1] :], *paragraph[start:]] if rules else paragraph[start:]
            is_in_place = rules or ((number or has_spoken) and not prose_follows and not start)
            if is_in_place and not any(FIRST_PERSON.search(line.text) for line in footer):
                label(footer, Zone.FOOTER)
        prose_follows |= any(line.zone is Zone.PROSE and reads_as_prose(line.text) for line in paragraph)


def _label_ruled_off(lines: list[Line], has_spoken: bool) -> None:
    """From the end upward, each section under a rule that is about the list or advertises something."""
    end, advertisements = len(lines), 0
    for start in reversed(range(0 if has_spoken else 1, len(lines))):
        if end - start > _LONGEST_FOOTER:
            return
        if not _is_divider(lines[start]) or (start and _is_underlined(lines[start - 1], lines[start])):
            continue
        section = lines[start:end]
        left = [line for line in section[1:] if line.zone is Zone.PROSE and not is_rule(line.text)]
        if any(line.zone is Zone.NOTICE or (line.zone is Zone.CODE and "|" in line.text) for line in section):
            return
        if left:
            text = " ".join(line.text[:_LONGEST_JUDGED] for line in left)
            is_about_list = bool(_LIST_CUE.search(text))
            advertisements += not is_about_list
            is_advertisement = (
                len(left) <= _LONGEST_ADVERTISEMENT
                and advertisements <= 2
                and any(_LINK.search(line.text) for line in left[-2:])
            )
            is_announced = (
                start and lines[start - 1].text.endswith(":") and lines[start - 1].zone is Zone.PROSE
            )
            if (
                is_announced
                or _is_said(left)
                or not (is_advertisement or (is_about_list and _LINK.search(text)))
            ):
                return
            label([line for line in section if line.zone is Zone.PROSE], Zone.FOOTER)
        elif any(line.zone is Zone.CODE for line in section):
            return
        end = start


def _is_divider(line: Line) -> bool:
    return len(line.text) >= _SHORTEST_RULE and is_rule(line.text)


def _is_underlined(heading: Line, rule: Line) -> bool:
    return abs(len(heading.text) - len(rule.text)) <= 1 and not is_rule(heading.text) and len(rule.text) < 60


def _is_said(lines: list[Line]) -> bool:
    return any(FIRST_PERSON.search(line.text) or _REFERENCE.match(line.text) for line in lines)
