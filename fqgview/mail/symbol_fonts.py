"""Reads text in the fonts that draw other signs for Latin letters: Symbol, Wingdings and Webdings."""

import re
from functools import cache

from fqgview.mail.phrases import mail_table

_PRIVATE = 0xF000  # Word also writes their signs as private characters from here on.
_WORD = re.compile(r"[A-Za-z][a-z]{3}")


def symbol_font(families: str) -> str:
    """The first font of a list such as "Wingdings, serif", if it is one of those; otherwise empty."""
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
