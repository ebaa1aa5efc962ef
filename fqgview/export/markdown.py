"""Briefs and summaries as CommonMark, in which no mail text is markup."""

import re
from collections.abc import Iterable, Iterator

from fqgview.export.document import Quotation, in_sequence, overview, sections
from fqgview.export.protocol import Content
from fqgview.present import wording
from fqgview.present.selection import GAP, Selection
from fqgview.text.display import one_line, printable
from fqgview.userdata.withholding import WITHHELD

# A word, or what stands between characters of the scripts that have no spaces.
_RUN = re.compile(r"[^\s\u0e00-\u0e7f\u2e80-\uffff]+")
# Escapes do not stop every renderer from linking these, but a code span does.
_LINKABLE = re.compile(r"//|@|www\.|(?<!\.)\.[^\W\d_]{2}", re.IGNORECASE)
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$#{}^=]")
_LIST_MARKER = re.compile(r"^(\d*)([-+.):])")


class MarkdownExporter:
    """Markdown: the brief and the summary, with their sources."""

    suffix = "md"
    content = Content.SUMMARY

    def render(self, selections: Iterable[Selection]) -> Iterator[str]:
        return in_sequence(selections, lambda selection: "\n\n".join(_blocks(selection)) + "\n", _text)


def _blocks(selection: Selection) -> Iterator[str]:
    graph = selection.graph
    yield f"# {_text(wording.subject_of(graph))}"
    yield _text(overview(selection))
    if len(selection.analysis.topics) > 1:
        yield "Topics: " + " · ".join(_text(topic.label) for topic in selection.analysis.topics)
    for section in sections(selection):
        if section.heading:
            yield f"{'#' * (section.level + 1)} {_text(section.heading)}"
        for passage in section.passages:
            circumstances = _text(wording.circumstances(graph, passage.post))
            name = "↳ " * passage.depth + f"**{_text(wording.author_name(passage.post))}**"
            yield (
                wording.dotted(name, circumstances) + rf" \[{selection.source_numbers[passage.post.index]}\]"
            )
            yield from _noted(selection, passage)
        if section.patches:
            yield "\n".join(f"- **{_text(heading)}:** {_text(text)}" for heading, text in section.patches)
    if sources := selection.sources():
        yield "## Sources"
        yield "\n".join(f"{number}. {_text(citation.line())}" for number, citation in sources)


def _noted(selection: Selection, passage: Quotation) -> Iterator[str]:
    """The sentences as quotations, broken off after each one that has a note."""
    run = []
    for sentence in passage.sentences:
        run += [GAP] * (sentence.index in passage.after_gaps)
        run.append(_paragraph(sentence.text, sentence.kind))
        if (note := selection.annotations.notes.get(sentence.index)) or sentence is passage.sentences[-1]:
            yield _quoted(run)
            run = []
        if note:
            yield f"*Note:* {_text(note)}"


def _quoted(paragraphs: Iterable[str]) -> str:
    """As a block quote, no sentence can pass for an author's line."""
    return "\n>\n".join("> " + paragraph.replace("\n", "\n> ") for paragraph in paragraphs)


def _paragraph(text: str, kind: str) -> str:
    if kind == "code":
        fence = _fence(text, shortest=3)
        return f"{fence}\n{printable(text).expandtabs()}\n{fence}"
    return _LIST_MARKER.sub(r"\1\\\2", _text(text))


def _text(text: str) -> str:
    return _RUN.sub(lambda run: _escape(run[0]), one_line(text))


def _escape(run: str) -> str:
    if run == WITHHELD:  # It is no link, since nothing in a document can define one.
        return run
    if not _LINKABLE.search(run):
        return _MARKUP.sub(r"\\\g<0>", run)
    core = run.strip("().,;:!?\"'")
    before, _, after = run.partition(core)
    fence = _fence(core, shortest=1)
    padding = " " * (len(fence) > 1)
    return f"{before}{fence}{padding}{core}{padding}{fence}{after}"


def _fence(text: str, shortest: int) -> str:
    """More backticks than the text has in a row."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", printable(text)))])
