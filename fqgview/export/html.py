"""Conversations as one HTML page that needs nothing else, runs nothing and loads nothing."""

import base64
import hashlib
from collections.abc import Iterable, Iterator
from html import escape
from itertools import chain, islice

from fqgview.analysis.model import Patch
from fqgview.export.stylesheets import PAGE_COLOURS, page_style, print_style, topic_class
from fqgview.export.svg import linked_svg
from fqgview.graph.model import Aside, Fragment, Graph, Post, Quote, Said, Sentence
from fqgview.present import captions
from fqgview.present.brief import BriefOutline, Statement, shortened, with_gaps
from fqgview.present.selection import Selection
from fqgview.present.wording import new_subject
from fqgview.quoting.zones.model import Zone
from fqgview.text.display import one_line, printable


def render(selections: Iterable[Selection]) -> Iterator[str]:
    remaining = iter(selections)
    first = list(islice(remaining, 2))
    is_digest = len(first) != 1
    style = page_style()
    checksum = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'sha256-{checksum}'; base-uri 'none'; form-action 'none'"
    yield (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{'Digest' if is_digest else escape(captions.subject(first[0].graph))}</title>\n"
        f"<style>{style}</style>\n</head>\n<body>\n"
    )
    for number, selection in enumerate(chain(first, remaining)):
        prefix = f"c{number}f"
        yield (
            f'<article>\n<section class="summary">\n{_summary(selection, prefix)}</section>\n'
            f"<details{'' if is_digest else ' open'}>\n<summary>The whole thread and its graph</summary>\n"
            f'<div class="panes">\n<div>\n{_thread(selection, prefix)}</div>\n'
            f"<figure>{linked_svg(selection, PAGE_COLOURS, prefix)}</figure>\n"
            "</div>\n</details>\n</article>\n"
        )
    yield "</body>\n</html>\n"


def printable_html(selections: Iterable[Selection]) -> str:
    """The briefs and summaries alone, in the subset of HTML that QTextDocument lays out."""
    body = "".join(_summary(selection) for selection in selections)
    return f"<html><head><style>{print_style()}</style></head><body>\n{body}</body></html>\n"


def _summary(selection: Selection, anchor_prefix: str = "") -> str:
    graph, analysis = selection.graph, selection.analysis
    lines = [
        f"<h1>{escape(captions.subject(graph))}</h1>",
        f'<p class="note">{captions.overview(selection)}</p>',
    ]
    if brief := selection.brief():
        lines += [*_brief(graph, brief, anchor_prefix), '<h2 class="section">Summary</h2>']
    if len(analysis.topics) > 1:
        legend = (_swatch(t.id) + escape(captions.topic(selection, t.id)) for t in analysis.topics)
        lines.append(f'<p class="legend">{" &emsp;".join(legend)}</p>')
    for post, sentences in selection.summary():
        lines.append(_byline(graph, post))
        for sentence in sentences:
            text = _linked(_text(sentence), sentence.fragment, anchor_prefix)
            if sentence.kind == "code":
                lines.append(f"<pre>{text}</pre>")
            else:
                lines.append(f'<p class="pick">{_swatch(analysis.topic_of[sentence.index])}{text}</p>')
    return "\n".join(lines) + "\n"


def _brief(graph: Graph, brief: BriefOutline, anchor_prefix: str) -> Iterator[str]:
    """A table, which is the only way to columns that QTextDocument knows."""
    yield f'<h2 class="section">{escape(one_line(brief.title))}</h2>\n<table class="brief">'
    for part in brief.parts:
        yield f'<tr><th scope="row" align="left" valign="top"><p>{part.label}</p></th><td>'
        if part.remark:
            yield f'<p class="remark">{part.remark}</p>'
        for statement in part.statements:
            yield from _statement(statement, anchor_prefix)
        for group in part.patches:
            entries = (
                _linked(escape(text), _fragment_of(graph, patch), anchor_prefix)
                for text, patch in group.entries
            )
            yield f"<p><b>{group.heading}:</b> {', '.join(entries)}</p>"
        yield "</td></tr>"
    yield "</table>"


