"""What a subject says about the matter of its message."""

import re
from functools import lru_cache
from typing import NamedTuple

from fqgview.mail.phrases import any_pattern, any_phrase
from fqgview.mail.subjects import has_reply_prefix, list_tags, subject_key, title
from fqgview.text.words import words

_GATEWAY_WORDS = f"(?i:{any_pattern('gateway_tags')})"
# "EXTERNAL:", "Externe - ", "***SPAM***" and "(extern)". Those in square brackets go with the lists' tags.
_GATEWAY_TAG = re.compile(
    rf"(?:(?:{_GATEWAY_WORDS}|[A-Z]{{3,}}) ?[:：]|{_GATEWAY_WORDS} [-–—|] "
    rf"|[*({{<【]+ ?{_GATEWAY_WORDS} ?[*)}}>】]+:?)\s*(?=\S)"
)
_LEADING_TAGS = re.compile(r"^(?:\[[^\[\]]{1,40}\]\s*)*")
# Mail programs put their word for a missing subject in brackets, whatever the language.
_PLACEHOLDER = re.compile(rf"[(<（【]\s*\w[\w ]{{0,24}}[)>）】]|{any_phrase('no_subject')}", re.IGNORECASE)
_PATCH = re.compile(r"\b(?:patch\w*|rfc|pull)\b|\d+/\d+", re.IGNORECASE)
_PATCH_TAG = re.compile(r"\[(?=[^\]]*(?:patch|rfc))([^\]]*?)(?:(\d{1,4})(/\d[^\]]*))?\]")
_VERSION = re.compile(r"\[[^\]]*?v(?:er #)?(\d+)\b[^\]]*\]")
_SHORTEST_TELLING_WORD = 4


class SubjectFacts(NamedTuple):
    """A subject line, taken apart."""

    title: str
    key: str  # As `subject_key` gives it.
    words: str  # Without prefixes and tags. Empty where it names no matter.
    is_reply: bool
    is_patch: bool
    list_tag: str


@lru_cache(maxsize=512)
def subject_facts(subject: str) -> SubjectFacts:
    rest, is_reply = subject, False
    tags: list[str] = []
    while True:
        is_reply, tags = is_reply or has_reply_prefix(rest), tags + list_tags(rest)
        rest = _LEADING_TAGS.sub("", title(rest))
        if not (tag := _GATEWAY_TAG.match(rest)):
            break
        rest = rest[tag.end() :]
    said = "" if _PLACEHOLDER.fullmatch(rest) else " ".join(words(rest))
    # A list's tag is one word, and not in capitals.
    names = [
        t for t in tags if " " not in t and not t.isupper() and not re.fullmatch(_GATEWAY_WORDS, t[1:-1])
    ]
    is_patch = any(map(_PATCH.search, tags))
    return SubjectFacts(title(subject), subject_key(subject), said, is_reply, is_patch, "".join(names[:1]))


class PatchTag(NamedTuple):
    """What "[PATCH v2 3/7]" says."""

    series: str = ""  # The tag less its part; empty for a lone patch.
    part: int = 0
    version: str = "1"


@lru_cache(maxsize=512)
def patch_tag(title: str) -> PatchTag:
    if not (tag := _PATCH_TAG.search(title[:200].lower())):
        return PatchTag()
    version = _VERSION.search(title[:200].lower())
    return PatchTag(tag[1] + tag[3] if tag[2] else "", int(tag[2] or 0), version[1] if version else "1")


def are_related(one: str, other: str) -> bool:
    """Whether two subjects' words are of one matter, as "hall keys" and "caretaker was hall keys" are."""
    if not (one and other):
        return False
    if one == other or f" {one} " in f" {other} " or f" {other} " in f" {one} ":
        return True
    first, second = (
        {word for word in subject.split() if len(word) >= _SHORTEST_TELLING_WORD or not word.isascii()}
        for subject in (one, other)
    )
    shared = len(first & second)
    return shared >= 3 or 2 * shared > min(len(first), len(second))
