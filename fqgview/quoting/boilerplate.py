"""Finds text that software or lawyers add: PGP armour, notices and disclaimers."""

import re

from fqgview.mail.phrases import any_pattern, phrases
from fqgview.quoting.lines import Line, label, paragraphs
from fqgview.quoting.shapes import FIRST_PERSON, is_rule, reads_as_prose
from fqgview.quoting.zones import Zone

_NOTICE = re.compile(any_pattern("notices"), re.IGNORECASE)
_DEVICE = re.compile(rf"[\s*_(-]{{0,8}}{any_pattern('device_lines')}", re.IGNORECASE)
_RUNS_ON = re.compile(
    r"(?i),? (?:but|because|and (?:it|they)|so (?:it|they)|they|it|this|that|which|yesterday|last)\b"
)
_DISCLAIMER_SUBJECT = re.compile(any_pattern("disclaimer_subjects"))
_DISCLAIMER_CUES = [re.compile(cue) for cue in phrases("disclaimer_cues")]
_ARMOUR = re.compile(r"(?:- )*-----(BEGIN|END) PGP ([A-Z ]{1,20})-----")
_ARMOUR_LINE = re.compile(r"[A-Za-z0-9+/=]*$|(?:Version|Comment|Hash|Charset|MessageID): ")
_NEXT_PART = re.compile(r"-{5,} next part -{5,}")
_SCRUBBED = re.compile(r".{0,60} was scrubbed\.\.\.|(?:Name|Type|Size|Desc|URL|Url) ?: |<?https?://\S+$")
_LONGEST_JUDGED = 400
_LONGEST_DISCLAIMER = 4000


def label_boilerplate(lines: list[Line]) -> None:
    _label_notices(lines)
    _label_disclaimers(list(paragraphs(lines)))


def is_notice(text: str) -> bool:
    return len(text) < _LONGEST_JUDGED and bool(_NOTICE.fullmatch(text.strip()))


def label_armour(lines: list[Line]) -> None:
    """Also takes the escapes off the lines of signed text."""
    state = ""
    for line in lines:
        if line.text.startswith("-") and (match := _ARMOUR.match(line.text)):
            line.zone, state = Zone.ARMOUR, match[2] if match[1] == "BEGIN" else ""
        elif state == "SIGNED MESSAGE":
            if line.text.startswith("Hash: "):
                line.zone = Zone.ARMOUR
            line.text = line.text.removeprefix("- ")
        elif state and _ARMOUR_LINE.match(line.text):
            line.zone = Zone.ARMOUR
        else:
            state = ""


def _label_notices(lines: list[Line]) -> None:
    in_stub = False
    for number, line in enumerate(lines):
        if not line.text or len(line.text) > _LONGEST_JUDGED:
            continue
        in_stub = bool(_NEXT_PART.match(line.text) or (in_stub and _SCRUBBED.match(line.text)))
        if in_stub or is_notice(line.text):
            line.zone = Zone.NOTICE
        elif _DEVICE.fullmatch(line.text) and not _RUNS_ON.search(line.text):
            below = lines[number + 1].text if number + 1 < len(lines) else ""
            if not (len(line.text) > 55 and below[:1].islower() and reads_as_prose(below)):
                line.zone = Zone.SIGNATURE


def _label_disclaimers(found: list[list[Line]]) -> None:
    follows_one = False
    for paragraph in found:
        text = " ".join(line.text.strip() for line in paragraph)
        lower = text.lower()
        is_candidate = len(text) < _LONGEST_DISCLAIMER and (follows_one or _DISCLAIMER_SUBJECT.search(lower))
        if is_candidate and _count_cues(lower) >= (1 if follows_one else 3):
            start = 0 if follows_one else _disclaimer_start(paragraph)
            follows_one = not FIRST_PERSON.search(" ".join(line.text for line in paragraph[start:]))
            if follows_one:
                label(paragraph[start:], Zone.DISCLAIMER)
        elif not is_rule(text):
            follows_one = False


def _count_cues(text: str) -> int:
    return sum(bool(cue.search(text)) for cue in _DISCLAIMER_CUES)


def _disclaimer_start(paragraph: list[Line]) -> int:
    """It may follow the writer's last line with no blank line between."""
    texts = [line.text.lower() for line in paragraph]
    start = next(
        (i for i, text in enumerate(texts) if _DISCLAIMER_SUBJECT.search(text) or _count_cues(text)), 0
    )
    while start and len(texts[start - 1]) > 55 and not texts[start - 1].endswith((".", "?", "!")):
        start -= 1
    return start
