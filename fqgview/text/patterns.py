"""What a URL and the bullet of a list item look like in plain text."""

import re
from collections.abc import Iterator

# It may end in the punctuation of its sentence, which `url_ranges` leaves out.
URL = re.compile(r"""(?i:https?://|ftp://|\bwww\.)[^\s<>"`|\\^]+""")
# With the spaces around it. Word's lists have "o", "§" and the private characters of its symbol fonts.
BULLET = re.compile(
    r"\s*(?:[-*•·o+–▪●◦§\uf0a7\uf0b7\uf0d8\uf0fc]|\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})[.)]|\[\d{1,2}\]:?)\s+(?=\S)"
)

_CLOSERS = {")": "(", "]": "[", "}": "{"}
_PUNCTUATION = ".,;:!?'*’”»。、）"


def has_url(text: str) -> bool:
    """Several times faster than a search with `URL` where there is none."""
    return ("://" in text or "www." in text) and bool(URL.search(text))


def url_ranges(text: str) -> Iterator[tuple[int, int]]:
    """Where each URL starts and ends."""
    for url in URL.finditer(text) if has_url(text) else ():
        yield url.start(), url.start() + len(without_punctuation(url[0]))


def without_punctuation(url: str) -> str:
    """The URL less the punctuation of the sentence around it. Brackets that pair up are its own."""
    unmatched = {closer: url.count(closer) - url.count(opener) for closer, opener in _CLOSERS.items()}
    end = len(url)
    while (last := url[end - 1]) in _PUNCTUATION or unmatched.get(last, 0) > 0:
        if last in unmatched:
            unmatched[last] -= 1
        end -= 1
    return url[:end]
