"""What the window has on show, made ready for an export."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING, ClassVar

from fqgview.analysis.model import Analysis, Options
from fqgview.errors import FqgviewError
from fqgview.export.formats import ExportFormat, describe, render
from fqgview.export.handing_over import handed_over
from fqgview.export.plain import chronology_text, summary_text
from fqgview.export.protocol import Content
from fqgview.library.model import RequestRow
from fqgview.library.search.hits import Circumstances
from fqgview.library.search.query import ABOUT_ME, parse
from fqgview.plugins import Kind, PluginError, installed
from fqgview.present.chronology import chronicle, entries, in_date_order
from fqgview.present.clocks import NO_CLOCKS, ClockReading, Clocks, clock_readings
from fqgview.present.matches import matching
from fqgview.present.pages.digest import digest_summary, request_passage
from fqgview.present.selection import Selection
from fqgview.processes import cores
from fqgview.services.analysing import news_in, unread_keys
from fqgview.services.attachments import attachment_bytes
from fqgview.services.batch import for_each
from fqgview.services.cache import CachedConversation
from fqgview.services.marking import annotations_of
from fqgview.services.overlays import requests_for
from fqgview.services.people import my_addresses
from fqgview.services.serving import Paths, open_library
from fqgview.userdata import store
from fqgview.userdata.annotations import SENTENCE_KINDS, UNMARKED
from fqgview.userdata.withholding import without_withheld

if TYPE_CHECKING:
    from fqgview.export.html.printable import Printable
    from fqgview.library.library import Library


# People's clocks are read off some of the newest conversations: first those with a reply and its original.
_CLOCK_CANDIDATES, _CLOCK_SAMPLE, _LONGEST_SAMPLED = 2_000, 150, 12


@dataclass(frozen=True)
class Exported:
    """The selections of one export. They are worked out as they are read, which a worker does."""

    content: ClassVar[Content] = Content.SUMMARY
    paths: Paths
    whole_thread: bool = field(default=False, kw_only=True)
    private: bool = field(default=False, kw_only=True)
    problems: list[str] = field(default_factory=list, init=False)  # Filled in meanwhile.

    @property
    def name(self) -> str:
        """For the file."""
        raise NotImplementedError

    def __iter__(self) -> Iterator[Selection]:
        for selection in self._selections():
            self.problems.extend(problems_of(selection))
            yield as_chosen(selection, self.paths, whole_thread=self.whole_thread, private=self.private)

    def _selections(self) -> Iterator[Selection]:
        raise NotImplementedError


@dataclass(frozen=True)
class ExportedThread(Exported):
    """The open conversation."""

    selection: Selection

    @property
    def name(self) -> str:
        """A subject that repeats withheld words must not get out as the file's name."""
        return without_withheld(self.selection.graph, self.selection.annotations).subject

    def _selections(self) -> Iterator[Selection]:
        yield self.selection


@dataclass(frozen=True, slots=True)
class Surroundings:
    """What the work on each listed conversation needs to know of the rest of the mail."""

    own_addresses: Sequence[str]
    clocks: Clocks
    has_marks: bool  # On any sentence.
    requests: Mapping[str, RequestRow] = field(default_factory=dict)  # By revision, those asked for.

    @classmethod
    def of(cls, library: "Library", query: str, content: Content) -> "Surroundings":
        try:
            has_marks = bool(store.marks_of(*SENTENCE_KINDS))
        except FqgviewError:
            has_marks = True  # Looking for each conversation's then says what is wrong.
        return cls(
            my_addresses(library) if parse(query).mentions(*ABOUT_ME) else [],
            _clocks(tuple(library.roots), library.version()) if content is Content.CHRONOLOGY else NO_CLOCKS,
            has_marks,
        )

    def marked(self, analysis: Analysis, query: str) -> Selection:
        annotations = annotations_of(analysis.graph) if self.has_marks else UNMARKED
        return Selection(analysis, frozenset(), query=query, annotations=annotations, clocks=self.clocks)

    def facts(self, conversation: CachedConversation) -> Circumstances:
        return Circumstances(self.own_addresses, unread_keys(conversation), conversation.extras)


