"""Text to show: mail that cannot steer a terminal or any other viewer, and numbers with their nouns."""

import re

_BIDI_OVERRIDES = "\u202a-\u202e\u2066-\u2069"
_LINE_BREAKS = "\r\v\f\x85\u2028\u2029"
# Control characters other than tab and newline, and all that XML or UTF-8 cannot hold.
_CONTROLS = "\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff"
UNSAFE = re.compile(f"[{_BIDI_OVERRIDES}{_LINE_BREAKS}{_CONTROLS}]")


def printable(text: str) -> str:
    """The text without bidi overrides, and with U+FFFD for each control character but tab and newline."""
    if not UNSAFE.search(text):
        return text
    text = re.sub(f"[{_BIDI_OVERRIDES}]", "", text)
    text = re.sub(f"\r\n|[{_LINE_BREAKS}]", "\n", text)
    return UNSAFE.sub("\ufffd", text)


def one_line(text: str) -> str:
    """Printable, and unable to start a line of its own."""
    return " ".join(printable(text).split())


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
