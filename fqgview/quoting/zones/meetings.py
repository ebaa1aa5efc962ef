"""Finds the joining instructions that Teams, Zoom, Webex and Meet add to an invitation."""

import re

from fqgview.quoting.lines import Line, Zone, label
from fqgview.quoting.patterns import any_pattern
from fqgview.quoting.zones.shapes import FIRST_PERSON, is_rule, reads_as_prose

_OPENER = re.compile(any_pattern("meeting_openers"))
_INVITATION = re.compile(any_pattern("meeting_invitations"))
_CUE = re.compile(any_pattern("meeting_invitations", "meeting_openers", "meeting_cues"))
_SERVICES = (
    "Teams",
    "teams",
    "Zoom",
    "zoom",
    "Webex",
    "webex",
    "Skype",
    "meet.google",
    "Google Meet",
    "GoTo",
)
_SERVICE = re.compile("|".join(map(re.escape, _SERVICES)))
_FEWEST_CUES = 3
_LONGEST_GAP = 4  # Lines with no cue.
_LONG_RULE = 60


def label_meeting_blocks(lines: list[Line]) -> None:
    """A block opens with a rule or a service's own words, and runs on while links, codes and numbers do."""
    text = "\n".join([line.text for line in lines])
    if not any(name in text for name in _SERVICES):
        return
    worded = [line for line in lines if line.text]
    start = 0
    while start < len(worded):
        end = _block_end(worded, start) if _opens(worded, start) else start
        label(worded[start:end], Zone.MEETING)
        start = max(end, start + 1)


def _opens(lines: list[Line], start: int) -> bool:
    text = lines[start].text[:300]
    if is_rule(text):
        return any(_SERVICE.search(line.text) and _has_cue(line) for line in lines[start + 1 : start + 3])
    if _INVITATION.search(text.lower()):
        return True
    # In any language, a heading that names the service stands above the link.
    heads_link = _SERVICE.search(text) and any(
        x.text.startswith("https://") for x in lines[start + 1 : start + 2]
    )
    return bool(_OPENER.search(text.lower()) or heads_link) and not reads_as_prose(text)


def _has_cue(line: Line) -> bool:
    return bool(_CUE.search(line.text[:300].lower()))


def _block_end(lines: list[Line], start: int) -> int:
    """`start` itself if there are too few cues."""
    cues, end = 0, start
    is_fenced = len(lines[start].text) >= _LONG_RULE and is_rule(lines[start].text)
    for number in range(start, len(lines)):
        text = lines[number].text
        if is_fenced and cues and text == lines[start].text:
            return number + 1 if cues > 1 or any("://" in x.text for x in lines[start:number]) else start
        speaks = FIRST_PERSON.search(text) and not _INVITATION.search(text.lower())
        if speaks or number - end > _LONGEST_GAP * (1 + 2 * is_fenced):
            break
        if _has_cue(lines[number]):
            cues, end = cues + 1, number + 1
        elif number == end and text.startswith("https://"):
            end += 1
        elif not is_fenced and text.endswith((".", "?")) and reads_as_prose(text):
            break
    return end if cues >= _FEWEST_CUES else start
