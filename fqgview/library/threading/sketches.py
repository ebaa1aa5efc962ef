"""Samples of the word shingles in a message, by which replies without headers find their thread."""

import re
from collections.abc import Iterable
from zlib import crc32

import numpy as np

from fqgview.errors import UnreadableError
from fqgview.mail.message import Message
from fqgview.mail.subjects import has_reply_prefix
from fqgview.quoting.lines import OWN, Line
from fqgview.quoting.precheck import may_quote
from fqgview.quoting.voices import split_voices
from fqgview.quoting.zones.model import Zone
from fqgview.quoting.zones.zoning import label_zones, stretches
from fqgview.text.words import encoded_words

_WEIGHTS = np.array(
    [0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9, 0xD6E8FEB86659FD93, 0xA0761D6478BD642F],
    dtype=np.uint64,
)
_SAMPLED_BELOW = np.uint64(1 << 62)  # A quarter.
_KEPT_WHOLE = 30  # So that short texts have shingles too.
_LONGEST_TEXT = 6000
_MOST_VOICES = 12
_LONGEST_BODY = 60_000
_END_OF_OWN_TEXT = re.compile(r"\n(?:-- ?\n|From: |-----Original|_{20})")
_QUOTED_LINES = re.compile(r"\n[ \t]*[>|].*(?:\n>.*)*")


def first_sketches(message: Message) -> tuple[bytes, bytes | None]:
    """The second is None where headers will probably place the message, so that it is never needed."""
    if message.references:
        return _rough_own_sketch(message), None
    if has_reply_prefix(message.subject) or may_quote(message.body[:_LONGEST_BODY]):
        return _zoned_sketches(message)
    return _sketch([message.body]), b""


def quoted_sketches(messages: list[Message]) -> list[bytes]:
    return [_zoned_sketches(message)[1] for message in messages]


def _rough_own_sketch(message: Message) -> bytes:
    """Boilerplate does no harm here, as the sketches of quotes have none."""
    own = _QUOTED_LINES.sub("", "\n" + message.body[:_LONGEST_BODY])
    return _sketch([_END_OF_OWN_TEXT.split(own, 1)[0]])


def _zoned_sketches(message: Message) -> tuple[bytes, bytes]:
    """Of the writer's own text, and of the prose that it quotes."""
    try:
        body = split_voices(message.body[:_LONGEST_BODY], message.sender)
    except UnreadableError:  # Reported when its conversation is opened.
        return b"", b""
    voices = stretches(body)
    own = " ".join(line.text for run in voices.pop(OWN, []) for line in run)
    quoted = []
    for voice, runs in sorted(voices.items())[:_MOST_VOICES]:
        label_zones(runs, body.voices[voice])
        quoted.append(_prose(line for run in runs for line in run))
    return _sketch([own]), _sketch(quoted)


def _prose(lines: Iterable[Line]) -> str:
    return " ".join(line.text for line in lines if line.zone is Zone.PROSE)


def _sketch(texts: Iterable[str]) -> bytes:
    kept = []
    for text in texts:
        stream = encoded_words(text[:_LONGEST_TEXT])
        if len(stream) >= len(_WEIGHTS):
            hashed = np.fromiter(map(crc32, stream), np.uint64, len(stream))
            shingles = np.correlate(hashed, _WEIGHTS)
            rest = shingles[_KEPT_WHOLE:]
            kept += [shingles[:_KEPT_WHOLE].tobytes(), rest[rest < _SAMPLED_BELOW].tobytes()]
    return b"".join(kept)
