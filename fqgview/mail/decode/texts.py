"""Turns one text part, of whatever type, into a body."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from fqgview import limits
from fqgview.errors import UnreadableError
from fqgview.mail.decode.body import RichText, normalise
from fqgview.mail.decode.parts import Part
from fqgview.mail.links import unwrap_links
from fqgview.mail.outlook.rtf import rtf_to_html

# Gives the number of a picture from its address, which is "cid:…" or "data:…" for one inside the mail.
PictureFinder = Callable[[str], int | None]

_META_CHARSET = re.compile(rb"""<meta\s[^<>]{0,200}?charset\s*=\s*["']?([\w-]{1,40})""", re.IGNORECASE)
_META_BYTES = 4096
_DATA_ADDRESS = re.compile(r"""(?<=src=["'])data:image/[^"'<>]++""")
_ENRICHED_COMMAND = re.compile(r"<(<)|<param>[^<]*</param>|</?[\w-]{1,60}>", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class PartText:
    """What a text part shows."""

    body: RichText
    unseen: str = ""  # What its styles hide.
    limit: str = ""  # The limit that it is over, if only some of it is shown.


def read_text(part: Part, find_picture: PictureFinder) -> PartText:
    """Raises UnreadableError if none of the part can be shown."""
    match part.media_type:
        case "text/html":
            meta = (
                None if "charset" in part.parameters else _META_CHARSET.search(part.content(), 0, _META_BYTES)
            )
            # As in browsers: a page whose tags can be read as ASCII is not in UTF-16, whatever it says.
            charset = meta[1].decode() if meta and b"utf-16" not in meta[1].lower() else ""
            return _read_html(part.text(charset), find_picture)
        case "text/rtf" | "application/rtf":
            limits.require(len(part.content()), limits.MARKUP_CHARACTERS, "characters of markup")
            return _read_html(rtf_to_html(part.content()), find_picture)
        case "text/enriched" | "text/richtext":  # RFC 1896: a lone line end is a space.
            text = _ENRICHED_COMMAND.sub(r"\1", part.text())
            return read_plain(re.sub(r"\n(\n*)", lambda ends: ends[1] or " ", text))
    is_flowed = part.parameters.get("format", "").lower() == "flowed"
    return read_plain(part.text(), is_flowed, part.parameters.get("delsp", "").lower() == "yes")


def read_plain(text: str, is_flowed: bool = False, deletes_space: bool = False) -> PartText:
    """Of a text that is too long, such as a pasted log, the beginning and the end are kept."""
    if limit := _size_limit(text):
        kept = limits.TEXT_CHARACTERS // 100
        text = f"{text[:kept]}\n\n[…]\n\n{text[-kept // 4 :]}"
    if is_flowed:
        text = unflow(text, deletes_space)
    if text.count(">") > limits.QUOTE_DEPTH:
        text, count = _too_deep().subn("\n>", "\n" + text)
        text = text[1:]
        limit = limit or (limits.describe(limits.QUOTE_DEPTH, "levels of quotation") if count else "")
    return PartText(RichText(unwrap_links(normalise(text))), limit=limit)


def require_shallow(body: RichText) -> RichText:
    """Refuse a part whose quotes are so deep that they would stop its whole conversation."""
    if body.text.count(">") > limits.QUOTE_DEPTH and _too_deep().search("\n" + body.text):
        raise UnreadableError(limits.describe(limits.QUOTE_DEPTH, "levels of quotation"))
    return body


def _too_deep() -> re.Pattern[str]:
    return re.compile(rf"\n(?:[ \t]*+>){{{limits.QUOTE_DEPTH + 1},}}+")


def _size_limit(text: str) -> str:
    if len(text) > limits.TEXT_CHARACTERS:
        return limits.describe(limits.TEXT_CHARACTERS, "characters of text in a message")
    return ""


def _read_html(html: str, find_picture: PictureFinder) -> PartText:
    # Slow to import, and many lists have no HTML.
    from fqgview.mail.decode.html.render import render_html, too_deep_at

    # Pasted pictures are no text, and must not count against its limit.
    pasted: dict[str, str] = {}

    def set_aside(address: re.Match[str]) -> str:
        pasted[name := f"data:{len(pasted)}"] = address[0]
        return name

    if "data:image/" in html:
        html = _DATA_ADDRESS.sub(set_aside, html)
    limit = ""
    if len(html) > limits.MARKUP_CHARACTERS:
        html = html[: limits.MARKUP_CHARACTERS // 20]
        limit = limits.describe(limits.MARKUP_CHARACTERS, "characters of markup")
    if (end := too_deep_at(html)) is not None:
        html, limit = html[:end], limits.describe(limits.HTML_DEPTH, "nested HTML elements")
    body, unseen = render_html(html, lambda address: find_picture(pasted.get(address, address)))
    if too_long := _size_limit(body.text):
        body, limit = body.beginning(limits.TEXT_CHARACTERS // 100), too_long
    return PartText(require_shallow(body), unseen if any(map(str.isalnum, unseen)) else "", limit)


def unflow(text: str, delete_space: bool) -> str:
    """Rejoin format=flowed (RFC 3676): a line that ends in a space goes on in the next of its depth."""
    pieces: list[str] = []
    open_depth = None
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        is_delimiter = content == "-- "
        if depth != open_depth or is_delimiter or not content:
            # A ">" that was stuffed stays apart from the real quote marks.
            pieces.append("\n" + ">" * depth + " " * (depth > 0 or content.startswith(">")))
        flows = content.endswith(" ") and not is_delimiter and not content.isspace()
        pieces.append(content[:-1] if flows and delete_space else content)
        open_depth = depth if flows else None
    return "".join(pieces)[1:]
