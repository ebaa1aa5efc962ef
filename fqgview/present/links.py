"""Finds the links in mail text. A link's text is always its target, so none can pose as another."""

import re
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, urlencode

_LINK = re.compile(r"\b(?:https?://|mailto:)[^\s<>\"`|\\^]+", re.IGNORECASE)
_CLOSERS = {")": "(", "]": "[", "}": "{"}
_PUNCTUATION = ".,;:!?'*’”»。、）"
# Some mail clients attach the local file that an `attach` field names.
_MAILTO_FIELDS = {"subject", "body", "cc"}


class Link(NamedTuple):
    """A URL and where it stands in a text."""

    start: int
    end: int
    target: str


def find_links(text: str) -> list[Link]:
    links = []
    for match in _LINK.finditer(text):
        written = _trim(match[0])
        if written.isprintable() and _LINK.fullmatch(written):
            links.append(Link(match.start(), match.start() + len(written), _target(written)))
    return links


def _trim(written: str) -> str:
    """Leave out the punctuation of the sentence around the link."""
    unmatched = {closer: written.count(closer) - written.count(opener) for closer, opener in _CLOSERS.items()}
    end = len(written)
    while (last := written[end - 1]) in _PUNCTUATION or unmatched.get(last, 0) > 0:
        if last in unmatched:
            unmatched[last] -= 1
        end -= 1
    return written[:end]


def _target(written: str) -> str:
    if not written.lower().startswith("mailto:"):
        return written
    address, _, query = written.partition("?")
    fields = [(name, value) for name, value in parse_qsl(query) if name.lower() in _MAILTO_FIELDS]
    return f"{address}?{urlencode(fields, quote_via=quote)}" if fields else address
