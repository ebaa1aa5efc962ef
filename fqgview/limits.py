"""Sizes past which one item is refused. docs/safety.md states them for users."""

from fqgview.errors import UnreadableError

MEGABYTE = 1_000_000

MESSAGE_BYTES = 100 * MEGABYTE
TEXT_CHARACTERS = 10 * MEGABYTE
LINE_CHARACTERS = 4 * MEGABYTE
MIME_DEPTH = 50
MIME_CONTAINERS = 500
ENCODED_WORDS = 100  # In one line of a header, which by the standard has no room for more.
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


def require(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise UnreadableError(f"over the limit of {limit:,} {what}")
