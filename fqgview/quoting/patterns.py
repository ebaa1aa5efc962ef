"""Joins the regular expressions of the phrase lists into one."""

import re

from fqgview.mail.phrases import phrases

_GROUP_OR_OTHER_BRACKET = re.compile(r"(\\.|\[(?:\\.|[^\]])*\])|\((?!\?)")


def any_pattern(*keys: str) -> str:
    """A pattern for the lists under these keys. Its groups do not capture, which makes it twice as fast."""
    joined = f"({'|'.join(phrases(*keys))})"
    return _GROUP_OR_OTHER_BRACKET.sub(lambda found: found[1] or "(?:", joined)
