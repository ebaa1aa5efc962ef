"""Finds legal boilerplate by what it is about, and by how many of its stock phrases it uses."""

import re

from fqgview.mail.phrases import any_pattern, any_phrase, phrases
from fqgview.quoting.lines import SAID, Line, Zone, label, paragraphs
from fqgview.quoting.zones.shapes import POSTSCRIPT, is_rule

_SUBJECT = re.compile("(?<![a-z])" + any_pattern("disclaimer_subjects"))
_CUES = [re.compile(cue) for cue in phrases("disclaimer_cues")]
_HEADING = re.compile(any_phrase("disclaimer_headings"), re.IGNORECASE)
_SPEAKER = re.compile(r"\bI\b(?!\.)")
_SHORTEST, _LONGEST = 40, 5000  # Characters.
_CUES_ANYWHERE, _CUES_DESPITE_SPEAKER = 3, 6


def label_disclaimers(lines: list[Line]) -> None:
    """A paragraph needs a subject and several cues; one cue will do directly below a disclaimer."""
    follows_one = False
    found = list(paragraphs(lines))
    for above, paragraph in zip([[], *found], found, strict=False):
        text = " ".join(line.text.strip() for line in paragraph)
        if is_rule(text) or (follows_one and _is_heading(paragraph)):
            continue
        needed = 1 if follows_one else _CUES_ANYWHERE
        is_candidate = _SHORTEST < len(text) < _LONGEST and (follows_one or _SUBJECT.search(text.lower()))
        cues = _count_cues(text.lower()) if is_candidate else 0
        start = 0 if follows_one or not cues else _start(paragraph)
        speaks = cues and any(_SPEAKER.search(line.text) for line in paragraph[start:])
        follows_one = cues >= (_CUES_DESPITE_SPEAKER if speaks else needed)
        if follows_one:
            label([*(above if not start and _is_heading(above) else []), *paragraph[start:]], Zone.DISCLAIMER)


def label_short_disclaimers(lines: list[Line]) -> None:
    """Below a signature or a rule, at the end, less evidence will do."""
    found = list(paragraphs(lines))
    for number in reversed(range(1, len(found))):
        paragraph = found[number]
        if not (said := [line for line in paragraph if line.zone in SAID and not is_rule(line.text)]):
            continue
        text = " ".join(line.text.strip() for line in said)
        above = found[number - 1][-1] if said[0] is paragraph[0] else paragraph[0]
        is_set_off = above.zone in (Zone.SIGNATURE, Zone.SIGN_OFF, Zone.DISCLAIMER) or is_rule(above.text)
        if not is_set_off or len(text) > _LONGEST or _SPEAKER.search(text) or POSTSCRIPT.match(text):
            return
        if _count_cues(text.lower()) + bool(_SUBJECT.search(text.lower())) < 3 - (
            above.zone is Zone.SIGNATURE
        ):
            return
        label(said, Zone.DISCLAIMER)


def _is_heading(paragraph: list[Line]) -> bool:
    worded = [line.text for line in paragraph if not is_rule(line.text)]
    return (
        len(worded) == 1
        and len(worded[0].split()) <= 7
        and not worded[0].endswith((".", "?"))
        and bool(_HEADING.search(worded[0]))
    )


def _count_cues(text: str) -> int:
    return sum(bool(cue.search(text)) for cue in _CUES)


def _start(paragraph: list[Line]) -> int:
    """It may follow the writer's last line with no blank line between."""
    texts = [line.text.lower() for line in paragraph]
    start = next((i for i, text in enumerate(texts) if _SUBJECT.search(text) or _count_cues(text)), 0)
    while start and len(texts[start - 1]) > 55 and not texts[start - 1].endswith((".", "?", "!")):
        start -= 1
    return start
