"""Tells mail from other files by its first bytes."""

import re

_FIELD = re.compile(rb"([!-9;-~]{1,76})[ \t]?:")
_ONLY_IN_MAIL = re.compile(
    rb"received|return-path|delivered-to|message-id|mime-version|in-reply-to|dkim-signature|arc-seal"
    rb"|authentication-results|x-[\w-]+"
)
_USUAL_IN_MAIL = frozenset([b"from", b"to", b"cc", b"date", b"subject", b"content-type"])


def starts_with_headers(head: bytes) -> bool:
    """Whether the bytes begin with the header of a message, and not just with "Note: ..." lines."""
    names = []
    for line in head.lstrip(b"\r\n").splitlines():
        if field := _FIELD.match(line):
            names.append(field[1].lower())
        elif not (names and line[:1] in (b" ", b"\t")):
            break
    technical = sum(bool(_ONLY_IN_MAIL.fullmatch(name)) for name in names)
    usual = _USUAL_IN_MAIL.intersection(names)
    return technical + len(usual) >= 2 and (technical > 0 or b"from" in usual or len(usual) > 2)


def starts_with_field(head: bytes) -> bool:
    return bool(_FIELD.match(head))
