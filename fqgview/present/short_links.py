"""Shortens the long addresses in a sentence that stands in for its message."""

import re

_LONG_ADDRESS = re.compile(r"https?://(?=[^\s<>]{50})([\w.-]+)/[^\s<>]*[^\s<>.,;:!?)]")


def with_short_links(text: str) -> str:
    """A long address becomes its site, as in "example.org/…". The message itself has all of it."""
    return _LONG_ADDRESS.sub(r"\1/…", text)
