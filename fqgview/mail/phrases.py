"""The word lists in resources/phrases, with all languages merged, and those in resources/mail.toml."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from typing import Any

from fqgview.paths import resource

_GROUP_OR_OTHER_BRACKET = re.compile(r"(\\.|\[(?:\\.|[^\]])*\])|\((?!\?)")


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


def any_pattern(*keys: str) -> str:
    """A pattern for lists of regular expressions."""
    return one_pattern(phrases(*keys))


def one_pattern(patterns: Iterable[str]) -> str:
    """A pattern that matches any of these. Its groups do not capture, which makes it much faster."""
    joined = f"({'|'.join(patterns)})"
    return _GROUP_OR_OTHER_BRACKET.sub(lambda found: found[1] or "(?:", joined)


def mail_table(name: str) -> dict[str, Any]:
    """One table of resources/mail.toml."""
    table: dict[str, Any] = _mail_tables()[name]
    return table


@cache
def mail_words(table: str, key: str) -> frozenset[str]:
    """One list of resources/mail.toml."""
    return frozenset(" ".join(mail_table(table)[key].split()).split(", "))


@cache
def _mail_tables() -> dict[str, Any]:
    return tomllib.loads(resource("mail.toml").read_text("utf-8"))
