"""The parts of one conversation as HTML: its brief and summary, its whole thread, and its sources."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import groupby

from fqgview.export.document import Quotation, Section, outline_sections, overview
from fqgview.export.html.formatting import BlockHtml, sentences_in
from fqgview.export.html.stylesheets import topic_class
from fqgview.graph.model import Post, Quote, Sentence
from fqgview.mail.file_types import file_name
from fqgview.present import wording
from fqgview.present.formatted.blocks import FoldedAside, FoldedQuote, ShownBlock, Table
from fqgview.present.formatted.formatter import Formatter
from fqgview.present.selection import GAP, Selection
from fqgview.present.wording import new_subject
from fqgview.text.display import one_line, printable

GAP_HTML = f'<p class="note gap">{GAP}</p>'

_HEADINGS = {1: ("h2", "section"), 2: ("h3", "label"), 3: ("h4", "topic")}  # By level: the tag and its class.


class ConversationHtml:
    """With a prefix for their anchors, the parts link to each other. Paper needs none."""

    def __init__(self, selection: Selection, anchor_prefix: str = "") -> None:
        self._selection, self._graph, self._prefix = selection, selection.graph, anchor_prefix
        self._formatter = Formatter(self._graph)
        self._picks = BlockHtml(selection, on_paper=not anchor_prefix, anchor_of=self._context_of)
        self._text = BlockHtml(selection, on_paper=not anchor_prefix, highlighted=selection.selected)

    def anchor_of(self, fragment: int) -> str:
        """Where the page shows the fragment: in the whole thread, or else in the summary, or nowhere."""
        is_there = not self._selection.shown.isdisjoint(self._graph.fragments[fragment].sentences)
        return f"{self._prefix}f{fragment}" if self._prefix and is_there else ""

    def summary(self) -> str:
        selection, analysis = self._selection, self._selection.analysis
        lines = [
            f"<h1>{escape(wording.subject_of(self._graph))}</h1>",
            f'<p class="note">{escape(overview(selection))}</p>',
        ]
        if len(analysis.topics) > 1:
            legend = (_swatch(t.id) + escape(wording.short_line(t.label)) for t in analysis.topics)
            lines.append(f'<p class="legend">{" &emsp;".join(legend)}</p>')
        begun: set[int] = set()
        for section in outline_sections(selection):
            lines += self._section(section, begun)
        return "\n".join(lines) + "\n"

    def thread(self) -> str:
        return "\n".join(line for post in self._graph.posts for line in self._post(post) if line) + "\n"

    def sources(self) -> str:
        sources = [
            f'<p class="source"{self._id(f"s{number}")}><b>[{number}]</b> {escape(cited.line())}</p>\n'
            for number, cited in self._selection.sources()
        ]
        return '<h2 class="section">Sources</h2>\n' * bool(sources) + "".join(sources)

    def _section(self, section: Section, begun: set[int]) -> Iterator[str]:
        if section.heading:
            tag, look = _HEADINGS[section.level]
            yield f'<{tag} class="{look}">{escape(section.heading)}</{tag}>'
        for passage in section.passages:
            # A quotation block is the only box that QTextDocument indents with all that is in it.
            yield "<blockquote>" * passage.depth + self._byline(passage.post)
            yield from self._picked(passage, begun)
            yield "</blockquote>" * passage.depth
        yield from (f"<p><b>{escape(name)}:</b> {escape(text)}</p>" for name, text in section.patches)

    def _picked(self, passage: Quotation, begun: set[int]) -> Iterator[str]:
        """One under the other, except that neighbouring rows of a table stay one table."""
        for group in _with_tables_whole(self._formatter, passage.sentences):
            first, swatch = group[0], _swatch(self._selection.analysis.topic_of[group[0].index])
            if first.index in passage.after_gaps:
                yield GAP_HTML
            if len(group) == 1 and first.text != self._graph.sentences[first.index].text:  # It is cut short.
                text = self._linked(
                    escape(first.text), first.fragment if self._selection.whole_thread else None
                )
                html = (
                    f"<pre>{text}</pre>" if first.kind == "code" else f'<p class="prose">{swatch}{text}</p>'
                )
            else:
                blocks = enumerate(self._formatter.sentences(sentence.index for sentence in group))
                html = "".join(self._picks.block(block, "" if number else swatch) for number, block in blocks)
            yield self._box("pick", [] if self._selection.whole_thread else group, begun, html)
            yield from filter(None, map(self._note, group))

    def _context_of(self, sentence: int) -> str:
        return (
            self.anchor_of(self._graph.sentences[sentence].fragment) if self._selection.whole_thread else ""
        )

    def _post(self, post: Post) -> Iterator[str]:
        yield f'<div class="post{" recovered" * post.recovered}">{self._byline(post)}'
        if subject := new_subject(self._graph, post):
            yield f"<p><b>{escape(subject)}</b></p>"
        yield from self._body(post)
        if message := post.message:
            yield from (f'<p class="note">{escape(one_line(flaw))}</p>' for flaw in message.flaws)
            if message.encrypted:
                yield '<p class="note">This message is encrypted.</p>'
            if message.files:
                names = ", ".join(one_line(file_name(file)) for file in message.files)
                yield f'<p class="note">Attached: {escape(names)}</p>'
        yield "</div>"

    def _body(self, post: Post) -> Iterator[str]:
        """Without greetings and signatures. A note follows the block in which its sentence ends."""
        shown: list[ShownBlock | Quote] = []
        for block in self._formatter.post(post):
            if isinstance(block, FoldedQuote):
                shown += [block.quote, *block.pictures] if block.quote.fragments else block.pictures
            elif not isinstance(block, FoldedAside):
                shown.append(block)
        held = [[] if isinstance(each, Quote) else sentences_in(each) for each in shown]
        ends_in = {sentence: number for number, own in enumerate(held) for sentence in own}
        begun: set[int] = set()
        for number, each in enumerate(shown):
            if isinstance(each, Quote):
                yield self._quote(each)
                continue
            sentences = [self._graph.sentences[index] for index in held[number]]
            topic = self._selection.analysis.topic_of[sentences[0].index] if sentences else None
            yield self._box(f"said {topic_class(topic)}", sentences, begun, self._text.block(each))
            yield from (self._note(sentence) for sentence in sentences if ends_in[sentence.index] == number)

    def _box(self, classes: str, sentences: list[Sentence], begun: set[int], html: str) -> str:
        """With the anchor of each of the sentences' fragments that has not `begun` above."""
        fragments = sorted({sentence.fragment for sentence in sentences} - begun)
        begun.update(fragments)
        first, *others = [self._id(f"f{fragment}") for fragment in fragments] or [""]
        anchors = "".join(f"<span{id}></span>" for id in others if id)
        return f'<div class="{classes}"{first}>{anchors}{html}</div>'

    def _quote(self, quote: Quote) -> str:
        """A quote folded to one line, which leads to its origin."""
        graph = self._graph
        origins = (f for f in quote.fragments if graph.fragments[f].post in quote.posts[:1])
        origin = next(origins, quote.fragments[0])
        who = wording.author_name(graph.posts[graph.fragments[origin].post])
        altered = "(altered quote) " if quote.alterations else ""
        line = f"{altered}{who}: {wording.short_line(graph.text_of(graph.fragments[origin]), 120)}"
        return f'<p class="note quote">{self._linked(escape(line), origin)}</p>'

    def _byline(self, post: Post) -> str:
        circumstances = escape(wording.circumstances(self._graph, post))
        number = self._selection.source_numbers[post.index]
        reference = f'<a href="#{self._prefix}s{number}">[{number}]</a>' if self._prefix else f"[{number}]"
        author = escape(wording.author_name(post))
        notes = "".join(f'<span class="note">&nbsp;{note}</span>' for note in (circumstances, reference))
        return f"<h2>{author} {notes}</h2>"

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
    return "".join(f'<p class="source">{name}: {escape(value)}</p>' for name, value in fields)


def _with_tables_whole(formatter: Formatter, sentences: list[Sentence]) -> Iterator[list[Sentence]]:
    """Each sentence alone, but those that follow each other in a table together."""
    for _, numbered in groupby(enumerate(sentences), lambda pair: pair[1].index - pair[0]):
        run = {sentence.index: sentence for _, sentence in numbered}
        tables = (sentences_in(block) for block in formatter.sentences(run) if isinstance(block, Table))
        first_row = {index: table[0] for table in tables for index in table}
        for _, group in groupby(run, lambda index: first_row.get(index, index)):  # noqa: B023
            yield [run[index] for index in group]


def _swatch(topic: int | None) -> str:
    return f'<span class="swatch {topic_class(topic)}">■&nbsp;</span>'
