"""Above a conversation: its subject, the slider, the ways to view it and the topics."""

from collections.abc import Mapping

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from fqgview.gui.common.slider import LengthSlider
from fqgview.gui.common.widgets import ElidedLabel, Panel, Switch, across, down, menu_button, tooltip
from fqgview.gui.conversation.legend import Legend
from fqgview.gui.conversation.state import Reading
from fqgview.present.wording import NO_SUBJECT, overview, short_line

_NARROWEST = 620


class Header(Panel):
    """The subject and the controls above a conversation."""

    def __init__(
        self, reading: Reading, legend: Legend, focus_menu: QMenu, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__(role="bar")
        self._reading = reading
        self.subject, self.overview = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.slider = LengthSlider(reading.length, actions)
        self.mode = Switch("Text", "Summary", "Graph")  # In the order of ViewMode.
        self._focus = menu_button("Focus", focus_menu)
        share = menu_button(
            "Export", [actions[id] for id in ("copy-summary", "export", "export-graph", "save-mail", "print")]
        )
        title = across(self.subject, self.overview, self._focus, share)
        title.insertSpacing(1, 6)
        title.setStretch(2, 1)
        controls = across(self.slider, None, self.mode)
        controls.setStretch(0, 100)
        self.setLayout(down(title, controls, legend, margins=(16, 5, 10, 6), spacing=4))
        self.setMinimumWidth(_NARROWEST)
        reading.opened.connect(self._introduce)
        reading.cut.connect(lambda: self.slider.describe([reading.summary]))

    def show_mode(self, mode: int) -> None:
        self.mode.set(mode)
        self._offer_choices()

    def _introduce(self) -> None:
        graph = self._reading.graph
        self.subject.setText(short_line(graph.subject, 300) or NO_SUBJECT)
        self.overview.setText(overview(graph))
        for label in (self.subject, self.overview):
            label.setToolTip(tooltip(label.text()))
        self._offer_choices()

    def _offer_choices(self) -> None:
        """Only those that would change something. A view that is on show keeps its way back."""
        has_summary, has_replies = self._reading.has_summary, len(self._reading.graph.posts) > 1
        self.slider.setVisible(has_summary)
        self._focus.setVisible(has_replies)
        self.mode.offer([True, has_summary, has_replies])
