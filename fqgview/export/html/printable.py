"""Briefs and summaries, or a chronology, in the subset of HTML that QTextDocument lays out."""

from collections.abc import Iterable
from html import escape
from typing import NamedTuple

from fqgview.export.document import WHOLE_THREAD, with_head
from fqgview.export.html.chronology import chronology_html
from fqgview.export.html.conversation import ConversationHtml
from fqgview.export.html.stylesheets import print_style
from fqgview.export.protocol import Content
from fqgview.present.selection import Selection


class Printable(NamedTuple):
    """A document for paper or PDF, with the title that each page repeats."""

    title: str
    html: str


def printable(selections: Iterable[Selection], content: Content = Content.SUMMARY) -> Printable:
    head, selections = with_head(selections)
    if content is Content.CHRONOLOGY:
        title, body = "Chronology", "".join(chronology_html(selections, on_paper=True))
    else:
        title, body = head.title, "".join(map(_conversation, selections))
    search = f'<p class="note">{escape(head.search)}</p>\n' if head.search else ""
    if head.query and (head.is_digest or content is Content.CHRONOLOGY):
        title = f"{title}: {head.query}"
    return Printable(
        title, f"<html><head><style>{print_style()}</style></head><body>\n{search}{body}</body></html>\n"
    )


def _conversation(selection: Selection) -> str:
    parts = ConversationHtml(selection)
    thread = f'<h2 class="section">{WHOLE_THREAD}</h2>\n{parts.thread()}' if selection.whole_thread else ""
    return parts.summary() + thread + parts.sources()
