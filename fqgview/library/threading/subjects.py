"""What a subject says about the matter of its message."""

import re
from functools import lru_cache
from typing import NamedTuple

from fqgview.mail.subjects import has_reply_prefix, list_tags, subject_key, title
from fqgview.text.words import words

_GATEWAY_WORDS = (
    r"(?i:ext|extern\w*(?: (?:e-?mail|mail|sender|message))?|esterno|eksternt?|zewnętrzn\w+|ulkoinen|внешн\w+"
    r"|(?:possible |suspected )?spam|caution|外部\w*|외부\w*)"
)
# "EXTERNAL:", "Externe - ", "***SPAM***" and "(extern)". Those in square brackets go with the lists' tags.
_GATEWAY_TAG = re.compile(
    rf"(?:(?:{_GATEWAY_WORDS}|[A-Z]{{3,}}) ?[:：]|{_GATEWAY_WORDS} [-–—|] "
    rf"|[*({{<【]+ ?{_GATEWAY_WORDS} ?[*)}}>】]+:?)\s*(?=\S)"
)
_LEADING_TAGS = re.compile(r"^(?:\[[^\[\]]{1,40}\]\s*)*")
# Mail programs put their word for a missing subject in brackets, whatever the language.
_PLACEHOLDER = re.compile(
    r"[(<（【]\s*\w[\w ]{0,24}[)>）】]|no subject|none|kein betreff|ohne betreff|sans objet|sin asunto"
    r"|sem assunto|nessun oggetto|geen onderwerp|(?:inget|utan) ämne|(?:intet|uten) emne|brak tematu"
    r"|без темы|无主题|無題|件名なし",
    re.IGNORECASE,
)
_PATCH = re.compile(r"\b(?:patch\w*|rfc|pull)\b|\d+/\d+", re.IGNORECASE)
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