@dataclass(frozen=True)
class _ExportedList(Exported):
    ids: Sequence[str]
    options: Options
    query: str

    def _selections(self) -> Iterator[Selection]:
        return self.selected(cores())

    def select(self, around: Surroundings, conversation: CachedConversation) -> Selection:
        raise NotImplementedError

    def selected(self, processes: int) -> Iterator[Selection]:
        def leave_out(reason: str) -> None:
            self.problems.append(f"a conversation is left out: {reason}")

        with open_library(self.paths) as library:
            around = Surroundings.of(library, self.query, self.content)
            if self.content is Content.SUMMARY:
                revisions = [row.revision for row in library.rows(self.ids)]
                around = replace(around, requests=requests_for(library, revisions, self.query))
            # The work is sent to other processes with each batch, and needs none of the ids.
            job = partial(replace(self, ids=()).select, around)
            for _, result in for_each(
                library,
                self.ids,
                job,
                processes,
                missed=leave_out,
                is_quick=lambda each: each.has_overview(self.options),
            ):
                if isinstance(result, str):
                    leave_out(result)
                else:
                    yield result


@dataclass(frozen=True)
class ExportedDigest(_ExportedList):
    """The digest of the listed conversations."""

    only_new: bool
    only_matches: bool
    position: int  # The slider's.

    @property
    def name(self) -> str:
        return f"digest {self.query}"

    def select(self, around: Surroundings, conversation: CachedConversation) -> Selection:
        analysis = conversation.for_brief(self.options)
        marked = around.marked(analysis, self.query)
        news = news_in(conversation, analysis) if self.only_new else None
        found = matching(parse(self.query), analysis.graph) if self.only_matches else None
        summary = digest_summary(analysis, marked.annotations, news, found)
        summary.cut(self.position)
        selected = frozenset(summary.sentences())
        if request := around.requests.get(conversation.revision):
            selected |= set(request_passage(analysis, request)) - marked.annotations.dropped
        return replace(marked, selected=selected, focus=news, with_brief=not self.only_matches)


@dataclass(frozen=True)
class ExportedChronology(_ExportedList):
    """The chronology of the listed conversations."""

    content = Content.CHRONOLOGY

    @property
    def name(self) -> str:
        return f"chronology {self.query}"

    def select(self, around: Surroundings, conversation: CachedConversation) -> Selection:
        marked = around.marked(conversation.overview(self.options), self.query)
        return chronicle(marked, parse(self.query), around.facts(conversation))


def as_chosen(selection: Selection, paths: Paths, *, whole_thread: bool, private: bool) -> Selection:
    """With the user's choices for the whole export."""
    roots = tuple(sorted(path.expanduser().resolve() for path in paths))  # An outer folder comes first.
    read = partial(attachment_bytes, paths)
    return replace(selection, whole_thread=whole_thread, private=private, roots=roots, read_attachment=read)


def problems_of(selection: Selection) -> list[str]:
    """Of its plugins, of the user's marks, and of messages that could be read only in part."""
    messages = filter(None, (post.message for post in selection.graph.posts))
    flaws = (f"read in part: {message.subject}: {flaw}" for message in messages for flaw in message.flaws)
    return [*selection.analysis.problems, *filter(None, [selection.annotations.problem]), *flaws]


@lru_cache(maxsize=1)  # The window asks for a chronology batch by batch.
def _clocks(paths: Paths, version: int) -> Clocks:
    with open_library(paths) as library:
        rows = library.rows(library.search(limit=_CLOCK_CANDIDATES))
        short = [row for row in rows if len(row.message_keys) <= _LONGEST_SAMPLED]
        sample = sorted(short, key=lambda row: len(row.message_keys) == 1)[:_CLOCK_SAMPLE]
        found = for_each(library, [row.id for row in sample], _clock_readings)
        return Clocks.of(reading for _, own in found if not isinstance(own, str) for reading in own)


def _clock_readings(conversation: CachedConversation) -> list[ClockReading]:
    first, *others = conversation.messages
    if others:
        return list(clock_readings(conversation.graph))
    # A lone message quotes none that is present, so its graph is not needed.
    if first.sender and first.date and first.date.tzinfo:
        return [ClockReading(first.sender, first.date, None)]
    return []


def installed_formats() -> tuple[list[ExportFormat], list[str]]:
    """Those that work, and what is wrong with the others."""
    formats, problems = [], []
    for name in installed(Kind.EXPORTER):
        try:
            formats.append(describe(name))
        except PluginError as error:
            problems.append(str(error))
    return formats, problems


def as_text(exported: Exported) -> tuple[str, list[str]]:
    """For the clipboard, and so without the list of sources."""
    selections = map(handed_over, exported)
    if exported.content is Content.CHRONOLOGY:
        listed = in_date_order(entry for selection in selections for entry in entries(selection))
        return chronology_text(listed), exported.problems
    return "\n\n".join(map(summary_text, selections)), exported.problems


def for_paper(exported: Exported, content: Content) -> tuple["Printable", list[str]]:
    from fqgview.export.html.printable import printable

    return printable(exported, content), exported.problems


def rendered(format: str, exported: Exported) -> bytes:
    return "".join(render(format, exported)).encode()
