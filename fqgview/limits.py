"""Sizes past which one item, or one part of it, is refused. docs/safety.md states them for users."""

from fqgview.errors import UnreadableError

MEGABYTE = 1_000_000

MESSAGE_BYTES = 100 * MEGABYTE
TEXT_CHARACTERS = 4 * MEGABYTE  # So few that one pasted log cannot put its conversation over a limit.
MARKUP_CHARACTERS = 10 * MEGABYTE  # Of HTML, RTF or a calendar.
PICTURE_BYTES = 30 * MEGABYTE
PICTURE_PIXELS = 50_000_000
PREVIEW_BYTES = MEGABYTE  # Of a text file.
MIME_DEPTH = 50
MIME_PARTS = 10_000
ADDRESS_CHARACTERS = 200_000  # In one of To, Cc and Bcc: some thousands of people.
PARAMETER_CHARACTERS = 4_000  # In a Content-Type or Content-Disposition.
RTF_BYTES = 2 * MEGABYTE  # Compressed. Unpacking it is slow.
HTML_DEPTH = 5_000
STYLE_RULES = 2_000
QUOTE_DEPTH = 500
ARCHIVE_EXPANSION = 200
CONVERSATION_MESSAGES = 10_000
CONVERSATION_CHARACTERS = 40 * MEGABYTE
CONVERSATION_LINES = 1_000_000
CONVERSATION_WORDS = 1_500_000  # Each counted once, however often it is quoted.
CONVERSATION_SENTENCES = 150_000
CONVERSATION_LINKS = 1_000_000


def describe(limit: int, what: str) -> str:
    return f"over the limit of {limit:,} {what}"


def require(amount: int, limit: int, what: str) -> None:
    """Refuse an amount that is over its limit."""
    if amount > limit:
        raise UnreadableError(describe(limit, what))
