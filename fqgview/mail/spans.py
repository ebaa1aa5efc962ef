"""Finds the spans over a stretch of a body, and their places in text that was cut from it."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence

from fqgview.mail.message import BodySpan

_BUCKET_CHARACTERS = 128
_DEEPEST = 40  # Of long spans inside each other. Deeper ones are not found.
_TOKEN = re.compile(r"\S+")
_LONGEST_GAP = 2000  # Of white space and quote marks between two words.


class SpanIndex:
    """Looks up spans by place, in time that does not grow with their number."""

    def __init__(self, spans: Sequence[BodySpan]) -> None:
        self._spans = spans
        self._buckets: dict[int, list[int]] = defaultdict(list)
        open_ends: list[int] = []
        for number, span in enumerate(spans):
            if span.end - span.start > _BUCKET_CHARACTERS:
                open_ends = [end for end in open_ends if end > span.start]
                if len(open_ends) >= _DEEPEST:
                    continue
                open_ends.append(span.end)
            for bucket in _buckets(span.start, span.end):
                self._buckets[bucket].append(number)

    def over(self, start: int, end: int) -> list[BodySpan]:
        """Those that cover some of `body[start:end]`, in their order."""
        if not self._spans:
            return []
        near = {number for bucket in _buckets(start, end) for number in self._buckets.get(bucket, ())}
        spans = (self._spans[number] for number in sorted(near))
        return [span for span in spans if max(span.start, start) < min(span.end, end)]


def _buckets(start: int, end: int) -> range:
    return range(start // _BUCKET_CHARACTERS, end // _BUCKET_CHARACTERS + 1)


class Alignment:
    """Ties `text` to `body[start:end]`, which has the same characters but for white space and quote marks."""

    def __init__(self, text: str, body: str, start: int, end: int) -> None:
        self._starts: list[int] = []  # Of each stretch that both have, in the body.
        self._ends: list[int] = []
        self._shifts: list[int] = []  # From there to the text.
        if body.startswith(text, start):
            self._add(0, start, len(text))
            return
        cursor = start
        for token in _TOKEN.finditer(text):
            whole = body.find(token[0], cursor, min(end, cursor + len(token[0]) + _LONGEST_GAP))
            is_next = whole >= 0 and not any(map(str.isalnum, body[cursor:whole]))
            for offset, piece in (
                [(token.start(), token[0])] if is_next else enumerate(token[0], token.start())
            ):
                if (found := body.find(piece, cursor, min(end, cursor + len(piece) + _LONGEST_GAP))) >= 0:
                    self._add(offset, found, len(piece))
                    cursor = found + len(piece)

    def in_text(self, start: int, end: int) -> tuple[int, int] | None:
        """Where the text has `body[start:end]`; None if it has none of it."""
        first, last = bisect_right(self._ends, start), bisect_left(self._starts, end) - 1
        if first > last:
            return None
        return (
            max(start, self._starts[first]) + self._shifts[first],
            min(end, self._ends[last]) + self._shifts[last],
        )

    def _add(self, in_text: int, in_body: int, length: int) -> None:
        self._starts.append(in_body)
        self._ends.append(in_body + length)
        self._shifts.append(in_text - in_body)
