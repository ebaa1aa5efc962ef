"""Summaries as CommonMark, in which no mail text is markup."""

import re
from collections.abc import Iterable, Iterator

from fqgview.graph.model import Sentence
from fqgview.present import captions
from fqgview.present.selection import Selection
from fqgview.text.display import one_line, printable

_ASCII_RUN = re.compile(r"[!-~]+")
# Escapes do not stop every renderer from linking these, but a code span does.
_LINKABLE = re.compile(r"//|@|www\.|[a-z0-9]\.[a-z]{2}", re.IGNORECASE)
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~$#{}^=]")
_LIST_MARKER = re.compile(r"^(\d*)([-+.):])")


def render(selections: Iterable[Selection]) -> Iterator[str]:
    for number, selection in enumerate(selections):
        yield "\n" * bool(number) + "\n\n".join(_blocks(selection)) + "\n"


def _blocks(selection: Selection) -> Iterator[str]:
    graph = selection.graph
    yield f"# {_text(captions.subject(graph))}"
    yield captions.overview(selection)
    if len(selection.analysis.topics) > 1:
        yield "Topics: " + " · ".join(_text(topic.label) for topic in selection.analysis.topics)
    for post, sentences in selection.summary():
        circumstances = _text(captions.circumstances(graph, post))
        yield " · ".join(filter(None, (f"**{_text(captions.author(post))}**", circumstances)))
        # As a block quote, no sentence can pass for an author's line.
        yield "\n>\n".join("> " + _sentence(sentence).replace("\n", "\n> ") for sentence in sentences)


def _sentence(sentence: Sentence) -> str:
    if sentence.kind == "code":
        fence = _fence(sentence.text, shortest=3)
        return f"{fence}\n{printable(sentence.text).expandtabs()}\n{fence}"
    return _LIST_MARKER.sub(r"\1\\\2", _text(sentence.text))


def _text(text: str) -> str:
    return _ASCII_RUN.sub(lambda run: _escape(run[0]), one_line(text))


def _escape(run: str) -> str:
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
