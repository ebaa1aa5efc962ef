"""Many conversations' briefs and summaries on one page."""

from collections.abc import Container

from fqgview.analysis.length import word_counts
from fqgview.analysis.model import Analysis
from fqgview.present.brief import outline
from fqgview.present.pages.brief import brief_rows
from fqgview.present.pages.marks import Ink, Mark
from fqgview.present.pages.rows import Command, CommandKind, Destination, Row, Style, card, pieces
from fqgview.present.summary import Summary
from fqgview.present.wording import NO_SUBJECT, credit, one_line, overview
from fqgview.userdata.topic_edits import sentence_anchors


class DigestEntry:
    """One conversation's card in the digest: its brief, then what the summary adds to that."""

    def __init__(self, analysis: Analysis, matching: Container[int]) -> None:
        graph = analysis.graph
        words, anchors = word_counts(graph), sentence_anchors(graph)
        self.summary = Summary(analysis, words)
        self.of_matches = Summary(analysis, words, matching)

        def destination(command: Command) -> Destination:
            if command.kind is CommandKind.GO_TO_SENTENCE:
                return Destination(graph.id, anchors[command.target])
            own = [
                graph.fragments[fragment].sentences[0] for fragment in graph.posts[command.target].fragments
            ]
            return Destination(graph.id, anchors[own[0]] if own else "")

        title = Row(Style.TITLE, one_line(graph.subject) or NO_SUBJECT, command=Destination(graph.id))
        *self._opening, self._end = card(title, [Row(Style.NOTE, overview(graph), continues=True)])
        brief = outline(analysis)
        self._brief = card(title, brief_rows(graph, brief, destination))[1:-1] if brief else []
        self._in_brief = brief.sentences if brief else frozenset()
        self._more = Row(Style.HEADING, "More from the summary", in_card=True)
        self._sentences = []
        for sentence, anchor in zip(graph.sentences, anchors, strict=True):
            name = f"{credit(graph.post_of(sentence))}:"
            row = Row(
                Style.CODE if sentence.kind == "code" else Style.PROSE,
                name + ("\n" if sentence.kind == "code" else " ") + sentence.text,
                in_card=True,
                marks=(Mark(0, len(name), Ink.NAME),),
                command=Destination(graph.id, anchor),
            )
            self._sentences.append(list(pieces(row)))

    def rows(self, summary: Summary) -> list[Row]:
        """For `summary` or for `of_matches`, which has no brief."""
        brief, shown = (self._brief, self._in_brief) if summary is self.summary else ([], frozenset())
        rest = [row for index in summary.sentences() if index not in shown for row in self._sentences[index]]
        return [*self._opening, *brief, *([self._more] if brief and rest else []), *rest, self._end]
