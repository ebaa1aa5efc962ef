"""Puts messages after those that they depend on, and otherwise in order of time."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from itertools import chain
from typing import TypeVar

from fqgview.graph.matching.traced import TracedBody
from fqgview.graph.matching.word_index import shingles
from fqgview.mail.message import Message
from fqgview.mail.subjects import has_reply_prefix, subject_key
from fqgview.quoting.lines import SAID

Item = TypeVar("Item", bound=Hashable)
_ORDERING_DEPTHS = (1, 2, 3)  # Deeper quotes are ordered by the messages in between.


def dependency_order(items: Sequence[Item], needs: Mapping[Item, Iterable[Item]]) -> list[Item]:
    """The given order, but with each item after those that it needs. Inside a cycle the given order holds."""
    rank = {item: number for number, item in enumerate(items)}
    edges = {(rank[needed], rank[item]) for item in items for needed in needs.get(item, ())}
    if all(first <= second for first, second in edges):
        return list(items)
    import networkx as nx  # Slow to import, and most conversations are in order already.

    network = nx.DiGraph(edges)
    network.add_nodes_from(range(len(items)))
    cycle_of = nx.condensation(network).graph["mapping"]
    network.remove_edges_from((a, b) for a, b in edges if a >= b and cycle_of[a] == cycle_of[b])
    return [items[number] for number in nx.lexicographical_topological_sort(network)]


def by_date(messages: Iterable[Message]) -> list[Message]:
    """Oldest first. Of those with no date, a reply with no references comes last, and the rest first."""

    def moment(message: Message) -> float:
        if message.date:
            return message.date.timestamp()
        return math.inf if has_reply_prefix(message.subject) and not message.references else -math.inf

    return sorted(messages, key=lambda m: (moment(m), has_reply_prefix(m.subject), m.key))


def cited_ids(message: Message) -> list[str]:
    """The Message-IDs of the message's ancestors, from the parent up."""
    return [name for name in reversed(message.references[-20:]) if name != message.message_id]


def header_ancestors(messages: Sequence[Message]) -> list[list[int | None]]:
    """For each message, its references from the parent up: a position in `messages`, or None if absent."""
    holders = defaultdict(list)
    for number, message in enumerate(messages):
        holders[message.message_id].append(number)

    def resolve(reference: str, citing: int) -> int | None:
        others = [number for number in holders.get(reference, ())[-50:] if number != citing]
        if len(others) > 1:
            subject = subject_key(messages[citing].subject)
            others.sort(key=lambda n: (subject_key(messages[n].subject) == subject, n < citing))
        return others[-1] if others else None

    return [[resolve(name, number) for name in cited_ids(message)] for number, message in enumerate(messages)]


def tracing_order(bodies: Sequence[TracedBody], ancestors: Sequence[Sequence[int | None]]) -> list[int]:
    """An order in which text is written before it is quoted, whatever the clocks say."""

    def stream(body: TracedBody, depths: Container[int]) -> list[str]:
        voices = {number for number, voice in enumerate(body.voices) if voice.depth in depths}
        lines = [line.words for line in body.lines if line.voice in voices and line.zone in SAID]
        return list(chain.from_iterable(lines))

    needs = {number: [n for n in cited if n is not None][:1] for number, cited in enumerate(ancestors)}
    # A message whose parent is present and older is in place. The others' quotes must show where they go.
    doubtful = [
        number
        for number, cited in enumerate(ancestors[:-1])
        if (not cited or cited[0] is None or cited[0] > number) and len(bodies[number].voices) > 1
    ]
    if not doubtful:
        return dependency_order(range(len(bodies)), needs)
    first_writer: dict[int, int] = {}
    for number in reversed(range(len(bodies))):
        first_writer.update(dict.fromkeys(shingles(stream(bodies[number], [0])), number))
    sizes = Counter(first_writer.values())
    for number in doubtful:
        quoted = set(shingles(stream(bodies[number], _ORDERING_DEPTHS)))
        for writer, shared in Counter(map(first_writer.get, quoted)).items():
            if writer is not None and writer > number and 2 * shared > min(sizes[writer], len(quoted)):
                needs[number] += [writer] if number not in ancestors[writer] or ancestors[number] else []
    return dependency_order(range(len(bodies)), needs)
