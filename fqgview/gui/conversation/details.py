"""Below the graph: the selected sentence in its context."""

from functools import partial

from fqgview.gui.common.widgets import ElidedLabel, Panel, across, button, down
from fqgview.gui.conversation.state import Reading
from fqgview.gui.page.view import PageView
from fqgview.present.pages.details import rank_text, selection_page

_TEXT_SCALE = 0.92


class Details(Panel):
    """Why the selected sentence ranks as it does, what it answers and what answers it. Hidden without one."""

    def __init__(self, reading: Reading) -> None:
        super().__init__()
        self._reading = reading
        self.title = ElidedLabel(role="heading")
        self.selection = PageView("Selected fragment", _TEXT_SCALE)
        self.close_button = button("✕", partial(reading.select, None), "quiet", "Close the selection")
        heading = across(self.title, self.close_button, margins=(14, 0, 2, 1))
        heading.setStretch(0, 1)
        self.setLayout(down(Panel(heading, "bar"), self.selection))
        reading.restyled.connect(self._show_selection)
        reading.selected.connect(self._show_selection)

    def _show_selection(self) -> None:
        analysis, sentence = self._reading.analysis, self._reading.sentence
        self.setVisible(sentence is not None)
        self.selection.emphasis.topic_of = analysis.topic_of
        self.selection.emphasis.sentence = sentence
        self.title.setText("" if sentence is None else rank_text(analysis, sentence))
        cards = self._reading.prepared.cards
        self.selection.show_page([] if sentence is None else selection_page(analysis, cards, sentence))
