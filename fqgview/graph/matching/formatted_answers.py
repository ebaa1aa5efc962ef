"""Finds answers in a quote by their colour or style."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, groupby

from fqgview.graph.matching.traced import Run, TracedLine
from fqgview.graph.matching.voice_runs import ENDS_SENTENCE, QUESTION_MARKS, Owners, Quoter
from fqgview.mail.message import BodySpan, SpanKind
from fqgview.mail.people import ADDRESS
from fqgview.mail.phrases import any_phrase
from fqgview.text.patterns import URL
from fqgview.text.words import WORD, words

_EMPHASIS_CUES = {
    SpanKind.BOLD: re.compile(any_phrase("bold_cues")),
    SpanKind.ITALIC: re.compile(any_phrase("italic_cues")),
}
_LINK = re.compile(rf"{URL.pattern}|{ADDRESS.pattern}")
_LEAST_SATURATION = 40  # Between the strongest and the weakest of red, green and blue. Less is a grey.


def formatted_answers(lines: Run, quoter: Quoter, spans: Sequence[BodySpan]) -> Owners:
    """Whole sentences in a colour that the text around them lacks, or in an announced style."""
    if not lines:
        return {}
    colours: dict[str, list[BodySpan]] = {}
    for span in spans:
        if span.kind in (SpanKind.COLOUR, SpanKind.HIGHLIGHT) and _is_vivid(span.value):
            colours.setdefault(span.value, []).append(span)
    found: Owners = {}
    for coloured in list(colours.values())[:20]:
        has_colour = _covered_by(coloured)
        stretches = list(_formatted_sentences(lines, has_colour))
        answering = sum(before.endswith(QUESTION_MARKS) for before, _ in stretches)
        writes_in_it = bool(quoter.said) and all(has_colour(quoter.said[0]))
        takes_turns = answering > 0 and (len(stretches) > 1 or quoter.hints_at_answers)
        if quoter.announces_answers or writes_in_it or takes_turns:
            _assign(found, stretches, quoter.voice)
    if not found and quoter.announces_answers:
        if kinds := [kind for kind, cue in _EMPHASIS_CUES.items() if cue.search(quoter.opening)]:
            emphasised = _covered_by([span for span in spans if span.kind is kinds[0]])
            _assign(found, list(_formatted_sentences(lines, emphasised)), quoter.voice)
        elif re.search(any_phrase("capitals_cues"), quoter.opening):
            _assign(found, list(_formatted_sentences(lines, _in_capitals)), quoter.voice)
    return found


_Word = tuple[TracedLine, int]


def _formatted_sentences(
    lines: Run, has_format: Callable[[TracedLine], list[bool]]
) -> Iterator[tuple[str, list[_Word]]]:
    """Each run of formatted words that is not part of a sentence, after the text that stands before it.

    There is none if the voice begins in that format, which is then its own writer's.
    """
    flags = [((line, number), flag) for line in lines for number, flag in enumerate(has_format(line))]
    if not flags or flags[0][1]:
        return
    end = 0
    for is_formatted, group in groupby(flags, key=lambda pair: pair[1]):
        stretch = [word for word, _ in group]
        start, end = end, end + len(stretch)
        if not is_formatted or not _is_boundary(before := flags[start - 1][0], stretch[0]):
            continue
        if end == len(flags) or _is_boundary(stretch[-1], flags[end][0]):
            yield _text_before(*stretch[0]) or before[0].text, stretch


def _text_before(line: TracedLine, number: int) -> str:
    start = list(WORD.finditer(line.text))[number].start()
    return line.text[:start].rstrip(" *_[(-–>") if number else ""


def _is_boundary(before: _Word, after: _Word) -> bool:
    if before[0] is after[0]:
        return bool(ENDS_SENTENCE.search(_text_before(*after)))
    return bool(ENDS_SENTENCE.search(before[0].text)) or not after[0].text.lstrip()[0].islower()


def _assign(found: Owners, stretches: list[tuple[str, list[_Word]]], voice: int) -> None:
    for _, stretch in stretches:
        for line, number in stretch:
            found.setdefault(line, [None] * len(line.words))[number] = voice


def _covered_by(spans: list[BodySpan]) -> Callable[[TracedLine], list[bool]]:
    starts = [span.start for span in spans]
    reaches = list(accumulate((span.end for span in spans), max))

    def is_covered(offset: int) -> bool:
        number = bisect_right(starts, offset)
        return number > 0 and reaches[number - 1] > offset

    def flags(line: TracedLine) -> list[bool]:
        found: list[bool] = []
        links = [link.span() for link in _LINK.finditer(line.text)]
        for word in WORD.finditer(line.text):
            # A link has its own colour, so it goes with the words before it.
            is_link = any(start <= word.start() < end for start, end in links)
            found.append(found[-1] if is_link and found else is_covered(line.text_start + word.start()))
        return found

    return flags


def _in_capitals(line: TracedLine) -> list[bool]:
    sentences = re.split(r"(?<=[.?!])(?=\s)", line.text)
    return [sentence.isupper() for sentence in sentences for _ in words(sentence)]


def _is_vivid(colour: str) -> bool:
    channels = bytes.fromhex(colour[1:])
    return max(channels) - min(channels) >= _LEAST_SATURATION