def _statement(statement: Statement, anchor_prefix: str) -> Iterator[str]:
    name = f"<b><bdi>{escape(statement.name)}</bdi>:</b> "
    for paragraph in statement.paragraphs:
        text = "".join(
            gap + _linked(escape(shortened(sentence)), sentence.fragment, anchor_prefix)
            for gap, sentence in with_gaps(paragraph)
        )
        if paragraph[0].kind == "code":
            yield f"<p>{name}</p>" * bool(name) + f"<pre>{text}</pre>"
        else:
            yield f"<p>{name}{text}</p>"
        name = ""


def _fragment_of(graph: Graph, patch: Patch) -> int | None:
    """Where its verdict is given, or else where it begins."""
    if patch.sentence is not None:
        return graph.sentences[patch.sentence].fragment
    return next(iter(graph.posts[patch.post].fragments), None)


def _linked(html: str, fragment: int | None, anchor_prefix: str) -> str:
    return (
        f'<a href="#{anchor_prefix}{fragment}">{html}</a>' if anchor_prefix and fragment is not None else html
    )


def _thread(selection: Selection, anchor_prefix: str) -> str:
    graph = selection.graph
    lines = []
    for post in graph.posts:
        lines += [f'<section class="post{" recovered" * post.recovered}">', _byline(graph, post)]
        if subject := new_subject(graph, post):
            lines.append(f"<p><b>{escape(subject)}</b></p>")
        for block in post.blocks:
            if isinstance(block, Said):
                lines.append(_fragment(selection, graph.fragments[block.fragment], anchor_prefix))
            elif isinstance(block, Quote) and block.fragments:
                lines.append(_quote(graph, block, anchor_prefix))
            elif isinstance(block, Aside) and block.zone is Zone.STRUCK:
                lines.append(f'<p class="said"><s>{escape(printable(block.text.strip()))}</s></p>')
        if post.message:
            lines += (f'<p class="note">{escape(one_line(flaw))}</p>' for flaw in post.message.flaws)
        if post.message and post.message.encrypted:
            lines.append('<p class="note">This message is encrypted.</p>')
        if post.message and post.message.attachments:
            names = ", ".join(one_line(file.name) for file in post.message.attachments)
            lines.append(f'<p class="note">Attached: {escape(names)}</p>')
        lines.append("</section>")
    return "\n".join(lines) + "\n"


def _fragment(selection: Selection, fragment: Fragment, anchor_prefix: str) -> str:
    parts = []
    for index in fragment.sentences:
        sentence = selection.graph.sentences[index]
        text = f"<code>{_text(sentence)}</code>" if sentence.kind == "code" else _text(sentence)
        parts += [sentence.gap, f"<mark>{text}</mark>" if index in selection.selected else text]
    classes = f"said {topic_class(selection.topic_of(fragment))}"
    return f'<p id="{anchor_prefix}{fragment.index}" class="{classes}" dir="auto">{"".join(parts)}</p>'


def _quote(graph: Graph, quote: Quote, anchor_prefix: str) -> str:
    """A quote folded to one line, which leads to its origin."""
    origins = (f for f in quote.fragments if graph.fragments[f].post in quote.posts[:1])
    origin = next(origins, quote.fragments[0])
    who = captions.author(graph.posts[graph.fragments[origin].post])
    altered = "(altered quote) " if quote.alterations else ""
    line = f"{altered}{who}: {captions.opening(graph, origin, 120)}"
    return f'<p class="note quote"><a href="#{anchor_prefix}{origin}">{escape(line)}</a></p>'


def _byline(graph: Graph, post: Post) -> str:
    circumstances = escape(captions.circumstances(graph, post))
    return f'<h2>{escape(captions.author(post))} <span class="note">&nbsp;{circumstances}</span></h2>'


def _swatch(topic: int | None) -> str:
    return f'<span class="swatch {topic_class(topic)}">■&nbsp;</span>'


def _text(sentence: Sentence) -> str:
    return escape(printable(sentence.text))
