"""The reader's own notes among the rows of a card."""

from collections.abc import Mapping

from fqgview.graph.model import Graph
from fqgview.present.pages.rows import Command, CommandKind, Row, Style, card, pieces


class NoteRows:
    """Puts each note under the row where its sentence ends. Rows are made once, so views keep their place."""

    def __init__(self, graph: Graph, notes: Mapping[int, str]) -> None:
        self._notes = {sentence: note for sentence, note in notes.items() if note}
        self._posts = {graph.post_of(graph.sentences[sentence]).index for sentence in self._notes}
        self._rows: dict[int, list[Row]] = {}

    def added_to(self, rows: list[Row]) -> list[Row]:
        if not rows or rows[0].post not in self._posts:
            return rows
        spans = ((span, row) for row in rows for part in (row, *row.folded) for span in part.spans)
        last = {span.sentence: row for span, row in spans if span.sentence in self._notes}
        noted = []
        for row in rows:
            noted.append(row)
            for sentence in (sentence for sentence, its_row in last.items() if its_row is row):
                noted += self._rows_of(sentence, rows[0])
        return noted

    def _rows_of(self, sentence: int, opening: Row) -> list[Row]:
        if sentence not in self._rows:
            note = Row(
                Style.OWN_NOTE, self._notes[sentence], command=Command(CommandKind.EDIT_NOTE, sentence)
            )
            self._rows[sentence] = card(opening, pieces(note))[1:-1]
        return self._rows[sentence]
