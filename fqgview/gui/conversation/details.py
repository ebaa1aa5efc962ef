"""Below the graph: the selected fragment in its context, and the open questions."""

from PySide6.QtWidgets import QTabWidget

from fqgview.gui.conversation.state import Reading
from fqgview.gui.page.view import PageView
from fqgview.reading.pages.details import questions_page, selection_page
from fqgview.reading.pages.rows import Row, Style

_TEXT_SCALE = 0.92
_HINTS = (
    "Click a node or a sentence to see what it answers, what answers it, and why it ranks where it does.",
    "Time runs down the graph, and an arrow points to what a reply answers. Yellow nodes are in the summary, "
    "and dashed ones are known only from quotes.",
)


class Details(QTabWidget):
    def __init__(self, reading: Reading) -> None:
        super().__init__(documentMode=True)
        self._reading = reading
        self.selection = PageView("Selected fragment", _TEXT_SCALE)
        self.questions = PageView("Open questions", _TEXT_SCALE)
        self.addTab(self.selection, "Selection")
        self.addTab(self.questions, "Open questions")
        self.tabBar().setAccessibleName("Details")
        self.tabBar().setDrawBase(False)
        reading.restyled.connect(self._restyle)
        reading.selected.connect(self._show_selection)

    def show_questions(self) -> None:
        self.setCurrentWidget(self.questions)
        self.questions.setFocus()

    def _restyle(self) -> None:
        reading = self._reading
        focus = reading.focus
        questions = [each for each in reading.prepared.questions if not focus or each in focus.sentences]
        self.setTabText(1, f"Open questions ({len(questions):,})")
        self.questions.show_page(questions_page(reading.graph, questions))
        self.questions.look.topic_of = self.selection.look.topic_of = reading.analysis.topic_of
        self._show_selection()

    def _show_selection(self) -> None:
        reading = self._reading
        self.selection.look.sentence = self.questions.look.sentence = reading.sentence
        self.questions.viewport().update()
        if reading.sentence is None:
            self.selection.show_page([Row(Style.NOTE, hint) for hint in _HINTS])
        else:
            self.selection.show_page(selection_page(reading.analysis, reading.sentence))
