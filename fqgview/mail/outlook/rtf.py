"""Turns an Outlook RTF body into HTML.

Outlook stores HTML mail inside RTF ([MS-OXRTFEX]). Plain RTF-to-text converters drop that markup, and with
it what is quoted and what is invisible.
"""

import re
from dataclasses import dataclass, replace
from html import escape
from itertools import groupby
from typing import NamedTuple

from fqgview.mail.decode.charsets import symbol_font
from fqgview.mail.outlook.items import codec

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\(.)|([{}])|([^\\{}\r\n]+)", re.S
)
_NOT_TEXT = frozenset([b"*", b"stylesheet", b"info", b"pict", b"objdata", b"header", b"footer"])
_TAGS = {
    b"b": "b", b"i": "i", b"ul": "u", b"strike": "s", b"striked": "s", b"deleted": "s", b"super": "sup",
    b"sub": "sub",
}  # fmt: skip
_ENDED_TAGS = {b"ulnone": {"u"}, b"nosupersub": {"sup", "sub"}}
_COLOUR_SHIFTS = {b"red": 16, b"green": 8, b"blue": 0}
_HYPERLINK = re.compile(rb'HYPERLINK\s+"([^"]+)"(?:\s+\\l\s+"([^"]+)")?')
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
_LONGEST_INSTRUCTION = 5000


def wraps_html(rtf: bytes) -> bool:
    """Whether the RTF was made from HTML, and still holds its tags."""
    return b"\\fromhtml" in rtf[:200]


def wraps_plain_text(rtf: bytes) -> bool:
    return b"\\fromtext" in rtf[:200]


def rtf_to_html(rtf: bytes) -> str:
    """The HTML that it holds, or else its text as HTML, with its formatting and links."""
    reader = _RtfReader(wraps_html(rtf))
    reader.read(rtf)
    parts = []
    for link, linked in groupby(reader.pieces, key=lambda piece: piece.link):
        parts += [f'<a href="{escape(link)}">'] * bool(link)
        for (code_page, look), pieces in groupby(linked, key=lambda piece: (piece.code_page, piece.look)):
            text = b"".join(piece.data for piece in pieces).decode(codec(code_page), "replace")
            if not wraps_html(rtf):
                text = escape(text).expandtabs().replace("  ", "&nbsp; ").replace("\n", "<br>\n")
            parts.append(look.around(text))
        parts += ["</a>"] * bool(link)
    return "".join(parts)


class _Look(NamedTuple):
    """How a run of text is formatted."""

    tags: frozenset[str] = frozenset()
    hidden: bool = False
    colour: int = 0
    symbol_font: str = ""

    def around(self, html: str) -> str:
        for tag in sorted(self.tags):
            html = f"<{tag}>{html}</{tag}>"
        # White stands on a shading, which is not read, and must not pass for hidden text.
        is_coloured = self.colour and min(self.colour.to_bytes(3)) < 0xE0
        styles = (
            "display:none;" * self.hidden
            + f"color:#{self.colour:06x};" * bool(is_coloured)
            + f"font-family:'{self.symbol_font}'" * bool(self.symbol_font)
        )
        return f'<span style="{styles}">{html}</span>' if styles else html


class _Piece(NamedTuple):
    data: bytes
    code_page: int
    look: _Look
    link: str


@dataclass(slots=True)
class _Group:
    """The state inside one pair of braces."""

    is_text: bool = True
    holds: bytes = b""  # The word that began it, if it holds fonts, colours or the instruction of a field.
    is_markup: bool = False  # The original HTML tags.
    only_for_rtf: bool = False  # Stands in for those tags.
    look: _Look = _Look()  # noqa: RUF009 - it is immutable
    link: str = ""
    font: int = 0
    fallback_length: int = 1  # How many bytes follow a Unicode character, for readers that lack it.


class _RtfReader:
    def __init__(self, wraps_html: bool) -> None:
        self._wraps_html = wraps_html
        self.pieces: list[_Piece] = []
        self._groups = [_Group()]
        self._code_page = 1252
        self._font_code_pages: dict[int, int] = {}
        self._symbol_fonts: dict[int, str] = {}
        self._colours = [0]
        self._instruction = b""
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
            case b"fonttbl" | b"colortbl" | b"fldinst":
                group.is_text, group.holds, self._instruction = False, word, b""
            case b"red" | b"green" | b"blue" if group.holds == b"colortbl":
                self._colours[-1] |= number % 256 << _COLOUR_SHIFTS[word]
            case b"fldrslt" if not self._wraps_html and (link := _HYPERLINK.search(self._instruction)):
                group.link = b"#".join(filter(None, link.groups())).decode(codec(self._code_page), "replace")
            case b"v" | b"plain":
                group.look = group.look._replace(hidden=number != 0) if word == b"v" else _Look()
            case b"uc":
                group.fallback_length = max(0, number)
            case b"u":
                self._add(_UTF16, (number % 0x10000).to_bytes(2, "little"))
                self._fallback_left = group.fallback_length
            case _ if word in _NOT_TEXT:
                group.is_text = False
            case _ if word in _CHARACTERS:
                self._add(_UTF16, _CHARACTERS[word].encode("utf-16-le"))
            case _ if not self._wraps_html:  # Otherwise the tags say all this.
                group.look = self._formatted(group.look, word, number)

    def _formatted(self, look: _Look, word: bytes, number: int) -> _Look:
        if word == b"cf":
            return look._replace(colour=self._colours[number] if 0 <= number < len(self._colours) else 0)
        if word in _TAGS:
            return look._replace(tags=look.tags | {_TAGS[word]} if number else look.tags - {_TAGS[word]})
        return look._replace(tags=look.tags - _ENDED_TAGS[word]) if word in _ENDED_TAGS else look

    def _add_bytes(self, data: bytes) -> None:
        group = self._groups[-1]
        if group.holds == b"colortbl":
            self._colours += [0] * data.count(b";")
        elif group.holds == b"fonttbl" and (font := symbol_font(data.decode("latin-1").strip(";"))):
            self._symbol_fonts[group.font] = font
        elif group.holds == b"fldinst":
            self._instruction = self._instruction[:_LONGEST_INSTRUCTION] + data
        code_page = self._code_page
        if not group.is_markup and code_page != 65001:
            code_page = self._font_code_pages.get(group.font, code_page)
        self._add(code_page, data[self._fallback_left :])
        self._fallback_left = max(0, self._fallback_left - len(data))

    def _add(self, code_page: int, data: bytes) -> None:
        group = self._groups[-1]
        if data and group.is_text and not group.only_for_rtf:
            look = _Look() if group.is_markup else group.look
            if not self._wraps_html and group.font in self._symbol_fonts:
                look = look._replace(symbol_font=self._symbol_fonts[group.font])
            self.pieces.append(_Piece(data, code_page, look, group.link))
