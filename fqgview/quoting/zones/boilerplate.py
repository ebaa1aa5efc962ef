"""Finds the banners, disclaimers and footers that each site words in its own way, by cues and shape."""

import re

from fqgview.mail.phrases import any_pattern, any_phrase, phrases
from fqgview.quoting.lines import SAID, Line, Zone, label, paragraphs
from fqgview.quoting.zones.shapes import FIRST_PERSON, POSTSCRIPT, is_divider, is_rule
from fqgview.text.patterns import URL
from fqgview.text.words import words

_OUTSIDE = re.compile(any_pattern("banner_outside"))
_BANNER_SUBJECT = re.compile(any_phrase("banner_subjects"))
_BANNER_CUES = [re.compile(cue) for cue in phrases("banner_cues")]
_TAG = re.compile(r"\W*\[[^\]]{3,30}\]|\W*[A-Z]{5,12}[A-Z -]{0,20}[:!]|\*{3}|«|⚠")
_CONVERSATIONAL = re.compile(rf"\b{any_phrase('other_people')}\b|\?")
_OPENING_PARAGRAPHS = 3
_LONGEST_BANNER = 600  # Characters.
_LONGEST_BARE_BANNER = 8  # Words.
_LEGAL_SUBJECT = re.compile("(?<![a-z])" + any_pattern("disclaimer_subjects"))
_LEGAL_CUES = [re.compile(cue) for cue in phrases("disclaimer_cues")]
_HEADING = re.compile(any_phrase("disclaimer_headings"), re.IGNORECASE)
_SPEAKER = re.compile(r"\bI\b(?!\.)")
_SHORTEST_DISCLAIMER, _LONGEST_DISCLAIMER = 40, 5000  # Characters.
_CUES_ANYWHERE, _CUES_DESPITE_SPEAKER = 3, 6
_LIST_CUE = re.compile(any_pattern("footer_cues"), re.IGNORECASE)
_LINK = re.compile(rf"{URL.pattern}|\w@\w")
_REFERENCE = re.compile(r"\s*[\[(]?\d{1,2}[\]).] ")
_LONGEST_FOOTER = 30  # Lines.
_LONGEST_ADVERTISEMENT = 8
_LONGEST_JUDGED = 400


def label_banners(lines: list[Line]) -> None:
    """A banner opens or ends a message, says that it is from outside, and warns, in each site's words."""
    found = list(paragraphs(lines))
    for paragraph in found[:_OPENING_PARAGRAPHS] + found[_OPENING_PARAGRAPHS:][-1:]:
        texts = [line.text.strip() for line in paragraph]
        if _OUTSIDE.search(" ".join(texts[:2])[:_LONGEST_BANNER].lower()):
            label(paragraph[: _banner_length(texts)], Zone.NOTICE)


def _banner_length(texts: list[str]) -> int:
    """How many of a paragraph's lines are a banner. The message may follow with no blank line between."""
    length = 1
    while length < len(texts) and (
        any(is_rule(text.replace("!", "")) for text in texts[length - 1 : length + 1])
        or _count_cues(_BANNER_CUES, texts[length][:_LONGEST_BANNER])
        or texts[length][0].islower()
    ):
        length += 1
    text = " ".join(texts[:length])
    lower = text.lower()
    if len(text) > _LONGEST_BANNER or FIRST_PERSON.search(text):
        return 0
    tag, cues = _TAG.match(text), _count_cues(_BANNER_CUES, text)
    if _CONVERSATIONAL.search(lower) and not (tag and cues > 1):
        return 0
    is_about_mail = _BANNER_SUBJECT.search(lower) or (tag and cues and _OUTSIDE.search(tag[0].lower()))
    evidence = cues + bool(tag) + (len(words(text)) <= _LONGEST_BARE_BANNER)
    return length if _OUTSIDE.search(lower) and is_about_mail and evidence >= 2 else 0


def _count_cues(cues: list[re.Pattern[str]], text: str) -> int:
    lower = text.lower()
    return sum(bool(cue.search(lower)) for cue in cues)


def label_disclaimers(lines: list[Line]) -> None:
    """A paragraph needs a subject and several cues; one cue will do directly below a disclaimer."""
    follows_one = False
    found = list(paragraphs(lines))
    for above, paragraph in zip([[], *found], found, strict=False):
        text = " ".join(line.text.strip() for line in paragraph)
        if is_rule(text) or (follows_one and _is_heading(paragraph)):
            continue
        needed = 1 if follows_one else _CUES_ANYWHERE
        has_its_size = _SHORTEST_DISCLAIMER < len(text) < _LONGEST_DISCLAIMER
        is_candidate = has_its_size and (follows_one or _LEGAL_SUBJECT.search(text.lower()))
        cues = _count_cues(_LEGAL_CUES, text) if is_candidate else 0
        start = 0 if follows_one or not cues else _disclaimer_start(paragraph)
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
        is_personal = _SPEAKER.search(text) or POSTSCRIPT.match(text)
        if not is_set_off or is_personal or len(text) > _LONGEST_DISCLAIMER:
            return
        evidence = _count_cues(_LEGAL_CUES, text) + bool(_LEGAL_SUBJECT.search(text.lower()))
        if evidence + (above.zone is Zone.SIGNATURE) < _CUES_ANYWHERE:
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


def _disclaimer_start(paragraph: list[Line]) -> int:
    """It may follow the writer's last line with no blank line between."""
    texts = [line.text.lower() for line in paragraph]
    start = next(
        (i for i, text in enumerate(texts) if _LEGAL_SUBJECT.search(text) or _count_cues(_LEGAL_CUES, text)),
        0,
    )
    while start and len(texts[start - 1]) > 55 and not texts[start - 1].endswith((".", "?", "!")):
        start -= 1
    return start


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
    """A list's footer has a link anywhere. An advertisement is short, and ends with one, not a colon."""
    if not is_about_list:
        lines = lines[-2:] if len(lines) <= _LONGEST_ADVERTISEMENT and lines[-1].text[-1] != ":" else []
    return any(_LINK.search(line.text[:_LONGEST_JUDGED]) for line in lines)


def _is_underlined(heading: Line, rule: Line) -> bool:
    return abs(len(heading.text) - len(rule.text)) <= 1 and not is_rule(heading.text) and len(rule.text) < 60


def _is_said(lines: list[Line]) -> bool:
    return any(FIRST_PERSON.search(line.text) or _REFERENCE.match(line.text) for line in lines)
