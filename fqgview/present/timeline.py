"""Keeps the window's chronology in order, however long it grows, and hands out one page of it."""

import pickle
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain, pairwise
from operator import attrgetter
from typing import NamedTuple
from zlib import crc32

from fqgview.present.chronology import ChronologyEntry, in_date_order, overview
from fqgview.present.wording import day_text

PAGE = 400  # Messages.
_DAY_SECONDS = 24 * 3600


class PackedEntry(NamedTuple):
    """An entry, with what orders and counts it. Tens of thousands of whole ones would stall the window."""

    seconds: float
    conversation: str
    post: int
    wording: int  # A checksum.
    is_recovered: bool
    pinned: int
    data: bytes

    @classmethod
    def of(cls, entry: ChronologyEntry) -> "PackedEntry":
        return cls(
            entry.moment.seconds,
            entry.conversation,
            entry.post,
            crc32(entry.wording.encode(errors="replace")),
            entry.citation.recovered,
            sum(line.pinned for line in entry.lines),
            pickle.dumps(entry),
        )

    def unpacked(self) -> ChronologyEntry:
        entry: ChronologyEntry = pickle.loads(self.data)
        return entry


class Timeline:
    """The entries of many conversations, as `in_date_order` lists them."""

    def __init__(self) -> None:
        self.listed: list[PackedEntry] = []
        self._all: list[PackedEntry] = []
        self._copies: dict[tuple[PackedEntry, ...], set[PackedEntry]] = {}  # Among those that look alike.

    def replace(self, conversations: Collection[str], entries: Iterable[PackedEntry]) -> None:
        """Put these entries in the place of those of the conversations."""
        kept = (entry for entry in self._all if entry.conversation not in conversations)
        self._all = sorted(chain(kept, entries))
        self._copies = {
            alike: self._copies[alike] if alike in self._copies else _copies_among(alike)
            for alike in _alike(self._all)
        }
        copies = set[PackedEntry]().union(*self._copies.values())
        self.listed = [entry for entry in self._all if not (entry.is_recovered and entry in copies)]

    def overview(self) -> str:
        listed = self.listed
        recovered, pinned = (sum(map(attrgetter(count), listed)) for count in ("is_recovered", "pinned"))
        return overview(len(listed), recovered, len(set(map(attrgetter("conversation"), listed))), pinned)

    def page(self, number: int) -> list[PackedEntry]:
        return self.listed[number * PAGE : (number + 1) * PAGE]

    def page_labels(self) -> list[str]:
        """Such as "401 to 800, from 3 Mar 2025"."""
        bounds = pairwise([*range(0, len(self.listed), PAGE), len(self.listed)])
        return [f"{start + 1:,} to {end:,}{_since(self.listed[start])}" for start, end in bounds]


def _since(entry: PackedEntry) -> str:
    moment = entry.unpacked().moment.utc
    return f", from {day_text(moment)}" if moment else ""


def _alike(ordered: list[PackedEntry]) -> Iterable[tuple[PackedEntry, ...]]:
    """Runs of entries with the same words, each within a day of the last, and one of them recovered."""
    suspect = {entry.wording for entry in ordered if entry.is_recovered}
    runs: dict[int, list[list[PackedEntry]]] = defaultdict(list)
    for entry in (entry for entry in ordered if entry.wording in suspect):
        own = runs[entry.wording]
        if own and entry.seconds - own[-1][-1].seconds <= _DAY_SECONDS:
            own[-1].append(entry)
        else:
            own.append([entry])
    return (tuple(run) for own in runs.values() for run in own if len(run) > 1)


def _copies_among(alike: tuple[PackedEntry, ...]) -> set[PackedEntry]:
    kept = {(entry.conversation, entry.post) for entry in in_date_order(map(PackedEntry.unpacked, alike))}
    return {entry for entry in alike if (entry.conversation, entry.post) not in kept}
