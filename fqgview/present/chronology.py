"""The messages that match a search, across conversations and in the order in which they were written."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from fqgview.graph.model import Post, Sentence
from fqgview.library.search.hits import Circumstances, PostMatcher, locate
from fqgview.library.search.query import Property, Query, parse
from fqgview.present import matches, wording
from fqgview.present.citation import Citation, cite
from fqgview.present.clocks import Doubt, Moment, post_moments
from fqgview.present.selection import GAP, Selection
from fqgview.present.wording import date_text, dotted
from fqgview.text.display import counted
from fqgview.text.words import words
from fqgview.userdata.anchors import post_anchors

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
    is_after_gap: bool  # Whether sentences are left out between it and the line before.

    @property
    def is_marked(self) -> bool:
        return self.pinned or bool(self.note)


@dataclass(frozen=True, slots=True)
class ChronologyEntry:
    """One message of a chronology."""

    moment: Moment
    conversation: str  # Its id.
    post: int
    subject: str  # The message's own, or else its conversation's.
    citation: Citation
    lines: tuple[ChronologyLine, ...]
    anchor: str  # Of its first sentence. Empty if it has none.
    wording: str  # The words of its lines, by which a copy is known.
    caution: str  # Where the text may hold somebody else's answers.

    def when(self) -> tuple[str, str]:
        """The time in UTC, as far as it is known, and what is in doubt about it."""
        utc, doubt = self.moment.utc, self.moment.doubt
        if utc is None or doubt in (Doubt.TIME, Doubt.DATE):
            return date_text(self.citation.date), ""
        return f"{utc:%Y-%m-%d %H:%M} UTC", doubt


def chronicle(summary: Selection, query: Query, known: Circumstances) -> Selection:
    """Selects the pinned and noted sentences, and for each matching message those with a word of the query.

    A message that has neither, because it matches by its header, shows its part of the summary, or else its
    best sentence. A dropped sentence is left out, and with it a message that matched by nothing else.
    """
    graph = summary.graph
    marked = summary.annotations.adjust(summary.annotations.notes)
    if Property.WITHHELD in query.leaves():
        marked |= summary.annotations.withheld
    hits = frozenset(locate(query, graph) if query.terms("") else ())
    matcher = post_matcher(summary, known)
    matching = matcher.posts(query)
    if words := query.telling_terms(graph.language):
        # The index also finds words in quotes, which belong to the row of the message that is quoted.
        own = [
            p
            for p in matching
            if hits.intersection(graph.sentences_of(p)) or matcher.holds_outside_body(words, p)
        ]
        matching = own or matching
    rank = {sentence: place for place, sentence in enumerate(summary.analysis.ranking)}
    selected, wordless = set(marked), set()
    asks_for_marks = not {Property.PIN, Property.NOTE, Property.WITHHELD}.isdisjoint(query.leaves())
    for post in matching:
        sentences = frozenset(graph.sentences_of(post))
        kept = sentences - summary.annotations.dropped
        if asks_for_marks and sentences & marked:
            continue
        if sentences & (hits | marked):
            selected |= kept & hits
        elif sentences:
            selected.update(kept & summary.selected or sorted(kept, key=rank.__getitem__)[:1])
        else:
            wordless.add(post.index)
    return replace(summary, selected=frozenset(selected), wordless=frozenset(wordless), with_brief=False)


def post_matcher(selection: Selection, known: Circumstances) -> PostMatcher:
    """It also knows the user's marks on the sentences, and when each post was written."""
    annotations, graph = selection.annotations, selection.graph
    marked = {
        Property.NOTE: annotations.notes,
        Property.PIN: annotations.pinned,
        Property.WITHHELD: annotations.withheld,
    }
    moments = [moment.seconds for moment in post_moments(graph, selection.clocks)]
    return PostMatcher(graph, replace(known, marked=marked, moments=moments))


def entries(selection: Selection) -> list[ChronologyEntry]:
    """An entry for each message with a selected sentence, or for every message of a whole thread."""
    graph = selection.graph
    passages = selection.by_post(selection.shown if selection.whole_thread else selection.selected)
    said = {post.index: sentences for post, sentences in passages}
    listed = range(len(graph.posts)) if selection.whole_thread else sorted(said.keys() | selection.wordless)
    when, marks = post_moments(graph, selection.clocks), selection.annotations
    anchors = {s: anchor for index in listed for s, anchor in post_anchors(graph, graph.posts[index]).items()}
    gaps = selection.after_gaps(sentence.index for own in said.values() for sentence in own)
    wanted = None if selection.whole_thread else matches.pattern(parse(selection.query), graph.language)

    def line(sentence: Sentence) -> ChronologyLine:
        index, is_pinned = sentence.index, sentence.index in marks.pinned
        excerpt = _matching_lines(sentence.text, wanted) if wanted and not is_pinned else ""
        shown = replace(sentence, text=excerpt) if excerpt else sentence
        note = marks.notes.get(index, "")
        return ChronologyLine(shown, anchors[index], is_pinned, note, bool(excerpt), index in gaps)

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
    return "\n".join("\n".join(run) if is_match else GAP for is_match, run in runs)


def in_date_order(unordered: Iterable[ChronologyEntry]) -> list[ChronologyEntry]:
    """Oldest first. A message that was forwarded into several conversations is listed once."""
    return sorted(_without_copies(unordered), key=lambda e: (e.moment.seconds, e.conversation, e.post))


def overview(messages: int, recovered: int, conversations: int, pinned: int) -> str:
    listed = counted(messages, "message") + (f", {recovered:,} of them recovered" if recovered else "")
    return dotted(listed, counted(conversations, "conversation"), f"{pinned:,} pinned" if pinned else "")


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
    return abs(one.moment.seconds - other.moment.seconds) <= _DAY_SECONDS and (
        same_address or names[0] == names[1]
    )
