"""Tells cheaply that a body quotes nothing, which spares most first messages the zoning."""

import re

from fqgview.mail.phrases import phrases
from fqgview.quoting.prompts import may_be_typed

_PREFIXED_LINE = re.compile(r"\n(?:[ \t?]*+[\w.]{0,15}>|[|:}│＞])[> ]*+(.+)")
_TIME_OF_DAY = re.compile(r":(?<=\d:)\d\d|\.(?<=\d\d\d\d \d\d\.)\d\d")
_TITLED_RULE = re.compile(r"\n[ \t]*+[-_=*]{2,80}+ ?(\w.{0,40})")
_TITLES = tuple(phrases("rules", "forward_rules"))
_BEFORE_COLON = (*_TITLES, *phrases("subject"), *(f" {verb}" for verb in phrases("verbs")))


def may_quote(body: str) -> bool:
    """Errs towards True."""
    text = f"\n{body}"
    return (
        "：" in text
        or bool(_TIME_OF_DAY.search(text))
        or any(title.lower().startswith(_TITLES) for title in _TITLED_RULE.findall(text))
        or any(part[-40:].rstrip(" *").lower().endswith(_BEFORE_COLON) for part in text.split(":")[:-1])
        or not all(may_be_typed(line[1]) for line in _PREFIXED_LINE.finditer(text))
    )
