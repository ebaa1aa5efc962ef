"""The word lists in resources/phrases, with all languages merged."""

import re
import tomllib
from functools import cache

from fqgview.paths import resource


@cache
def languages() -> tuple[dict[str, list[str]], ...]:
    return tuple(
        tomllib.loads(path.read_text("utf-8")) for path in sorted(resource("phrases").glob("*.toml"))
    )


def phrases(*keys: str) -> list[str]:
    """The entries under these keys, longest first so that a pattern made of them takes the most."""
    found = {entry for language in languages() for key in keys for entry in language.get(key, ())}
    return sorted(found, key=lambda entry: (-len(entry), entry))


def any_phrase(*keys: str) -> str:
    """A pattern for lists of literal phrases."""
    return f"(?:{'|'.join(map(re.escape, phrases(*keys)))})"
