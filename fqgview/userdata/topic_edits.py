"""Renamed and merged topics.

Topics are found afresh whenever mail arrives, so an edit holds on to its sentences and not to a topic number.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from fqgview.analysis.model import Analysis, Topic
from fqgview.text.words import words
from fqgview.userdata.anchors import find_anchors


@dataclass(frozen=True, slots=True)
class NamedTopic:
    """A name that the user gave, and the anchors of the sentences that it was given to."""

    label: str
    anchors: frozenset[str]


@dataclass(frozen=True, slots=True)
class TopicEdits:
    """What the user did to the topics of one conversation. Where names overlap, the later one holds."""

    count: int | None = None  # None lets the segmenter choose.
    named: tuple[NamedTopic, ...] = ()

    def matches(self, other: "TopicEdits") -> bool:
        """In whatever order the names were given."""
        return (self.count, set(self.named)) == (other.count, set(other.named))


def apply_edits(analysis: Analysis, anchors: Sequence[str], edits: TopicEdits) -> Analysis:
    """A named topic keeps its sentences, and takes in what other mail adds to a topic made mostly of them."""
    if not edits.named:
        return analysis
    edits = _relocated(edits, analysis, anchors)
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
    left_out = _left_out(anchors, groups, dict(enumerate(edits.named, first_named)))
    for sentence, group in _likest_topics(analysis, groups, left_out).items():
        groups[sentence] = group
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
    edits, members = _relocated(edits, shown, anchors), _members(shown, anchors, topics)
    others = tuple(named for named in edits.named if not named.anchors & members)
    # Sentences in mail that is not open keep to their topic.
    absent = {a for named in edits.named if named not in others for a in named.anchors}.difference(anchors)
    return replace(edits, named=(*others, NamedTopic(label, members | absent)))


def carry_names(edits: TopicEdits, found: Analysis, anchors: Sequence[str]) -> TopicEdits:
    """When the user has the topics cut anew, each name moves to the topic that is most like its old one."""
    members = [_members(found, anchors, {topic.id}) for topic in found.topics]
    carried = []
    for named in _relocated(edits, found, anchors).named:
        overlaps = [len(candidate & named.anchors) for candidate in members]
        if any(overlaps):
            carried.append(NamedTopic(named.label, members.pop(overlaps.index(max(overlaps)))))
        elif named.anchors.isdisjoint(anchors):  # Its mail is in a folder that is not open.
            carried.append(named)
    return replace(edits, named=tuple(carried))


def _left_out(
    anchors: Sequence[str], groups: Sequence[int | None], named: Mapping[int, NamedTopic]
) -> list[int]:
    """The sentences that would be taken in, though the user saw them outside the topic that they named.

    The user is taken to have had every message up to the last one of that topic.
    """
    end_of_post = {anchor.partition("/")[0]: place for place, anchor in enumerate(anchors)}
    present = set(anchors)
    # Where some of its words are not found, a sentence that was cut differently may be one of its own.
    last_seen: dict[int | None, int] = {
        group: max((end_of_post[anchor.partition("/")[0]] for anchor in topic.anchors), default=-1)
        for group, topic in named.items()
        if present >= topic.anchors
    }
    own = {anchor for topic in named.values() for anchor in topic.anchors}
    return [i for i, group in enumerate(groups) if i <= last_seen.get(group, -1) and anchors[i] not in own]


def _likest_topics(
    analysis: Analysis, groups: Sequence[int | None], sentences: Sequence[int]
) -> dict[int, int | None]:
    """For each sentence, the unnamed topic in which its words are most at home, or else its own."""
    if not sentences:
        return {}
    said = [set(words(sentence.text)) for sentence in analysis.graph.sentences]
    uses = Counter(word for own in said for word in own)
    unnamed: dict[int | None, Counter[str]] = defaultdict(Counter)
    for group, own in zip(groups, said, strict=True):
        if group is not None and group < len(analysis.topics):
            unnamed[group].update(own)

    def likeness(sentence: int, group: int | None) -> float:
        return sum(unnamed[group][word] / uses[word] for word in said[sentence])

    return {s: max(unnamed, key=partial(likeness, s), default=analysis.topic_of[s]) for s in sentences}


def _relocated(edits: TopicEdits, analysis: Analysis, anchors: Sequence[str]) -> TopicEdits:
    """With the anchors of today's sentences. One whose words are not here is kept as it is."""
    unknown = {anchor for named in edits.named for anchor in named.anchors}.difference(anchors)
    if not unknown:
        return edits
    found = find_anchors(analysis.graph, unknown)
    moved = {old: [anchors[sentence] for sentence in sentences] for old, sentences in found.items()}
    named = (
        NamedTopic(topic.label, frozenset(new for old in topic.anchors for new in moved.get(old, [old])))
        for topic in edits.named
    )
    return replace(edits, named=tuple(named))


def _members(analysis: Analysis, anchors: Sequence[str], topics: Collection[int]) -> frozenset[str]:
    return frozenset(a for a, topic in zip(anchors, analysis.topic_of, strict=True) if topic in topics)
