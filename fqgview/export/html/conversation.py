"""The parts of one conversation as HTML: its brief and summary, its whole thread, and its sources."""

from collections.abc import Iterable, Iterator
from html import escape

from fqgview.analysis.model import Patch
from fqgview.export.document import overview
from fqgview.export.html.stylesheets import topic_class
from fqgview.graph.model import Aside, Fragment, Post, Quote, Said, Sentence
from fqgview.present import captions
from fqgview.present.brief import BriefOutline, Statement, shortened, with_gaps
from fqgview.present.selection import Selection
from fqgview.present.wording import new_subject
from fqgview.quoting.zones.model import Zone
from fqgview.text.display import one_line, printable


class ConversationHtml:
    """With a prefix for their anchors, the parts link to each other. Paper needs none."""

    def __init__(self, selection: Selection, anchor_prefix: str = "") -> None:
        self._selection, self._graph, self._prefix = selection, selection.graph, anchor_prefix

    def anchor_of(self, fragment: int) -> str:
        """Where the page shows the fragment: in the whole thread, or else in the summary, or nowhere."""
        selection = self._selection
        is_there = selection.whole_thread or selection.in_summary(self._graph.fragments[fragment])
        return f"{self._prefix}f{fragment}" if self._prefix and is_there else ""

    def summary(self) -> str:
        selection, analysis = self._selection, self._selection.analysis
        lines = [
            f"<h1>{escape(captions.subject(self._graph))}</h1>",
            f'<p class="note">{escape(overview(selection))}</p>',
        ]
        if selection.brief:
            lines += [*self._brief(selection.brief), '<h2 class="section">Summary</h2>']
        if len(analysis.topics) > 1:
            legend = (_swatch(t.id) + escape(captions.topic(selection, t.id)) for t in analysis.topics)
            lines.append(f'<p class="legend">{" &emsp;".join(legend)}</p>')
        for post, sentences in selection.summary():
            lines.append(self._byline(post))
            for sentence, before in zip(sentences, [None, *sentences], strict=False):
                opens_fragment = before is None or before.fragment != sentence.fragment
                lines.append(self._pick(sentence, opens_fragment) + self._note(sentence))
        return "\n".join(lines) + "\n"

    def thread(self) -> str:
        return "\n".join(line for post in self._graph.posts for line in self._post(post)) + "\n"

    def sources(self) -> str:
        sources = [
            f'<p class="note source"{self._id(f"s{number}")}><b>[{number}]</b> {escape(cited.line())}</p>\n'
            for number, cited in self._selection.sources()
        ]
        return '<h2 class="section">Sources</h2>\n' * bool(sources) + "".join(sources)

    def _pick(self, sentence: Sentence, opens_fragment: bool) -> str:
        text, anchor = _text(sentence), ""
        if self._selection.whole_thread:
            text = self._linked(text, sentence.fragment)
        elif opens_fragment:
            anchor = self._id(f"f{sentence.fragment}")
        if sentence.kind == "code":
            return f"<pre{anchor}>{text}</pre>"
        return (
            f'<p class="pick"{anchor}>{_swatch(self._selection.analysis.topic_of[sentence.index])}{text}</p>'
        )

    def _brief(self, brief: BriefOutline) -> Iterator[str]:
        """A table, which is the only way to columns that QTextDocument knows."""
        yield f'<h2 class="section">{escape(one_line(brief.title))}</h2>\n<table class="brief">'
        for part in brief.parts:
            yield f'<tr><th class="label" scope="row" align="left" valign="top"><p>{part.label}</p></th><td>'
            if part.remark:
                yield f'<p class="remark">{part.remark}</p>'
            for statement in part.statements:
                yield from self._statement(statement)
            for group in part.patches:
                entries = (
                    self._linked(escape(text), self._fragment_of(patch)) for text, patch in group.entries
                )
                yield f"<p><b>{group.heading}:</b> {', '.join(entries)}</p>"
            yield "</td></tr>"
        yield "</table>"

    def _statement(self, statement: Statement) -> Iterator[str]:
        references = self._references(self._selection.references(statement.sentences))
        name = f"<b><bdi>{escape(statement.name)}</bdi></b>{references}<b>:</b> "
        for paragraph in statement.paragraphs:
            text = "".join(
                gap + self._linked(escape(shortened(sentence)), sentence.fragment)
                for gap, sentence in with_gaps(paragraph)
            )
            if paragraph[0].kind == "code":
                yield f"<p>{name}</p>" * bool(name) + f"<pre>{text}</pre>"
            else:
                yield f"<p>{name}{text}</p>"
            name = ""

    def _fragment_of(self, patch: Patch) -> int | None:
        """Where its verdict is given, or else where it begins."""
        if patch.sentence is not None:
            return self._graph.sentences[patch.sentence].fragment
        return next(iter(self._graph.posts[patch.post].fragments), None)

    def _post(self, post: Post) -> Iterator[str]:
        yield f'<div class="post{" recovered" * post.recovered}">{self._byline(post)}'
        if subject := new_subject(self._graph, post):
            yield f"<p><b>{escape(subject)}</b></p>"
        for block in post.blocks:
            if isinstance(block, Said):
                yield self._fragment(self._graph.fragments[block.fragment])
            elif isinstance(block, Quote) and block.fragments:
                yield self._quote(block)
            elif isinstance(block, Aside) and block.zone is Zone.STRUCK:
                yield f'<p class="said"><s>{escape(printable(block.text.strip()))}</s></p>'
        if message := post.message:
            yield from (f'<p class="note">{escape(one_line(flaw))}</p>' for flaw in message.flaws)
            if message.encrypted:
                yield '<p class="note">This message is encrypted.</p>'
            if message.attachments:
                names = ", ".join(one_line(file.name) for file in message.attachments)
                yield f'<p class="note">Attached: {escape(names)}</p>'
        yield "</div>"

    def _fragment(self, fragment: Fragment) -> str:
        selection, parts = self._selection, []
        sentences = [self._graph.sentences[index] for index in fragment.sentences]
        for sentence in sentences:
            text = f"<code>{_text(sentence)}</code>" if sentence.kind == "code" else _text(sentence)
            parts += [sentence.gap, f"<mark>{text}</mark>" if sentence.index in selection.selected else text]
        attributes = (
            f'{self._id(f"f{fragment.index}")} class="said {topic_class(selection.topic_of(fragment))}"'
        )
        return f'<p{attributes} dir="auto">{"".join(parts)}</p>' + "".join(map(self._note, sentences))

    def _quote(self, quote: Quote) -> str:
        """A quote folded to one line, which leads to its origin."""
        graph = self._graph
        origins = (f for f in quote.fragments if graph.fragments[f].post in quote.posts[:1])
        origin = next(origins, quote.fragments[0])
        who = captions.author(graph.posts[graph.fragments[origin].post])
        altered = "(altered quote) " if quote.alterations else ""
        line = f"{altered}{who}: {captions.opening(graph, origin, 120)}"
        return f'<p class="note quote">{self._linked(escape(line), origin)}</p>'

    def _byline(self, post: Post) -> str:
        circumstances = escape(captions.circumstances(self._graph, post))
        reference = self._references([self._selection.source_numbers[post.index]])
        author = escape(captions.author(post))
        return f'<h2>{author} <span class="note">&nbsp;{circumstances}</span>{reference}</h2>'

    def _references(self, numbers: Iterable[int]) -> str:
        marks = (f'<a href="#{self._prefix}s{n}">[{n}]</a>' if self._prefix else f"[{n}]" for n in numbers)
        return f'<span class="note">&nbsp;{"".join(marks)}</span>'

    def _note(self, sentence: Sentence) -> str:
        return note_html(self._selection.annotations.notes.get(sentence.index, ""))

    def _linked(self, html: str, fragment: int | None) -> str:
        anchor = "" if fragment is None else self.anchor_of(fragment)
        return f'<a href="#{anchor}">{html}</a>' if anchor else html

    def _id(self, name: str) -> str:
        return f' id="{self._prefix}{name}"' if self._prefix else ""


def note_html(note: str) -> str:
    """The user's own note, if there is one."""
    text = escape(printable(note.strip())).replace("\n", "<br>")
    return f'<p class="own-note"><b>Note:</b> {text}</p>' if text else ""


def fields_html(fields: Iterable[tuple[str, str]]) -> str:
    return "".join(f'<p class="note source">{name}: {escape(value)}</p>' for name, value in fields)


def _swatch(topic: int | None) -> str:
    return f'<span class="swatch {topic_class(topic)}">■&nbsp;</span>'


def _text(sentence: Sentence) -> str:
    return escape(printable(sentence.text))
