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
    technical, usual, has_fields = 0, set(), False
    for line in head.lstrip(b"\r\n").splitlines():
        if field := _FIELD.match(line):
            name, has_fields = field[1].lower(), True
            if name in _USUAL_IN_MAIL:
                usual.add(name)
            elif _ONLY_IN_MAIL.fullmatch(name):
                technical += 1
            if technical + len(usual) >= 2 and (technical or b"from" in usual or len(usual) > 2):
                return True
        elif not (has_fields and line[:1] in (b" ", b"\t")):
            break
    return False


def starts_with_field(head: bytes) -> bool:
    return bool(_FIELD.match(head))
