"""The summary alone: each sentence under its author, and one click from its place."""

from collections.abc import Iterator
from itertools import groupby

from fqgview.graph.model import Graph
from fqgview.present.focus import Focus
from fqgview.present.formatted.formatter import Formatter
from fqgview.present.pages.block_rows import block_rows
from fqgview.present.pages.rows import (
    Command,
    CommandKind,
    Row,
    Style,
    author_row,
    card,
    subject_rows,
)
from fqgview.present.summary import Summary
from fqgview.present.wording import credit, short_line


class SummaryPage:
    """Makes each row once, so that a view can keep its place while the slider moves."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._frames: dict[int, list[Row]] = {}
        self._sentences: dict[int, list[Row]] = {}
        self._contexts: dict[tuple[int, int], list[Row]] = {}
        self._fragment_of = [sentence.fragment for sentence in graph.sentences]
        self._post_of = [graph.fragments[fragment].post for fragment in self._fragment_of]
        for post in graph.posts:
            opening = author_row(post)
            opening.command = Command(CommandKind.GO_TO_POST, post.index)
            self._frames[post.index] = card(opening, subject_rows(graph, post))
        formatter = Formatter(graph)
        for sentence, post_index in enumerate(self._post_of):
            rows = list(_linked_rows(formatter, sentence))
            self._sentences[sentence] = card(self._frames[post_index][0], rows)[1:-1]

    def cards(self, summary: Summary, focus: Focus | None) -> dict[int, list[Row]]:
        """The card of each post that has a sentence in the summary."""
        cards = {}
        for post, of_post in groupby(summary.sentences(), self._post_of.__getitem__):
            *heading, end = self._frames[post]
            opening = heading[0]
            rows = cards[post] = heading
            for fragment, of_fragment in groupby(of_post, self._fragment_of.__getitem__):
                if focus:
                    for answered in self._graph.parents[fragment]:
                        if answered in focus.context:
                            rows += self._context(opening, fragment, answered)
                for sentence in of_fragment:
                    rows += self._sentences[sentence]
            rows.append(end)
        return cards

    def _context(self, opening: Row, fragment: int, answered: int) -> list[Row]:
        if (fragment, answered) not in self._contexts:
            original = self._graph.fragments[answered]
            row = Row(
                Style.QUOTED,
                f"{credit(self._graph.posts[original.post])}: {short_line(self._graph.text_of(original))}",
                command=Command(CommandKind.GO_TO_SENTENCE, original.sentences[0]),
            )
            self._contexts[fragment, answered] = card(opening, [row])[1:-1]
        return self._contexts[fragment, answered]


def _linked_rows(formatter: Formatter, sentence: int) -> Iterator[Row]:
    for number, row in enumerate(block_rows(formatter.sentences([sentence]))):
        row.command, row.continues = Command(CommandKind.GO_TO_SENTENCE, sentence), number > 0
        yield row
