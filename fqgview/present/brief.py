"""The brief as it is laid out and worded, for the window, the list and the exports alike."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from fqgview.analysis.brief import Excerpt, headline, make_brief, needs_brief, with_context
from fqgview.analysis.model import BUILT_IN, Analysis, Topic
from fqgview.graph.model import Graph, Sentence
from fqgview.present.focus import Focus
from fqgview.present.links import with_short_links
from fqgview.present.patches import PatchLine, patch_lines
from fqgview.present.wording import credit, dotted, short_line
from fqgview.text.display import counted, printable

_LONGEST_SENTENCE = 500  # Characters.
_CODE_LINES = 1  # Or two, if that is all.
_LONGEST_CODE_LINE = 100


@dataclass(frozen=True, slots=True)
class Statement:
    """Sentences of one message, under its writer's name."""

    name: str
    paragraphs: tuple[tuple[Sentence, ...], ...]  # Each is prose, or one block of code.
    depth: int = 0  # How far it is indented under what it answers.

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for paragraph in self.paragraphs for sentence in paragraph]


@dataclass(frozen=True, slots=True)
class BriefPart:
    """What stands beside one label (Patches, Asked, Said, Ended, Latest or Open), or under one topic."""

    label: str
    statements: tuple[Statement, ...] = ()
    patches: tuple[PatchLine, ...] = ()
    topic: Topic | None = None


@dataclass(frozen=True, slots=True)
class BriefOutline:
    """The parts of a brief that have something to say, in reading order."""

    title: str
    parts: tuple[BriefPart, ...]
    excerpts: tuple[Excerpt, ...] = ()  # One for each statement.

    @property
    def sentences(self) -> frozenset[int]:
        return frozenset(s.index for part in self.parts for said in part.statements for s in said.sentences)


def outline(
    analysis: Analysis, focus: Focus | None = None, lit: Iterable[int] | None = None
) -> BriefOutline | None:
    """The brief of a conversation, or of its part in focus. None where there is no need of one.

    With `lit`, it is the outline of a summary with those sentences, however short the conversation is.
    """
    patches = patch_lines(analysis.series, focus.posts if focus else None)
    is_told = lit is not None or needs_brief(analysis)
    excerpts = make_brief(analysis, focus.sentences if focus else None, lit).excerpts if is_told else ()
    topics: dict[int | None, Topic] = {topic.id: topic for topic in analysis.topics}
    parts = [BriefPart("Patches", patches=patches)] if patches else []
    on_patch = _patch_names(analysis)
    for (part, topic), run in groupby(excerpts, lambda excerpt: (excerpt.part, excerpt.topic)):
        statements = tuple(_statement(analysis.graph, excerpt, on_patch) for excerpt in run)
        parts.append(BriefPart(part.title(), statements, topic=topics.get(topic)))
    title = ("In brief" if lit is None else "Summary") + (f": {focus.label}" if focus else "")
    reader = analysis.understanding.read_by
    title = dotted(title, "" if reader == BUILT_IN else f"read by {short_line(reader)}")
    return BriefOutline(title, tuple(parts), excerpts) if parts else None


def preview(analysis: Analysis) -> str:
    """What the list shows of a conversation: the sentence that ends it, its last word, or else its ask."""
    graph = analysis.graph
    if (number := headline(analysis)) is None:
        return ""
    post = graph.post_of(graph.sentences[number])
    following = (graph.sentences[other] for other in sorted(with_context(analysis, number)) if other > number)
    said = [graph.sentences[number], *(sentence for sentence in following if sentence.kind == "prose")]
    text = "".join(gap + shortened(sentence) for gap, sentence in with_gaps(said))
    return short_line(f"{credit(post)}: {text}" if post.recovered or len(graph.posts) > 1 else text, 400)


def shortened(sentence: Sentence) -> str:
    """A sentence as the brief shows it. An ellipsis marks where a log or an endless sentence is cut."""
    if sentence.kind == "prose":
        return short_line(with_short_links(sentence.text), _LONGEST_SENTENCE)
    lines = [line.rstrip() for line in printable(sentence.text).split("\n") if line.strip()]
    if len(lines) > _CODE_LINES + 1:
        lines[_CODE_LINES:] = [f"… {counted(len(lines) - _CODE_LINES, 'more line')}"]
    return "\n".join(
        line if len(line) <= _LONGEST_CODE_LINE else f"{line[:_LONGEST_CODE_LINE]}…" for line in lines
    )


def with_gaps(sentences: Sequence[Sentence]) -> Iterator[tuple[str, Sentence]]:
    """Each sentence with what goes before it: "[…]" where the writer had other words in between."""
    for number, sentence in enumerate(sentences):
        follows = sentence.index == sentences[number - 1].index + 1
        yield "" if number == 0 else " " if follows else " […] ", sentence


def _statement(graph: Graph, excerpt: Excerpt, on_patch: Mapping[int, str]) -> Statement:
    sentences = [graph.sentences[index] for index in excerpt.sentences]
    runs = groupby(sentences, lambda sentence: sentence.index if sentence.kind == "code" else None)
    post = graph.post_of(sentences[0])
    name = credit(post) + on_patch.get(post.index, "")
    return Statement(name, tuple(tuple(run) for _, run in runs), excerpt.depth)


def _patch_names(analysis: Analysis) -> dict[int, str]:
    """By post, the patch that it is about. In a series, a remark means little without that."""
    if not analysis.series or analysis.series.is_stray:
        return {}
    versions = analysis.series.versions
    names = {version.post: "" for version in versions} | {
        patch.post: f", on {f'v{version.number} ' * (len(versions) > 1)}patch {patch.number}"
        for version in versions
        for patch in version.patches
        if version.total > 1
    }
    for post in analysis.graph.posts:  # A parent comes before its replies.
        names.setdefault(post.index, "" if post.parent is None else names[post.parent])
    return names
