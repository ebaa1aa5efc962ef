"""Finds the links in mail text, and tells when a link's words name another site than its target."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from fqgview.mail.phrases import phrases
from fqgview.text.patterns import URL, url_ranges, without_punctuation

_LINK = re.compile(rf"""\b(?:(?=[hH]){URL.pattern}|(?i:mailto:)[^\s<>"`|\\^]+)""")
_LONGEST_SHOWN = 50  # Characters after the scheme.
# Some mail clients attach the local file that an `attach` field names.
_MAILTO_FIELDS = {"subject", "body", "cc"}
_SITE = re.compile(
    r"(?<![\w./@-])(?P<sure>https?://(?:[^\s/@]{1,99}@)?|(?=www\.)|[\w.+-]{1,64}@)?"
    r"(?P<host>(?:[\w-]{1,63}\.){1,8}(?P<ending>[^\W\d_]{2,24}))(?![\w-])(?P<path>/)?"
)
_COMMON_ENDINGS, _FILE_ENDINGS = phrases("site_endings"), phrases("file_endings")


class Link(NamedTuple):
    """A URL and where it stands in a text."""

    start: int
    end: int
    target: str


def find_links(text: str) -> list[Link]:
    links = []
    for match in _LINK.finditer(text):
        written = without_punctuation(match[0])
        if written.isprintable() and _LINK.fullmatch(written):
            links.append(Link(match.start(), match.start() + len(written), _target(written)))
    return links


def all_links(text: str, worded: Sequence[Link]) -> list[Link]:
    """The links that have words of their own, and the URLs in the rest of the text."""
    bare = (a for a in find_links(text) if not any(a.start < b.end and b.start < a.end for b in worded))
    return sorted([*worded, *bare])


def with_short_links(text: str) -> str:
    """A long URL becomes its site, as in "example.org/…". The message itself has all of it."""
    for start, end in reversed(list(url_ranges(text))):
        rest = text[start:end].partition("://")[2]
        site, _, path = rest.partition("/")
        if path and len(rest) >= _LONGEST_SHOWN:
            text = f"{text[:start]}{site}/…{text[end:]}"
    return text


def safe_target(address: str) -> str:
    """Empty unless it is for the web or for mail, and printable."""
    is_safe = address.lower().startswith(("http://", "https://", "mailto:")) and address.isprintable()
    return _target(address) if is_safe else ""


def disguised_site(words: str, target: str) -> str:
    """Where the link leads, in ASCII, if its words name some other site. Otherwise empty."""
    words = unicodedata.normalize("NFKC", words[:500]).lower().replace("。", ".")
    named = [_bare(site["host"]) for site in _SITE.finditer(words) if _is_site(site)]
    if not named:
        return ""
    host = site_of(target)
    is_same = (f".{host}".endswith(f".{site}") or site.endswith(f".{host}") for site in named)
    return "" if all(is_same) else host or "another place"


def _is_site(site: re.Match[str]) -> bool:
    ending = site["ending"]
    is_country = len(ending) == 2 and ending not in _FILE_ENDINGS
    return site["sure"] is not None or is_country or ending in _COMMON_ENDINGS


def site_of(target: str) -> str:
    """In ASCII, and without "www."."""
    try:
        parts = urlsplit(target)
    except ValueError:
        return ""
    return _bare(parts.hostname or unquote(parts.path).rpartition("@")[2].lower())


def _bare(host: str) -> str:
    """Look-alike letters can disguise a host, so it is compared and shown as it is looked up."""
    try:
        return host.encode("idna").decode().removeprefix("www.").rstrip(".")
    except UnicodeError:
        return host.encode("unicode_escape").decode()[:100]


def _target(written: str) -> str:
    if not written.lower().startswith("mailto:"):
        return written
    address, _, query = written.partition("?")
    fields = [(name, value) for name, value in parse_qsl(query) if name.lower() in _MAILTO_FIELDS]
    return f"{address}?{urlencode(fields, quote_via=quote)}" if fields else address
