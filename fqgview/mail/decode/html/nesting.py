"""Measures how deeply HTML nests before it is parsed, since parsing takes time in the square of that."""

import re
from collections import Counter

from fqgview import limits
from fqgview.mail.decode.html.elements import tags

_NEVER_NESTED = tags("area base br col dd dt embed hr img input li link meta option p td th tr wbr")
_TAG = re.compile(r"<(/?)([a-zA-Z][^\s/<>]{0,40})")


def too_deep_at(html: str) -> int | None:
    """The offset of the first tag that is nested beyond the limit, if there is one."""
    if html.count("<") <= limits.HTML_DEPTH:
        return None
    opened: list[str] = []
    counts: Counter[str] = Counter()
    for tag in _TAG.finditer(html):
        closes, name = tag[1], tag[2].lower()
        if not closes and name not in _NEVER_NESTED:
            opened.append(name)
            counts[name] += 1
            if len(opened) > limits.HTML_DEPTH:
                return tag.start()
        elif closes and counts[name]:
            while (innermost := opened.pop()) != name:
                counts[innermost] -= 1
            counts[name] -= 1
    return None
