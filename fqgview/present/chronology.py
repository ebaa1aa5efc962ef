"""The messages that match a search, across conversations and in the order in which they were written."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import groupby
from math import inf

from fqgview.graph.model import Graph, Post, Sentence
from fqgview.library.search.query import parse
from fqgview.present import matches, wording
from fqgview.present.citation import Citation, cite, quoting_message
from fqgview.present.selection import Selection
from fqgview.present.wording import dotted
from fqgview.text.counts import counted
from fqgview.text.words import words
from fqgview.userdata.anchors import sentence_anchors

_DAY_SECONDS = 24 * 3600
_LONGEST_BLOCK = 12  # Lines.


@dataclass(frozen=True, slots=True)
class ChronologyLine:
    """A sentence that matches, or that the user marked."""

    sentence: Sentence
    anchor: str
    pinned: bool
    note: str
    is_excerpt: bool  # Whether the sentence is cut down to the matching lines of a long block.

    @property
    def is_marked(self) -> bool:
        return self.pinned or bool(self.note)


@dataclass(frozen=True, slots=True)
class ChronologyEntry:
    """One message of a chronology."""

    moment: float  # Seconds since 1970, estimated where the mail gives no zone or date. Infinite if unknown.
    conversation: str  # Its id.
    post: int
    subject: str  # The message's own, or else its conversation's.
    citation: Citation
    lines: tuple[ChronologyLine, ...]
    anchor: str  # Of its first sentence. Empty if it has none.
    wording: str  # The words of its lines, by which a copy is known.
    caution: str  # Where the text may hold somebody else's answers.


def entries(selection: Selection) -> list[ChronologyEntry]:
    """An entry for each message with a selected sentence, or for every message of a whole thread."""
    graph = selection.graph
    passages = selection.by_post(selection.shown if selection.whole_thread else selection.selected)
    said = {post.index: sentences for post, sentences in passages}
    listed = range(len(graph.posts)) if selection.whole_thread else sorted(said.keys() | selection.wordless)
    when, anchors, marks = moments(graph), sentence_anchors(graph), selection.annotations

    wanted = None if selection.whole_thread else matches.pattern(parse(selection.query), graph.language)

    def line(sentence: Sentence) -> ChronologyLine:
        index, is_pinned = sentence.index, sentence.index in marks.pinned
        excerpt = _matching_lines(sentence.text, wanted) if wanted and not is_pinned else ""
        shown = replace(sentence, text=excerpt) if excerpt else sentence
        return ChronologyLine(shown, anchors[index], is_pinned, marks.notes.get(index, ""), bool(excerpt))

    def entry(post: Post) -> ChronologyEntry:
        citation, sentences = cite(graph, post), said.get(post.index, [])
        return ChronologyEntry(
            when[post.index],
            graph.id,
            post.index,
            citation.subject or graph.subject,
            citation,
            tuple(map(line, sentences)),
            anchor=anchors[graph.fragments[post.fragments[0]].sentences[0]] if post.fragments else "",
            wording=" ".join(word for sentence in sentences for word in words(sentence.text)),
            caution=wording.caution(graph, post),
        )

    return [entry(graph.posts[index]) for index in listed]


def _matching_lines(text: str, wanted: re.Pattern[str]) -> str:
    """Of a long table or log, with "[…]" for the rest. Empty if it is short, or no line matches."""
    lines = text.split("\n")
    if len(lines) <= _LONGEST_BLOCK or not any(map(wanted.search, lines)):
        return ""
    runs = groupby(lines, key=lambda line: bool(wanted.search(line)))
    return "\n".join("\n".join(run) if is_match else "[…]" for is_match, run in runs)


def in_date_order(unordered: Iterable[ChronologyEntry]) -> list[ChronologyEntry]:
    """Oldest first. A message that was forwarded into several conversations is listed once."""
    return sorted(_without_copies(unordered), key=lambda e: (e.moment, e.conversation, e.post))


def overview(listed: Sequence[ChronologyEntry]) -> str:
    recovered = sum(entry.citation.recovered for entry in listed)
    pinned = sum(line.pinned for entry in listed for line in entry.lines)
    messages = counted(len(listed), "message") + (f", {recovered:,} of them recovered" if recovered else "")
    conversations = counted(len({entry.conversation for entry in listed}), "conversation")
    return dotted(messages, conversations, f"{pinned:,} pinned" if pinned else "")


def moments(graph: Graph) -> list[float]:
    """When each post was written.

    A quote seldom gives a time zone, so its hour is read in that of the message that quotes it, and then kept
    between what it answers and what quotes it. A message with no date stands next to its neighbours.
    """
    stated = [_stated_moment(graph, post) for post in graph.posts]
    certain = {post.index for post in graph.posts if post.date and post.date.tzinfo}
    earliest = [-inf] * len(stated)
    for post in graph.posts:
        if post.parent is not None:
            parent = stated[post.parent] if post.parent in certain else None
            earliest[post.index] = earliest[post.parent] if parent is None else parent
    latest = [inf] * len(stated)
    found = [inf] * len(stated)
    for post in reversed(graph.posts):
        index, own = post.index, stated[post.index]
        if index in certain and own is not None:
            found[index] = own
        else:
            holders = (found[holder] for holder in (*post.quoted_by, *post.forwarded_by))
            limit = min([latest[index], *holders])
            if own is not None:
                found[index] = min(max(own, earliest[index]), limit)
            else:
                found[index] = limit if limit < inf or earliest[index] == -inf else earliest[index]
        if post.parent is not None:
            latest[post.parent] = min(latest[post.parent], found[index])
    return found


def _stated_moment(graph: Graph, post: Post) -> float | None:
    if post.date is None:
        return None
    quoter = None if post.date.tzinfo else quoting_message(graph, post)
    zone = post.date.tzinfo or (quoter.date.tzinfo if quoter and quoter.date else None) or UTC
    return (post.date.replace(tzinfo=zone) - datetime.fromtimestamp(0, UTC)).total_seconds()


def _without_copies(every: Iterable[ChronologyEntry]) -> Iterator[ChronologyEntry]:
    """Leaves out a recovered message whose writer said the same within a day in another conversation."""
    kept: dict[str, list[ChronologyEntry]] = {}
    for entry in sorted(every, key=lambda e: (e.citation.recovered, e.conversation, e.post)):
        is_dispensable = (
            entry.wording and entry.citation.recovered and not any(line.is_marked for line in entry.lines)
        )
        alike = kept.setdefault(entry.wording, [])
        if not (is_dispensable and any(_is_same_message(entry, other) for other in alike)):
            alike.append(entry)
            yield entry


def _is_same_message(one: ChronologyEntry, other: ChronologyEntry) -> bool:
    first, second = one.citation, other.citation
    if one.conversation == other.conversation or not (first.sender and second.sender):
        return False
    # A quote's hour is in somebody else's zone, but its minute is the same everywhere but in a few.
    if not (first.date and second.date) or (first.date.minute - second.date.minute + 1) % 15 > 2:
        return False
    same_address = (
        bool(first.sender.address) and first.sender.address.lower() == second.sender.address.lower()
    )
    names = [
        {word for word in words(cited.sender.label) if word[1:]} for cited in (first, second) if cited.sender
    ]
    return abs(one.moment - other.moment) <= _DAY_SECONDS and (same_address or names[0] == names[1])
