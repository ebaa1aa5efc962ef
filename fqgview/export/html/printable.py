"""Briefs and summaries, or a chronology, in the subset of HTML that QTextDocument lays out."""

from collections.abc import Iterable, Iterator
from html import escape
from typing import NamedTuple

from fqgview.export.document import WHOLE_THREAD, DocumentHead, with_head
from fqgview.export.handing_over import handed_over
from fqgview.export.html.chronology import chronology_html
from fqgview.export.html.conversation import ConversationHtml
from fqgview.export.html.stylesheets import print_style
from fqgview.export.protocol import Content
from fqgview.export.svg import linked_svg
from fqgview.present.palette import LIGHT
from fqgview.present.selection import Selection


class PrintedGraph(NamedTuple):
    """A graph, to be scaled to the page."""

    svg: str


class Printable(NamedTuple):
    """A document for paper or PDF, with the title that each page repeats."""

    title: str
    style: str
    parts: list[str | PrintedGraph]  # Each is kept on one page, if it fits on one.


def printable(selections: Iterable[Selection], content: Content = Content.SUMMARY) -> Printable:
    head, selections = with_head(map(handed_over, selections))
    parts: list[str | PrintedGraph]
    if content is Content.CHRONOLOGY:
        title, parts = "Chronology", [*chronology_html(selections, on_paper=True)]
    else:
        title, parts = head.title, [part for each in selections for part in _conversation(each, head)]
    if head.search and parts:
        parts[0] = f'<p class="note">{escape(head.search)}</p>\n{parts[0]}'
    if head.query and (head.is_digest or content is Content.CHRONOLOGY):
        title = f"{title}: {head.query}"
    return Printable(title, print_style(), parts)


def _conversation(selection: Selection, head: DocumentHead) -> Iterator[str | PrintedGraph]:
    parts = ConversationHtml(selection)
    thread = f'<h2 class="section">{WHOLE_THREAD}</h2>\n{parts.thread()}' if selection.whole_thread else ""
    yield parts.summary() + thread + parts.sources()
    if len(selection.graph.posts) > 1 and not head.is_digest:
        yield PrintedGraph(linked_svg(selection, LIGHT, lambda _: ""))
