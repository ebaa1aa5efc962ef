"""What the exports work on: an analysed conversation, and the part of it that is handed over."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from fqgview.analysis.brief import usual_summary
from fqgview.analysis.length import Length
from fqgview.analysis.model import Analysis
from fqgview.graph.model import Fragment, Graph, Post, Sentence
from fqgview.mail.message import Message
from fqgview.present.brief import BriefOutline, outline, shortened
from fqgview.present.citation import Citation, cite
from fqgview.present.clocks import NO_CLOCKS, Clocks
from fqgview.present.focus import Focus
from fqgview.present.summary import without_dropped
from fqgview.userdata.annotations import UNMARKED, Annotations

GAP = "[…]"  # Stands for sentences that are left out.


@dataclass(frozen=True)
class Selection:
    """An analysis, and which of its sentences an export holds."""

    analysis: Analysis
    selected: frozenset[int]  # The summary, or the sentences of a chronology.
    focus: Focus | None = None  # What the summary and the brief are confined to.
    with_brief: bool = True
    query: str = ""  # The search that found the conversation.
    whole_thread: bool = False  # The user asked for all the text as well.
    annotations: Annotations = UNMARKED  # The user's pins, drops and notes.
    wordless: frozenset[int] = frozenset()  # Posts that a chronology lists though they have no sentence.
    read_attachment: Callable[[Message, int], bytes] | None = None  # For the pictures of a whole thread.
    private: bool = False  # The user asked for their notes, Bcc and full file paths as well.
    roots: tuple[Path, ...] = ()  # The open paths.
    clocks: Clocks = NO_CLOCKS  # For the times of a chronology.

    @classmethod
    def of(cls, analysis: Analysis, length: Length, annotations: Annotations = UNMARKED) -> "Selection":
        """The best sentences, up to a length, with the pinned ones and without the dropped ones."""
        best = length.cut(analysis.graph, without_dropped(analysis, annotations).ranking)
        return cls(analysis, annotations.adjust(best), annotations=annotations)

    @property
    def graph(self) -> Graph:
        return self.analysis.graph

    @cached_property
    def brief(self) -> BriefOutline | None:
        return (
            outline(without_dropped(self.analysis, self.annotations), self.focus) if self.with_brief else None
        )

    @cached_property
    def story(self) -> BriefOutline | None:
        """The brief, grown by the rest of the summary. None where the conversation needs no brief."""
        if not self.brief or self.selected <= self.brief.sentences:
            return self.brief
        analysis = without_dropped(self.analysis, self.annotations)
        ranking = [s for s in analysis.ranking if not self.focus or s in self.focus.sentences]
        grown = outline(analysis, self.focus, self.selected.union(usual_summary(analysis, ranking)))
        return grown and replace(grown, title="Summary")

    @cached_property
    def shown(self) -> frozenset[int]:
        """Every sentence that an export may hold."""
        if self.whole_thread:
            return frozenset(range(len(self.graph.sentences)))
        return self.selected | self.story.sentences if self.story else self.selected

    @cached_property
    def source_numbers(self) -> dict[int, int]:
        """For each post that is shown, its number in the list of sources."""
        posts = self.graph.posts if self.whole_thread else [post for post, _ in self.by_post(self.shown)]
        return {post.index: number for number, post in enumerate(posts, 1)}

    def sources(self) -> list[tuple[int, Citation]]:
        graph = self.graph
        return [(number, cite(graph, graph.posts[post])) for post, number in self.source_numbers.items()]

    def references(self, sentences: Iterable[Sentence]) -> list[int]:
        """The numbers of the sources that these sentences come from."""
        return sorted({self.source_numbers[self.graph.post_of(sentence).index] for sentence in sentences})

    def by_post(self, sentences: Iterable[int]) -> list[tuple[Post, list[Sentence]]]:
        """The sentences in reading order, under the post that each comes from."""
        by_post: dict[int, list[Sentence]] = {}
        for index in sorted(sentences):
            sentence = self.graph.sentences[index]
            by_post.setdefault(self.graph.post_of(sentence).index, []).append(sentence)
        return [(self.graph.posts[post], own) for post, own in by_post.items()]

    def after_gaps(self, sentences: Iterable[int]) -> set[int]:
        """Those of the sentences before which others of their message are left out, after one that is not."""
        runs = (own for _, own in self.by_post(sentences))
        return {now.index for own in runs for last, now in pairwise(own) if now.index > last.index + 1}

    def shown_text(self, fragment: Fragment) -> str:
        """As much of a fragment as is shown, with "[…]" where sentences are left out between others."""
        parts: list[str] = []
        for sentence in (self.graph.sentences[index] for index in fragment.sentences if index in self.shown):
            if parts:
                parts.append(sentence.gap if sentence.index - 1 in self.shown else f" {GAP} ")
            is_whole = self.whole_thread or sentence.index in self.selected
            parts.append(sentence.text if is_whole else shortened(sentence))
        return "".join(parts)

    def in_summary(self, fragment: Fragment) -> bool:
        return not self.selected.isdisjoint(fragment.sentences)
