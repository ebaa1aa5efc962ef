"""Takes out of a selection what the user has not chosen to hand over, before any format sees it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields, is_dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from fqgview.analysis.model import Analysis, Topic
from fqgview.errors import FqgviewError
from fqgview.graph.model import Graph
from fqgview.mail.message import Message
from fqgview.present.selection import Selection
from fqgview.text.words import words
from fqgview.userdata.annotations import Annotations
from fqgview.userdata.withholding import Secrets, without_withheld


def handed_over(selection: Selection) -> Selection:
    """With nothing that is withheld, and with notes, Bcc and full paths only if it is `private`."""
    marks, original = selection.annotations, selection.graph
    marks.require_readable()
    graph = without_withheld(original, marks)
    if not selection.private:
        graph = _without_private(graph, selection.roots)
    hidden = marks.withheld if selection.whole_thread else marks.withheld | marks.dropped
    topics = _topics(selection.analysis, hidden)
    labels = {old.label: new.label for old, new in zip(selection.analysis.topics, topics, strict=True)}
    focus = selection.focus
    analysis = _without_withheld_words(selection.analysis, marks)
    # The history of a series has text of other conversations, where it may be withheld.
    series = analysis.series and replace(analysis.series, history=None)
    return replace(
        selection,
        analysis=replace(analysis, graph=graph, topics=topics, series=series),
        focus=focus and replace(focus, label=labels.get(focus.label, focus.label)),
        annotations=replace(marks, notes=marks.notes if selection.private else {}, places={}),
        read_attachment=_reader(selection, graph),
        roots=selection.roots if selection.private else (),
    )


def _without_private(graph: Graph, roots: Iterable[Path]) -> Graph:
    def short(file: str) -> str:
        """From the opened folder down."""
        path = Path(file)
        root = next((root for root in roots if path.is_relative_to(root)), path)
        return str(path.relative_to(root.parent))

    def public(message: Message) -> Message:
        # The address that a message was delivered to may be one in Bcc.
        return replace(message, bcc=(), delivered_to="", sources=tuple(map(short, message.sources)))

    posts = (replace(post, message=public(post.message)) if post.message else post for post in graph.posts)
    return replace(graph, posts=tuple(posts))


def _topics(analysis: Analysis, hidden: frozenset[int]) -> tuple[Topic, ...]:
    """A number stands in for a label with a word, or two in a row, that only hidden sentences have."""
    if not hidden:
        return analysis.topics
    secret, known = set[object](), _terms(analysis.graph.subject)
    for sentence in analysis.graph.sentences:
        (secret if sentence.index in hidden else known).update(_terms(sentence.text))
    secret -= known
    return tuple(
        topic if secret.isdisjoint(_terms(topic.label)) else replace(topic, label=f"Topic {topic.id + 1}")
        for topic in analysis.topics
    )


def _terms(text: str) -> set[object]:
    said = words(text)
    return {*said, *pairwise(said)}


def _without_withheld_words(analysis: Analysis, marks: Annotations) -> Analysis:
    """In all that was worked out from the graph, which is left as it is."""
    if not marks.withheld:
        return analysis
    graph = analysis.graph
    fragments = {graph.sentences[index].fragment for index in marks.withheld}
    clues = tuple(
        tuple(clue for clue in own if index not in marks.withheld and fragments.isdisjoint(clue.fragments))
        for index, own in enumerate(analysis.clues)
    )
    analysis = replace(
        analysis,
        clues=clues,
        reasons=tuple(() if index in marks.withheld else own for index, own in enumerate(analysis.reasons)),
        understanding=replace(analysis.understanding, reasons={}, topics=()),
    )
    scrubbed: Analysis = _with_texts(analysis, Secrets(graph, marks).unless_secret)
    return scrubbed


def _with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """With each text in it changed, however deep it lies, so that no new kind of finding is overlooked."""
    if type(value) is str:
        return change(value)
    if type(value) is tuple:
        return tuple(_with_texts(each, change) for each in value)
    if isinstance(value, Mapping):
        return {key: _with_texts(each, change) for key, each in value.items()}
    if is_dataclass(value) and not isinstance(value, type | Graph):
        return replace(value, **{f.name: _with_texts(getattr(value, f.name), change) for f in fields(value)})
    return value


def _reader(selection: Selection, graph: Graph) -> Callable[[Message, int], bytes] | None:
    """Reads from the messages as they are on file, but no attachment that is withheld."""
    if not (read := selection.read_attachment):
        return None
    pairs = zip(selection.graph.posts, graph.posts, strict=True)
    messages = {old.key: (old.message, new.message) for old, new in pairs if old.message and new.message}

    def read_unless_withheld(message: Message, number: int) -> bytes:
        on_file, shown = messages[message.key]
        if shown.attachments[number] != on_file.attachments[number]:
            raise FqgviewError("it is withheld")
        return read(on_file, number)

    return read_unless_withheld
