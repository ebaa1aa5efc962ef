"""The Summary view: the brief's outline at any length, each sentence whole and one click from its place."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from fqgview.analysis.model import Analysis
from fqgview.graph.model import Graph
from fqgview.present.brief import Statement, outline
from fqgview.present.focus import Focus
from fqgview.present.formatted.formatter import Formatter
from fqgview.present.formatted.text import FormattedText, Ink
from fqgview.present.pages.block_rows import block_rows
from fqgview.present.pages.brief import PlacedRow, placed_rows
from fqgview.present.pages.rows import Command, CommandKind, Row, Style, card, text_row
from fqgview.present.patches import PatchLine, patch_row
from fqgview.present.summary import Summary, without_dropped
from fqgview.present.wording import credit, short_line

# Adds the reader's notes to the rows of a sentence.
Noted = Callable[[list[Row]], list[Row]]


class SummaryPage:
    """Makes each row once, so that a view can keep its place while the slider moves."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._opening, self._end = card(Row(Style.BRIEF), [])
        formatter = Formatter(graph)
        self._plain = [list(_linked_rows(formatter, sentence.index)) for sentence in graph.sentences]
        self._named: dict[int, list[Row]] = {}
        self._quoted: dict[tuple[int, int], Row] = {}
        self._patches: dict[PatchLine, Row] = {}
        self._shown: dict[PlacedRow, Row] = {}

    def rows(
        self, analysis: Analysis, summary: Summary, focus: Focus | None, noted: Noted = list
    ) -> list[Row]:
        """The whole page. It is empty if there is nothing to summarise."""

        def statement_rows(statement: Statement) -> Iterator[Row]:
            first, *others = (sentence.index for sentence in statement.sentences)
            if focus and not statement.depth:
                yield from self._answered_rows(first, focus)
            yield from noted(self._named_rows(first, statement.name))
            for sentence in others:
                yield from noted(self._plain[sentence])

        if not (story := outline(without_dropped(analysis, summary.annotations), focus, summary.sentences())):
            return []
        if self._opening.text != story.title:
            self._opening = replace(self._opening, text=story.title)
        placed = placed_rows(story, statement_rows, self._patch_row)
        self._shown = {each: self._shown.get(each) or each.finished() for each in placed}
        return [self._opening, *self._shown.values(), self._end]

    def _patch_row(self, line: PatchLine) -> Row:
        if line not in self._patches:
            self._patches[line] = patch_row(line)
        return self._patches[line]

    def _named_rows(self, sentence: int, name: str) -> list[Row]:
        """The rows of a sentence that opens a statement. Code, a table or a list starts below the name."""
        if sentence not in self._named:
            first, *rest = self._plain[sentence]
            parts: list[FormattedText | str] = [FormattedText.inked(f"{name}:", Ink.NAME)]
            if first.style is Style.PROSE and first.shape is None:
                parts += [" ", first.formatted]
            else:
                rest.insert(0, first)
            named = text_row(Style.PROSE, FormattedText.join(parts))
            named.post, named.command = first.post, first.command
            self._named[sentence] = [named, *rest]
        return self._named[sentence]

    def _answered_rows(self, sentence: int, focus: Focus) -> Iterator[Row]:
        """What it answers outside the focus."""
        graph = self._graph
        for answered in graph.parents[graph.sentences[sentence].fragment]:
            if answered in focus.context:
                if (sentence, answered) not in self._quoted:
                    original = graph.fragments[answered]
                    self._quoted[sentence, answered] = Row(
                        Style.QUOTED,
                        f"{credit(graph.posts[original.post])}: {short_line(graph.text_of(original))}",
                        command=Command(CommandKind.GO_TO_SENTENCE, original.sentences[0]),
                    )
                yield self._quoted[sentence, answered]


def _linked_rows(formatter: Formatter, sentence: int) -> Iterator[Row]:
    post = formatter.graph.post_of(formatter.graph.sentences[sentence]).index
    for row in block_rows(formatter.sentences([sentence])):
        row.command, row.continues = Command(CommandKind.GO_TO_SENTENCE, sentence), True
        for part in row, *row.folded:
            part.post, part.in_card = post, True
        yield row
