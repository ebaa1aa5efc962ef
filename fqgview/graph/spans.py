"""Carries the formatting of a body over to the sentences that were cut from it."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from fqgview.mail.message import BodySpan, Message, SpanKind


def spans_over(text: str, message: Message, start: int, end: int) -> tuple[BodySpan, ...]:
    """The spans of `message.body[start:end]` as ranges of `text`, which lacks its struck words."""
    near = _overlapping(message.spans, start, end)
    if not near:
        return ()
    body = list(message.body[start:end])
    for span in near:
        if span.kind is SpanKind.STRUCK:
            first, last = max(span.start - start, 0), min(span.end, end) - start
            body[first:last] = " " * (last - first)
    return tuple(
        _moved([span for span in near if span.kind is not SpanKind.STRUCK], text, "".join(body), start)
    )


def struck_ranges(
    text: str, body: str, spans: Sequence[BodySpan], start: int, end: int
) -> list[tuple[int, int]]:
    """The struck parts of `text`, which is all of `body[start:end]`: in order, and none touching."""
    struck = _overlapping(spans, start, end)
    ranges: list[tuple[int, int]] = []
    for span in _moved(struck, text, body[start:end], start) if struck else ():
        if ranges and not text[ranges[-1][1] : span.start].strip():
            ranges[-1] = ranges[-1][0], max(ranges[-1][1], span.end)
        else:
            ranges.append((span.start, span.end))
    return ranges


def _overlapping(spans: Sequence[BodySpan], start: int, end: int) -> list[BodySpan]:
    return [span for span in spans if span.start < end and span.end > start]


def _moved(spans: list[BodySpan], text: str, source: str, start: int) -> Iterator[BodySpan]:
    """`text` is `source` less its quote marks and spaced otherwise, so its characters come in order."""
    in_text, in_body, cursor = [], [], 0
    for offset, character in enumerate(text):
        if not character.isspace() and (found := source.find(character, cursor)) >= 0:
            in_text.append(offset)
            in_body.append(start + found)
            cursor = found + 1
    for span in spans:
        first, last = bisect_left(in_body, span.start), bisect_left(in_body, span.end)
        if first < last:
            yield BodySpan(in_text[first], in_text[last - 1] + 1, span.kind, span.value)
