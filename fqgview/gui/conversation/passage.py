"""The passage pane: one fragment between what it answers and all that answers it."""

from PySide6.QtCore import Signal

from fqgview.gui.common.widgets import ElidedLabel, Panel, across, button, down
from fqgview.gui.conversation.state import Reading
from fqgview.gui.page.view import PageView
from fqgview.present.pages.passage import passage_page, passage_title

_TEXT_SCALE = 0.92
_ABOVE_PASSAGE = 84  # Pixels, which show the end of what it answers.


class PassagePane(Panel):
    """It opens only on request, and follows the selection until it is closed."""

    toggled = Signal(bool)  # Comes before the panes around it change their size.

    def __init__(self, reading: Reading) -> None:
        super().__init__()
        self._reading = reading
        self.is_open = False
        self.title = ElidedLabel(role="heading")
        self.page = PageView("Passage", _TEXT_SCALE)
        self.close_button = button("✕", lambda: self.set_open(False), "quiet", "Close the passage")
        heading = across(self.title, self.close_button, margins=(14, 0, 2, 1))
        heading.setStretch(0, 1)
        self.setLayout(down(Panel(heading, "bar"), self.page))
        self.hide()
        reading.restyled.connect(self._fill)
        reading.selected.connect(self._fill)

    def set_open(self, wanted: bool) -> None:
        wanted = wanted and self._reading.sentence is not None
        if wanted != self.is_open:
            self.is_open = wanted
            self.toggled.emit(wanted)
            self.setVisible(wanted)
            self._fill()

    def _fill(self) -> None:
        reading, page = self._reading, self.page
        if not self.is_open or reading.sentence is None:
            page.show_page([])
            self.set_open(False)
            return
        page.emphasis.topic_of, page.emphasis.sentence = reading.topic_bars, reading.sentence
        fragment = reading.graph.fragments[reading.graph.sentences[reading.sentence].fragment]
        page.emphasis.fragment = fragment.sentences
        self.title.setText(passage_title(reading.graph, fragment))
        before, rest = passage_page(
            reading.analysis, reading.prepared.cards, reading.sentence, reading.summary
        )
        page.show_page([*before, *rest])
        page.scroll_to(rest[0], -_ABOVE_PASSAGE)
