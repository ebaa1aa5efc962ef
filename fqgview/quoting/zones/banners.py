"""Finds the warnings that mail gateways put above a message from outside."""

import re

from fqgview.mail.phrases import any_pattern, any_phrase, phrases
from fqgview.quoting.lines import Line, Zone, label, paragraphs
from fqgview.quoting.zones.shapes import FIRST_PERSON, is_rule
from fqgview.text.words import words

_OUTSIDE = re.compile(any_pattern("banner_outside"))
_SUBJECT = re.compile(any_phrase("banner_subjects"))
_CUES = [re.compile(cue) for cue in phrases("banner_cues")]
_TAG = re.compile(r"\W*\[[^\]]{3,30}\]|\W*[A-Z]{5,12}[A-Z -]{0,20}[:!]|\*{3}|«|⚠")
_CONVERSATIONAL = re.compile(rf"\b{any_phrase('other_people')}\b|\?")
_OPENING_PARAGRAPHS = 3
_LONGEST_BANNER = 600  # Characters.
_LONGEST_BARE_BANNER = 8  # Words.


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
        or _cues(texts[length])
        or texts[length][0].islower()
    ):
        length += 1
    text = " ".join(texts[:length])
    lower = text.lower()
    if len(text) > _LONGEST_BANNER or FIRST_PERSON.search(text):
        return 0
    tag, cues = _TAG.match(text), _cues(text)
    if _CONVERSATIONAL.search(lower) and not (tag and cues > 1):
        return 0
    is_about_mail = _SUBJECT.search(lower) or (tag and cues and _OUTSIDE.search(tag[0].lower()))
    evidence = cues + bool(tag) + (len(words(text)) <= _LONGEST_BARE_BANNER)
    return length if _OUTSIDE.search(lower) and is_about_mail and evidence >= 2 else 0


def _cues(text: str) -> int:
    return sum(bool(cue.search(text[:_LONGEST_BANNER].lower())) for cue in _CUES)
