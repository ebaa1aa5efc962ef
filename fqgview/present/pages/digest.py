"""Many conversations' summaries on one page."""

from collections.abc import Container

from fqgview.analysis.length import word_counts
from fqgview.analysis.model import Analysis
from fqgview.present.pages.rows import Destination, Ink, Mark, Row, Style, card, pieces
from fqgview.present.summary import Summary
from fqgview.present.wording import NO_SUBJECT, credit, one_line, overview
from fqgview.userdata.topic_edits import sentence_anchors


class DigestEntry:
    """One conversation's card in the digest, for any length of summary."""

    def __init__(self, analysis: Analysis, matching: Container[int]) -> None:
        graph = analysis.graph
        words = word_counts(graph)
        self.summary = Summary(analysis.ranking, words)
        self.of_matches = Summary(analysis.ranking, words, matching)
        start = Destination(graph.id)
        title = Row(Style.TITLE, one_line(graph.subject) or NO_SUBJECT, command=start)
        *self._opening, self._end = card(title, [Row(Style.NOTE, overview(graph), continues=True)])
        self._sentences = []
        for sentence, anchor in zip(graph.sentences, sentence_anchors(graph), strict=True):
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
        chosen = (row for sentence in summary.sentences() for row in self._sentences[sentence])
        return [*self._opening, *chosen, self._end]
