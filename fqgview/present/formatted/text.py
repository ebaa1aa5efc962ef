"""Text with its inks, links and sentences, and the operations that keep them in step."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple, TypeVar

from fqgview.present.links import Link, all_links


class Ink(Enum):
    """How a stretch stands out."""

    CLUE = auto()
    REMOVED = auto()  # From a quote.
    ADDED = auto()
    NAME = auto()
    REMARK = auto()  # The program's words among those of the mail.
    CAUTION = auto()
    ACTION = auto()  # Words to click on.
    CHANGE = auto()  # Of who gets the mail.

    # The writer's own formatting.
    BOLD = auto()
    ITALIC = auto()
    UNDERLINE = auto()
    STRUCK = auto()
    MONOSPACE = auto()
    SUPERSCRIPT = auto()
    SUBSCRIPT = auto()
    COLOURED = auto()
    MARKER_PEN = auto()  # A colour behind the words.

    # Whole lines of a diff.
    DIFF_ADDED = auto()
    DIFF_REMOVED = auto()
    DIFF_HEADING = auto()


class Inked(NamedTuple):
    """A stretch of a row's text that stands out."""

    start: int
    end: int
    ink: Ink
    colour: str = ""  # For COLOURED and MARKER_PEN, as "#rrggbb".


class SentenceSpan(NamedTuple):
    """Where a sentence stands in a text."""

    start: int
    end: int
    sentence: int


class FormattedRun(NamedTuple):
    """A stretch of text that looks the same throughout. It is plain text, and not yet escaped."""

    text: str
    inks: dict[Ink, str]  # Each with its colour, which is "" for most.
    link: str  # The target: http, https or mailto.
    sentence: int | None


_Stretch = TypeVar("_Stretch", SentenceSpan, Inked, Link)


class FormattedText(NamedTuple):
    """Plain text, and ranges over it."""

    text: str = ""
    inks: tuple[Inked, ...] = ()
    links: tuple[Link, ...] = ()  # Those whose words are not their target. `runs` finds the others too.
    spans: tuple[SentenceSpan, ...] = ()

    @classmethod
    def inked(cls, text: str, *inks: Ink) -> "FormattedText":
        return cls(text, tuple(Inked(0, len(text), ink) for ink in inks))

    @classmethod
    def join(cls, parts: Iterable["FormattedText | str"]) -> "FormattedText":
        texts, length = [], 0
        inks: list[Inked] = []
        links: list[Link] = []
        spans: list[SentenceSpan] = []
        for part in parts:
            if not isinstance(part, str):
                inks += _shifted(part.inks, length)
                links += _shifted(part.links, length)
                spans += _shifted(part.spans, length)
                part = part.text
            texts.append(part)
            length += len(part)
        return cls("".join(texts), tuple(inks), tuple(links), tuple(spans))

    def cut(self, ranges: Iterable[tuple[int, int]]) -> list["FormattedText"]:
        """The text of each range. They must be in order, and not overlap."""
        ranges = list(ranges)
        parts = zip(
            _share(self.inks, ranges), _share(self.links, ranges), _share(self.spans, ranges), strict=True
        )
        return [
            FormattedText(self.text[start:end], *part)
            for (start, end), part in zip(ranges, parts, strict=True)
        ]

    def runs(self) -> Iterator[FormattedRun]:
        begin: dict[int, list[Inked | Link | SentenceSpan]] = defaultdict(list)
        stretches: list[Inked | Link | SentenceSpan] = [
            *self.inks,
            *all_links(self.text, self.links),
            *self.spans,
        ]
        for stretch in stretches:
            begin[stretch.start].append(stretch)
        current: list[Inked | Link | SentenceSpan] = []
        for start, end in pairwise(sorted({0, len(self.text), *begin, *(each.end for each in stretches)})):
            current = [each for each in (*current, *begin.get(start, ())) if each.end > start]
            yield FormattedRun(
                self.text[start:end],
                {each.ink: each.colour for each in current if isinstance(each, Inked)},
                next((each.target for each in current if isinstance(each, Link)), ""),
                next((each.sentence for each in current if isinstance(each, SentenceSpan)), None),
            )


def _shifted(stretches: Iterable[_Stretch], by: int) -> Iterable[_Stretch]:
    return (
        (each._replace(start=each.start + by, end=each.end + by) for each in stretches) if by else stretches
    )


def _share(stretches: tuple[_Stretch, ...], ranges: list[tuple[int, int]]) -> Iterator[tuple[_Stretch, ...]]:
    """For each range, the parts of the stretches in it, counted from its start."""
    waiting = sorted(stretches, key=lambda each: each.start)[::-1]
    current: list[_Stretch] = []
    for start, end in ranges:
        while waiting and waiting[-1].start < end:
            current.append(waiting.pop())
        current = [each for each in current if each.end > start]
        yield tuple(
            each._replace(start=max(each.start, start) - start, end=min(each.end, end) - start)
            for each in current
        )
