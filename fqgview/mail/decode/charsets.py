"""Turns bytes into text, in the charset that the mail declares, and reads the fonts Symbol and Wingdings."""

import codecs
import re
from functools import cache, lru_cache

import webencodings

from fqgview.mail.phrases import mail_table

_WINDOWS = re.compile(r"win(?:dows)?-?(?=\d+$)")
# Python's codecs for things other than text, and ASCII, which senders declare for anything.
_NO_CHARSETS = frozenset(["ascii", "idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape"])
_PRIVATE = 0xF000  # Word also writes the signs of symbol fonts as private characters from here on.
_WORD = re.compile(r"[A-Za-z][a-z]{3}")


def to_text(content: bytes, charset: str = "") -> str:
    """With no charset, or an unknown one, text is UTF-8 if it can be and otherwise Windows-1252."""
    if charset.lower() == "utf-16" and content[::2].count(0) > content[1::2].count(0):
        charset = "utf-16be"  # With no byte order mark, MIME means this and browsers the other.
    encoding = _encoding(charset)
    if encoding is None:
        try:
            return content.decode("utf-8-sig")
        except UnicodeDecodeError:
            encoding = _encoding("windows-1252")
    if charset.lower().startswith("utf-32") and encoding:  # Its byte order mark begins like UTF-16's.
        return content.decode(encoding.name, "replace")
    text: str = webencodings.decode(content, encoding)[0]
    # UTF-7 can spell half of a surrogate pair, which nothing could store.
    return text.encode(errors="replace").decode() if "7" in charset else text


@lru_cache(maxsize=256)
def _encoding(charset: str) -> webencodings.Encoding | None:
    """Browsers' reading of the name, which takes Latin-1 for Windows-1252 as senders do; else Python's."""
    name = charset.strip(" \"'").lower().replace("cp-", "cp").replace("x-mac-ce", "mac-latin2")
    try:
        codec = codecs.lookup(_WINDOWS.sub("cp", name.removeprefix("x-")).replace("latin-", "latin"))
        b"a".decode(codec.name, "replace")  # Fails for the likes of "zlib".
    except (LookupError, ValueError):
        codec = None
    if codec and codec.name in _NO_CHARSETS:
        return None
    encoding = webencodings.lookup(name) or (codec and webencodings.lookup(codec.name))
    if encoding and encoding.name in (
        "gbk",
        "iso-2022-jp",
    ):  # Python's codecs of these names know too little.
        codec = codecs.lookup("gb18030" if encoding.name == "gbk" else "iso2022-jp-ext")
    elif encoding and encoding.name not in ("replacement", "hz-gb-2312", "iso-2022-kr"):
        return encoding
    return codec and webencodings.Encoding(codec.name, codec)


def symbol_font(families: str) -> str:
    """The first font of a list such as "Wingdings, serif", if it draws other signs for Latin letters."""
    first = families.partition(",")[0].strip(" '\"").lower()
    return first if first in mail_table("fonts") else ""


def as_drawn(text: str, font: str) -> str:
    """The signs that the font draws. A word got into the font by mistake, and stays as it is."""
    return text if _WORD.search(text) else text.translate(_signs(font))


@cache
def _signs(font: str) -> dict[int, str]:
    signs = {pair[0]: pair[1] for pair in mail_table("fonts")[font].split()}
    if font != "symbol":  # All of theirs are pictures.
        signs = dict.fromkeys(map(chr, [*range(0x21, 0x7F), *range(0xA1, 0x100)]), "◊") | signs
    private = {_PRIVATE + code: signs.get(chr(code), chr(code)) for code in range(0x20, 0x100)}
    return {ord(written): drawn for written, drawn in signs.items()} | private
