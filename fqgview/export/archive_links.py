"""Finds where a message is archived on the web."""

import re
from fnmatch import fnmatchcase
from typing import NamedTuple
from urllib.parse import quote

from fqgview.mail.decode.origin import list_id
from fqgview.mail.decode.parts import Part
from fqgview.paths import resource
from fqgview.present.links import find_links

# Google Groups gives it only in its footer. That of a quoted message holds another Message-ID.
_GROUPS_FOOTER = re.compile(r"(https://groups\.google\.com/(?:a/[\w.-]+/)?d/msgid/[^\s<>]+)")

_LORE = "https://lore.kernel.org/"


class ArchiveLink(NamedTuple):
    """A web address of one message, or else of its list's archive."""

    url: str
    is_of_message: bool


def archive_link(source: bytes, body: str, message_id: str | None) -> ArchiveLink | None:
    header = Part(source)
    for name in "archived-at", "x-archived-at":
        if url := _web_address(header.header(name).replace(" ", "")):  # Folding may have broken it up.
            return ArchiveLink(url, True)
    own = re.sub(r"\W", "", (message_id or "").partition("@")[0])
    for footer in _GROUPS_FOOTER.findall(body):
        if own and own in re.sub(r"%..|\W", "", footer) and (url := _web_address(footer)):
            return ArchiveLink(url, True)
    url = _web_address(header.header("list-archive"))
    if message_id and (url.startswith(_LORE) or _is_on_lore(list_id(header))):
        return ArchiveLink(f"{_LORE}all/{quote(message_id, safe='@=+')}/", True)
    return ArchiveLink(url, False) if url else None


def _is_on_lore(name: str) -> bool:
    """`name` is the list's List-Id or its address."""
    patterns = resource("lore-lists.txt").read_text("utf-8").splitlines()
    return any(fnmatchcase(name.replace("@", "."), each) for each in patterns if not each.startswith("#"))


def _web_address(text: str) -> str:
    return next((link.target for link in find_links(text) if link.target.lower().startswith("http")), "")
