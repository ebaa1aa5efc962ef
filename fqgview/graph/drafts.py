"""The mutable state of a graph while it is built."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from fqgview.graph.model import Alteration, Basis, StruckText
from fqgview.mail.message import BodySpan, Message, Person, SpanKind
from fqgview.mail.spans import Alignment
from fqgview.quoting.lines import SAID, Origin, Zone
from fqgview.quoting.pieces import Piece
from fqgview.text.words import words


@dataclass(slots=True, eq=False)
class Unit:
    """A sentence, a block of code or an aside: the smallest thing that a quote can be traced to."""

    draft: "Draft"
    zone: Zone
    text: str
    gap: str
    start: int = 0  # The place of its first word in the index.
    size: int = 0  # Words.
    cut_before: bool = False  # Some quotation starts here, so a fragment must too.
    cut_after: bool = False
    found_in: "Draft | None" = None  # The present message whose body has the text.
    body_range: tuple[int, int] = (0, 0)

    @classmethod
    def of(cls, piece: Piece, draft: "Draft", found_in: "Draft") -> "Unit":
        unit = cls(
            draft, piece.zone, piece.text, piece.gap, found_in=found_in, body_range=(piece.start, piece.end)
        )
        if unit.is_said and unit.struck_ranges() and not words(unit.standing_text()[0]):
            unit.zone = Zone.STRUCK
        return unit

    def struck_ranges(self) -> list[tuple[int, int]]:
        """The struck parts of `text`: in order, and none touching."""
        source, (first, last) = self.found_in, self.body_range
        if source is None or source.message is None or not source.struck:
            return []
        if not (struck := [span for span in source.struck if span.start < last and span.end > first]):
            return []
        alignment = Alignment(self.text, source.message.body, first, last)
        ranges: list[tuple[int, int]] = []
        for start, end in filter(None, (alignment.in_text(span.start, span.end) for span in struck)):
            if ranges and not self.text[ranges[-1][1] : start].strip():
                ranges[-1] = ranges[-1][0], max(ranges[-1][1], end)
            else:
                ranges.append((start, end))
        return ranges

    def standing_text(self) -> tuple[str, tuple[StruckText, ...]]:
        """The text without its struck words, and those. `text` keeps them, as a plain-text quote does."""
        kept, struck, position = "", [], 0
        for start, end in self.struck_ranges():
            kept += self.text[position:start]
            following = self.text[end : end + 1]
            position = end + (following == " " and kept[-1:] in ("", " "))
            if following in ("", *".,;:!?"):
                kept = kept.rstrip(" ")
            struck.append(StruckText(len(kept), self.text[start:end]))
        return kept + self.text[position:], tuple(struck)

    @property
    def is_said(self) -> bool:
        return self.zone in SAID


@dataclass(slots=True, eq=False)
class Passage:
    """A run of lines in one voice, as the sentences that it says or quotes."""

    depth: int
    speaker: "Draft | None"
    units: list[Unit]
    enclosure: int = 0  # Passages of different posts in a digest are no neighbours.
    dates: tuple[datetime, ...] = ()  # As its introduction gives them.


@dataclass(slots=True, eq=False)
class QuoteDraft:
    """A quote in a present message, with a passage for each voice in it."""

    text: str
    passages: list[Passage]
    alterations: list[Alteration]
    body_range: tuple[int, int]


@dataclass(frozen=True, slots=True)
class DraftEdge:
    """Text, and the quoted text next to it. It becomes an edge between their fragments."""

    sources: list[Unit]
    targets: list[Unit]
    basis: Basis
    weak: bool


@dataclass(slots=True, eq=False)
class Draft:
    """A post while it is built. A recovered one grows as later messages quote more of it."""

    message: Message | None  # None for one that is being recovered.
    author: Person | None
    dates: tuple[datetime, ...]  # Each possible reading.
    items: list[Unit | QuoteDraft] = field(default_factory=list)
    parent: "Draft | None" = None
    first_quoter: "Draft | None" = None  # The present message that it was first recovered from.
    links: list[DraftEdge] = field(default_factory=list)  # Shown by its body, recovered messages' too.
    headers: Origin = field(default_factory=Origin)  # The recipients and subject of a recovered one.
    forwarded_by: "dict[Draft, None]" = field(default_factory=dict)  # These two are ordered sets.
    may_hold_answers_of: "dict[Draft, None]" = field(default_factory=dict)
    struck: list[BodySpan] = field(init=False)

    def __post_init__(self) -> None:
        self.struck = (
            [span for span in self.message.spans if span.kind is SpanKind.STRUCK] if self.message else []
        )

    @property
    def is_present(self) -> bool:
        return self.message is not None

    def units(self) -> Iterator[Unit]:
        return (item for item in self.items if isinstance(item, Unit))

    @property
    def is_stub(self) -> bool:
        """Present, but with its text scrubbed by an archive or encrypted."""
        return self.is_present and all(isinstance(item, Unit) and not item.is_said for item in self.items)

    def has_said_anything(self) -> bool:
        return any(unit.is_said for unit in self.units())


def joined_across_struck(pieces: list[Piece], struck: list[BodySpan]) -> list[Piece]:
    """The pieces, where a full stop that is struck out ends no sentence: "Meet on ~~Monday.~~ Friday."."""
    joined = pieces[:1]
    for piece in pieces[1:]:
        last = joined[-1]
        is_open = any(last.start < span.start < last.end <= span.end for span in struck)
        if is_open and piece.gap == " " and piece.zone is last.zone:
            joined[-1] = replace(last, text=f"{last.text} {piece.text}", end=piece.end)
        else:
            joined.append(piece)
    return joined
