"""The brief as it is laid out and worded, for the window, the list and the exports alike."""

import math
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from fqgview.analysis.brief import Excerpt, make_brief, needs_brief
from fqgview.analysis.model import Analysis, Patch, Verdict
from fqgview.graph.model import Graph, Sentence
from fqgview.present.focus import Focus
from fqgview.present.short_links import with_short_links
from fqgview.present.wording import credit, short_line
from fqgview.text.counts import counted
from fqgview.text.display import printable

_LONGEST_SENTENCE = 500  # Characters.
# What fits the first view of a laptop's screen.
_MOST_LINES = 30
_LINE_CHARACTERS = 66
_LEAST_POSITIONS = 2
_CODE_LINES = 3
_LONGEST_CODE_LINE = 100
_MOST_TITLED_PATCHES = 4  # In a longer series there is room only for their numbers.


@dataclass(frozen=True, slots=True)
class Statement:
    """Sentences of one person, under their name."""

    name: str
    paragraphs: tuple[tuple[Sentence, ...], ...]  # Each is prose of one message, or one block of code.

    @property
    def sentences(self) -> list[Sentence]:
        return [sentence for paragraph in self.paragraphs for sentence in paragraph]


@dataclass(frozen=True, slots=True)
class PatchGroup:
    """The patches that share a verdict, such as "3 acked": "01", "04–05"."""

    heading: str
    entries: tuple[tuple[str, Patch], ...]  # Each text with its patch, or with the first of its range.

    @property
    def text(self) -> str:
        return ", ".join(text for text, _ in self.entries)


@dataclass(frozen=True, slots=True)
class BriefPart:
    """What stands beside one label of the brief: Asked, Said, Patches, Ended, Latest or Open."""

    label: str
    statements: tuple[Statement, ...] = ()
    patches: tuple[PatchGroup, ...] = ()
    remark: str = ""  # The program's own words, where nobody's can be given.

    @property
    def lines(self) -> float:
        """About how much room it takes. The gap above a paragraph counts as a quarter of a line."""
        texts = [self.remark, *(f"{group.heading}: {group.text}" for group in self.patches)]
        for statement in self.statements:
            first, *rest = map(joined, statement.paragraphs)
            texts += [f"{statement.name}: {first}", *rest]
        lines = (line for text in texts if text for line in text.split("\n"))
        return sum(math.ceil(len(line) / _LINE_CHARACTERS) for line in lines) + sum(map(bool, texts)) / 4


@dataclass(frozen=True, slots=True)
class BriefOutline:
    """The parts of a brief that have something to say, in reading order."""

    title: str
    parts: tuple[BriefPart, ...]

    @property
    def sentences(self) -> frozenset[int]:
        return frozenset(s.index for part in self.parts for said in part.statements for s in said.sentences)


def outline(analysis: Analysis, focus: Focus | None = None) -> BriefOutline | None:
    """The brief of a conversation, or of its part in focus. None where there is no need of one."""
    if not needs_brief(analysis) or not (focus.sentences if focus else analysis.ranking):
        return None
    graph, brief = analysis.graph, make_brief(analysis, focus.sentences if focus else None)
    asked, outcome, latest, still_open = (
        sorted(excerpts, key=lambda excerpt: excerpt.sentence)
        for excerpts in (brief.asked, brief.outcome, brief.latest, brief.open_questions)
    )
    shown = {sentence for excerpt in asked for sentence in excerpt.sentences}
    patches = [patch for patch in brief.patches if not focus or patch.post in focus.posts]
    opening = BriefPart("Asked", _statements(graph, asked))
    ending = {sentence for excerpt in (*outcome, *latest) for sentence in excerpt.sentences}
    closing = (
        BriefPart("Patches", patches=_patch_groups(patches)),
        BriefPart(
            "Ended",
            _statements(graph, outcome, shown),
            remark="" if outcome else _no_outcome(analysis, focus, patches),
        ),
        BriefPart("Latest", _statements(graph, latest, shown)),
        BriefPart("Open", _statements(graph, still_open, shown | ending)),
    )
    positions = [excerpt for excerpt in brief.positions if excerpt.sentence not in ending]
    room = _MOST_LINES - sum(part.lines for part in (opening, *closing))
    parts = (opening, _said(graph, positions, shown, room), *closing)
    return BriefOutline(
        f"In brief: {focus.label}" if focus else "In brief", tuple(p for p in parts if p.lines)
    )


def ask_and_ending(analysis: Analysis) -> tuple[int | None, int | None]:
    """The sentence that says what the thread is about, and the one that settles it, if any does."""
    return next(iter(analysis.understanding.asks), None), analysis.understanding.ending


