"""Briefs and summaries, or a chronology, as one web page."""

import base64
import hashlib
from collections.abc import Iterable, Iterator
from html import escape

from fqgview.export.document import WHOLE_THREAD, DocumentHead, with_head
from fqgview.export.html.chronology import chronology_html
from fqgview.export.html.conversation import ConversationHtml
from fqgview.export.html.stylesheets import PAGE_COLOURS, page_style
from fqgview.export.protocol import Content
from fqgview.export.svg import linked_svg
from fqgview.present.selection import Selection


class HtmlExporter:
    """Web page: the brief and the summary beside their graph, with their sources."""

    suffix = "html"
    content = Content.SUMMARY

    def render(self, selections: Iterable[Selection]) -> Iterator[str]:
        head, selections = with_head(selections)
        articles = (_article(selection, f"c{number}", head) for number, selection in enumerate(selections))
        return _page(head.title, head, articles)


class ChronologyExporter:
    """Web page: a chronology, as a table with each message's source."""

    suffix = "html"
    content = Content.CHRONOLOGY

    def render(self, selections: Iterable[Selection]) -> Iterator[str]:
        head, selections = with_head(selections)
        return _page("Chronology", head, chronology_html(selections, on_paper=False))


def _page(title: str, head: DocumentHead, body: Iterable[str]) -> Iterator[str]:
    style = page_style()
    checksum = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{checksum}'; img-src data:; "
    policy += "base-uri 'none'; form-action 'none'"
    yield (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta http-equiv="x-dns-prefetch-control" content="off">\n'
        '<meta name="referrer" content="no-referrer">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{style}</style>\n</head>\n<body>\n"
    )
    if head.search:
        yield f'<p class="note search">{escape(head.search)}</p>\n'
    yield from body
    yield "</body>\n</html>\n"


def _article(selection: Selection, prefix: str, head: DocumentHead) -> str:
    parts = ConversationHtml(selection, prefix)
    summary = f'<section class="summary">\n{parts.summary()}</section>\n'
    graph = f"<figure>{linked_svg(selection, PAGE_COLOURS, parts.anchor_of)}</figure>\n"
    if selection.whole_thread:
        text = (
            f"{summary}<details{'' if head.is_digest else ' open'}>\n<summary>{WHOLE_THREAD}</summary>\n"
            f'<div class="panes">\n<div>\n{parts.thread()}</div>\n{graph}</div>\n</details>\n'
        )
    else:
        # A single message has no graph in the window either.
        text = f'<div class="panes">\n{summary}{graph * (len(selection.graph.posts) > 1)}</div>\n'
    return f'<article>\n{text}<section class="sources">\n{parts.sources()}</section>\n</article>\n'
