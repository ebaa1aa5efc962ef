"""The links along which a topic is handed on from unit to unit."""

from collections import defaultdict
from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np

from fqgview.analysis.arrays import Ints
from fqgview.topics.units import TopicUnits


class LinkKind(IntEnum):
    """How a unit is tied to an earlier one."""

    REPLY = auto()
    WEAK_REPLY = auto()  # To the quote below it, where it also has a quote above.
    SAME_MESSAGE = auto()  # To the unit before it in its message.
    NEXT_MESSAGE = auto()  # From a message that answers another, to the one before it with its subject.
    GUESSED_REPLY = auto()  # The same, from a message that is not known to answer any.


@dataclass(frozen=True, slots=True)
class UnitLinks:
    """One item for each link. Every unit but the first has a link, so they are all connected."""

    later: Ints
    earlier: Ints
    kind: Ints


def link_units(units: TopicUnits, subjects: Ints) -> UnitLinks:
    """`subjects` has a number for the subject of each unit."""
    links = _replies(units)
    answering = {later for later, _ in links}
    for unit in range(1, len(units)):
        if units.post[unit] == units.post[unit - 1]:
            links[unit, unit - 1] = LinkKind.SAME_MESSAGE
        elif unit not in answering:
            links[unit, unit - 1] = LinkKind.GUESSED_REPLY
        elif subjects[unit] == subjects[unit - 1]:
            links.setdefault((unit, unit - 1), LinkKind.NEXT_MESSAGE)
    later, earlier = np.array(list(links), np.intp).reshape(-1, 2).T
    return UnitLinks(later, earlier, np.array(list(links.values()), np.intp))


def _replies(units: TopicUnits) -> dict[tuple[int, int], LinkKind]:
    """The edges of the graph. A unit without any answers its nearest ancestor post that has prose."""
    prose = units.prose
    of_fragment: dict[int, list[int]] = defaultdict(list)
    of_post: dict[int, list[int]] = defaultdict(list)
    for fragment, unit in sorted(set(zip(prose.fragment.tolist(), units.of_sentence.tolist(), strict=True))):
        of_fragment[fragment].append(unit)
        of_post[prose.graph.fragments[fragment].post].append(unit)
    links = {
        (max(source, target), min(source, target)): LinkKind.WEAK_REPLY if edge.weak else LinkKind.REPLY
        for edge in prose.graph.edges
        for source in of_fragment[edge.source]
        for target in of_fragment[edge.target]
        if source != target
    }
    answering = {later for later, _ in links}
    answered: list[list[int]] = []
    for post in prose.graph.posts:
        answered.append([] if post.parent is None else of_post[post.parent] or answered[post.parent])
    for unit, index in enumerate(units.post.tolist()):
        if unit not in answering:
            links |= {(unit, target): LinkKind.REPLY for target in answered[index] if target < unit}
    return links
