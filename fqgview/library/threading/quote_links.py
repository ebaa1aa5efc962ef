"""Finds, from sketches, the messages that quote one another or quote the same absent one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from fqgview.library.index.records import Facts

_DAY = 24 * 3600
_MOST_SUBJECTS = 3  # Text that turns up under more is boilerplate.
_MOST_WRITERS = 8
_TABLE_SIZE = 1 << 22


def quote_links(
    facts: Sequence[Facts], own: Sequence[bytes], quoted: Mapping[int, bytes]
) -> Iterator[tuple[int, int]]:
    """Pairs of a quoting message and one in its conversation. Messages are numbered oldest first."""
    quotes = {number: np.unique(_array(sketch)) for number, sketch in quoted.items() if sketch}
    if not quotes:
        return
    wanted, uses = np.unique(np.concatenate(list(quotes.values())), return_counts=True)
    writers = _writers(own, wanted)
    useful = set(wanted[uses > 1].tolist()) | writers.keys()
    shingles = {number: [s for s in sketch.tolist() if s in useful] for number, sketch in quotes.items()}
    quoters: dict[int, list[int]] = defaultdict(list)
    for number in sorted(shingles):
        for shingle in shingles[number]:
            quoters[shingle].append(number)
    common = {
        shingle
        for holders in (writers, quoters)
        for shingle, numbers in holders.items()
        if len(numbers) > _MOST_SUBJECTS and len({facts[n].subject_key for n in numbers}) > _MOST_SUBJECTS
    }
    last_quoter: dict[int, int] = {}
    for number in sorted(shingles):
        written: Counter[int] = Counter()
        shared: Counter[int] = Counter()
        for shingle in shingles[number]:
            if shingle in common:
                continue
            if shingle not in writers:
                shared.update([last_quoter[shingle]] if shingle in last_quoter else [])
                last_quoter[shingle] = number
            elif (writer := _likeliest(facts, number, writers[shingle])) is not None:
                written[writer] += 1
        size = len(quotes[number])
        for other, count in written.items():
            if _is_enough(facts[number], facts[other], count, min(size, len(own[other]) // 8)):
                yield number, other
        for other, count in shared.items():
            if _is_enough(facts[number], facts[other], count, min(size, len(quotes[other]))):
                yield number, other


def _array(sketch: bytes) -> np.ndarray:
    return np.frombuffer(sketch, np.uint64)


def _writers(own: Sequence[bytes], wanted: np.ndarray) -> dict[int, list[int]]:
    everything = _array(b"".join(own))
    owners = np.repeat(np.arange(len(own), dtype=np.int32), [len(sketch) // 8 for sketch in own])
    # A table of some of their bits rules out nearly all, much faster than a search for each.
    table = np.zeros(_TABLE_SIZE, bool)
    table[(wanted >> 24) % _TABLE_SIZE] = True
    maybe = table[(everything >> 24) % _TABLE_SIZE]
    everything, owners = everything[maybe], owners[maybe]
    is_wanted = wanted[np.searchsorted(wanted, everything) % len(wanted)] == everything
    writers: dict[int, list[int]] = defaultdict(list)
    for shingle, owner in zip(everything[is_wanted].tolist(), owners[is_wanted].tolist(), strict=True):
        if owner not in writers[shingle][-1:]:
            writers[shingle].append(owner)
    return dict(writers)


def _likeliest(facts: Sequence[Facts], quoter: int, writers: list[int]) -> int | None:
    if len(writers) == 1:
        return writers[0] if writers[0] != quoter else None
    same = [n for n in writers[-_MOST_WRITERS:] if n != quoter and _same_subject(facts[quoter], facts[n])]
    if not same and len({facts[n].subject_key for n in writers[:_MOST_WRITERS]}) == 1:
        same = [n for n in writers[:1] if n != quoter]
    return max(same, key=lambda n: (n < quoter, n), default=None)


def _same_subject(one: Facts, other: Facts) -> bool:
    return one.subject_key == other.subject_key


def _is_enough(one: Facts, other: Facts, count: int, most: int) -> bool:
    """`most` is how many shingles the two could share."""
    days = abs(one.date - other.date) / _DAY if one.date and other.date else 0
    if _same_subject(one, other) and one.subject_key:
        return count >= (1 if days <= 30 else 3) and (count >= 3 or 5 * count >= most)
    return days <= 365 and count >= 3 and (2 * count >= most or count >= 25)
