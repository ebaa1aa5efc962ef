"""Below the graph: the selected fragment in its context, where each topic ended, and the open questions."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget

from fqgview.gui.conversation.state import Reading
from fqgview.gui.page.view import PageView
from fqgview.present.endings import last_words
from fqgview.present.pages.details import endings_page, questions_page, selection_page
from fqgview.present.pages.rows import Row, Style

_TEXT_SCALE = 0.92
_LONG_THREAD = 6  # Messages. The end of a shorter one is a glance away.
_HINTS = (
    "Click a node or a sentence to see what it answers, what answers it, and why it ranks where it does.",
    "Time runs down the graph, and an arrow points to what a reply answers. Yellow nodes are in the summary, "
    "and dashed ones are known only from quotes.",
)


class Details(QTabWidget):
    """The pane under the graph."""

    def __init__(self, reading: Reading) -> None:
        super().__init__(documentMode=True)
        self._reading = reading
        self.selection = PageView("Selected fragment", _TEXT_SCALE)
        self.endings = PageView("Last words", _TEXT_SCALE)
        self.questions = PageView("Open questions", _TEXT_SCALE)
        self.views = (self.selection, self.endings, self.questions)
        self.addTab(self.selection, "Selection")
        self.addTab(self.endings, "Last words")
        self.addTab(self.questions, "Open questions")
        self.tabBar().setAccessibleName("Details")
        self.tabBar().setDrawBase(False)
        self.setElideMode(Qt.TextElideMode.ElideRight)
        reading.opened.connect(self._begin)
        reading.restyled.connect(self._restyle)
        reading.selected.connect(self._show_selection)

    def turn_to(self, view: PageView) -> None:
        self.setCurrentWidget(view)
        view.setFocus()

    def _begin(self, same: bool) -> None:
        if not same and self.currentWidget() is not self.questions:
            is_long = len(self._reading.graph.posts) >= _LONG_THREAD
            self.setCurrentWidget(self.endings if is_long else self.selection)

    def _restyle(self) -> None:
        reading = self._reading
        focus = reading.focus
        questions = [each for each in reading.prepared.questions if not focus or each in focus.sentences]
        self.setTabText(2, f"Open questions ({len(questions):,})")
        self.questions.show_page(questions_page(reading.graph, questions))
        endings = last_words(reading.analysis, reading.summary.order)
        self.endings.show_page(endings_page(reading.analysis, endings))
        for view in self.views:
            view.emphasis.topic_of = reading.analysis.topic_of
        self._show_selection()

    def _show_selection(self) -> None:
        reading = self._reading
        for view in self.views:
            view.emphasis.sentence = reading.sentence
            view.viewport().update()
        if reading.sentence is None:
            self.selection.show_page([Row(Style.NOTE, hint) for hint in _HINTS])
        else:
            self.selection.show_page(selection_page(reading.analysis, reading.sentence))
