"""What particular archives do to text. The other modules take these patterns from here.

Pipermail, the archiver of Mailman 2, turns each character outside ASCII into "?" and spells addresses out.
The R project's lists also disguise the letters of addresses. The Enron corpus has undecoded quoted-printable.
"""

import re

# Pipermail. A no-break space becomes "?", so "? ? > text" is an indented quote and "? ?" a blank line.
LOST_SPACE = r"\? "
LOST_SPACE_AFTER_ARTICLE = frozenset(["a?", "an?", "the?"])
LOST_BLANK_LINE = re.compile(r"[ \t?]{1,80}")
# Pipermail. Curly quotation marks become "?", as in "the ?stats? package".
LOST_QUOTATION = re.compile(r"(?<![^\s(\[])\?(?=[^\s?])(?:(?!\. [A-Z])[^?]){0,80}?(?<=\S)\?(?!\w)")
# Pipermail, and text that was decoded in the wrong charset: "na?ve", "naÃ¯ve".
LOST_LETTER = re.compile(r"\w\?\w|\?\?|\ufffd|[ÃÂâ][^\x00-\x7f]")
# Pipermail writes "ada at example.org", and HyperKitty "(a)". The R lists write "using", and garble headers.
SPELLED_AT = r"(?: at | using |\(a\)| @end\|ng \|rom )"
# The R lists, for a sender with no name: "ada.renner@example.org" is "@d@@re@@er m@iii@g oii ex@mpie@org".
GARBLED_AT = " m@iii@g oii "
_GARBLING = str.maketrans("an.lf", "@@@ii")
# Enron: "=20", "=09".
UNDECODED_BYTE = re.compile(r"=([0-9A-F]{2})")


def without_lost_indent(text: str) -> str:
    """The line without the spaces at its start, those that Pipermail turned into "?" included."""
    return text.lstrip("? \t")


def garbled(mailbox: str) -> str:
    """The part of an address before its "@", as the R lists write it for a sender with no name."""
    return mailbox.lower().translate(_GARBLING)
