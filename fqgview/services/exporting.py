"""What the window has on show, made ready for an export."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from fqgview.analysis.model import Analysis, Options
from fqgview.errors import FqgviewError
from fqgview.export.formats import ExportFormat, describe, render
from fqgview.export.protocol import Content
from fqgview.library.model import Conversation
from fqgview.library.search.query import ABOUT_ME, parse
from fqgview.plugins import Kind, PluginError, installed
from fqgview.present.chronology import ChronologyEntry, entries, in_date_order
from fqgview.present.chronology_choice import UserFacts, chronicle
from fqgview.present.matches import matching
from fqgview.present.pages.digest import digest_summary
from fqgview.present.selection import Selection
from fqgview.services.analysing import analysed, news_in, unread_keys
from fqgview.services.attachments import attachment_bytes
from fqgview.services.marking import annotations_of
from fqgview.services.people import my_addresses
from fqgview.services.serving import Paths, open_library

if TYPE_CHECKING:
    from fqgview.export.html.printable import Printable
    from fqgview.library.library import Library


@dataclass(frozen=True)
class Exported:
    """The selections of one export. They are worked out as they are read, which a worker does."""

    content: ClassVar[Content] = Content.SUMMARY
    paths: Paths
    whole_thread: bool = field(default=False, kw_only=True)
    problems: list[str] = field(default_factory=list, init=False)  # Filled in meanwhile.

    @property
    def name(self) -> str:
        """For the file."""
        raise NotImplementedError

    def __iter__(self) -> Iterator[Selection]:
        read = partial(attachment_bytes, self.paths)
        return (
            replace(each, whole_thread=self.whole_thread, read_attachment=read) for each in self._selections()
        )

    def _selections(self) -> Iterator[Selection]:
        raise NotImplementedError


@dataclass(frozen=True)
class ExportedThread(Exported):
    """The open conversation."""

    selection: Selection

    @property
    def name(self) -> str:
        return self.selection.graph.subject

    def _selections(self) -> Iterator[Selection]:
        yield self.selection


@dataclass(frozen=True)
class _ExportedList(Exported):
    ids: Sequence[str]
    options: Options
    query: str

    def _analysed(self, library: "Library") -> Iterator[tuple[Conversation, Analysis]]:
        """Without topics, which neither the digest nor the chronology shows."""
        for id in self.ids:
            try:
                conversation = library.conversation(id)
                analysis = analysed(conversation, replace(self.options, topics=1))
            except FqgviewError as error:
                self.problems.append(f"a conversation is left out: {error}")
            else:
                self.problems.extend(analysis.problems)
                yield conversation, analysis

    def _marked(self, analysis: Analysis) -> Selection:
        annotations = annotations_of(analysis.graph)
        self.problems.extend(filter(None, [annotations.problem]))
        return Selection(analysis, frozenset(), query=self.query, annotations=annotations)


@dataclass(frozen=True)
class ExportedDigest(_ExportedList):
    """The digest of the listed conversations."""

    only_new: bool
    only_matches: bool
    position: int  # The slider's.

    @property
    def name(self) -> str:
        return f"digest {self.query}"

    def _selections(self) -> Iterator[Selection]:
        with open_library(self.paths) as library:
            for conversation, analysis in self._analysed(library):
                marked = self._marked(analysis)
                news = news_in(conversation, analysis) if self.only_new else None
                found = matching(parse(self.query), analysis.graph) if self.only_matches else None
                summary = digest_summary(analysis, marked.annotations, news, found)
                summary.cut(self.position)
                selected = frozenset(summary.sentences())
                yield replace(marked, selected=selected, focus=news, with_brief=not self.only_matches)


@dataclass(frozen=True)
class ExportedChronology(_ExportedList):
    """The chronology of the listed conversations."""

    content = Content.CHRONOLOGY

    @property
    def name(self) -> str:
        return f"chronology {self.query}"

    def _selections(self) -> Iterator[Selection]:
        query = parse(self.query)
        with open_library(self.paths) as library:
            me = my_addresses(library) if query.mentions(*ABOUT_ME) else []
            for conversation, analysis in self._analysed(library):
                yield chronicle(self._marked(analysis), query, UserFacts(me, unread_keys(conversation)))


def chronology_entries(chronology: ExportedChronology) -> tuple[list[ChronologyEntry], list[str]]:
    """In no order, with what went wrong."""
    return [entry for selection in chronology for entry in entries(selection)], chronology.problems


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
    from fqgview.export.plain import chronology_text, summary_text

    if isinstance(exported, ExportedChronology):
        return chronology_text(in_date_order(chronology_entries(exported)[0])), exported.problems
    return "\n\n".join(map(summary_text, exported)), exported.problems


def for_paper(exported: Exported, content: Content) -> tuple["Printable", list[str]]:
    from fqgview.export.html.printable import printable

    return printable(exported, content), exported.problems


def rendered(format: str, exported: Exported) -> bytes:
    return "".join(render(format, exported)).encode()