def preview(analysis: Analysis) -> str:
    """What the list shows of a conversation: how it ended or its latest word, or else its best sentence."""
    graph = analysis.graph
    if needs_brief(analysis) and (headline := make_brief(analysis).headline):
        prose = tuple(index for index in headline.sentences if graph.sentences[index].kind == "prose")
        statements = _statements(graph, [replace(headline, sentences=prose or headline.sentences)])
        return short_line(" ".join(f"{said.name}: {joined(said.sentences)}" for said in statements), 400)
    if not analysis.ranking:
        return ""
    sentence = graph.sentences[analysis.ranking[0]]
    post = graph.post_of(sentence)
    return f"{credit(post)}: {sentence.text}" if post.recovered else sentence.text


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


def joined(sentences: Sequence[Sentence]) -> str:
    return "".join(gap + shortened(sentence) for gap, sentence in with_gaps(sentences))


def _no_outcome(analysis: Analysis, focus: Focus | None, patches: Sequence[Patch]) -> str:
    if any(patch.verdict is Verdict.APPLIED for patch in patches):
        return ""  # The verdicts say how it ended.
    if focus and analysis.discourse.has_clear_outcome:
        return "Not in this part of the thread."
    return "No clear outcome."


def _said(graph: Graph, positions: list[Excerpt], shown: Container[int], room: float) -> BriefPart:
    """The positions, less the tallest of them while they would push the ending out of the first view."""

    def part(excerpts: Iterable[Excerpt]) -> BriefPart:
        return BriefPart("Said", _statements(graph, _by_person(graph, excerpts), shown))

    while (said := part(positions)).lines > room and len(positions) > _LEAST_POSITIONS:
        tallest = max(positions, key=lambda excerpt: part([excerpt]).lines)
        positions = [excerpt for excerpt in positions if excerpt is not tallest]
    return said


def _by_person(graph: Graph, excerpts: Iterable[Excerpt]) -> list[Excerpt]:
    """Each person's together, people in the order in which they first speak."""
    of_person: dict[object, list[Excerpt]] = {}
    for excerpt in excerpts:
        of_person.setdefault(_speaker(graph, excerpt.sentence), []).append(excerpt)
    return [excerpt for own in of_person.values() for excerpt in own]


def _statements(
    graph: Graph, excerpts: Iterable[Excerpt], shown: Container[int] = ()
) -> tuple[Statement, ...]:
    """Each sentence once, and without the context that the reader has just been `shown`."""
    runs: list[tuple[str, list[int]]] = []
    said: set[int] = set()
    lone_speaker = None  # Of the excerpt before, unless that was an exchange between two people.
    for excerpt in excerpts:
        own = [i for i in excerpt.sentences if i not in said and (i == excerpt.sentence or i not in shown)]
        said.update(own)
        turns = [(speaker, list(run)) for speaker, run in groupby(own, partial(_speaker, graph))]
        if len(turns) == 1 and turns[0][0] == lone_speaker:
            runs[-1][1].extend(own)
        elif turns:
            runs += [
                (f"{name}, in reply" if turn else name, run) for turn, ((name, _), run) in enumerate(turns)
            ]
            lone_speaker = turns[0][0] if len(turns) == 1 else None
    return tuple(Statement(name, _paragraphs(graph, run)) for name, run in runs)


def _paragraphs(graph: Graph, sentences: Iterable[int]) -> tuple[tuple[Sentence, ...], ...]:
    def paragraph_of(sentence: Sentence) -> tuple[int, int | None]:
        return graph.post_of(sentence).index, sentence.index if sentence.kind == "code" else None

    return tuple(tuple(run) for _, run in groupby((graph.sentences[i] for i in sentences), paragraph_of))


def _speaker(graph: Graph, sentence: int) -> tuple[str, object]:
    """The name to show, and what tells apart two people who have the same name, or none."""
    post = graph.post_of(graph.sentences[sentence])
    return credit(post), post.author or post.index


def _patch_groups(patches: Sequence[Patch]) -> tuple[PatchGroup, ...]:
    groups = []
    for verdict in Verdict:
        if own := [patch for patch in patches if patch.verdict is verdict]:
            if len(patches) <= _MOST_TITLED_PATCHES:
                entries = [(short_line(f"{patch.number} {patch.title}", 80), patch) for patch in own]
            elif verdict is Verdict.UNANSWERED:
                entries = _ranges(own)
            else:
                entries = [(_short_name(patch), patch) for patch in own]
            groups.append(PatchGroup(f"{len(own)} {verdict.value}", tuple(entries)))
    return tuple(groups)


def _short_name(patch: Patch) -> str:
    return short_line(patch.number.partition("/")[0] or patch.title, 30)


def _ranges(patches: Sequence[Patch]) -> list[tuple[str, Patch]]:
    """Patches 01, 02, 03 and 07 as "01–03" and "07"."""
    runs: list[list[Patch]] = []
    for patch in patches:
        before, own = _short_name(runs[-1][-1]) if runs else "", _short_name(patch)
        if before.isdecimal() and own.isdecimal() and int(own) == int(before) + 1:
            runs[-1].append(patch)
        else:
            runs.append([patch])
    return [("–".join(map(_short_name, run[:1] + run[1:][-1:])), run[0]) for run in runs]
