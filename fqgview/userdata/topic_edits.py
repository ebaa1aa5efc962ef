"""Renamed and merged topics.

Topics are found afresh whenever mail arrives, so an edit holds on to its sentences and not to a topic number.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b

from fqgview.analysis.model import Analysis, Topic
from fqgview.graph.model import Graph


@dataclass(frozen=True, slots=True)
class NamedTopic:
    label: str
    anchors: frozenset[str]


@dataclass(frozen=True, slots=True)
class TopicEdits:
    count: int | None = None  # None lets the segmenter choose.
    named: tuple[NamedTopic, ...] = ()


def sentence_anchors(graph: Graph) -> tuple[str, ...]:
    """For each sentence, a name that outlives new mail and gives nothing of its text away."""
    repeats: Counter[str] = Counter()
    anchors = []
    for sentence in graph.sentences:
        identity = f"{graph.post_of(sentence).key}\n{sentence.text}"
        repeats[identity] += 1
        data = f"{repeats[identity]}\n{identity}".encode(errors="replace")
        anchors.append(blake2b(data, digest_size=8).hexdigest())
    return tuple(anchors)


def apply_edits(analysis: Analysis, anchors: Sequence[str], edits: TopicEdits) -> Analysis:
    """A named topic keeps its sentences, and takes in the rest of any topic that mostly consists of them."""
    if not edits.named:
        return analysis
    first_named = len(analysis.topics)
    labels = [topic.label for topic in analysis.topics] + [named.label for named in edits.named]
    pinned = {anchor: first_named + i for i, named in enumerate(edits.named) for anchor in named.anchors}
    sizes = Counter(analysis.topic_of)
    overlaps = Counter(zip(analysis.topic_of, map(pinned.get, anchors), strict=True))
    taken_in = {
        found: named
        for (found, named), overlap in overlaps.items()
        if found is not None and named is not None and 2 * overlap >= sizes[found]
    }
    groups = [
        None if found is None else pinned.get(anchor, taken_in.get(found, found))
        for found, anchor in zip(analysis.topic_of, anchors, strict=True)
    ]
    ids = {group: i for i, group in enumerate(dict.fromkeys(g for g in groups if g is not None))}
    return replace(
        analysis,
        topics=tuple(Topic(i, labels[group]) for group, i in ids.items()),
        topic_of=tuple(None if group is None else ids[group] for group in groups),
    )


def name_topics(
    edits: TopicEdits, shown: Analysis, anchors: Sequence[str], topics: Collection[int], label: str
) -> TopicEdits:
    """Rename one of the topics shown, or merge several."""
    members = _members(shown, anchors, topics)
    others = tuple(named for named in edits.named if not named.anchors & members)
    return replace(edits, named=(*others, NamedTopic(label, members)))


def carry_names(edits: TopicEdits, found: Analysis, anchors: Sequence[str]) -> TopicEdits:
    """When the user has the topics cut anew, each name moves to the topic that is most like its old one."""
    members = [_members(found, anchors, {topic.id}) for topic in found.topics]
    carried = []
    for named in edits.named:
        overlaps = [len(candidate & named.anchors) for candidate in members]
        if any(overlaps):
            carried.append(NamedTopic(named.label, members.pop(overlaps.index(max(overlaps)))))
    return replace(edits, named=tuple(carried))


def _members(analysis: Analysis, anchors: Sequence[str], topics: Collection[int]) -> frozenset[str]:
    return frozenset(a for a, topic in zip(anchors, analysis.topic_of, strict=True) if topic in topics)
