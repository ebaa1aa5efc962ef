"""Splits a paragraph into sentences."""

import re
from collections.abc import Iterator

import sentencex

_LONGEST_RUN = 4000  # The splitter slows down on longer text.
_LONG_SENTENCE = 300
_LINK = re.compile(r"(?:https?://|www\.)[^\s<>]*[^\s<>.,;:!?)\"']")
_PLAIN_END = re.compile(
    r"(?<=[^\W\d_A-Z]{3}[.?!])\s+(?=[A-ZÀ-ÞА-Я][^\W\d_A-Z]|I )|(?<=[。？！])(?![」』）)])"
)
_WIDE_END = re.compile(r"(?<=[^\W\d_A-Z]{3}[.?!])\s{2,}(?=[A-Z])")
_CLOSED = re.compile(r"[\s。？！]$")


def split_sentences(text: str, language: str) -> list[str]:
    """The sentences, which together hold every word of the text. Line breaks mean nothing here."""
    found: list[str] = []
    for run in _runs(text.replace("\n", " ")):
        for piece in _pieces(run, language):
            # A list number or a lone smiley belongs with its neighbour.
            if (
                found
                and (not any(map(str.isalnum, piece)) or re.fullmatch(r"\W*\w{1,2}[.)]\s*", found[-1]))
                and (found[-1].strip().lower() not in ("no.", "ok."))
            ):
                found[-1] += piece
            else:
                found.append(piece)
    return [sentence for piece in found if (sentence := " ".join(piece.split()))]


def _runs(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > _LONGEST_RUN:
        limit = start + _LONGEST_RUN
        ends = (text.rfind(mark, start, limit) + len(mark) for mark in (". ", "。", " "))
        end = next((end for end in ends if end > start + 2), limit)
        yield text[start:end]
        start = end
    yield text[start:]


def _pieces(run: str, language: str) -> Iterator[str]:
    masked = _LINK.sub(lambda link: "x" * len(link[0]), run)
    starts = {boundary["start_index"] for boundary in sentencex.get_sentence_boundaries(language, masked)}
    starts.update(end.end() for end in _WIDE_END.finditer(masked))
    cuts = [0, *sorted(start for start in starts if 0 < start < len(run) and _CLOSED.match(run[start - 1]))]
    for start, end in zip(cuts, [*cuts[1:], len(run)], strict=True):
        # The splitter keeps brackets and quotation marks whole, even those that never close.
        if end - start > _LONG_SENTENCE:
            for plain in _PLAIN_END.finditer(masked, start, end):
                yield run[start : plain.end()]
                start = plain.end()
        yield run[start:end]
