"""Turns an Outlook RTF body into HTML.

Outlook stores HTML mail inside RTF ([MS-OXRTFEX]). Plain RTF-to-text converters drop that markup, and with
it what is quoted and what is invisible.
"""

import re
from dataclasses import dataclass, replace
from html import escape
from itertools import groupby

from fqgview.mail.outlook.items import codec

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)", re.S
)
_NOT_TEXT = frozenset(
    [b"*", b"colortbl", b"fonttbl", b"stylesheet", b"info", b"pict", b"objdata", b"header", b"footer"]
)
_CHARACTERS = {
    b"par": "\n", b"line": "\n", b"row": "\n", b"\n": "\n", b"\r": "\n", b"tab": "\t", b"cell": "\t",
    b"lquote": "‘", b"rquote": "’", b"ldblquote": "“", b"rdblquote": "”", b"bullet": "•", b"endash": "–",
    b"emdash": "—", b"enspace": " ", b"emspace": " ", b"~": "\xa0", b"_": "-",
}  # fmt: skip
_CODE_PAGE_OF_CHARSET = {
    0: 1252, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255, 178: 1256,
    186: 1257, 204: 1251, 222: 874, 238: 1250,
}  # fmt: skip
_UTF16 = 1200


def wraps_html(rtf: bytes) -> bool:
    """Whether the RTF was made from HTML, and still holds its tags."""
    return b"\\fromhtml" in rtf[:200]


def rtf_to_html(rtf: bytes) -> str:
    """The HTML that it holds, or else its text as HTML. Hidden text stays hidden."""
    reader = _RtfReader(wraps_html(rtf))
    reader.read(rtf)
    parts = []
    for (code_page, hidden), pieces in groupby(reader.pieces, key=lambda piece: piece[:2]):
        text = b"".join(piece[2] for piece in pieces).decode(codec(code_page), "replace")
        if not wraps_html(rtf):
            text = escape(text).expandtabs().replace("  ", "&nbsp; ").replace("\n", "<br>\n")
        parts.append(f'<span style="display:none">{text}</span>' if hidden else text)
    return "".join(parts)


@dataclass(slots=True)
class _Group:
    """The state inside one pair of braces."""

    is_text: bool = True
    is_markup: bool = False  # The original HTML tags.
    only_for_rtf: bool = False  # Stands in for those tags.
    hidden: bool = False
    font: int = 0
    fallback_length: int = 1  # How many bytes follow a Unicode character, for readers that lack it.


class _RtfReader:
    def __init__(self, wraps_html: bool) -> None:
        self._wraps_html = wraps_html
        self.pieces: list[tuple[int, bool, bytes]] = []  # Code page, whether hidden, and text.
        self._groups = [_Group()]
        self._code_page = 1252
        self._font_code_pages: dict[int, int] = {}
        self._fallback_left = 0

    def read(self, rtf: bytes) -> None:
        at = 0
        while token := _TOKEN.search(rtf, at):
            word, argument, hex_digits, symbol, brace, text = token.groups()
            at = token.end()
            if brace == b"{":
                self._groups.append(replace(self._groups[-1]))
            elif brace:
                self._groups.pop()
                self._fallback_left = 0
                if len(self._groups) <= 1:
                    return
            elif word == b"bin":
                at += max(0, int(argument or 0))
            elif hex_digits:
                self._add_bytes(bytes([int(hex_digits, 16)]))
            elif text or symbol in (b"\\", b"{", b"}"):
                self._add_bytes(text or symbol)
            else:
                self._control_word(word or symbol, int(argument or 1))

    def _control_word(self, word: bytes, number: int) -> None:
        group = self._groups[-1]
        match word:
            case b"ansicpg":
                self._code_page = number
            case b"f":
                group.font = number
            case b"fcharset" if number in _CODE_PAGE_OF_CHARSET:
                self._font_code_pages[group.font] = _CODE_PAGE_OF_CHARSET[number]
            case b"htmltag":
                group.is_text = group.is_markup = True
                group.only_for_rtf = False
            case b"htmlrtf":
                group.only_for_rtf = number != 0
            case b"pntext" | b"listtext" if self._wraps_html:  # A bullet, which the HTML's list has too.
                group.is_text = False
            case b"v" | b"plain":
                group.hidden = word == b"v" and number != 0
            case b"uc":
                group.fallback_length = max(0, number)
            case b"u":
                self._add(_UTF16, (number % 0x10000).to_bytes(2, "little"))
                self._fallback_left = group.fallback_length
            case _ if word in _NOT_TEXT:
                group.is_text = False
            case _ if word in _CHARACTERS:
                self._add(_UTF16, _CHARACTERS[word].encode("utf-16-le"))

    def _add_bytes(self, data: bytes) -> None:
        group = self._groups[-1]
        code_page = self._code_page
        if not group.is_markup and code_page != 65001:
            code_page = self._font_code_pages.get(group.font, code_page)
        self._add(code_page, data[self._fallback_left :])
        self._fallback_left = max(0, self._fallback_left - len(data))

    def _add(self, code_page: int, data: bytes) -> None:
        group = self._groups[-1]
        if data and group.is_text and not group.only_for_rtf:
            self.pieces.append((code_page, group.hidden and not group.is_markup, data))
