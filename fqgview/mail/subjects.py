"""Strips reply prefixes and list tags from subjects."""

import re
from functools import lru_cache

from fqgview.mail.phrases import any_phrase
from fqgview.text.words import words

_PREFIX = re.compile(
    rf"\s*(?:(?P<prefix>{any_phrase('reply_prefixes', 'forward_prefixes')})"
    r"\s?(?:[\[(^]\d{1,3}[\])]?)?\s?[:：]|\[[^\[\]]{1,40}\])",
    re.IGNORECASE,
)


@lru_cache(maxsize=8)  # Callers ask several things about one subject.
def _prefixes(subject: str) -> list[re.Match[str]]:
    found: list[re.Match[str]] = []
    while match := _PREFIX.match(subject, found[-1].end() if found else 0):
        found.append(match)
    return found


def has_reply_prefix(subject: str) -> bool:
    """Whether the subject marks a reply or a forward."""
    return any(match["prefix"] for match in _prefixes(subject))


def list_tags(subject: str) -> list[str]:
    """Such as "[choir]", from among the prefixes."""
    return [match[0].strip() for match in _prefixes(subject) if not match["prefix"]]


def _unprefixed(subject: str) -> str:
    found = _prefixes(subject)
    return subject[found[-1].end() if found else 0 :].strip()


def title(subject: str) -> str:
    """The subject without "Re:" and the like. Tags stay, since "[PATCH]" says something."""
    return " ".join([*dict.fromkeys(list_tags(subject)), _unprefixed(subject)]).strip()


def subject_key(subject: str) -> str:
    """Equal for the subjects of a message, of its replies and of their list copies."""
    return "".join(words(_unprefixed(subject)))
