"""Reads the values of header fields: encoded words, parameters and Message-IDs."""

import binascii
import email.message
import re
import unicodedata
from functools import lru_cache
from itertools import groupby

from fqgview import limits
from fqgview.mail.decode.charsets import to_text
from fqgview.mail.decode.transfer import from_base64

_WORD = r"=\?([^?\s*]{1,40})(?:\*[^?\s]{0,20})?\?([BbQq])\?([^?]*+)\?="
_ENCODED_WORD = re.compile(_WORD)
_ENCODED_RUN = re.compile(rf"{_WORD}(?>\s*+{_WORD})*+")
_BRACKETED_ID = re.compile(r"<([^<>]{1,500}+)>")
_BARE_ID = re.compile(r"[^@()]++@[^@()]++")
_MAIN_VALUE = re.compile(r"""[\s"']*([^\s;,"'(]*)["']?""")
_ONE_PARAMETER = re.compile(r'; ?(\w+)=("?)([\w=.+/:-]+)\2')
_MISSING_SEMICOLON = re.compile(r'("[^"]*")|(?<=[^;\s]) (?=(?:charset|boundary|format|name|filename)=)', re.I)


def decode_words(value: str) -> str:
    """A header's text on one line, with "=?utf-8?q?K=C3=B6ln?=" read as "Köln"."""
    if "=?" in value:
        value = " ".join(_ENCODED_RUN.sub(_decode_run, value).split())
    return value if value.isascii() else unicodedata.normalize("NFC", value)


def _decode_run(run: re.Match[str]) -> str:
    """Neighbours are joined as bytes, since some clients split a character between two words.

    `email.header.decode_header` gives up the whole header for one bad word, and takes quadratic time.
    """
    pieces = []
    for charset, words in groupby(_ENCODED_WORD.findall(run[0]), key=lambda word: word[0].lower()):
        content = b"".join(
            from_base64(text.encode()) if encoding in "Bb" else binascii.a2b_qp(text.encode(), header=True)
            for _, encoding, text in words
        )
        pieces.append(to_text(content, charset))
    return "".join(pieces)


@lru_cache(maxsize=256)
def split_parameters(value: str) -> tuple[str, dict[str, str]]:
    """'Text/Plain; Charset="utf-8"' gives ("text/plain", {"charset": "utf-8"}). RFC 2231 is decoded."""
    main = _MAIN_VALUE.match(value)
    assert main
    rest = value[main.end() : limits.PARAMETER_CHARACTERS]
    if "=" not in rest:
        return main[1].lower(), {}
    if only := _ONE_PARAMETER.fullmatch(rest):  # Most are so, and a boundary is never in the cache.
        return main[1].lower(), {only[1].lower(): only[3]}
    field = email.message.Message()
    field["content-type"] = "main;" + _MISSING_SEMICOLON.sub(
        lambda found: found[1] or ";", rest.lstrip(" ;,")
    )
    try:
        declared = (field.get_params() or [])[1:]
    except (TypeError, ValueError):  # Pieces of one name, both with and without numbers.
        declared = []
    parameters: dict[str, str] = {}
    for name, text in declared:
        if isinstance(text, tuple):
            parameters[name] = to_text(text[2].encode("raw-unicode-escape"), text[0] or "")
        else:
            parameters.setdefault(name, text)
    return main[1].lower(), parameters


def message_ids(value: str) -> list[str]:
    """Those in angle brackets, without the white space that folding may have put inside.

    HyperKitty writes them without brackets. That counts only where the field holds nothing else.
    """
    if "=?" in value and "<" not in value:
        value = decode_words(value)
    if "<" not in value:
        return pieces if all(map(_BARE_ID.fullmatch, pieces := value.split())) else []
    return [found.replace(" ", "") for found in _BRACKETED_ID.findall(value)]
