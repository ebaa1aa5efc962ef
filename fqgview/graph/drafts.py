"""The mutable state of a graph while it is built."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from fqgview.graph.model import Alteration, Basis
from fqgview.mail.message import Message, Person
from fqgview.quoting.zones.model import SAID, Zone


@dataclass(slots=True, eq=False)
class Unit:
    """A sentence, a block of code or an aside: the smallest thing that a quote can be traced to."""

    draft: "Draft"
    zone: Zone
    text: str
    gap: str
    start: int = 0  # Of its words in the index.
    size: int = 0
    cut_before: bool = False
    cut_after: bool = False

    @property
    def is_said(self) -> bool:
        return self.zone in SAID


@dataclass(slots=True, eq=False)
class Passage:
    """A run of lines in one voice, as the sentences that it says or quotes."""

    depth: int
    speaker: "Draft | None"
    units: list[Unit]


@dataclass(slots=True, eq=False)
class QuoteDraft:
    text: str
    passages: list[Passage]
    alterations: list[Alteration]


@dataclass(frozen=True, slots=True)
class DraftEdge:
    sources: list[Unit]
    targets: list[Unit]
    basis: Basis
    weak: bool


@dataclass(slots=True, eq=False)
class Draft:
    message: Message | None  # None for one that is being recovered.
    author: Person | None
    dates: tuple[datetime, ...]  # Each possible reading.
    items: list[Unit | QuoteDraft] = field(default_factory=list)
    parent: "Draft | None" = None
    first_quoter: "Draft | None" = None
    links: list[DraftEdge] = field(default_factory=list)  # Shown by its body, recovered messages' too.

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
